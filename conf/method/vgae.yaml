_target_: horotree.estimators.gae.GAE
title: VGAE
variational: true
cells:
  links:
    # These three are from `horotree tune` at dim=5, with 20 trials and widths up to 128.
    phylogenetic: {hidden: [32]}
    csphd: {hidden: [8]}
    diseases: {hidden: [128]}
    blogcatalog: ${tuned.gae.links.blogcatalog}
    amazon_photo: ${tuned.gae.links.amazon_photo}
