title: The image experiments of the HGCAE paper, on ImageNet
note: >-
  The paper's networks at 96 pixels, on your own ILSVRC-2012. It gives no settings for PICA on
  ImageNet, for HGCAE on CAE features or for VGG-11's epochs and batches, and no k for BNCR: those
  are ours. Images are cropped to their central square. Each feature network is trained once, and
  the seeds vary what follows it.
seeds: 5

claims:
  graph_helps:
    {text: HGCAE-P improves PICA's clusters, metric: acc,
     better: image_clustering.hgcae_p, than: image_clustering.pica_alone}
  curvature:
    {text: HGCAE-P beats GAE on PICA's features, metric: acc,
     better: image_clustering.hgcae_p, than: image_clustering.gae}
  roots:
    {text: HGCAE-P finds the roots better than GAE, metric: root_acc,
     better: cae_disk.hgcae_p, than: cae_disk.gae}
  middle: &hdo
    {text: Adding middle HDO beats adding at random, metric: error,
     better: hdo_classification.hgcae_p+vgg_middle, than: hdo_classification.hgcae_p+vgg_random}
  high:
    {<<: *hdo, text: Adding high HDO beats adding at random,
     better: hdo_classification.hgcae_p+vgg_high}
  low:
    {<<: *hdo, text: Adding low HDO beats adding at random,
     better: hdo_classification.hgcae_p+vgg_low}
  focal:
    {<<: *hdo, text: The focal loss beats adding at random,
     better: hdo_classification.hgcae_p+vgg_focal}
  nothing:
    {<<: *hdo, text: Adding nothing beats adding at random,
     better: hdo_classification.hgcae_p+vgg_baseline}

methods:
  vgg_focal: {focal_gamma: [0.5, 1.0, 2.0]}

experiments:
  image_clustering:
    title: Image clustering on the authors' PICA features (Table 5)
    note: >-
      All 13,000 and 19,500 images, as the outputs of PICA that the authors released. The graph joins
      mutual nearest neighbours and a minimum spanning tree, as theirs does.
    stage: clusters
    datasets: [pica_imagenet10, pica_imagenet_dogs]
    methods: [pica_alone, hae, gae, hgcae_p, hgcae_plus]
    seeds: 5
    figures: [scores]

  pixel_clustering:
    title: Clustering the pixels
    stage: clusters
    datasets: [imagenet10, imagenet_dogs, imagenet_bncr]
    features: pixels
    methods: [kmeans, spectral, agglomerative, nmf]
    figures: [class_tree]

  cae_clustering:
    title: Clustering CAE features
    note: k-means on them is Table 5's CAE row.
    stage: clusters
    datasets: ${experiments.pixel_clustering.datasets}
    features: cae
    methods: [kmeans, hgcae_plus]

  pica_clustering:
    title: Clustering the features of a PICA trained here
    note: PICA's last epoch is taken, where its authors take the one that fits the labels best.
    stage: clusters
    datasets: ${experiments.pixel_clustering.datasets}
    features: pica
    methods: [pica_alone, hae, gae, hgcae_p, hgcae_plus]

  backbone_clustering:
    title: Clustering the features of a pretrained backbone
    note: >-
      DINOv2-small was trained without labels, but on a collection that includes ImageNet's images.
    stage: clusters
    datasets: ${experiments.pixel_clustering.datasets}
    features: dinov2
    methods: [kmeans, hgcae_plus]

  cae_disk:
    title: CAE features in two dimensions (Figures 4, 5 and 6)
    note: k-means in the plane, with k the number of roots, of internal nodes and of classes.
    stage: clusters
    datasets: [imagenet10, imagenet_bncr]
    features: cae
    methods: [umap, gae, hae, hgcae_p]
    settings: {dim: 2}
    options: {levels: true}
    figures: [disk, levels, hdo]

  backbone_disk:
    title: The backbone's features in two dimensions
    stage: clusters
    datasets: ${experiments.cae_disk.datasets}
    features: dinov2
    methods: [umap, gae, hgcae_p, hgcae_plus]
    settings: {dim: 2}
    options: {levels: true}
    figures: [disk, levels]

  cae_hierarchy:
    title: Fitted trees against the class tree, from CAE features
    note: The tree is cut into as many branches as each level has nodes.
    stage: tree
    datasets: ${experiments.cae_disk.datasets}
    features: cae
    embeddings: {experiment: cae_disk, methods: [hgcae_p]}
    methods: [ultrametric]

  backbone_hierarchy:
    title: Fitted trees against the class tree, from the backbone's features
    stage: tree
    datasets: ${experiments.cae_disk.datasets}
    features: dinov2
    embeddings: {experiment: backbone_clustering, methods: [raw, hgcae_plus]}
    methods: [ultrametric]
    figures: [dendrogram]

  hdo_classification:
    title: Choosing training images by HDO (Figure 7)
    note: >-
      VGG-11's error on the validation images. Four settings show 30% (ImageNet-10) or 50% (BNCR) of
      the training images twice in each epoch, chosen at random or by their distance from the origin
      in the two-dimensional HGCAE-P embedding of CAE features. That adds steps, so the fair control
      is the random choice. Balance is the entropy of the added images' classes, 1 when even. The
      focal loss takes its γ from a held-out fifth of the training images.
    stage: classify
    datasets: ${experiments.cae_disk.datasets}
    features: cae
    embeddings: {experiment: cae_disk, methods: [hgcae_p]}
    methods: [vgg_baseline, vgg_focal, vgg_random, vgg_high, vgg_middle, vgg_low]
    figures: [scores]
