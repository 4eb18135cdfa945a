_target_: horotree.estimators.gae.PVAE
title: P-VAE
# From `horotree tune` at dim=5, with 20 trials and widths up to 128.
cells:
  links:
    phylogenetic: {hidden: [16]}
    csphd: {hidden: [16]}
    diseases: {hidden: [64]}
