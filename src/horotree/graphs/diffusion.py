"""Signals spread along a graph's edges, and the signals that spreading changes least."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from horotree.graphs.graph import Graph
from horotree.graphs.sparse import Pattern, neighbour_sum


class Diffusion:
    """Products with Â = (D + I)^(−½) (A + I) (D + I)^(−½), in float32.

    Weights are similarities. They are scaled to a mean of 1, so their unit does not matter.
    """

    def __init__(self, graph: Graph, device: torch.device | None = None) -> None:
        self.n_nodes, self.edges = graph.n_nodes, torch.tensor(graph.edges, device=device)
        weights = np.ones(graph.n_edges)
        if graph.weights is not None and graph.weights.any():
            weights = graph.weights / graph.weights.max()
        self.weights = torch.tensor(weights / weights.mean(), dtype=torch.float32, device=device)
        # The edges are sorted, so a stable sort by row leaves each row's columns in order too.
        both_ways = torch.cat([self.edges.flip(0), self.edges], dim=1)
        order = both_ways[0].argsort(stable=True)
        self._entries, self._edge_of_entry = both_ways[:, order], order % graph.n_edges

    def hops(self, x: Tensor, count: int, visible: Tensor | None = None) -> Iterator[Tensor]:
        """Âx, Â²x, ... up to the power `count`, along the edges that the mask `visible` selects."""
        spread = self._product(visible)
        for _ in range(count):
            x = spread(x)
            yield x

    def smooth(self, x: Tensor, count: int) -> Tensor:
        """x + Âx + ... up to the power `count`."""
        spread, total = self._product(), x.clone()
        for columns in total.split(32, dim=1):  # a few at a time, to keep the hops small
            hop = columns.clone()
            for _ in range(count):
                columns += (hop := spread(hop))
        return total

    def modes(self, count: int, seed: int) -> tuple[Tensor, Tensor]:
        """Estimates of the `count` largest eigenvalues, largest first, and their eigenvectors.

        The mean degree is added to D, which keeps small components and dangling paths from taking
        the leading places. The work is fixed: subspace iteration, with a Chebyshev polynomial
        that damps the eigenvalues below those found so far.
        """
        spread = self._product(slack=2 * len(self.weights) / self.n_nodes)
        shape, generator = (self.n_nodes, min(count, self.n_nodes)), torch.Generator()
        vectors, floor = torch.randn(shape, generator=generator.manual_seed(seed)), 0.0
        for _ in range(8):
            middle, reach = (floor - 1) / 2, (floor + 1) / 2
            before, vectors = vectors, (spread(vectors) - middle * vectors) / reach
            for _ in range(6):
                after = spread(vectors).sub_(vectors, alpha=middle).mul_(2 / reach).sub_(before)
                before, vectors = vectors, after
            vectors = torch.linalg.qr(vectors).Q
            values, rotation = torch.linalg.eigh(vectors.T @ spread(vectors))
            vectors, floor = vectors @ rotation, max(float(values[0]), 0.0)
        return values.flip(0), vectors.flip(1)

    def _product(
        self, visible: Tensor | None = None, slack: float = 0.0
    ) -> Callable[[Tensor], Tensor]:
        entries, edges = self._entries, self._edge_of_entry
        if visible is not None:
            kept = visible[edges].nonzero()[:, 0]
            entries, edges = entries[:, kept], edges[kept]
        (rows, columns), weights = entries, self.weights[edges]
        loops = 1 / weights.new_full([self.n_nodes], 1 + slack).index_add_(0, rows, weights)
        values = weights * (loops[rows] * loops[columns]).sqrt()
        pattern = Pattern(rows, columns, (self.n_nodes, self.n_nodes))
        return lambda x: neighbour_sum(pattern, values, x).addcmul_(x, loops[:, None])
