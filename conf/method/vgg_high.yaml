_target_: horotree.estimators.image_classifier.VGGClassifier
title: VGG-11, adding high HDO
add: high
cells: ${tuned.vgg}
