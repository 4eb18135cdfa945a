_target_: horotree.estimators.closed_form.UMAP
title: UMAP
