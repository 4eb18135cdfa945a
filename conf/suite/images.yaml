# The experiments of imagenet.yaml, turned down to suit a laptop.
defaults: [imagenet, _self_]

title: The image experiments of the HGCAE paper, on a CPU
note: >-
  Table 5 runs at full scale on the authors' PICA features. All else runs on stand-ins: classes of
  Tiny-ImageNet, with 500 images of 64 pixels each, where the paper has 1,300 of 96 pixels. The
  networks have a quarter of their width, see 32 pixels, take larger steps, and train for 15 epochs
  (CAE), 6 (PICA) and 8 (VGG-11) in place of 100. These numbers cannot be compared with the paper's. Each feature
  network is trained once, and the seeds vary what follows it.
seeds: 3

methods:
  pixels: {size: 16}
  cae: {width: 16, size: 32, max_epochs: 15, learning_rate: 0.001}
  pica: {width: 16, size: 32, max_epochs: 6, learning_rate: 0.001}
  dinov2: {size: 112}

experiments:
  pixel_clustering:
    datasets: [tiny_imagenet10, tiny_dogs, tiny_bncr]
  cae_disk:
    datasets: [tiny_imagenet10, tiny_bncr]
  hdo_classification:
    settings: {width: 16, size: 32, max_epochs: 8, learning_rate: 0.03}
