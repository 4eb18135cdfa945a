"""Hierarchical clustering by fitting an ultrametric."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, NonNegativeInt, PositiveInt
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from horotree.errors import InputError
from horotree.estimators.inputs import features_and_graph
from horotree.estimators.parameters import NonNegative, Positive, Seed, check_parameters, draw_seed
from horotree.graphs.dendrogram import Dendrogram
from horotree.graphs.graph import Graph, pair_keys
from horotree.graphs.neighbours import nearest_neighbours, neighbour_graph, quick_neighbour_graph
from horotree.graphs.search import PointSet, tangent_vectors
from horotree.ultrametric.agglomeration import average_linkage
from horotree.ultrametric.consensus import consensus_graph
from horotree.ultrametric.costs import Closest, ClusterSize, Cost, Dasgupta, Triplet, reciprocal
from horotree.ultrametric.descent import fit_ultrametric, start_at
from horotree.ultrametric.single_linkage import single_linkage

MAX_REFS = 300  # more labelled items than this would make the triplet cost the slowest part


@dataclass(repr=False, eq=False, kw_only=True)
class UltrametricClustering(ClusterMixin, BaseEstimator):
    """A tree over points or the nodes of a graph, by gradient descent on an ultrametric.

    Chierchia and Perret, "Ultrametric fitting by gradient descent", NeurIPS 2019.

    Parameters
    ----------
    n_clusters
        The number of clusters in `labels_`. The tree does not depend on it.
    n_neighbors
        k of the neighbour graph that is built when `fit` is given no graph.
    curvature
        c, if X holds points of the Poincaré ball of curvature −c; 0 for Euclidean points.
    edge_weights
        What the weights of a given graph are. A similarity s stands for the distance 1 / s.
    recipe
        What is fitted, and from which start. "consensus": how early 18 quick trees part two
        items, from average linkage; heights lie between 0 and about 1. "distance": the
        distances, from average linkage; heights are in their unit. "authors": the distances,
        unscaled and halved between one-way neighbours, from single linkage.
    closest, size, dasgupta, triplet
        The weights of the four costs. The triplet cost applies when `fit` is given `labels`.
        The size cost counts clusters in per cent of the items, or under "authors" in items.
    p, top_nodes, slope, margin
        The settings of those four costs, in the same order: see `horotree.ultrametric`.
    max_iter, learning_rate
        The number and size of the steps. The cheapest tree seen is kept.
    tol
        Stop once 30 steps gain less than this share of all that was gained.
    random_state
        The seed of the consensus.

    Attributes
    ----------
    labels_
        Each item's cluster, from 0.
    linkage_, start_linkage_
        The tree after and before the descent, in the format of `scipy.cluster.hierarchy`.
    graph_, ultrametric_
        The graph of dissimilarities that was fitted, and the fitted value on each of its edges.
    history_
        Under "loss", the cost at the start and after each step.
    transduction_
        If `labels` were given, each item's class: the commonest label in the smallest cluster
        around it that holds any.
    """

    n_clusters: PositiveInt = 2
    n_neighbors: PositiveInt = 10
    curvature: NonNegative = 0.0
    edge_weights: Literal["dissimilarity", "similarity"] = "dissimilarity"
    recipe: Literal["consensus", "distance", "authors"] = "consensus"
    closest: NonNegative = 1.0
    size: NonNegative = 0.6
    dasgupta: NonNegative = 0.0
    triplet: NonNegative = 1.0
    p: Annotated[float, Field(gt=0)] = 2.0
    top_nodes: PositiveInt | None = None
    slope: Positive = 50.0
    margin: NonNegative = 1.0
    max_iter: NonNegativeInt = 40
    learning_rate: Positive = 0.04
    tol: NonNegative = 0.0
    random_state: Seed = 0

    def fit(
        self, X: Any = None, y: Any = None, *, graph: Any = None, labels: ArrayLike | None = None
    ) -> Self:
        """Fit to the points `X`, a `graph`, or both. `y` is ignored.

        Edges without weights are as long as their ends are apart in X, or 1 without X.
        `labels` guides the tree: a class number for each item, or −1 where it is unknown.
        """
        check_parameters(self)
        points, given = features_and_graph(self, X, graph)
        n = points.shape[0] if given is None else given.n_nodes
        if self.n_clusters > n:
            raise InputError(f"n_clusters: {self.n_clusters} is more than {n} items")
        classes = None if labels is None else _checked_labels(labels, n)

        self.graph_ = self._dissimilarities(points, given, classes)
        weights = np.asarray(self.graph_.weights)
        # The authors' costs see the weights as they are, apart from Dasgupta's steep sigmoid.
        scaled = self.recipe != "authors" or self.dasgupta > 0
        scale = weights.max() if scaled and weights.any() else 1.0
        weights = weights / scale
        if self.recipe == "authors":
            start = single_linkage(n, self.graph_.edges, weights).ultrametric
        else:
            start = start_at(average_linkage(n, self.graph_.edges, weights), self.graph_)
        cost = self._cost(weights, classes)
        fit = fit_ultrametric(self.graph_, cost, start, self.max_iter, self.learning_rate, self.tol)

        unit = [1, 1, scale, 1]
        self.start_linkage_, self.linkage_ = fit.start.linkage() * unit, fit.best.linkage() * unit
        self.ultrametric_ = fit.best.ultrametric * scale
        self.history_, self.n_iter_ = {"loss": fit.costs}, len(fit.costs) - 1
        self.labels_ = fit.best.cut(self.n_clusters)
        self.__dict__.pop("transduction_", None)
        if classes is not None:
            self.transduction_ = fit.best.spread_labels(classes)
        return self

    @property
    def is_random(self) -> bool:
        """Whether `random_state` changes the tree."""
        return self.recipe == "consensus"

    def cut(self, n_clusters: int) -> np.ndarray:
        """Labels for exactly `n_clusters` clusters. The cuts of one tree are nested."""
        check_is_fitted(self)
        return Dendrogram.from_linkage(self.linkage_).cut(n_clusters)

    def newick(self, ids: Iterable[object] | None = None) -> str:
        """The tree in Newick format, with leaves named by `ids` or else numbered from 0."""
        check_is_fitted(self)
        return Dendrogram.from_linkage(self.linkage_).newick(ids)

    def _dissimilarities(
        self, points: Any, given: Graph | None, classes: np.ndarray | None
    ) -> Graph:
        k, curvature = self.n_neighbors, self.curvature
        rng = np.random.default_rng(draw_seed(self.random_state))
        if given is not None:
            graph = replace(given, weights=self._lengths(given, points))
        elif self.recipe == "consensus":
            graph = quick_neighbour_graph(points, k, curvature, rng)
        else:
            graph = neighbour_graph(points, k, mutual=False, curvature=curvature)
            if self.recipe == "authors":
                graph = _halve_one_way_edges(graph, points, k, curvature)
        if self.recipe != "consensus":
            return graph
        measure = PointSet(points, curvature).lengths if given is None else None
        return consensus_graph(
            graph,
            None if points is None else tangent_vectors(points, curvature),
            measure,
            classes,
            rng,
        )

    def _lengths(self, graph: Graph, points: Any) -> np.ndarray:
        if not graph.n_edges:
            raise InputError("the graph has no edges between different nodes")
        if graph.weights is not None:
            return (
                graph.weights if self.edge_weights == "dissimilarity" else reciprocal(graph.weights)
            )
        if points is None:
            return np.ones(graph.n_edges)
        return PointSet(points, self.curvature).lengths(graph.edges)

    def _cost(self, weights: np.ndarray, classes: np.ndarray | None) -> Cost:
        size_unit = 1 if self.recipe == "authors" else self.graph_.n_nodes / 100
        terms: list[tuple[float, Cost]] = [
            (self.closest, Closest(weights, self.p)),
            (self.size * size_unit, ClusterSize(self.top_nodes)),
            (self.dasgupta, Dasgupta(weights, "dissimilarity", self.slope)),
        ]
        known = () if classes is None else classes[classes >= 0]
        if classes is not None and 1 < len(set(known)) < len(known):  # else there is no triplet
            terms.append((self.triplet, Triplet(classes, self.margin, MAX_REFS)))
        active = [weight * term for weight, term in terms if weight]
        if not active:
            raise InputError("closest, size, dasgupta and triplet leave no cost to minimise")
        return sum(active[1:], active[0])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _checked_labels(labels: ArrayLike, n: int) -> np.ndarray:
    classes = np.asarray(labels)
    if classes.shape != (n,) or classes.dtype.kind not in "iu" or not (classes >= 0).any():
        raise InputError(f"labels must be {n} integers, -1 where unknown, and not all unknown")
    return classes.astype(np.int64)


def _halve_one_way_edges(graph: Graph, points: Any, k: int, curvature: float) -> Graph:
    """The weights (A + Aᵀ) / 2 of the authors, where A holds each point's k nearest distances."""
    n, neighbours = graph.n_nodes, nearest_neighbours(points, k, curvature)[0]
    arrows = np.stack([np.repeat(np.arange(n), neighbours.shape[1]), neighbours.ravel()])
    keys, votes = np.unique(pair_keys(arrows, n), return_counts=True)
    mutual = np.isin(pair_keys(graph.edges, n), keys[votes == 2])
    return replace(graph, weights=np.where(mutual, 1, 0.5) * graph.weights)
