"""What every estimator that embeds the nodes of a graph has in common."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import PositiveInt
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from horotree import memory
from horotree.errors import InputError
from horotree.estimators.inputs import features_and_graph
from horotree.estimators.parameters import Seed, check_parameters, draw_seed
from horotree.geometry import ball
from horotree.graphs.graph import Graph, node_pairs
from horotree.graphs.neighbours import neighbour_graph
from horotree.graphs.splits import HeldOut
from horotree.models.clustering import choose_cluster_count, kmeans
from horotree.progress import History


class Size(NamedTuple):
    """The numbers of items, edges and features, and of the feature values that are stored."""

    items: int
    edges: int
    features: int
    values: int

    @classmethod
    def of(cls, features: Any, graph: Graph | None, n_neighbors: int) -> Self:
        """A missing graph will join neighbours, and missing features may become one-hot ones."""
        n = graph.n_nodes if graph else features.shape[0]
        width, values = (n, n) if features is None else (features.shape[1], features.size)
        return cls(n, graph.n_edges if graph else n * min(n_neighbors, n), width, values)


class Embedding(NamedTuple):
    """Float64 `points` in the ball of curvature −`curvature`, and their `tangent` vectors."""

    points: np.ndarray
    tangent: np.ndarray
    curvature: float
    history: History


@dataclass(repr=False, eq=False, kw_only=True)
class GraphEmbedder(ClusterMixin, BaseEstimator):
    """Embeds and clusters the nodes of a graph, or the rows of a table. Subclasses add `_embed`.

    Parameters
    ----------
    n_clusters
        The number of clusters; None chooses it without labels.
    n_neighbors
        k of the nearest-neighbour graph that is built when `fit` is given no graph.
    random_state
        The seed. The same seed and thread count give the same numbers on a CPU.

    Attributes
    ----------
    embedding_
        (N, D) float64 coordinates in the Poincaré ball of curvature −`curvature_`.
    curvature_
        c; 0 means that the embedding is Euclidean.
    tangent_
        The same points as tangent vectors at the origin.
    hdo_
        Each point's distance from the origin.
    labels_
        Each point's cluster, from 0.
    history_
        The training curves, by name.
    """

    n_clusters: PositiveInt | None = None
    n_neighbors: PositiveInt = 10
    random_state: Seed = 0

    def fit(
        self,
        X: Any = None,
        y: Any = None,
        *,
        graph: Any = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Self:
        """Fit to the features `X`, a `graph`, or both. `y` is ignored.

        `validation` is a pair of (2, P) arrays, edges held out of `graph` and non-edges, by which
        training may decide when to stop.
        """
        check_parameters(self)
        features, given = features_and_graph(self, X, graph)
        size = Size.of(features, given, self.n_neighbors)
        memory.require(self.memory_needed(size), f"{type(self).__name__} on {size.items:,} items")
        seed = draw_seed(self.random_state)
        graph = given or self._neighbour_graph(features, seed)
        if not graph.n_edges:
            raise InputError("the graph has no edges between different nodes")
        if (self.n_clusters or 0) > graph.n_nodes:
            raise InputError(f"n_clusters: {self.n_clusters} is more than {graph.n_nodes} items")
        held_out = None
        if validation is not None:
            held_out = HeldOut(*(node_pairs(pairs, graph.n_nodes) for pairs in validation))
        embedding = self._embed(features, graph, held_out, seed)
        self.embedding_, self.tangent_, self.curvature_, self.history_ = embedding
        self.hdo_ = ball.distance_from_origin(self.embedding_, self.curvature_)
        self.labels_ = self._cluster(graph, seed)
        return self

    def fit_transform(self, X: Any = None, y: Any = None, **fit_arguments: Any) -> np.ndarray:
        """`fit`, and return `embedding_`."""
        return self.fit(X, y, **fit_arguments).embedding_

    def score_links(self, pairs: ArrayLike) -> np.ndarray:
        """A score for each of the (2, P) `pairs` of nodes; higher means more likely linked."""
        check_is_fitted(self)
        return self._link_scores(node_pairs(pairs, len(self.embedding_)))

    def memory_needed(self, size: Size) -> float:
        """About how many bytes a fit holds at its peak."""
        width = getattr(self, "dim", 16) + sum(np.ravel(getattr(self, "hidden", 0)).tolist())
        return 24.0 * size.items * width + 150 * size.edges + 24 * size.values

    def _neighbour_graph(self, features: Any, seed: int) -> Graph:
        """The paper's mutual-kNN graph, Eq. (17)."""
        return replace(neighbour_graph(features, self.n_neighbors), weights=None)

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        raise NotImplementedError

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        return kmeans(self.tangent_, self._count(graph, seed), seed)

    def _count(self, graph: Graph, seed: int) -> int:
        return self.n_clusters or choose_cluster_count(self.tangent_, graph, seed)

    def _link_scores(self, pairs: np.ndarray) -> np.ndarray:
        return -ball.pair_distances(self.embedding_, pairs, self.curvature_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
