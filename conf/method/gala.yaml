_target_: horotree.estimators.gae.GALA
title: GALA
# Its paper reconstructs the edges too when it predicts links. The settings are ours.
cells:
  links:
    cora: &edges {edge_weight: 0.1, max_epochs: 200}
    citeseer: *edges
    wiki: *edges
    pubmed: *edges
    blogcatalog: &dense {edge_weight: 1, max_epochs: 200, learning_rate: 0.01}
    amazon_photo: *dense
