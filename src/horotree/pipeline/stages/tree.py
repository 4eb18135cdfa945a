"""Fits a tree to an embedding, or to the data's own features, and scores it against the classes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from horotree.errors import InputError
from horotree.evaluation.hierarchy import dasgupta_cost, dendrogram_purity, reveal_labels
from horotree.evaluation.metrics import cluster_scores
from horotree.graphs.dendrogram import Dendrogram
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import neighbour_graph
from horotree.pipeline.job import Job, Run

SCORED_NEIGHBOURS = 10


def run(job: Job, labelled: float | dict[str, list[int]] = 0.0) -> Iterator[Run]:
    """The method sees the labels of a share of the items, or of the rows listed for its data set.

    Scores cover all items. Dasgupta's cost is taken on the data's own edges, or else on its
    10-nearest-neighbour graph, with every edge counting 1.
    """
    data, embedded = job.data, "embedding" in job.inputs
    if data.labels is None or (data.features is None and not embedded):
        raise InputError("scoring a tree needs labels, and features or an embedding")
    graph = data.graph or neighbour_graph(data.features, SCORED_NEIGHBOURS, mutual=False)
    similarities = Graph(graph.n_nodes, graph.edges)
    shown = labelled.get(job.settings["dataset"]) if isinstance(labelled, dict) else labelled
    method = job.estimator()
    is_random = getattr(method, "is_random", "random_state" in method.get_params())
    seeds_differ = is_random or embedded or shown
    for seed in job.seeds if seeds_differ else job.seeds[:1]:
        points, curvature = data.features, 0.0
        if embedded:
            saved = job.arrays("embedding", seed)
            points, curvature = saved["embedding"], float(saved["curvature"])
        guide = {"labels": reveal_labels(data.labels, shown, seed)} if shown else {}
        model = job.estimator(seed, n_clusters=data.n_classes, curvature=curvature)
        model.fit(points, **guide)
        job.save_arrays(seed, linkage=model.linkage_, clusters=model.labels_)
        scores = cluster_scores(data.labels, model.labels_)
        scores["purity"] = dendrogram_purity(model.linkage_, data.labels)
        scores["dasgupta"] = dasgupta_cost(model.linkage_, similarities)
        for level, labels in data.coarser_labels.items():
            branches = Dendrogram.from_linkage(model.linkage_).cut(labels.max() + 1)
            scores[f"{level}_acc"] = cluster_scores(labels, branches)["acc"]
            scores[f"{level}_purity"] = dendrogram_purity(model.linkage_, labels)
        if hasattr(model, "start_linkage_"):
            scores |= _descent_scores(model, data.labels)
        yield Run(seed, scores, getattr(model, "history_", {}))


def _descent_scores(model: Any, labels: np.ndarray) -> dict[str, float]:
    """What the start was worth, so that it is not credited to the descent."""
    start, costs = model.start_linkage_, model.history_["loss"]
    clusters = Dendrogram.from_linkage(start).cut(model.n_clusters)
    return {
        "start_acc": cluster_scores(labels, clusters)["acc"],
        "start_purity": dendrogram_purity(start, labels),
        "start_cost": costs[0],
        "final_cost": min(costs),
    }
