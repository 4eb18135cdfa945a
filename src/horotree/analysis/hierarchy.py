"""The tree over an embedding, and clusters that are exactly one of its cuts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from horotree.analysis.embedded import Embedded
from horotree.estimators.ultrametric import UltrametricClustering
from horotree.graphs.dendrogram import Dendrogram
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import (
    EXACT_UP_TO,
    ROUGH_RECALL,
    neighbour_graph,
    quick_neighbour_graph,
)
from horotree.graphs.search import tangent_vectors

MIN_SHOWN = 30


@dataclass
class Hierarchy:
    """The top of a tree as a sequence of splits, from the root down.

    Split j gives the number j to its smaller part, and the larger part keeps its number. So a
    cluster has the same number, and in the explorer the same colour, at every cut.
    """

    tree: Dendrogram
    n_clusters: int

    @cached_property
    def _splits(self) -> tuple[list[int], list[int]]:
        """For each split the cluster that it divides, and the tree's nodes in order of birth."""
        n = self.tree.n_leaves
        n_shown = min(n, max(MIN_SHOWN, self.n_clusters + min(self.n_clusters, MIN_SHOWN)))
        parents, nodes, number = [-1], [2 * n - 2], {2 * n - 2: 0}
        for split in range(1, n_shown):
            children = self.tree.children[n - 1 - split].tolist()
            small, large = sorted(children, key=self.tree.sizes.__getitem__)
            parents.append(number[2 * n - 1 - split])
            number |= {large: parents[-1], small: split}
            nodes += [large, small]
        return parents, nodes

    @property
    def parents(self) -> list[int]:
        return self._splits[0]

    @cached_property
    def clusters(self) -> NDArray[np.int64]:
        return self.cut(self.n_clusters)

    def branches(self) -> Iterator[NDArray[np.int64]]:
        """The members of the root, and then of the larger and the smaller part of each split."""
        row = np.argsort(self.tree.starts[: self.tree.n_leaves])
        for node in self._splits[1]:
            yield row[self.tree.starts[node] :][: self.tree.sizes[node]]

    def cut(self, n_clusters: int) -> NDArray[np.int64]:
        """Each item's cluster after the first `n_clusters` − 1 splits."""
        clusters = np.zeros(self.tree.n_leaves, dtype=np.int64)
        for split, members in enumerate(islice(self.branches(), 0, 2 * n_clusters, 2)):
            clusters[members] = split
        return clusters


def fit_hierarchy(found: Embedded, guide: NDArray | None, seed: int) -> Hierarchy:
    """A tree whose top branches are the embedder's clusters, or else the classes of `guide`.

    If the user asked for another number of clusters than there are classes, the guided tree is cut.
    """
    fitter = UltrametricClustering(curvature=found.curvature, random_state=seed)
    clusters = found.clusters
    if guide is not None:
        clusters = fitter.fit(found.points, labels=guide).transduction_
        clusters[guide >= 0] = guide[guide >= 0]
        if found.asked not in (None, len(np.unique(clusters))):
            return Hierarchy(Dendrogram.from_linkage(fitter.linkage_), found.asked)
    order = np.argsort(clusters, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(clusters[order])) + 1)
    return Hierarchy(_tree_around(groups, found, fitter), len(groups))


def _tree_around(
    groups: list[NDArray], found: Embedded, fitter: UltrametricClustering
) -> Dendrogram:
    """An ultrametric is fitted inside each group, and average linkage joins the groups' centres."""
    points, n, k = found.points, len(found.points), len(groups)
    if k == n:
        return Dendrogram.from_linkage(
            linkage(pdist(tangent_vectors(points, found.curvature)), "average")
        )
    edges = [members[_links(points[members], fitter)] for members in groups if len(members) > 1]
    fitter.fit(points, graph=Graph.from_edges(np.hstack(edges), n))
    tree = Dendrogram.from_linkage(fitter.linkage_)
    if k == 1:
        return tree

    # No edge joins two groups, so the last k − 1 merges hold each group whole. They are replaced.
    groups = sorted(groups, key=lambda members: tree.starts[members[0]])
    top = linkage(pdist([found.centre(members) for members in groups]), "average")
    top[:, 2] = (tree.heights[n - k - 1] or 1) * (1 + top[:, 2] / (top[-1, 2] or 1))
    return tree.with_top(Dendrogram.from_linkage(top))


def _links(points: NDArray, fitter: UltrametricClustering) -> NDArray:
    """Edges to near points that connect them all."""
    k, curvature = fitter.n_neighbors, fitter.curvature
    if len(points) <= EXACT_UP_TO:
        return neighbour_graph(points, k, mutual=False, curvature=curvature).edges
    rng = np.random.default_rng(fitter.random_state)
    near = quick_neighbour_graph(points, k, curvature, rng, ROUGH_RECALL)
    firsts = np.unique(near.components(), return_index=True)[1]
    return np.hstack([near.edges, [firsts[:-1], firsts[1:]]])
