_target_: horotree.estimators.gae.GALA
title: GALA
# Its paper reconstructs the edges too when it predicts links. The weight is ours.
cells:
  links:
    cora: &edges {edge_weight: 0.1, max_epochs: 200}
    citeseer: *edges
    wiki: *edges
    pubmed: *edges
    blogcatalog: *edges
    amazon_photo: *edges
