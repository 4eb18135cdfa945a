"""Link prediction: train on 85% of the edges, stop by 5%, and score the other 10%."""

from collections.abc import Iterator
from typing import Any

from horotree.errors import InputError
from horotree.evaluation.metrics import link_scores
from horotree.graphs.splits import EdgeSplit, split_edges
from horotree.pipeline.job import Job, Run


def run(job: Job, adjacency_input: bool = False) -> Iterator[Run]:
    """With `adjacency_input`, a node's features are its row of the training graph's adjacency."""
    for seed in job.seeds:
        model, split = fit(job, seed, adjacency_input)
        yield Run(seed, link_scores(*map(model.score_links, split.test)), model.history_)
        if hasattr(model, "score_pairs"):
            scores = link_scores(*map(model.score_pairs, split.test))
            yield Run(seed, scores, experiment=f"{job.settings['experiment']}_pairwise")


def fit(job: Job, seed: int, adjacency_input: bool = False) -> tuple[Any, EdgeSplit]:
    """The job's method, fitted to this seed's split with no sight of its test edges."""
    if job.data.graph is None:
        raise InputError("link prediction needs a graph; give the data set `neighbours`")
    split = split_edges(job.data.graph, seed)
    features = split.train.adjacency() if adjacency_input else job.data.features
    model = job.estimator(seed, n_clusters=1)
    return model.fit(features, graph=split.train, validation=split.validation), split
