within: imagenet
options:
  part: val
  classes: ${sources.imagenet10.options.classes}
