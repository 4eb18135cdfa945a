_target_: horotree.estimators.image_classifier.VGGClassifier
title: VGG-11
cells: ${tuned.vgg}
