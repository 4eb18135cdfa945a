_target_: horotree.estimators.image_classifier.VGGClassifier
title: VGG-11, adding low HDO
add: low
cells: ${tuned.vgg}
