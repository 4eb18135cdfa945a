_target_: horotree.estimators.gae.GALA
title: GALA
