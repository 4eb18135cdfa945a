"""The baseline that learns nothing: features averaged along the graph."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import NonNegativeInt
from torch.nn.functional import normalize

from horotree.estimators.base import Embedding, GraphEmbedder
from horotree.graphs.graph import Graph
from horotree.graphs.splits import HeldOut
from horotree.models.clustering import kmeans
from horotree.models.signals import Signals, principal_directions, similarity_graph


@dataclass(repr=False, eq=False, kw_only=True)
class Smoothing(GraphEmbedder):
    """HGCAE+'s input signals, summed over 0 to `hops` steps along the edges, as unit vectors.

    The K clusters are those of k-means on the 2K principal directions. The embedding is Euclidean.
    """

    hops: NonNegativeInt = 8

    def _neighbour_graph(self, features: Any, seed: int) -> Graph:
        return similarity_graph(features, self.n_neighbors, seed)

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        signals = Signals(features, graph, seed)
        self._sums = signals.diffusion.smooth(signals.own, self.hops)
        points = normalize(self._sums).double().numpy()
        return Embedding(points, points, 0.0, {})

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        count = self._count(graph, seed)
        return kmeans(principal_directions(self._sums, 2 * count).numpy(), count, seed)
