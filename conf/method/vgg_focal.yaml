_target_: horotree.estimators.image_classifier.VGGClassifier
title: VGG-11, focal loss
focal_gamma: 1.0
cells: ${tuned.vgg}
