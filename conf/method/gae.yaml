_target_: horotree.estimators.gae.GAE
title: GAE
cells: ${tuned.gae}
