_target_: horotree.estimators.closed_form.Spectral
title: Spectral
