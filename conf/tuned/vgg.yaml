# The share of added images and the learning rate of the HGCAE paper's section D.4.
classify:
  imagenet10: &imagenet10 {share: 0.3, learning_rate: 0.01}
  imagenet_bncr: &bncr {share: 0.5, learning_rate: 0.0005}
  tiny_imagenet10: *imagenet10
  tiny_bncr: *bncr
