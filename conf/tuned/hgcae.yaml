# The settings of the HGCAE authors' released code, by stage and data set. They searched each cell.
links:
  cora:
    {hidden: [256], dim: 16, curvature: 1, activation: tanh, dropout: 0.7, weight_decay: 0.001,
     feature_weight: 10}
  citeseer:
    {hidden: [512], dim: 128, curvature: 1, activation: elu, dropout: 0, weight_decay: 0,
     feature_weight: 0.1}
  wiki:
    {hidden: [256], dim: 2048, curvature: 2, activation: relu, dropout: 0, weight_decay: 0.0005,
     feature_weight: 0.001}
  pubmed:
    {hidden: [256], dim: 256, curvature: 1, activation: relu, dropout: 0.5, weight_decay: 0,
     feature_weight: 1.0e-05}
  blogcatalog:
    {hidden: [128], dim: 128, curvature: 0.5, activation: elu, dropout: 0, weight_decay: 0,
     feature_weight: 1.0e-06}
  amazon_photo:
    {hidden: [32], dim: 32, curvature: 1, activation: relu, dropout: 0, weight_decay: 0.001,
     feature_weight: 0.001}
  # These three are ours: `horotree tune` at dim=5, with 20 trials and widths up to 128.
  phylogenetic:
    {hidden: [8], curvature: 0.1, activation: elu, dropout: 0.1, weight_decay: 0,
     feature_weight: 1000, learn_curvature: true}
  csphd: &small
    {hidden: [32], curvature: 0.1, activation: tanh, dropout: 0.6, weight_decay: 0,
     feature_weight: 0.1, learn_curvature: true}
  diseases: *small
clusters:
  cora:
    {hidden: [32], dim: 32, curvature: 2, activation: tanh, dropout: 0.1, weight_decay: 0.0005,
     feature_weight: 100}
  citeseer:
    {hidden: [1024], dim: 16, curvature: 0.5, activation: tanh, dropout: 0.6, weight_decay: 0.001,
     feature_weight: 0.001}
  wiki:
    {hidden: [2048], dim: 1024, curvature: 0.1, activation: relu, dropout: 0.6, weight_decay: 0.001,
     feature_weight: 10}
  pubmed:
    {hidden: [256], dim: 64, curvature: 0.5, activation: tanh, dropout: 0.7, weight_decay: 0.0005,
     feature_weight: 10, learn_curvature: true}
  blogcatalog:
    {hidden: [32], dim: 256, curvature: 0.5, activation: relu, dropout: 0.7, weight_decay: 0,
     feature_weight: 0.1}
  amazon_photo:
    {hidden: [128], dim: 128, curvature: 0.5, activation: relu, dropout: 0.2, weight_decay: 0,
     feature_weight: 100, learn_curvature: true, normalise_rows: true}
  pica_imagenet10:
    {hidden: [32], dim: 32, curvature: 2, activation: tanh, dropout: 0.4, weight_decay: 0.0005,
     feature_weight: 1.0e-05}
  pica_imagenet_dogs:
    {hidden: [32], dim: 8, curvature: 2, activation: tanh, dropout: 0.4, weight_decay: 0.0005,
     feature_weight: 0.01}
