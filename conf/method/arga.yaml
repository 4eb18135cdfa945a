_target_: horotree.estimators.gae.ARGA
title: ARGA
cells: ${tuned.gae}
