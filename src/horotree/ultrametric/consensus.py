"""A dissimilarity that is worth fitting: how early many quick trees part two items.

Distances to neighbours say little about the top of a hierarchy, and one greedy tree hangs on
chance. So 18 trees are grown under different views of the data. If a tree first parts a pair when
it is cut into k + 1 clusters, it gives the pair 1 / √k, and the dissimilarity is the mean over
the trees. That is a mean of ultrametrics, and the closest one is their least-squares consensus.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_info

from horotree.graphs.dendrogram import Floats, Integers
from horotree.graphs.graph import Graph
from horotree.graphs.search import Points
from horotree.ultrametric.agglomeration import linked_ward

SMOOTHING_STEPS = (1, 3, 8)
LINK_POWERS = (0.0, 0.5, 1.5)
N_TREES = 2 * len(SMOOTHING_STEPS) * len(LINK_POWERS)
LABEL_WEIGHT = 3.0  # the length of a class's code, against the spread of the points
WIDTH = 32  # principal components kept
FAR_PAIRS = 4  # random pairs per item, which let clusters meet that no edge joins
FAR_LENGTH = 3.0  # their length where none can be measured, in typical edges
EDGE_SHARE = 0.5  # of the edges, drawn anew for each tree
THREADS_FROM, MOST_THREADS = 5000, 4  # items; each thread holds a copy of the graph


def consensus_graph(
    distances: Graph,
    points: Points | None,
    measure: Callable[[np.ndarray], Floats] | None,
    labels: Integers | None,
    rng: np.random.Generator,
) -> Graph:
    """The edges of `distances` and some random pairs, weighted by the trees' mean dissimilarity.

    `points` are flat coordinates of the nodes; without them, the graph supplies its own. `measure`
    gives the distance of any pairs; without it, no pair spans two components. Nodes joined by
    edges of length 0 stay at 0. `labels`, -1 where unknown, draw each class together. O(E log N)
    a tree.
    """
    n, lengths = distances.n_nodes, np.asarray(distances.weights)
    typical = float(np.median(lengths[lengths > 0])) if lengths.any() else 1.0
    links = _link(lengths / typical)
    walk = _lazy_walk(Graph(n, distances.edges, links))
    component = distances.components() if measure is None else np.zeros(n, int)
    coordinates = _principal(_diffused_noise(walk, rng) if points is None else points, rng)
    del points  # often a copy that was made for this

    edges, hints = distances.edges, np.empty((n, 0))
    if labels is not None:
        known = np.flatnonzero(labels >= 0)
        kin = known[_far_pairs(labels[known] * n + component[known], rng)]
        edges, links = np.hstack([edges, kin]), np.append(links, _link(np.ones(kin.shape[1])))
        hints = _hints(labels, walk, rng)

    pairs = Graph.from_edges(np.hstack([edges, _far_pairs(component, rng)]), n).edges
    total, votes = np.zeros(pairs.shape[1]), np.arange(n - 1, 0, -1) ** -0.5

    def recipes() -> Iterator[tuple[Any, ...]]:
        for view, power in ((v, p) for v in _views(coordinates, hints, walk) for p in LINK_POWERS):
            far = _far_pairs(component, rng)
            spans = np.full(far.shape[1], FAR_LENGTH) if measure is None else measure(far) / typical
            kept = rng.random(len(links)) < EDGE_SHARE
            ends = np.hstack([edges[:, kept], far])
            yield view, ends, np.append(links[kept], _link(spans)), power

    # The draws and the sum keep their order, so the number of threads changes nothing.
    threads = min(_cores(), MOST_THREADS) if n >= THREADS_FROM else 1
    grow = Parallel(threads, "threading", "generator", pre_dispatch="n_jobs", batch_size=1)
    for tree in grow(delayed(linked_ward)(*recipe) for recipe in recipes()):
        total += votes[tree.lca(pairs)]

    twins = distances.keep_edges(lengths == 0).components()
    total[twins[pairs[0]] == twins[pairs[1]]] = 0
    return Graph(n, pairs, total / N_TREES)


def _cores() -> int:
    """As many as the numerical libraries may use, which is how a job's share is set."""
    return min((pool["num_threads"] for pool in threadpool_info()), default=1)


def _link(lengths: Floats) -> Floats:
    """A similarity that falls fast across a gap, and slowly where all distances are alike."""
    return (1 + np.minimum(lengths, 1e6) ** 2) ** -3


def _views(coordinates: Floats, hints: Floats, walk: sparse.csr_array) -> Iterator[Floats]:
    """The points, and their directions with the main axes stressed, smoothed at several scales.

    Directions ignore how far out a point lies, which is what outliers differ in.
    """
    for view in (coordinates, normalize(coordinates * coordinates.std(axis=0))):
        for step in range(1, max(SMOOTHING_STEPS) + 1):
            view = walk @ view
            if step in SMOOTHING_STEPS:
                yield np.hstack([view, LABEL_WEIGHT * np.sqrt(view.var(axis=0).sum()) * hints])


def _hints(labels: Integers, walk: sparse.csr_array, rng: np.random.Generator) -> Floats:
    """Coordinates that tell the classes apart: a unit vector for each, spread over the graph."""
    known = labels >= 0
    names, classes = np.unique(labels[known], return_inverse=True)
    codes = (
        np.eye(len(names))
        if len(names) <= WIDTH
        else normalize(rng.normal(size=(len(names), WIDTH)))
    )
    hints = np.zeros((len(labels), codes.shape[1]))
    for _ in range(16):
        hints = walk @ hints
        hints[known] = codes[classes]
    return hints


def _lazy_walk(links: Graph) -> sparse.csr_array:
    """The operator that moves each point half way to the mean of its neighbours."""
    adjacency = links.adjacency()
    strength = adjacency.sum(axis=1)
    strength[strength == 0] = 1
    return sparse.diags_array(0.5 / strength) @ (adjacency + sparse.diags_array(strength))


def _principal(points: Points, rng: np.random.Generator) -> Floats:
    """Centred coordinates of moderate scale, on at most `WIDTH` principal axes."""
    x = points / np.float64(max(points.max(), -points.min()) or 1)
    if not sparse.issparse(x):
        x -= x.mean(axis=0)
    if sparse.issparse(x) or x.shape[1] > WIDTH:
        left, scales, _ = randomized_svd(x, WIDTH, random_state=rng.integers(2**31))
        x = left * scales
        x -= x.mean(axis=0)
    x = x @ np.linalg.eigh(x.T @ x)[1]
    return x / (np.abs(x).max() or 1)


def _diffused_noise(walk: sparse.csr_array, rng: np.random.Generator) -> Floats:
    """Noise after a long walk: what is left of it varies slowly over the graph."""
    x = rng.normal(size=(walk.shape[0], WIDTH))
    for _ in range(32):
        x = walk @ x
    return x


def _far_pairs(component: Integers, rng: np.random.Generator) -> Integers:
    """`FAR_PAIRS` random paths, each through all the nodes of every component."""
    paths = []
    for _ in range(FAR_PAIRS):
        order = rng.permutation(len(component))
        order = order[np.argsort(component[order], kind="stable")]
        paths.append(np.stack([order[:-1], order[1:]])[:, np.diff(component[order]) == 0])
    return np.hstack(paths)
