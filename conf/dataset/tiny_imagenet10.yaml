# The classes, and the depth taken as internal, are model-chosen from WordNet.
title: Stand-in for ImageNet-10
credit: ${sources.tiny_imagenet.credit}
within: tiny_imagenet
neighbours: 20
test: tiny_imagenet10_test
options:
  classes:
    n02056570: animal/bird/king penguin
    n02085620: animal/mammal/Chihuahua
    n02129165: animal/mammal/lion
    n03393912: artifact/wheeled vehicle/freight car
    n03447447: artifact/craft/gondola
    n03662601: artifact/craft/lifeboat
    n04540053: artifact/equipment/volleyball
    n04285008: artifact/wheeled vehicle/sports car
    n03796401: artifact/wheeled vehicle/moving van
    n07747607: natural object/edible fruit/orange
