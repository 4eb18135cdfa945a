_target_: horotree.estimators.closed_form.NMF
title: NMF
