"""The hyperbolic graph convolutional auto-encoder of Park, Cho, Chang and Choi (CVPR 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from horotree.geometry.lengths import norm
from horotree.geometry.space import Manifold, Space
from horotree.graphs.dense import tanh
from horotree.graphs.sparse import FeatureMatrix, Neighbourhoods, Pattern, edge_dots
from horotree.models.layers import Curvature, MessagePassing
from horotree.models.links import EdgeBatch, LinkModel, PairSampler, Validation

Activation = Literal["relu", "elu", "tanh"]
ACTIVATIONS: dict[str, Any] = {"relu": functional.relu, "elu": functional.elu, "tanh": tanh}


class AutoEncoder(nn.Module):
    """An encoder through the given `widths`, features first, and its mirror image as decoder.

    Each layer has its own space. The latent points lie in that of the first decoder layer.
    """

    def __init__(
        self,
        widths: Sequence[int],
        *,
        manifold: Manifold,
        curvature: float,
        learn_curvature: bool,
        max_radius: float,
        activation: Activation,
        attention: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        self.depth, self.activation = len(widths) - 1, ACTIVATIONS[activation]
        shapes = list(pairwise([*widths, *reversed(widths[:-1])]))
        self.layers = nn.ModuleList(MessagePassing(*shape, attention, dropout) for shape in shapes)
        self.curvatures = nn.ModuleList(
            Curvature(manifold, curvature, learn_curvature, max_radius) for _ in shapes
        )

    @property
    def latent(self) -> Any:
        """The `Curvature` of the latent space."""
        return self.curvatures[self.depth]

    def forward(self, features: FeatureMatrix, neighbours: Neighbourhoods) -> Tensor:
        """The latent tangent vectors."""
        return self._through(range(self.depth), features, neighbours)

    def feature_loss(
        self, h: Tensor, features: FeatureMatrix, neighbours: Neighbourhoods
    ) -> Tensor:
        """L_REC-X: the mean squared error of the features decoded from the latent `h`."""
        h = self._through(range(self.depth, 2 * self.depth - 1), h, neighbours)
        last: Any = self.layers[-1]
        return last.squared_error(h, neighbours, self.curvatures[-1](), features)

    def _through(self, layers: range, h: Any, neighbours: Neighbourhoods) -> Tensor:
        for index in layers:
            space, following = self.curvatures[index](), self.curvatures[index + 1]()
            h = space.activate(self.layers[index](h, neighbours, space), self.activation, following)
        return h


@dataclass(frozen=True)
class FermiDirac:
    """The edge decoder Â = 1 / (exp((d² − r)/t) + 1), as logits so that it cannot overflow."""

    r: float
    t: float

    def __call__(self, squared_distances: Any) -> Any:
        return (self.r - squared_distances) / self.t


def pair_squared_distances(h: Tensor, pairs: Tensor, space: Space) -> Tensor:
    """d² between exp(hᵢ) and exp(hⱼ) for (2, P) `pairs`, without gathering their rows."""
    pattern, places = Pattern.of_pairs(pairs, len(h))
    dots = edge_dots(pattern, h, h).index_select(0, places)
    return space.squared_distances(norm(h), pairs[0], pairs[1], dots)


class Reconstruction(LinkModel):
    """Eq. (12), L = L_REC-A + λ·L_REC-X, for one auto-encoder on one graph."""

    def __init__(
        self,
        network: AutoEncoder,
        features: FeatureMatrix,
        neighbours: Neighbourhoods,
        sampler: PairSampler,
        decoder: FermiDirac,
        feature_weight: float,
        validation: Validation | None,
    ) -> None:
        super().__init__(sampler, validation)
        self.network, self.features, self.neighbours = network, features, neighbours
        self.decoder, self.feature_weight = decoder, feature_weight
        self.validated: list[Tensor] = []

    def forward(self) -> Tensor:
        return self.network(self.features, self.neighbours)

    def logits(self, h: Tensor, pairs: Tensor) -> Tensor:
        return self.decoder(pair_squared_distances(h, pairs, self.network.latent()))

    def loss(self, batch: EdgeBatch) -> Tensor:
        h = self.validated.pop() if self.validated else self()
        loss = self.edge_loss(h, batch)
        if not self.feature_weight:
            return loss
        error = self.network.feature_loss(h, self.features, self.neighbours)
        return loss + self.feature_weight * error

    def score(self) -> float | None:
        """Without dropout the embedding that is validated serves the next step too."""
        if self.validation is None or self.network.layers[0].dropout:
            return super().score()
        with torch.enable_grad():
            self.validated = [self()]
        return self.validation.score(self.logits(self.validated[0], self.validation.pairs))


class FeatureReconstruction(Reconstruction):
    """λ·L_REC-X alone."""

    def loss(self, batch: EdgeBatch) -> Tensor:
        error = self.network.feature_loss(self(), self.features, self.neighbours)
        return self.feature_weight * error
