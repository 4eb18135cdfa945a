_target_: horotree.estimators.closed_form.LargestFeature
title: PICA alone
