# The classes, and the depth taken as internal, are model-chosen from WordNet.
title: Stand-in for ImageNet-BNCR
credit: ${sources.tiny_imagenet.credit}
within: tiny_imagenet
neighbours: 20  # ours
test: tiny_bncr_test
options:
  classes:
    n02814533: artifact/vehicle/beach wagon
    n03393912: artifact/vehicle/freight car
    n04146614: artifact/public transport/school bus
    n07749582: natural object/edible fruit/lemon
    n07768694: natural object/edible fruit/pomegranate
    n07753592: natural object/edible fruit/banana
    n02002724: animal/bird/black stork
    n02058221: animal/bird/albatross
    n01443537: animal/aquatic vertebrate/goldfish
