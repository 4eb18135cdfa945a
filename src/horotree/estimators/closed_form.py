"""The HGCAE paper's clustering baselines that train no network."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import PositiveInt
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform
from sklearn.decomposition import non_negative_factorization
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from horotree.errors import InputError
from horotree.estimators.base import Embedding, GraphEmbedder
from horotree.estimators.parameters import Positive, Share
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import neighbour_graph
from horotree.graphs.splits import HeldOut
from horotree.models.clustering import spectral_clusters

# The features are held densely, and MGAE and Ward hold a square matrix as well.
MOST_ENTRIES, LONGEST_SIDE = 600_000_000, 20_000


@dataclass(repr=False, eq=False, kw_only=True)
class FeatureKMeans(GraphEmbedder):
    """k-means on the features alone, with TF-IDF weights if they are sparse counts."""

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        points = _dense(features).astype(float)
        return Embedding(points, points, 0.0, {})


class LargestFeature(FeatureKMeans):
    """Each row's cluster is its largest feature, which is how PICA reads its own outputs."""

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        return np.unique(self.tangent_.argmax(axis=1), return_inverse=True)[1]


class Spectral(FeatureKMeans):
    """Spectral clustering of the features' `n_neighbors`-nearest-neighbour graph."""

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        nearest = neighbour_graph(self.tangent_, self.n_neighbors, mutual=False)
        return spectral_clusters(nearest, self._count(graph, seed), seed)


class Agglomerative(FeatureKMeans):
    """Ward's linkage on the features."""

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        if len(self.tangent_) > LONGEST_SIDE:
            raise InputError(f"this method takes up to {LONGEST_SIDE:,} rows")
        tree = ward(squareform(euclidean_distances(self.tangent_), checks=False))
        return fcluster(tree, self._count(graph, seed), "maxclust").astype(np.int64) - 1


class NMF(FeatureKMeans):
    """Each row's cluster is its largest part in a non-negative factorisation of the features."""

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        rows = (self.tangent_ - min(self.tangent_.min(), 0)).astype(np.float32)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            amounts, parts, _ = non_negative_factorization(
                rows, n_components=self._count(graph, seed), init="random", random_state=seed
            )
        largest = (amounts * np.linalg.norm(parts, axis=1)).argmax(axis=1)
        return np.unique(largest, return_inverse=True)[1]


@dataclass(repr=False, eq=False, kw_only=True)
class UMAP(GraphEmbedder):
    """McInnes, Healy and Melville's (2018) layout of the features, from umap-learn."""

    dim: PositiveInt = 2
    n_neighbors: PositiveInt = 15

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        try:
            import umap
        except ImportError as error:
            raise InputError('UMAP needs the "paper" extra: pip install ".[paper]"') from error
        layout = umap.UMAP(self.n_neighbors, self.dim, random_state=seed, n_jobs=1)
        points = layout.fit_transform(_dense(features)).astype(float)
        return Embedding(points, points, 0.0, {})


@dataclass(repr=False, eq=False, kw_only=True)
class MGAE(GraphEmbedder):
    """Wang et al.'s (2017) marginalised graph auto-encoder, then spectral clustering.

    Sparse counts get TF-IDF weights. Their kernel is |ZZᵀ|; ours keeps the signs, so that its
    eigenvectors come from an SVD of Z. The embedding is the first `n_clusters` of them, or 16, in
    unit rows.
    """

    layers: PositiveInt = 3
    corruption: Share = 0.4
    ridge: Positive = 1e-5

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        z, smoothing = _dense(features), graph.smoothing().astype(np.float32)
        for _ in range(self.layers):
            z = denoise(z, smoothing @ z, self.corruption, self.ridge)
        rank = min(self.n_clusters or 16, *z.shape)
        points = normalize(randomized_svd(z, rank, random_state=seed)[0].astype(float))
        return Embedding(points, points, 0.0, {})


def denoise(target: np.ndarray, inputs: np.ndarray, corruption: float, ridge: float) -> np.ndarray:
    """inputs·W, for the W that best gives `target` when that share of the inputs is zeroed."""
    # Two different inputs both survive with chance kept², and one with itself with chance kept.
    # That makes it a ridge regression, whose penalty is 1 once each input is in these units.
    kept = 1 - corruption
    penalties = (kept - kept**2) * np.einsum("ij,ij->j", inputs, inputs) + ridge
    scaled = inputs * (kept / np.sqrt(penalties))
    return Ridge(fit_intercept=False).fit(scaled, target).predict(scaled) / kept


def _dense(features: Any) -> np.ndarray:
    if features is None:
        raise InputError("this method needs features, and the graph has none")
    rows, columns = features.shape
    if rows * columns > MOST_ENTRIES or min(rows, columns) > LONGEST_SIDE:
        limits = f"{MOST_ENTRIES:,} entries, with at most {LONGEST_SIDE:,} rows or columns"
        raise InputError(f"this method takes up to {limits}, not {rows:,} × {columns:,}")
    if not sparse.issparse(features):
        return np.asarray(features, dtype=float)
    if features.min() >= 0:
        features = TfidfTransformer().fit_transform(features)
    return features.astype(np.float32).toarray()
