# Your own copy of ILSVRC-2012, with a folder per class in train/ and in val/.
title: ImageNet
credit: "ImageNet: Deng et al. (2009) and Russakovsky et al. (2015). For non-commercial research."
path: data/imagenet
reader: horotree.datasets.imagenet.read_ilsvrc
