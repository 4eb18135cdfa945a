_target_: horotree.estimators.image_classifier.VGGClassifier
title: VGG-11, adding middle HDO
add: middle
cells: ${tuned.vgg}
