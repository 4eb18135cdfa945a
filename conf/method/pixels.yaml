_target_: horotree.estimators.image_features.Pixels
title: Pixels
