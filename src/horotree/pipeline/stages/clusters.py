"""Embeds the whole graph and cuts it into as many clusters as there are classes."""

from collections.abc import Iterator

from horotree.evaluation.metrics import cluster_scores
from horotree.models.clustering import kmeans
from horotree.pipeline.job import Job, Run


def run(job: Job, levels: bool = False) -> Iterator[Run]:
    """With `levels`, k-means also looks for the roots and the internal nodes of the class tree."""
    data = job.data
    for seed in job.seeds:
        model = job.estimator(seed, n_clusters=data.n_classes).fit(data.features, graph=data.graph)
        job.save_arrays(
            seed,
            embedding=model.embedding_,
            curvature=model.curvature_,
            hdo=model.hdo_,
            clusters=model.labels_,
        )
        scores = {} if data.labels is None else cluster_scores(data.labels, model.labels_)
        for level, labels in data.coarser_labels.items() if levels else ():
            found = kmeans(model.tangent_, labels.max() + 1, seed)
            scores[f"{level}_acc"] = cluster_scores(labels, found)["acc"]
        yield Run(seed, scores, model.history_)
