# The paper's classes. The depth taken as internal is model-chosen from WordNet.
title: ImageNet-Dogs
credit: ${sources.imagenet.credit}
within: imagenet
neighbours: 10
options:
  classes:
    n02085936: animal/toy dog/Maltese dog
    n02086646: animal/toy dog/Blenheim spaniel
    n02088238: animal/hunting dog/basset
    n02091467: animal/hunting dog/Norwegian elkhound
    n02097130: animal/hunting dog/giant schnauzer
    n02099601: animal/hunting dog/golden retriever
    n02101388: animal/hunting dog/Brittany spaniel
    n02101556: animal/hunting dog/clumber
    n02102177: animal/hunting dog/Welsh springer spaniel
    n02105056: animal/working dog/groenendael
    n02105412: animal/working dog/kelpie
    n02105855: animal/working dog/Shetland sheepdog
    n02107142: animal/working dog/Doberman
    n02110958: animal/pug/pug
    n02112137: animal/spitz/chow
