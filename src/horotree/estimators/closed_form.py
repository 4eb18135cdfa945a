"""The HGCAE paper's clustering baselines that need no training."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import PositiveInt
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from horotree.errors import InputError
from horotree.estimators.base import Embedding, GraphEmbedder
from horotree.estimators.parameters import Positive, Share
from horotree.graphs.graph import Graph
from horotree.graphs.splits import HeldOut

# Both hold the features densely, and MGAE a square matrix of the shorter side as well.
MOST_ENTRIES, MOST_FEATURES = 500_000_000, 20_000


@dataclass(repr=False, eq=False, kw_only=True)
class FeatureKMeans(GraphEmbedder):
    """k-means on the features alone, with TF-IDF weights if they are sparse counts."""

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        points = _dense(features).astype(float)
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


def weighted_counts(features: Any) -> Any:
    """TF-IDF weights in unit rows for sparse counts. Other features stay as they are."""
    is_counts = sparse.issparse(features) and features.min() >= 0
    return TfidfTransformer().fit_transform(features) if is_counts else features


def _dense(features: Any) -> np.ndarray:
    if features is None:
        raise InputError("this method needs features, and the graph has none")
    rows, columns = features.shape
    if rows * columns > MOST_ENTRIES or columns > MOST_FEATURES:
        limits = f"{MOST_FEATURES:,} features and {MOST_ENTRIES:,} entries"
        raise InputError(f"this method takes up to {limits}, not {rows:,} × {columns:,}")
    if not sparse.issparse(features):
        return np.asarray(features, dtype=float)
    return weighted_counts(features).astype(np.float32).toarray()
