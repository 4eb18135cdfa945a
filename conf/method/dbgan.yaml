_target_: horotree.estimators.gae.DBGAN
title: DBGAN
