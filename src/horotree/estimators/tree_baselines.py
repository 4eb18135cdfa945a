"""What ultrametric fitting is compared with. They take the clean data of the workflow's stages."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveInt
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh
from sklearn.base import BaseEstimator
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from horotree.estimators.parameters import NonNegative, Seed
from horotree.evaluation.hierarchy import dasgupta_cost
from horotree.graphs.dendrogram import Dendrogram
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import nearest_neighbours
from horotree.graphs.search import tangent_vectors
from horotree.ultrametric.costs import reciprocal
from horotree.ultrametric.cutting_plane import closest_by_cutting_planes


@dataclass(repr=False, eq=False, kw_only=True)
class Linkage(BaseEstimator):
    """SciPy's agglomerative clustering, in O(N²) memory. Ball points count as tangent vectors."""

    method: Literal["single", "complete", "average", "ward"] = "ward"
    n_clusters: PositiveInt = 2
    curvature: NonNegative = 0.0

    def fit(self, X: Any) -> Self:
        points = tangent_vectors(X, self.curvature)
        self.linkage_ = linkage(points.toarray() if sparse.issparse(X) else points, self.method)
        self.labels_ = Dendrogram.from_linkage(self.linkage_).cut(self.n_clusters)
        return self


@dataclass(repr=False, eq=False, kw_only=True)
class LinkagePlusPlus(BaseEstimator):
    """Linkage++ (Cohen-Addad, Kanade and Mallmann-Trenn, 2017), for a graph of distances.

    The rows of the similarity matrix are projected on their top k singular vectors and linked
    until k clusters are left; those are joined in order of the mean similarity between them.
    Departures: the SVD sees the whole matrix, not random parts of it, and besides single linkage
    the other three are tried, keeping the tree with the lowest Dasgupta's cost.
    """

    n_clusters: PositiveInt = 2
    random_state: Seed = 0

    def fit(self, *, graph: Graph) -> Self:
        similar = Graph(graph.n_nodes, graph.edges, reciprocal(np.asarray(graph.weights)))
        matrix = similar.adjacency()
        left, scales, _ = randomized_svd(matrix, self.n_clusters, random_state=self.random_state)
        trees = (
            _rejoin_top(linkage(left * scales, method), matrix, self.n_clusters)
            for method in ("single", "complete", "average", "ward")
        )
        self.linkage_ = min(trees, key=lambda tree: dasgupta_cost(tree, similar))
        return self


def _rejoin_top(tree: np.ndarray, similarities: sparse.csr_array, k: int) -> np.ndarray:
    """Redo the last k - 1 merges by average linkage on the similarities. Heights become ranks."""
    n, old = len(tree) + 1, Dendrogram.from_linkage(tree)
    owner, merges = old.cut(k), []
    for merge in range(k, 2 * k - 1):
        left = np.unique(owner)
        shares = normalize(owner[:, None] == left, "l1", axis=0)
        means = shares.T @ (similarities @ shares)
        np.fill_diagonal(means, -1)
        merges.append(left[list(divmod(means.argmax(), len(left)))])
        owner[np.isin(owner, merges[-1])] = merge
    top = Dendrogram(np.array(merges, dtype=int).reshape(-1, 2), np.zeros(k - 1))
    return Dendrogram(old.with_top(top).children, np.arange(1.0, n)).linkage()


@dataclass(repr=False, eq=False, kw_only=True)
class CuttingPlanes(BaseEstimator):
    """The closest ultrametric on `n_levels` levels, and `bound_` on the error of any ultrametric.

    See `horotree.ultrametric.cutting_plane`.
    """

    n_levels: Annotated[int, Field(ge=2)] = 33
    max_rounds: PositiveInt = 200

    def fit(self, *, graph: Graph) -> Self:
        tree, self.bound_ = closest_by_cutting_planes(graph, self.n_levels, self.max_rounds)
        self.linkage_ = tree.linkage()
        return self


@dataclass(repr=False, eq=False, kw_only=True)
class SpectralLearning(BaseEstimator):
    """Spectral clustering that is told some labels, after Kamvar, Klein and Manning (2003).

    In the neighbour graph, labelled items of one class are joined and those of two are parted.
    Each item takes the label that is nearest in the graph's top eigenvectors, one for each class.
    The graph is dense here, and normalised symmetrically, not additively as theirs is.
    """

    n_neighbors: PositiveInt = 20

    def fit(self, X: np.ndarray, *, labels: np.ndarray) -> Self:
        from sklearn.neighbors import KNeighborsClassifier

        n, known = len(X), np.flatnonzero(labels >= 0)
        affinity = np.zeros((n, n))
        np.put_along_axis(affinity, nearest_neighbours(X, self.n_neighbors)[0], 1, axis=1)
        affinity = np.maximum(affinity, affinity.T)
        affinity[np.ix_(known, known)] = labels[known, None] == labels[known]
        scales, k = affinity.sum(axis=1) ** -0.5, len(np.unique(labels[known]))
        vectors = eigh(affinity * np.outer(scales, scales), subset_by_index=(n - k, n - 1))[1]
        points = normalize(vectors)
        self.transduction_ = (
            KNeighborsClassifier(1).fit(points[known], labels[known]).predict(points)
        )
        return self


@dataclass(repr=False, eq=False, kw_only=True)
class SupportVectors(BaseEstimator):
    """scikit-learn's Gaussian-kernel SVM with its defaults, trained on the labelled rows alone."""

    def fit(self, X: np.ndarray, *, labels: np.ndarray) -> Self:
        from sklearn.svm import SVC

        self.transduction_ = SVC().fit(X[labels >= 0], labels[labels >= 0]).predict(X)
        return self
