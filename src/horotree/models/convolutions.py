"""The Euclidean graph convolutions that the baselines are made of."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from horotree.graphs.dense import gram, layer_product
from horotree.graphs.graph import Graph
from horotree.graphs.sparse import FeatureMatrix


class Encoder(nn.Module):
    """Layers of Â H W with relu between them. A `variational` one gives a mean and a log deviation.

    Features are scaled to rows of mean square 1, since with long rows the first steps switch every
    relu off for good.
    """

    def __init__(
        self,
        features: FeatureMatrix,
        graph: Graph,
        hidden: Sequence[int],
        dim: int,
        variational: bool,
    ) -> None:
        super().__init__()
        self.features, self.graph, self.dim, self.variational = features, graph, dim, variational
        self.widths = [features.shape[1], *hidden, dim * (1 + variational)]
        self.scale = (features.shape[0] / (features.sum_of_squares or 1)) ** 0.5
        self.smoothing = FeatureMatrix(graph.smoothing(), torch.float32, features.values.device)
        self.weights = _weights(self.widths)

    def forward(self) -> Any:
        first, *others = self.weights
        z = self.smoothing @ (self.features @ (self.scale * first))
        for weight in others:
            z = self.smoothing @ layer_product(z.relu(), weight)
        return z.chunk(2, dim=1) if self.variational else z


class Decoder(nn.Module):
    """The mirror image of an encoder, with `operator` as its Â and a linear last layer."""

    def __init__(self, encoder: Encoder, operator: FeatureMatrix) -> None:
        super().__init__()
        self.target, self.scale, self.operator = encoder.features, encoder.scale, operator
        self.weights = _weights(encoder.widths[::-1])

    def forward(self, z: Tensor, rows: Tensor) -> Tensor:
        """These rows of the decoded features."""
        return layer_product(self._hidden(z)[rows], self.weights[-1])

    def squared_error(self, z: Tensor) -> Tensor:
        """The mean over nodes of ‖hW − x‖², expanded so that the N × F output is never built."""
        h, weight = self._hidden(z), self.weights[-1]
        agreement = self.scale * (h.ravel() @ (self.target @ weight.T).ravel())
        return ((gram(h) * gram(weight.T)).sum() - 2 * agreement) / len(h) + 1

    def _hidden(self, z: Tensor) -> Tensor:
        for weight in list(self.weights)[:-1]:
            z = layer_product(self.operator @ z, weight).relu()
        return self.operator @ z


def _weights(widths: Sequence[int]) -> nn.ParameterList:
    return nn.ParameterList(nn.init.xavier_uniform_(torch.empty(s)) for s in pairwise(widths))
