"""A picture of an embedding of any dimension in the Poincaré disk, as complex numbers."""

import numpy as np
from numpy.typing import NDArray

from horotree.graphs.dendrogram import Dendrogram
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import ROUGH_RECALL, quick_neighbour_graph
from horotree.graphs.search import PointSet

NEIGHBOURS = 10
SAMPLE = 2_000
MOST_STEPS, LEAST_STEPS, MOVES = 500, 150, 2 * 10**7
REPELLED = 5
PULL_HOME = 0.13

Disk = NDArray[np.complexfloating]


def disk_view(points: NDArray, curvature: float, tree: Dendrogram, seed: int) -> tuple[Disk, float]:
    """Places in the unit disk, and the share of nearest neighbours there that are true ones.

    A hyperbolic embedding in two dimensions is shown as it is. Any other starts on a circle, in
    the order of the tree's leaves, so that each branch has a sector of its own.
    """
    if points.shape[1] == 2 and curvature:
        return np.sqrt(curvature) * (points[:, 0] + 1j * points[:, 1]), 1.0
    n = len(points)
    k = int(np.clip(n // 6, 1, NEIGHBOURS))
    rng = np.random.default_rng(seed)
    radius = 0.32 + 0.085 * np.log10(n)  # More points need a longer circle.
    homes = radius * np.exp(2j * np.pi * tree.starts[:n] / n)
    neighbours = quick_neighbour_graph(points, k, curvature, rng, ROUGH_RECALL)
    disk = _lay_out(homes.astype(np.complex64), neighbours, rng)
    return disk, _neighbours_kept(
        points, curvature, disk, np.sort(rng.permutation(n)[: min(SAMPLE, 10**9 // n)]), k
    )


def _neighbours_kept(points: NDArray, curvature: float, disk: Disk, rows: NDArray, k: int) -> float:
    """Judged by distance and not by name, since duplicates tie for the nearest."""
    true, shown = (
        PointSet(points, curvature),
        PointSet(np.column_stack([disk.real, disk.imag]), 1.0),
    )
    everyone = np.arange(len(points))
    reach = true.distances(true.search(rows, k, everyone)[1][:, -1])
    pairs = np.stack([np.repeat(rows, k), shown.search(rows, k, everyone)[0].ravel()])
    return float(np.mean(true.lengths(pairs) <= 1.0001 * np.repeat(reach, k) + 1e-9))


def _lay_out(homes: Disk, neighbours: Graph, rng: np.random.Generator) -> Disk:
    """UMAP's forces (McInnes et al., 2018) along the geodesics of the disk. O(N) a step.

    In each step a point is drawn to one of its neighbours and, gently, to its home, and a few
    random points repel it. A force is a vector in the chart that has the point at its centre.
    """
    n = len(homes)
    z, lists = homes, neighbours.adjacency()
    unit = 2 / n**0.25  # The distance at which the forces turn over; dense pictures need less.
    n_steps = int(np.clip(MOVES // n, LEAST_STEPS, MOST_STEPS))
    for step in range(n_steps):
        partner = lists.indices[rng.integers(lists.indptr[:-1], lists.indptr[1:])]
        d, towards = _bearing(z, z[partner], unit)
        force = 2 * d / (1 + d**2) * towards
        d, towards = _bearing(z, z[rng.integers(n, size=(REPELLED, n))], unit)
        force -= (np.minimum(2 * d / ((1e-3 + d**2) * (1 + d**2)), 4) * towards).sum(axis=0)
        d, towards = _bearing(z, homes, unit)
        force += PULL_HOME * d * unit * towards
        move = force * unit * (1 - step / n_steps) / 2
        move /= np.sqrt(1 + np.abs(move) ** 2)
        z = (z + move) / (1 + z.conj() * move)
    return z


def _bearing(z: Disk, other: Disk, unit: float) -> tuple[NDArray, Disk]:
    """The distance to `other` in `unit`s, and its direction as seen from z."""
    w = (other - z) / (1 - z.conj() * other)
    size = np.abs(w)
    return 2 * np.arctanh(np.minimum(size, 1 - 1e-6)) / unit, w * (1 / (size + 1e-12))
