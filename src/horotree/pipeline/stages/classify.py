"""Trains an image classifier, adding samples by their HDO, and tests it on held-out images."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import entropy

from horotree.errors import InputError
from horotree.pipeline.job import Job, Run


def run(job: Job) -> Iterator[Run]:
    """The added images' `balance` is the entropy of their classes, as a share of the highest."""
    train, test = job.dataset("train"), job.dataset("test")
    if train.labels is None:
        raise InputError("training a classifier needs labels")
    for seed in job.seeds:
        hdo = job.arrays("embedding", seed)["hdo"] if "embedding" in job.inputs else None
        model = job.estimator(seed).fit(train.images, train.labels, hdo=hdo)
        scores = {"error": 1 - model.score(test.images, test.labels)}
        if len(model.added_):
            counts = np.bincount(train.labels[model.added_], minlength=len(model.classes_))
            scores["balance"] = float(entropy(counts, base=len(counts)))
            scores["largest_class"] = float(counts.max() / counts.sum())
        if np.ndim(model.focal_gamma):
            scores["gamma"] = model.focal_gamma_
        yield Run(seed, scores, model.history_)
