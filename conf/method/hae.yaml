# The authors released no settings for it, so it borrows those of HGCAE-P.
_target_: horotree.estimators.hgcae.HAE
title: HAE
feature_weight: 1
weight_decay: 0
cells: ${tuned.hgcae}
