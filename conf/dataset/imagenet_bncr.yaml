# The paper's classes. The depth taken as internal is model-chosen from WordNet.
title: ImageNet-BNCR
credit: ${sources.imagenet.credit}
within: imagenet
neighbours: 20  # ours
test: imagenet_bncr_test
options:
  classes:
    n02701002: artifact/vehicle/ambulance
    n03218198: artifact/vehicle/dogsled
    n04146614: artifact/public transport/school bus
    n07749582: natural object/edible fruit/lemon
    n07754684: natural object/edible fruit/jackfruit
    n07742313: natural object/edible fruit/Granny Smith
    n02007558: animal/bird/flamingo
    n01614925: animal/bird/bald eagle
    n02643566: animal/aquatic vertebrate/lionfish
