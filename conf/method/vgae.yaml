_target_: horotree.estimators.gae.GAE
title: VGAE
variational: true
# From `horotree tune` at dim=5, with 20 trials and widths up to 128.
cells:
  links:
    phylogenetic: {hidden: [32]}
    csphd: {hidden: [8]}
    diseases: {hidden: [128]}
