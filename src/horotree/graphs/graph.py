"""The one graph type: undirected, with no self-loops and no repeated edges."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from horotree.errors import InputError


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes 0 to `n_nodes` − 1 and the (2, E) `edges` between them, as sorted pairs i < j.

    Whether `weights` are similarities or distances is for the function that takes them to say.
    """

    n_nodes: int
    edges: np.ndarray
    weights: np.ndarray | None = None

    @classmethod
    def from_edges(cls, edges: ArrayLike, n_nodes: int, weights: ArrayLike | None = None) -> Self:
        """Drop self-loops and merge repeated or reversed edges, averaging their weights."""
        pairs = node_pairs(edges, n_nodes)
        kept = pairs[0] != pairs[1]
        keys, merged = np.unique(pair_keys(pairs[:, kept], n_nodes), return_inverse=True)
        if weights is not None:
            weights = np.asarray(weights, dtype=np.float64)
            if weights.shape != kept.shape:
                raise InputError(f"{kept.size} edges need as many weights, not {weights.shape}")
            if not (np.isfinite(weights) & (weights >= 0)).all():
                raise InputError("edge weights must be finite and not negative")
            weights = np.bincount(merged, weights[kept]) / np.bincount(merged)
        return cls(n_nodes, np.stack(np.divmod(keys, n_nodes)), weights)

    @classmethod
    def from_adjacency(cls, matrix: Any) -> Self:
        """One edge per stored entry of a square matrix; a matrix of ones has no weights."""
        entries = sparse.coo_array(matrix)
        if entries.ndim != 2 or entries.shape[0] != entries.shape[1]:
            raise InputError(f"an adjacency matrix must be square, not {entries.shape}")
        weights = None if (entries.data == 1).all() else entries.data
        return cls.from_edges(np.stack(entries.coords), entries.shape[0], weights)

    @property
    def n_edges(self) -> int:
        return self.edges.shape[1]

    def degrees(self) -> np.ndarray:
        """The number of neighbours of each node."""
        return np.bincount(self.edges.ravel(), minlength=self.n_nodes)

    def adjacency(self) -> sparse.csr_array:
        """The symmetric matrix of weights, or of ones."""
        values = np.ones(self.n_edges) if self.weights is None else self.weights
        both_ways = np.hstack([self.edges, self.edges[::-1]])
        return sparse.csr_array((np.tile(values, 2), both_ways), shape=(self.n_nodes,) * 2)

    def smoothing(self) -> sparse.csr_array:
        """Kipf and Welling's Â = (D + I)^(−½) (A + I) (D + I)^(−½), with weights ignored."""
        scale = sparse.diags_array((1.0 + self.degrees()) ** -0.5)
        links = Graph(self.n_nodes, self.edges).adjacency() + sparse.eye_array(self.n_nodes)
        return sparse.csr_array(scale @ links @ scale)

    def components(self) -> np.ndarray:
        """Each node's connected component, from 0."""
        links = sparse.coo_array((np.ones(self.n_edges, bool), self.edges), (self.n_nodes,) * 2)
        return connected_components(links, directed=False)[1]

    def local_order(self) -> np.ndarray:
        """The nodes in an order that keeps neighbours close, and so in the processor's cache."""
        return reverse_cuthill_mckee(self.adjacency(), symmetric_mode=True).astype(np.int64)

    def keep_edges(self, mask: np.ndarray) -> Self:
        """The same nodes, with the edges that the boolean mask selects."""
        weights = None if self.weights is None else self.weights[mask]
        return type(self)(self.n_nodes, self.edges[:, mask], weights)


def node_pairs(pairs: ArrayLike, n_nodes: int) -> np.ndarray:
    """Check that `pairs` is a (2, P) array of node numbers, and return it as int64."""
    array = np.asarray(pairs)
    if array.ndim != 2 or len(array) != 2 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(f"node pairs must be (2, P) integers, not {array.shape} {array.dtype}")
    if array.size and not 0 <= array.min() <= array.max() < n_nodes:
        raise InputError(f"node numbers must lie between 0 and {n_nodes - 1}")
    return array.astype(np.int64, copy=False)


def pair_keys(pairs: np.ndarray, n_nodes: int) -> np.ndarray:
    """One integer per unordered pair, increasing in the order of `Graph.edges`."""
    return np.minimum(*pairs) * n_nodes + np.maximum(*pairs)
