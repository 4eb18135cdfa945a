within: tiny_imagenet
options:
  part: val
  classes: ${sources.tiny_bncr.options.classes}
