"""The closest ultrametric by linear programming: slow, but with a bound on the best possible.

The model is that of CUCP (Yarkony and Fowlkes, "Planar ultrametrics for image segmentation",
2015). On equally spaced levels δ₀ < … < δ_L, let x(l, e) = 1 if u(e) > δ_l. Then u is an
ultrametric exactly when the x(l) are nested multicuts:

    x(l + 1, e) ≤ x(l, e),    x(l, e) ≤ Σ x(l, f) over any other path between the ends of e.

With x relaxed to [0, 1], violated inequalities are added until none is left. CUCP reaches its
relaxation through planar perfect matchings; this uses shortest paths, and takes any graph.

The optimum of each round bounds the error of every ultrametric *on those levels* from below. Any
other can be rounded to them with one shared random offset, which keeps it an ultrametric and
adds at most Δ²/4 to its expected error, for a spacing Δ. So the optimum less Δ²/4 bounds all.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from horotree.errors import InputError, TrainingError
from horotree.graphs.dendrogram import Floats
from horotree.graphs.graph import Graph, pair_keys
from horotree.ultrametric.single_linkage import GraphTree, single_linkage

TOLERANCE = 1e-3  # violations below this are left
HOP = 1e-7  # added to each edge, so that of two equally violated cycles the shorter is found


class Solution(NamedTuple):
    """The best rounding, and a mean squared error that no ultrametric can go below."""

    tree: GraphTree
    bound: float


def closest_by_cutting_planes(graph: Graph, n_levels: int, max_rounds: int) -> Solution:
    """Solve the relaxation with HiGHS. The bound holds even if `max_rounds` ends the search."""
    weights = np.asarray(graph.weights)
    levels, spacing = np.linspace(weights.min(), weights.max(), n_levels, retstep=True)
    errors = (levels[:, None] - weights) ** 2
    prices = np.diff(errors, axis=0)
    x = _relax(graph, prices / (spacing or 1) ** 2, max_rounds)
    optimum = (errors[0].sum() + (prices * x).sum()) / graph.n_edges
    roundings = (
        single_linkage(graph.n_nodes, graph.edges, levels[(x > threshold).sum(axis=0)])
        for threshold in np.linspace(0.05, 0.95, 19)
    )
    best = min(roundings, key=lambda tree: np.square(tree.ultrametric - weights).sum())
    return Solution(best, max(float(optimum - spacing**2 / 4), 0.0))


def _relax(graph: Graph, prices: Floats, max_rounds: int) -> Floats:
    try:
        from highspy import Highs, HighsModelStatus
    except ImportError:
        raise InputError("the cutting planes need HiGHS: pip install highspy") from None

    solver, x = Highs(), (prices < 0).astype(float)
    solver.silent()
    solver.addVars(x.size, np.zeros(x.size), np.ones(x.size))
    solver.changeColsCost(x.size, np.arange(x.size), prices.ravel())
    for _ in range(max_rounds):
        # Nesting couples the levels, which slows every later round, so it comes last.
        if not (rows := list(_broken_cycles(graph, x)) or _broken_nesting(x)):
            break
        starts = np.cumsum([0, *map(len, rows)])
        signs = np.full(starts[-1], -1.0)
        signs[starts[:-1]] = 1
        limits = np.full(len(rows), -np.inf), np.zeros(len(rows))
        solver.addRows(len(rows), *limits, len(signs), starts[:-1], np.concatenate(rows), signs)
        solver.run()
        if (status := solver.getModelStatus()) != HighsModelStatus.kOptimal:
            raise TrainingError(f"HiGHS failed: {solver.modelStatusToString(status)}")
        x = np.reshape(solver.getSolution().col_value, x.shape)
    return x


def _broken_nesting(x: Floats) -> list[np.ndarray]:
    """Pairs of flat indices into x, of which the first entry exceeds the second."""
    return [np.array([i + x.shape[1], i]) for i in np.flatnonzero(x[1:] > x[:-1] + TOLERANCE)]


def _broken_cycles(graph: Graph, x: Floats) -> Iterator[np.ndarray]:
    """Lists of flat indices into x, whose first entry exceeds the sum of the others."""
    n, size, keys = graph.n_nodes, graph.n_edges, pair_keys(graph.edges, graph.n_nodes)
    for level, cut in enumerate(x):
        open_edges = Graph(n, graph.edges, np.maximum(cut, 0) + HOP).keep_edges(cut < 1 - TOLERANCE)
        component = open_edges.components()
        inside = component[graph.edges[0]] == component[graph.edges[1]]
        suspects = np.flatnonzero(inside & (cut > TOLERANCE))
        heads, tails = graph.edges[:, suspects]
        lengths, previous = dijkstra(
            open_edges.adjacency(), indices=heads, return_predecessors=True, limit=1
        )
        for i in np.flatnonzero(lengths[np.arange(len(tails)), tails] < cut[suspects] - TOLERANCE):
            path = [tails[i]]
            while path[-1] != heads[i]:
                path.append(previous[i, path[-1]])
            steps = np.searchsorted(keys, pair_keys(np.array([path[:-1], path[1:]]), n))
            yield level * size + np.append(suspects[i], steps)
