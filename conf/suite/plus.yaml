title: HGCAE+
note: >-
  One configuration for every graph and both tasks. These six graphs guided the design, on other
  seeds than the ones here. Each seed has its own split of the edges, which all methods share.
seeds: 10

claims:
  smoothing_links:
    {text: HGCAE+ beats smoothing for links, metric: auc,
     better: link_prediction.hgcae_plus, than: link_prediction.smoothing}
  smoothing_clusters:
    {text: HGCAE+ beats smoothing for clusters, metric: acc,
     better: node_clustering.hgcae_plus, than: node_clustering.smoothing}
  pair_model:
    {text: The pair model helps, metric: auc,
     better: link_prediction_pairwise.hgcae_plus, than: link_prediction.hgcae_plus}
  curvature_clusters:
    {text: Curvature helps clusters, metric: acc,
     better: node_clustering.hgcae_plus, than: node_clustering.hgcae_plus_flat}
  curvature_128:
    {text: Curvature helps links in 128 dimensions, metric: auc,
     better: link_prediction.hgcae_plus, than: link_prediction.hgcae_plus_flat}
  curvature_8:
    {text: Curvature helps links in 8 dimensions, metric: auc,
     better: curvature_8.hgcae_plus, than: curvature_8.hgcae_plus_flat}
  curvature_2:
    {text: Curvature helps links in 2 dimensions, metric: auc,
     better: curvature_2.hgcae_plus, than: curvature_2.hgcae_plus_flat}
  training:
    {text: Training helps links, metric: auc,
     better: link_prediction.hgcae_plus, than: plus_link_ablation.plus_untrained}
  messages:
    {text: Messages help links, metric: auc,
     better: link_prediction.hgcae_plus, than: plus_link_ablation.plus_no_hops}
  hiding:
    {text: Hiding edges helps links, metric: auc,
     better: link_prediction.hgcae_plus, than: plus_link_ablation.plus_unhidden}
  hidden_layer:
    {text: The hidden layer helps links, metric: auc,
     better: link_prediction.hgcae_plus, than: plus_link_ablation.plus_linear}
  noise:
    {text: Noise helps links, metric: auc,
     better: link_prediction.hgcae_plus, than: plus_link_ablation.plus_no_noise}
  radius:
    {text: A radius for each node helps links, metric: auc,
     better: link_prediction.hgcae_plus, than: plus_link_ablation.plus_one_radius}
  training_clusters:
    {text: Training helps clusters, metric: acc,
     better: node_clustering.hgcae_plus, than: plus_cluster_ablation.plus_untrained}
  refinement:
    {text: Refining and voting beat k-means, metric: acc,
     better: node_clustering.hgcae_plus, than: plus_cluster_ablation.plus_kmeans}
  self_training:
    {text: Self-training helps, metric: acc,
     better: node_clustering.hgcae_plus, than: plus_cluster_ablation.plus_no_self_training}

methods:
  plus_untrained:
    {_target_: &plus horotree.estimators.hgcae_plus.HGCAEPlus, title: No training, effort: 0.0}
  plus_no_hops: {_target_: *plus, title: No messages, hops: 0}
  plus_unhidden: {_target_: *plus, title: No edges hidden, hide_edges: false}
  plus_linear: {_target_: *plus, title: No hidden layer, hidden: 0}
  plus_no_noise: {_target_: *plus, title: No noise, noise: 0.0}
  plus_one_radius: {_target_: *plus, title: One radius, learn_radius: false}
  plus_kmeans: {_target_: *plus, title: k-means on the embedding, refine_clusters: false}
  plus_no_self_training: {_target_: *plus, title: No self-training, self_train: false}

experiments:
  link_prediction:
    title: Link prediction
    note: >-
      85% of the edges train and 10% are scored against as many non-edges, by distance alone. The
      other 5% only fit the pair model, which the next table adds.
    stage: links
    datasets: &six [cora, citeseer, wiki, pubmed, blogcatalog, amazon_photo]
    methods: [hgcae_plus, hgcae_plus_flat, smoothing]

  node_clustering:
    title: Node clustering
    note: Each method's own clusters, as many as there are classes.
    stage: clusters
    datasets: *six
    methods: [hgcae_plus, hgcae_plus_flat, smoothing]
    figures: [scores]

  curvature_8:
    title: Curvature in 8 dimensions
    stage: links
    datasets: &three [cora, pubmed, blogcatalog]
    methods: [hgcae_plus, hgcae_plus_flat]
    seeds: 5
    settings: {dim: 8}

  curvature_2:
    title: Curvature in 2 dimensions
    note: The pull of hubs to the centre is off, since its targets are made for a hyperbolic disk.
    stage: links
    datasets: *three
    methods: [hgcae_plus, hgcae_plus_flat]
    seeds: 3
    settings: {dim: 2, hub_pull: 0.0}

  plus_link_ablation:
    title: Links without one ingredient
    stage: links
    datasets: *three
    methods:
      [plus_untrained, plus_no_hops, plus_unhidden, plus_linear, plus_no_noise, plus_one_radius]
    seeds: 3

  plus_cluster_ablation:
    title: Clusters without one ingredient
    stage: clusters
    datasets: *three
    methods: [plus_untrained, plus_kmeans, plus_no_self_training]
    seeds: 3

  plus_disk:
    title: Two dimensions
    stage: clusters
    datasets: [phylogenetic, csphd, diseases, cora]
    methods: [hgcae_plus]
    seeds: 1
    settings: {dim: 2}
    figures: [network]
