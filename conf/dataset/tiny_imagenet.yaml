title: Tiny-ImageNet
credit: "Tiny-ImageNet: Stanford's CS231n course, from ImageNet (Deng et al., 2009). For non-commercial research."
url: http://cs231n.stanford.edu/
files:
  tiny-imagenet-200.zip: 6198c8ae015e2b3e007c7841da39ec069199b9aa3bfa943a462022fe5e43c821
reader: horotree.datasets.imagenet.read_tiny
