# The classes, and the depth taken as internal, are model-chosen from WordNet.
title: Stand-in for ImageNet-Dogs
credit: ${sources.tiny_imagenet.credit}
within: tiny_imagenet
neighbours: 10
options:
  classes:
    n02085620: animal/toy dog/Chihuahua
    n02094433: animal/hunting dog/Yorkshire terrier
    n02099601: animal/hunting dog/golden retriever
    n02099712: animal/hunting dog/Labrador retriever
    n02106662: animal/working dog/German shepherd
    n02113799: animal/poodle/standard poodle
