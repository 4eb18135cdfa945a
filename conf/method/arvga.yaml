_target_: horotree.estimators.gae.ARGA
title: ARVGA
variational: true
cells: ${tuned.gae}
