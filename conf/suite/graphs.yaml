title: Link prediction, clustering and trees on real graphs
note: >-
  The graph experiments of the HGCAE paper at full size. Its HGCAE cells are single runs, each made
  after a search, so means over seeds tend to lie below them. Its Wiki cells come from a loader that
  orders the adjacency differently from the features and keeps self-loops as test edges; ours does
  neither.
seeds: 5

claims:
  curvature_links:
    {text: Hyperbolic beats Euclidean for links, metric: auc,
     better: ablation.ablation_no_attention, than: ablation.ablation_flat}
  curvature_clusters:
    {text: Hyperbolic beats Euclidean for clusters, metric: acc,
     better: node_clustering.hgcae_p, than: flat_control.hgcae_flat}
  attention:
    {text: Attention helps, metric: auc,
     better: ablation.hgcae_h, than: ablation.ablation_no_attention}
  features:
    {text: Reconstructing the features helps, metric: auc,
     better: ablation.hgcae_h, than: ablation.ablation_no_features}
  two_dimensions:
    {text: Two hyperbolic dimensions suffice to beat GAE's 16, metric: acc,
     better: two_dimensions.hgcae_p, than: node_clustering.gae}

methods:
  lambda_tiny: &lambda
    _target_: horotree.estimators.hgcae.HGCAE
    title: HGCAE-P, λ = 0.000001
    feature_weight: 1.0e-6
    cells: ${tuned.hgcae}
  lambda_small: {<<: *lambda, title: "HGCAE-P, λ = 0.001", feature_weight: 0.001}
  lambda_one: {<<: *lambda, title: "HGCAE-P, λ = 1", feature_weight: 1}
  lambda_large: {<<: *lambda, title: "HGCAE-P, λ = 1000", feature_weight: 1000}

experiments:
  link_prediction:
    title: Link prediction (Table 2)
    note: >-
      85% of the edges train, 5% decide when to stop, and 10% are scored against as many non-edges.
      Each seed has its own split, which all methods share. On BlogCatalog the quoted HGCAE-H cell
      repeats that of ARGA.
    stage: links
    datasets: &graphs [cora, citeseer, wiki, pubmed, blogcatalog, amazon_photo]
    methods:
      [gae, vgae, arga, arvga, gala, dbgan, hgcae_p, hgcae_h, hgcae_plus, hgcae_plus_flat,
       smoothing]
    figures: [scores]

  node_clustering:
    title: Node clustering (Table 3)
    note: >-
      k-means on the latent tangent vectors, with k the number of classes. HGCAE+ has a clustering
      step of its own.
    stage: clusters
    datasets: *graphs
    methods:
      [kmeans, gae, vgae, mgae, arga, arvga, gala, dbgan, hgcae_p, hgcae_h, hgcae_plus,
       hgcae_plus_flat, smoothing]
    figures: [scores]

  link_prediction_trees:
    title: Link prediction on tree-like graphs (Table 4)
    note: >-
      Five dimensions. These graphs have no features, and the paper does not say what takes their
      place; here a node's input is its row of the training graph's adjacency matrix. The authors
      released no settings, so each method has those of a search on validation edges.
    stage: links
    datasets: [phylogenetic, csphd, diseases]
    methods: [vgae, pvae, hgcae_p]
    settings: {dim: 5}
    options: {adjacency_input: true}
    # From `horotree tune --experiment link_prediction_trees --trials 10 --seeds 3 --max-width 128`.
    cells:
      vgae:
        phylogenetic: {hidden: [16], learning_rate: 0.1}
        csphd: {hidden: [64], learning_rate: 0.01}
        diseases: {hidden: [32], learning_rate: 0.03}
      pvae:
        phylogenetic: {hidden: [16], learning_rate: 0.01}
        csphd: {hidden: [32], learning_rate: 0.03}
        diseases: {hidden: [16], learning_rate: 0.1}
      hgcae_p:
        phylogenetic:
          {hidden: [8], curvature: 0.1, learn_curvature: false, feature_weight: 0.01,
           activation: elu, dropout: 0.7, weight_decay: 0.0005}
        csphd:
          {hidden: [128], curvature: 0.1, learn_curvature: true, feature_weight: 10.0,
           activation: relu, dropout: 0.0, weight_decay: 0.0005}
        diseases:
          {hidden: [32], curvature: 1.0, learn_curvature: true, feature_weight: 0.1,
           activation: elu, dropout: 0.1, weight_decay: 0.0}

  one_hot_trees:
    title: The same with one-hot inputs
    note: Each method has the settings of a search with these inputs.
    stage: links
    datasets: [phylogenetic, csphd, diseases]
    methods: [vgae, pvae, hgcae_p]
    settings: {dim: 5}

  ablation:
    title: Ablation (Table 6)
    note: On the hyperboloid, because the paper's best rows equal its HGCAE-H cells.
    stage: links
    datasets: [cora, citeseer]
    methods:
      [gae, ablation_flat, ablation_no_attention, ablation_no_features, hgcae_h, ablation_learned]
    figures: [scores]

  flat_control:
    title: HGCAE's network in Euclidean space
    stage: clusters
    datasets: [cora, amazon_photo]
    methods: [hgcae_flat]

  two_dimensions:
    title: Two dimensions (Table 7, Figures 2 and 9)
    note: >-
      Layers of 4 and 2 units, and each method has the settings of a search by modularity. The paper
      does not say which model its HGCAE row is; it is quoted beside HGCAE-P. On BlogCatalog it
      repeats the HGCAE-H cell of Table 3.
    stage: clusters
    datasets: [cora, citeseer, pubmed, blogcatalog, amazon_photo]
    methods: [gae, vgae, arga, arvga, gala, hgcae_p, hgcae_h]
    settings: {hidden: [4], dim: 2}
    figures: [disk]
    # From `horotree tune --experiment two_dimensions --trials 10`. HGCAE-H borrows the ball's.
    cells:
      gae:
        cora: {learning_rate: 0.01}
        citeseer: {learning_rate: 0.1}
        pubmed: {learning_rate: 0.03}
        blogcatalog: {learning_rate: 0.01}
        amazon_photo: {learning_rate: 0.01}
      vgae:
        cora: {learning_rate: 0.1}
        citeseer: {learning_rate: 0.003}
        pubmed: {learning_rate: 0.003}
        blogcatalog: {learning_rate: 0.01}
        amazon_photo: {learning_rate: 0.1}
      arga:
        cora: {learning_rate: 0.01}
        citeseer: {learning_rate: 0.03}
        pubmed: {learning_rate: 0.01}
        blogcatalog: {learning_rate: 0.01}
        amazon_photo: {learning_rate: 0.1}
      arvga:
        cora: {learning_rate: 0.01}
        citeseer: {learning_rate: 0.003}
        pubmed: {learning_rate: 0.003}
        blogcatalog: {learning_rate: 0.01}
        amazon_photo: {learning_rate: 0.1}
      gala:
        cora: {learning_rate: 0.01}
        citeseer: {learning_rate: 0.003}
        pubmed: {learning_rate: 0.01}
        blogcatalog: {learning_rate: 0.01}
        amazon_photo: {learning_rate: 0.003}
      hgcae_p: &searched
        cora:
          {curvature: 0.5, learn_curvature: false, feature_weight: 1.0, activation: elu,
           dropout: 0.2, weight_decay: 0.001}
        citeseer:
          {curvature: 0.1, learn_curvature: true, feature_weight: 1000.0, activation: tanh,
           dropout: 0.0, weight_decay: 0.0}
        pubmed:
          {curvature: 0.1, learn_curvature: true, feature_weight: 1000.0, activation: tanh,
           dropout: 0.0, weight_decay: 0.0}
        blogcatalog:
          {curvature: 0.5, learn_curvature: false, feature_weight: 1000.0, activation: tanh,
           dropout: 0.2, weight_decay: 0.0}
        amazon_photo:
          {curvature: 2.0, learn_curvature: true, feature_weight: 100.0, activation: tanh,
           dropout: 0.1, weight_decay: 0.0}
      hgcae_h: *searched

  feature_weight:
    title: Sensitivity to λ (section E.4)
    stage: links
    datasets: [cora, citeseer, blogcatalog]
    methods: [lambda_tiny, lambda_small, lambda_one, lambda_large]
    seeds: 3
    figures: [scores]

  feature_weight_clusters:
    title: Sensitivity to λ in clustering (section E.4)
    stage: clusters
    datasets: [cora, citeseer, blogcatalog]
    methods: [lambda_tiny, lambda_small, lambda_one, lambda_large]
    seeds: 3
    figures: [scores]

  hierarchy:
    title: Trees on embeddings
    note: >-
      The same ultrametric fit on the raw features, on GAE's Euclidean embedding and on HGCAE's
      hyperbolic one.
    stage: tree
    datasets: *graphs
    embeddings: {experiment: node_clustering, methods: [raw, gae, hgcae_p]}
    methods: [ultrametric]
    figures: [scores]
