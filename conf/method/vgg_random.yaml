_target_: horotree.estimators.image_classifier.VGGClassifier
title: VGG-11, adding random samples
add: random
cells: ${tuned.vgg}
