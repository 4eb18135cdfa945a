"""Agglomerative clustering along the edges of a graph, in near-linear time.

Merging one pair at a time is quadratic around a hub. Here, in each round, the fifth of the
clusters with the best scores each join their best neighbour, so O(log N) rounds suffice, and
the last merges are still made one by one.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from horotree.graphs.dendrogram import Dendrogram, Floats, Integers
from horotree.ultrametric.single_linkage import single_linkage

SHARE_PER_ROUND = 0.2
HASTY_SHARE, HASTY_ABOVE = 0.6, 300  # for Ward, whose early merges are evened out by a consensus

Score = Callable[[Integers, Floats, Floats], Floats]


def average_linkage(n_nodes: int, edges: Integers, dissimilarities: Floats) -> Dendrogram:
    """Join the clusters whose connecting edges have the lowest mean dissimilarity."""
    totals = np.column_stack([dissimilarities, np.ones_like(dissimilarities)])
    return _agglomerate(edges, totals, np.empty((n_nodes, 0)), lambda _, t, __: t[:, 0] / t[:, 1])


def linked_ward(points: Floats, edges: Integers, links: Floats, power: float) -> Dendrogram:
    """Join the clusters A, B with the lowest Δ(A, B) · (|A| |B| / links between them)^power.

    Δ is Ward's rise in the sum of squares. So `power` 0 is Ward's linkage along the edges, and a
    large one is average linkage on the similarities `links`, with 0 for a missing edge.
    """

    def score(pairs: Integers, totals: Floats, clusters: Floats) -> Floats:
        sizes = clusters[:, 0].copy()
        rise, sparsity = _ward(pairs, totals[:, 0], sizes, clusters[:, 1:] / sizes[:, None])
        return rise * sparsity**power

    clusters = np.column_stack([np.ones(len(points)), points])
    return _agglomerate(edges, links[:, None].copy(), clusters, score, hasty=True)


def _agglomerate(
    edges: Integers, totals: Floats, clusters: Floats, score: Score, hasty: bool = False
) -> Dendrogram:
    """Rows of `totals` (one an edge) and of `clusters` (one a node) add up as they merge."""
    n, edges = len(clusters), edges.astype(np.int32, order="C")
    leaves, joined, heights = np.arange(n), [], []
    while edges.size:
        scores = score(edges, totals, clusters)
        share = HASTY_SHARE if hasty and len(clusters) > HASTY_ABOVE else SHARE_PER_ROUND
        taken, renamed, kept = _join_best(edges, scores, len(clusters), share)
        joined.append(leaves[edges[:, taken]])
        heights.append(scores[taken])
        edges, totals, clusters = _contract(edges, totals, clusters, renamed, len(kept))
        leaves = leaves[kept]
    return single_linkage(n, np.hstack(joined), np.maximum.accumulate(np.concatenate(heights)))


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _ward(edges: Integers, links: Floats, sizes: Floats, centres: Floats) -> tuple[Floats, Floats]:
    rise, sparsity = np.empty(len(links)), np.empty(len(links))
    for edge in range(len(links)):
        a, b = edges[0, edge], edges[1, edge]
        gap = 1e-30  # so that the links still decide between clusters with one centre
        for column in range(centres.shape[1]):
            gap += (centres[a, column] - centres[b, column]) ** 2
        pairs = sizes[a] * sizes[b]
        rise[edge], sparsity[edge] = gap * pairs / (sizes[a] + sizes[b]), pairs / links[edge]
    return rise, sparsity


def _join_best(
    edges: Integers, scores: Floats, n: int, share: float
) -> tuple[Integers, Integers, Integers]:
    """The edges that merge in this round, each cluster's new number, and one old one for each."""
    best, lowest = np.full(n, -1), np.full(n, np.inf)
    _find_best(edges, scores, best, lowest)
    best, lowest = best[best >= 0], lowest[best >= 0]
    # Identical items all merge before any others, or they would not stay at height 0.
    count = int((lowest == 0).sum()) or max(1, int(share * len(best)))
    chosen, parent = best[np.argsort(lowest, kind="stable")[:count]], np.arange(n)
    merges = _unite(edges, chosen, parent)
    is_root = parent == np.arange(n)
    return chosen[merges], (is_root.cumsum(dtype=np.int32) - 1)[parent], np.flatnonzero(is_root)


@njit(cache=True, nogil=True)
def _find_best(edges: Integers, scores: Floats, best: Integers, lowest: Floats) -> None:
    for edge in range(len(scores)):
        for node in (edges[0, edge], edges[1, edge]):
            if scores[edge] < lowest[node] or best[node] < 0:
                best[node], lowest[node] = edge, scores[edge]


@njit(cache=True, nogil=True)
def _unite(edges: Integers, chosen: Integers, parent: Integers) -> np.ndarray:
    """Which of the chosen edges join two clusters. `parent` ends up holding each one's root."""
    merges = np.empty(len(chosen), np.bool_)
    for i in range(len(chosen)):
        a, b = _root(parent, edges[0, chosen[i]]), _root(parent, edges[1, chosen[i]])
        merges[i], parent[max(a, b)] = a != b, min(a, b)
    for node in range(len(parent)):
        parent[node] = parent[parent[node]]  # a parent has the lower number, so it is final
    return merges


@njit(cache=True, inline="always")
def _root(parent: Integers, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@njit(cache=True, nogil=True)
def _contract(
    edges: Integers, totals: Floats, clusters: Floats, renamed: Integers, n: int
) -> tuple[Integers, Floats, Floats]:
    """The graph of the merged clusters, in O(E): bucket the edges by one end, add up repeats."""
    merged = np.zeros((n, clusters.shape[1]))
    for node in range(len(clusters)):
        for column in range(clusters.shape[1]):
            merged[renamed[node], column] += clusters[node, column]

    first, following = np.full(n, -1, np.int32), np.empty(len(totals), np.int32)
    far_end = np.empty(len(totals), np.int32)
    for edge in range(len(totals)):
        a, b = renamed[edges[0, edge]], renamed[edges[1, edge]]
        if a != b:
            following[edge], first[min(a, b)], far_end[edge] = first[min(a, b)], edge, max(a, b)

    new_edges, new_totals = np.empty_like(edges), np.zeros_like(totals)
    slot, count = np.full(n, -1, np.int32), 0
    for a in range(n):
        edge, bucket_start = first[a], count
        while edge >= 0:
            b = far_end[edge]
            if slot[b] < bucket_start:
                new_edges[0, count], new_edges[1, count], slot[b] = a, b, count
                count += 1
            for column in range(totals.shape[1]):
                new_totals[slot[b], column] += totals[edge, column]
            edge = following[edge]
    return new_edges[:, :count].copy(), new_totals[:count], merged
