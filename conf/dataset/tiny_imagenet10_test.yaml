within: tiny_imagenet
options:
  part: val
  classes: ${sources.tiny_imagenet10.options.classes}
