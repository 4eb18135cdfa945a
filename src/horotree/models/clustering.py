"""k-means on an embedding, and a label-free choice of the number of clusters."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.preprocessing import normalize

from horotree.graphs.graph import Graph

CANDIDATE_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 32, 40, 50, 64)
QUICK_SAMPLE = 3000
FEW = 20  # clusters


def kmeans(points: np.ndarray, n_clusters: int, seed: int, starts: int = 10) -> np.ndarray:
    """Cluster numbers from 0 with no gaps; fewer than asked only if fewer points are distinct."""
    if n_clusters == 1:
        return np.zeros(len(points), dtype=np.int64)
    return np.unique(_fitted(points, n_clusters, seed, starts).labels_, return_inverse=True)[1]


def spectral_clusters(graph: Graph, n_clusters: int, seed: int) -> np.ndarray:
    """Ng, Jordan and Weiss: k-means on unit rows of Â's leading eigenvectors."""
    if n_clusters == 1:
        return np.zeros(graph.n_nodes, dtype=np.int64)
    start = np.random.default_rng(seed).normal(size=graph.n_nodes)
    count = min(n_clusters, graph.n_nodes - 1)
    vectors = eigsh(graph.smoothing(), count, which="LA", v0=start, tol=1e-4)[1]
    return kmeans(normalize(vectors), n_clusters, seed)


def modularity(graph: Graph, clusters: np.ndarray) -> float:
    """Newman's Q: the share of edges inside clusters, less the share expected by degree."""
    ends = clusters[graph.edges]
    expected = np.square(np.bincount(ends.ravel()) / ends.size).sum()
    return float(np.mean(ends[0] == ends[1]) - expected)


def choose_cluster_count(
    points: np.ndarray,
    graph: Graph,
    seed: int,
    partition: Callable[[int], np.ndarray] | None = None,
) -> int:
    """The candidate K whose clusters have the highest modularity × silhouette / min(K, 20)^0.3.

    Modularity asks the edges and the silhouette asks the `points`. Either alone splits too finely.
    `partition(K)` gives every point's cluster; by default k-means does, fitted to a sample.
    """
    sample = np.random.default_rng(seed).permutation(len(points))[:QUICK_SAMPLE]
    judged = sample[:1500]
    distances = pairwise_distances(points[judged])

    def merit(count: int) -> float:
        if count == 1:
            return 0.0
        if partition:
            clusters = partition(count)
        else:
            clusters = _fitted(points[sample], count, seed, starts=1).predict(points)
        if len(np.unique(clusters[judged])) == 1:
            return 0.0
        silhouette = silhouette_score(distances, clusters[judged], metric="precomputed")
        # Where no clusters follow the edges, the floor lets the silhouette decide.
        return max(modularity(graph, clusters), 0.1) * max(silhouette, 0) / min(count, FEW) ** 0.3

    return max((k for k in CANDIDATE_COUNTS if k < len(points)), key=merit)


def _fitted(points: np.ndarray, n_clusters: int, seed: int, starts: int) -> KMeans:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(n_clusters, n_init=starts, random_state=seed).fit(points)
