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
        # A layer that widens reads its weights by column, and so stores them that way.
        weight = torch.empty(n_out, n_in).T if n_out > n_in else torch.empty(n_in, n_out)
        self.weight = nn.Parameter(nn.init.xavier_uniform_(weight, math.sqrt(2)))
        self.bias = nn.Parameter(torch.zeros(n_out))
        self.beta = nn.Parameter(torch.zeros(()), requires_grad=attention)

    def forward(
        self, h: Tensor | FeatureMatrix, neighbours: Neighbourhoods, space: Space
    ) -> Tensor:
        if isinstance(h, FeatureMatrix):
            shrinkage = space.shrinkage(h.row_norms)[:, None]
            y = torch.addcmul(self.bias, h @ self._dropped_weight(), shrinkage)
        elif self._widens:
            mean, weight, _ = self._aggregate_first(h, neighbours, space)
            return layer_product(mean, weight.T)
        else:
            y = layer_product(h, self._dropped_weight()).add_(self.bias)
        return neighbour_sum(neighbours.all, self._shares(neighbours.dots(y), neighbours, space), y)

    def squared_error(
        self, h: Tensor, neighbours: Neighbourhoods, space: Space, target: FeatureMatrix
    ) -> Tensor:
        """The mean of (z − x)². A wide z is not built, since that is ‖z‖² − 2 z·x + ‖x‖²."""
        if target.pattern is None and not self._widens:
            return functional.mse_loss(self(h, neighbours, space), target.values)
        mean, weight, metric = self._aggregate_first(h, neighbours, space)
        variable = (gram(mean) * metric).sum() - 2 * (mean.ravel() @ (target @ weight).ravel())
        # In float32 large features would drown the part that training can change.
        return (variable.double() + target.sum_of_squares) / math.prod(target.shape)

    @property
    def _widens(self) -> bool:
        n_in, n_out = self.weight.shape
        return n_out >= WIDENING * (n_in + ALIGNMENT)

    def _aggregate_first(
        self, h: Tensor, neighbours: Neighbourhoods, space: Space
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Σⱼ αᵢⱼ hⱼ, W and WᵀW. Attention needs no messages, since yᵢ·yⱼ = hᵢ·WᵀW·hⱼ.

        The bias joins W as a column, which the ones that pad h pick up.
        """
        n_in, n_out = self.weight.shape
        zeros = h.new_zeros(n_out, -(n_in + 1) % ALIGNMENT)
        weight = torch.column_stack([self._dropped_weight().T, self.bias, zeros])
        h, metric = torch.hstack([h, h.new_ones(len(h), weight.shape[1] - n_in)]), gram(weight)
        shares = self._shares(neighbours.dots(h, metric), neighbours, space)
        return neighbour_sum(neighbours.all, shares, h), weight, metric

    def _shares(self, dots: Tensor, neighbours: Neighbourhoods, space: Space) -> Tensor:
        """αᵢⱼ times the factor that cuts yⱼ to the largest radius, from each yᵢ·yⱼ."""
        every, upper = neighbours.all, neighbours.upper
        lengths = dots.index_select(0, neighbours.diagonal).clamp_min(1e-12).sqrt()
        if self.attention:
            squares = space.squared_distances(lengths, upper.rows, upper.columns, dots)
            alpha = every.softmax(neighbours.mirror(-self.beta * squares))
        else:
            alpha = every.offsets.diff().to(lengths).reciprocal().index_select(0, every.rows)
        return alpha * space.shrinkage(lengths).index_select(0, every.columns)

    def _dropped_weight(self) -> Tensor:
        """Dropout acts on the weights, as in the authors' code."""
        if not (self.training and self.dropout):
            return self.weight
        # Cutting each 64-bit draw in four makes the mask several times cheaper than torch's.
        size = self.weight.numel()
        draws = self.weight.new_empty(-(-size // 4), dtype=torch.int64).random_(-(2**63), None)
        noise = draws.view(torch.int16).as_strided(self.weight.shape, self.weight.stride())
        noise = noise.to(self.weight.dtype)
        return self.weight * noise.ge_(self.dropout * 2**16 - 2**15).div_(1 - self.dropout)
