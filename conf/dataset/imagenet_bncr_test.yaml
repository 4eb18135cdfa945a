within: imagenet
options:
  part: val
  classes: ${sources.imagenet_bncr.options.classes}
