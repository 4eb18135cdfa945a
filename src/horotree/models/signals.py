"""From any features, or none, to the narrow rows that HGCAE+ and smoothing start from.

Signals are float32 unit rows, with their most telling columns first.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd
from torch import Tensor
from torch.nn.functional import normalize

from horotree.graphs.diffusion import Diffusion
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import quick_neighbour_graph

WIDTH, MODES = 128, 32
MIN_VOCABULARY = 100


class Signals:
    """What is known of each node before any training. Each part is made when first asked for."""

    def __init__(self, features: Any, graph: Graph, seed: int) -> None:
        self.features, self.graph, self.seed = features, graph, seed
        self.diffusion = Diffusion(graph)

    @cached_property
    def structure(self) -> Tensor:
        """The graph's leading eigenvectors, each weighted by its lead over the last one."""
        values, vectors = self.diffusion.modes(MODES, self.seed)
        return _centred(vectors * (values - values[-1] + 1e-4))

    @cached_property
    def own(self) -> Tensor:
        """What the features say or, if they say nothing, the structure."""
        if self.features is None:
            return self.structure
        content = content_signals(self.features, self.seed)
        return content if content.any() else self.structure

    @property
    def is_wide(self) -> bool:
        """Whether there are so many features that they fill the network's input alone."""
        return self.own.shape[1] + MODES > WIDTH

    @property
    def is_narrow(self) -> bool:
        """Whether there are features, but so few that the structure fits in beside them."""
        return not self.is_wide and self.own is not self.structure

    def inputs(self) -> Tensor:
        """The network's input. A few features cannot tell nodes apart, so structure is added."""
        if not self.is_narrow:
            return self.own
        return normalize(torch.hstack([self.own, self.structure / 2]))

    def edge_cosines(self, rows: Tensor) -> Tensor:
        """The cosine between the rows of an edge's ends, for up to 50,000 evenly spaced edges."""
        edges = self.diffusion.edges
        return torch.cosine_similarity(*rows[edges[:, :: 1 + edges.shape[1] // 50_000]])


def similarity_graph(features: Any, k: int, seed: int) -> Graph:
    """Edges from each row to its k nearest, or to a quarter of all rows if that is fewer."""
    rows = content_signals(features, seed).numpy() if is_text(features) else features
    k = min(k, max(1, rows.shape[0] // 4))
    return replace(quick_neighbour_graph(rows, k, 0.0, np.random.default_rng(seed)), weights=None)


def content_signals(features: Any, seed: int) -> Tensor:
    """At most WIDTH principal components of the features.

    Counts of words are compared by direction alone, and an empty row stays empty. Other rows gain
    a constant column before they are scaled, so that their distance from the mean lives on as an
    angle.
    """
    if is_text(features):
        rows = _components(word_weights(features), WIDTH, seed)
        return _centred(rows) * rows.any(dim=1, keepdim=True)
    features = features / (abs(features).max() or 1)
    if not sparse.issparse(features):
        features = features - features.mean(axis=0)
    rows = _components(features, WIDTH - 1, seed)
    rows -= rows.mean(dim=0)
    lengths = rows.norm(dim=1)
    # The median resists outliers, and the mean steps in if most rows are the same.
    rows /= max(float(lengths.median()), float(lengths.mean()) / 10, 1e-12)
    return _centred(torch.column_stack([rows, torch.ones(len(rows))]))


def is_text(features: Any) -> bool:
    """Whether the rows look like counts of words: wide, mostly 0 and never negative."""
    n_rows, width = features.shape
    filled = (features != 0).sum()
    return bool(width >= MIN_VOCABULARY and 2 * filled < n_rows * width and features.min() >= 0)


def word_weights(counts: Any) -> sparse.csr_array:
    """TF-IDF of the square roots of the counts, in unit rows."""
    roots = sparse.csr_array(counts, dtype=np.float64, copy=True).sqrt()
    roots.eliminate_zeros()
    return sparse.csr_array(TfidfTransformer().fit_transform(roots), dtype=np.float32)


def principal_directions(rows: Tensor, width: int) -> Tensor:
    """The centred rows on their `width` principal axes, at unit length."""
    rows = rows - rows.mean(dim=0)
    return normalize(rows @ torch.linalg.eigh(rows.T @ rows).eigenvectors[:, -width:].flip(1))


def _components(matrix: Any, width: int, seed: int) -> Tensor:
    axes = randomized_svd(matrix, min(width, *matrix.shape), n_iter=4, random_state=seed)[2]
    return torch.tensor(matrix @ axes.T, dtype=torch.float32)


def _centred(rows: Tensor) -> Tensor:
    """Unit rows, seen from their mean. Rows that are all alike become 0, not rounding noise."""
    rows = normalize(rows)
    return normalize(rows - rows.mean(dim=0), eps=1e-3)
