"""HGCAE's message passing, on tangent vectors at the origin.

In the paper's symbols: h is a layer's input, y = W·log(h) + b a node's message, α the attention
between neighbours, z the aggregate, and −c the layer's curvature.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from horotree.geometry.space import Manifold, Space, make_space
from horotree.graphs.dense import gram, layer_product
from horotree.graphs.sparse import FeatureMatrix, Neighbourhoods, neighbour_sum

# Sparse products are fastest on rows of whole cache lines, which hold this many float32 numbers.
ALIGNMENT = 16
# A layer that widens its input by this factor aggregates first, and maps afterwards.
WIDENING = 3


class Curvature(nn.Module):
    """Calling it gives a space whose curvature is fixed, or learned through its logarithm."""

    def __init__(self, manifold: Manifold, c: float, learned: bool, max_radius: float) -> None:
        super().__init__()
        self.manifold: Manifold = manifold
        self.start, self.max_radius = c, max_radius
        self.log_ratio = nn.Parameter(torch.zeros(()), requires_grad=learned and manifold != "flat")

    @property
    def c(self) -> float:
        return 0.0 if self.manifold == "flat" else self.start * math.exp(self.log_ratio.item())

    def forward(self) -> Space:
        learned = self.log_ratio.requires_grad
        c = self.start * self.log_ratio.exp() if learned else self.start
        return make_space(self.manifold, c, self.max_radius)


class MessagePassing(nn.Module):
    """Eqs. (8) and (9): log(zᵢ) = Σⱼ αᵢⱼ yⱼ, with αᵢ = softmaxⱼ(−β·d²(exp yᵢ, exp yⱼ)).

    The paper's γ cancels in the softmax. Without `attention` β stays 0, which gives the mean.
    """

    def __init__(self, n_in: int, n_out: int, attention: bool, dropout: float) -> None:
        super().__init__()
        self.attention, self.dropout = attention, dropout
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(n_in, n_out), math.sqrt(2)))
        self.bias = nn.Parameter(torch.zeros(n_out))
        self.beta = nn.Parameter(torch.zeros(()), requires_grad=attention)

    def forward(
        self, h: Tensor | FeatureMatrix, neighbours: Neighbourhoods, space: Space
    ) -> Tensor:
        if isinstance(h, FeatureMatrix):
            shrinkage = space.shrinkage(h.row_norms)[:, None]
            y = torch.addcmul(self.bias, h @ self._dropped_weight(), shrinkage)
        elif len(self.bias) >= WIDENING * (h.shape[1] + ALIGNMENT):
            h, weight, _, shares = self._before_mapping(h, neighbours, space)
            return layer_product(neighbour_sum(neighbours.all, shares, h), weight)
        else:
            y = layer_product(h, self._dropped_weight()).add_(self.bias)
        return neighbour_sum(neighbours.all, self._shares(y, y, neighbours, space), y)

    def squared_error(
        self, h: Tensor, neighbours: Neighbourhoods, space: Space, target: FeatureMatrix
    ) -> Tensor:
        """The mean of (self(h) − target)², as ‖z‖² − 2 z·x + ‖x‖², without building the N × F z."""
        h, weight, g, shares = self._before_mapping(h, neighbours, space)
        mean_h, mean_g = (neighbour_sum(neighbours.all, shares, x) for x in (h, g))
        variable = mean_h.flatten() @ mean_g.add_(target @ (-2 * weight.T)).flatten()
        # In float32 large features would drown the part that training can change.
        return (variable.double() + target.sum_of_squares) / math.prod(target.shape)

    def _before_mapping(
        self, h: Tensor, neighbours: Neighbourhoods, space: Space
    ) -> tuple[Tensor, ...]:
        """h, W, g and the shares, without the messages y = hW: yᵢ·yⱼ = gᵢ·hⱼ, for g = hWWᵀ.

        The bias joins W as a row, which the columns of ones that pad h pick up.
        """
        weight = torch.vstack([self._dropped_weight(), self.bias])
        weight = functional.pad(weight, (0, 0, 0, -len(weight) % ALIGNMENT))
        h = torch.hstack([h, h.new_ones(len(h), len(weight) - h.shape[1])])
        g = layer_product(h, gram(weight))
        return h, weight, g, self._shares(g, h, neighbours, space)

    def _shares(self, g: Tensor, h: Tensor, neighbours: Neighbourhoods, space: Space) -> Tensor:
        """αᵢⱼ times the factor that cuts yⱼ to the largest radius, where yᵢ·yⱼ = gᵢ·hⱼ."""
        every, upper = neighbours.all, neighbours.upper
        if self.attention:
            dots = neighbours.dots(g, h)
            lengths = dots.index_select(0, neighbours.diagonal).clamp_min(1e-12).sqrt()
            squares = space.squared_distances(lengths, upper.rows, upper.columns, dots)
            alpha = every.softmax(neighbours.mirror(-self.beta * squares))
        else:
            lengths = torch.linalg.vecdot(g, h).clamp_min(1e-12).sqrt()
            alpha = every.offsets.diff().to(lengths).reciprocal().index_select(0, every.rows)
        return alpha * space.shrinkage(lengths).index_select(0, every.columns)

    def _dropped_weight(self) -> Tensor:
        """Dropout acts on the weights, as in the authors' code."""
        if not (self.training and self.dropout):
            return self.weight
        # Cutting each 64-bit draw in four makes the mask several times cheaper than torch's.
        size = self.weight.numel()
        draws = self.weight.new_empty(-(-size // 4), dtype=torch.int64).random_(-(2**63), None)
        noise = draws.view(torch.int16)[:size].view_as(self.weight).to(self.weight.dtype)
        return self.weight * noise.ge_(self.dropout * 2**16 - 2**15).div_(1 - self.dropout)
