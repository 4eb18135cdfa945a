# The paper's classes. The depth taken as internal is model-chosen from WordNet.
title: ImageNet-10
credit: ${sources.imagenet.credit}
within: imagenet
neighbours: 20
test: imagenet10_test
options:
  classes:
    n02056570: animal/bird/king penguin
    n02085936: animal/mammal/Maltese dog
    n02128757: animal/mammal/snow leopard
    n02690373: artifact/craft/airliner
    n02692877: artifact/craft/airship
    n03095699: artifact/craft/container ship
    n04254680: artifact/equipment/soccer ball
    n04285008: artifact/wheeled vehicle/sports car
    n04467665: artifact/wheeled vehicle/trailer truck
    n07747607: natural object/edible fruit/orange
