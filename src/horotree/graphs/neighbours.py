"""Nearest neighbours, and the connected graph that they span."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from horotree.errors import InputError
from horotree.graphs.graph import Graph, pair_keys
from horotree.graphs.search import Floats, Indices, Points, PointSet

LISTED = 12  # neighbours listed at least, since each one spares the spanning tree some searches
EXACT_UP_TO = 20_000
ROUGH_RECALL = 0.7  # enough where any near rows will do
CELL_ROWS, MOST_CELLS_PER_ROW, PROBES = 400, 100, 300


def nearest_neighbours(points: Points, k: int, curvature: float = 0.0) -> tuple[Indices, Floats]:
    """The k nearest other rows of each row, nearest first, and their distances.

    Rows are dense or sparse. They are Euclidean points if `curvature` is 0, and otherwise points
    of the Poincaré ball of curvature -`curvature`. Both results have shape (N, min(k, N - 1)).
    Exact, in O(N² F) time and O(N (F + k)) memory.
    """
    space = PointSet(points, curvature)
    neighbours, gaps = _lists(space, k)
    return neighbours[:, :k], space.distances(gaps[:, :k])


def neighbour_graph(
    points: Points, k: int, *, mutual: bool = True, curvature: float = 0.0
) -> Graph:
    """The k-nearest-neighbour graph joined with a minimum spanning tree, weighted by distance.

    An edge needs each end among the other's k nearest if `mutual`, and either one otherwise.
    The spanning tree is that of all pairs, so the graph is connected and has the same
    single-linkage tree as the points. Input and cost are those of `nearest_neighbours`.
    """
    space = PointSet(points, curvature)
    neighbours, gaps = _lists(space, k)
    n, chosen = space.size, neighbours[:, :k]
    pairs = np.stack([np.repeat(np.arange(n), chosen.shape[1]), chosen.ravel()])
    keys, votes = np.unique(pair_keys(pairs, n), return_counts=True)
    tree = pair_keys(_spanning_tree(space, neighbours, gaps), n)
    edges = np.stack(np.divmod(np.union1d(keys[votes == 2] if mutual else keys, tree), n))
    return Graph(n, edges, space.lengths(edges))


def quick_neighbours(
    points: Points, k: int, curvature: float, rng: np.random.Generator, recall: float = 0.97
) -> tuple[Indices, Floats]:
    """Like `nearest_neighbours`, but beyond 20,000 rows only about the share `recall` are true.

    Each row is then offered to the cells of its nearest landmarks, and searches only the first.
    A sample shows how many offers that recall takes; there are at most 100, so a search meets at
    most about 40,000 rows for any N. Places left over hold -1 and infinity.
    """
    space = PointSet(points, curvature)
    rows, k = np.arange(space.size), min(k, space.size - 1)
    if space.size <= EXACT_UP_TO:
        found, gaps = space.search(rows, k, rows)
        return found, space.distances(gaps)
    landmarks = np.sort(rng.permutation(rows)[: space.size // CELL_ROWS])
    probes, most = rng.permutation(rows)[:PROBES], min(MOST_CELLS_PER_ROW, len(landmarks))
    wanted = space.nearest_of(landmarks, space.search(probes, k, rows)[0].ravel(), most)
    reached = wanted == np.repeat(space.nearest_of(landmarks, probes, 1), k, axis=0)
    n_offers = min(most, 1 + int((reached.sum(axis=0).cumsum() < recall * len(wanted)).sum()))

    cells = space.nearest_of(landmarks, rows, n_offers).ravel()
    found, gaps = np.empty((space.size, k), np.int64), np.empty((space.size, k))
    for offers in np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells))):
        offered, rank = np.divmod(offers, n_offers)
        if len(queries := offered[rank == 0]):
            found[queries], gaps[queries] = space.search(queries, k, rows, offered)
    return found, space.distances(gaps)


def quick_neighbour_graph(
    points: Points, k: int, curvature: float, rng: np.random.Generator, recall: float = 0.97
) -> Graph:
    """An edge from each row to its `quick_neighbours`, weighted by distance. It may fall apart."""
    found, distances = quick_neighbours(points, k, curvature, rng, recall)
    edges = np.stack([np.nonzero(found >= 0)[0], found[found >= 0]])
    return Graph.from_edges(edges, len(found), distances[found >= 0])


def _lists(space: PointSet, k: int) -> tuple[Indices, Floats]:
    if k < 1 or space.size < 2:
        raise InputError(f"neighbours need k ≥ 1 and 2 rows or more, got {k} and {space.size}")
    rows = np.arange(space.size)
    return space.search(rows, min(max(k, LISTED), space.size - 1), groups=rows)


def _spanning_tree(space: PointSet, neighbours: Indices, gaps: Floats) -> Indices:
    """Borůvka's algorithm: in each round every component takes its shortest edge to another.

    The lists mostly hold that edge already. A row is searched again only if all that it lists
    is inside its component, and something unlisted could still beat the component's best edge.
    """
    n, rows = space.size, np.arange(space.size)
    neighbours, gaps = neighbours.copy(), gaps.copy()
    taken = sp.coo_array((n, n))
    count, component = n, rows
    while count > 1:
        outside = (component[neighbours] != component[:, None]) & (neighbours >= 0)
        first = outside.argmax(axis=1)
        exits = np.where(outside[rows, first], gaps[rows, first], np.inf)
        targets = neighbours[rows, first]
        best = np.full(count, np.inf)
        np.minimum.at(best, component, exits)

        # The largest component, the dearest to search, can wait for the others to reach it.
        active = component != np.bincount(component).argmax()
        unsure = np.flatnonzero(active & (gaps[:, -1] < best[component]))
        if len(unsure):
            neighbours[unsure], gaps[unsure] = space.search(unsure, gaps.shape[1], component)
            exits[unsure], targets[unsure] = gaps[unsure, 0], neighbours[unsure, 0]
            np.minimum.at(best, component[unsure], exits[unsure])

        leaving = np.flatnonzero(active & (exits == best[component]))
        leaving = leaving[np.unique(component[leaving], return_index=True)[1]]
        taken += sp.coo_array((np.ones(len(leaving)), (leaving, targets[leaving])), shape=(n, n))
        count, labels = connected_components(taken, directed=False)
        component = labels.astype(np.int64)
    # Components that chose equally long edges can close a cycle, which any one cut mends.
    return np.array(minimum_spanning_tree(taken).nonzero(), np.int64)
