_target_: horotree.estimators.image_features.Pretrained
title: DINOv2
