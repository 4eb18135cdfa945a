_target_: horotree.estimators.closed_form.Agglomerative
title: Agglomerative
