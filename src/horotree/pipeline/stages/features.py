"""Turns images into features, without their labels."""

from collections.abc import Iterator
from dataclasses import replace

from horotree.errors import InputError
from horotree.evaluation.metrics import cluster_scores
from horotree.models.clustering import kmeans
from horotree.pipeline.job import Job, Run


def run(job: Job) -> Iterator[Run]:
    data = job.data
    if data.images is None:
        raise InputError(f"features: {job.settings['dataset']} holds no images")
    network = job.estimator(n_clusters=data.n_classes)
    features = network.fit(data.images).transform(data.images)
    job.save_dataset(replace(data, features=features, images=None))
    scores = {}
    if data.labels is not None and data.n_classes:
        scores = cluster_scores(data.labels, kmeans(features, data.n_classes, seed=0))
    yield Run(0, scores, getattr(network, "history_", {}))
