"""Spaces of constant curvature −c, with each point held as its tangent vector at the origin.

The point exp(u) lies at distance k‖u‖ from the origin in the direction of u, with k = 2 in the
Poincaré ball and k = 1 on the hyperboloid. The two models differ in nothing else, so the exp and
log maps between layers cancel, and a distance needs only two norms and one dot product.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from horotree.geometry.lengths import rescale, squared_acosh1p

Manifold = Literal["poincare", "hyperboloid", "flat"]


@dataclass(frozen=True)
class Hyperbolic:
    """Hyperbolic space, cut off at distance `max_radius`/√c from the origin."""

    c: Tensor | float
    k: float
    max_radius: float

    def radius(self, length: Tensor) -> Tensor:
        """√c times the distance from the origin, for a tangent vector of this length."""
        return (length * (self.k * self.c**0.5)).clamp_max(self.max_radius)

    def shrinkage(self, length: Tensor) -> Tensor:
        """The factor, at most 1, that brings a tangent vector of this length inside the cut."""
        reach = self.max_radius / (self.k * self.c**0.5)
        return reach / length.clamp_min(reach)

    def to_ball(self, u: Tensor) -> Tensor:
        """exp(u) in the coordinates of the Poincaré ball: Eq. (3), or Eqs. (15) and (6)."""
        return rescale(u, lambda length: (self.radius(length) / 2).tanh() / (self.c**0.5 * length))

    def activate(self, u: Tensor, activation: Callable[[Tensor], Tensor], into: "Space") -> Tensor:
        """log(σ(exp(u))) with σ on ball coordinates, cut for the next space: Eqs. (10), (11).

        σ must not lengthen a vector, or it could leave the ball.
        """

        def to_tangent(ball_length: Tensor) -> Tensor:
            length = (self.c**0.5 * ball_length).atanh() * (2 / (self.k * self.c**0.5))
            return length * into.shrinkage(length) / ball_length

        return rescale(activation(self.to_ball(u)), to_tangent)

    def squared_distances(self, lengths: Tensor, i: Tensor, j: Tensor, dots: Tensor) -> Tensor:
        """d²(exp(uᵢ), exp(uⱼ)) from every ‖u‖ and each pair's uᵢ·uⱼ: Eqs. (2) and (14).

        This is the law of cosines, cosh(√c·d) = cosh a cosh b − sinh a sinh b cos θ. Its rounding
        error grows like exp(a + b), which suits a loss; `geometry.ball` has exact distances.
        """
        radii = self.radius(lengths)
        half = (radii / 2).sinh()
        height = 2 * half * half  # cosh a − 1
        width = half * (2 * height + 4).sqrt() / lengths  # sinh a / ‖u‖
        height_i, height_j = height.index_select(0, i), height.index_select(0, j)
        radial = torch.addcmul(height_i + height_j, height_i, height_j)
        widths = width.index_select(0, i) * width.index_select(0, j)
        return squared_acosh1p(torch.addcmul(radial, widths, dots, value=-1)) / self.c


@dataclass(frozen=True)
class Flat:
    """Euclidean space behind the same interface, with no cut: the control for curvature."""

    def shrinkage(self, length: Tensor) -> Tensor:
        return torch.ones_like(length)

    def to_ball(self, u: Tensor) -> Tensor:
        return u

    def activate(self, u: Tensor, activation: Callable[[Tensor], Tensor], into: "Space") -> Tensor:
        return activation(u)

    def squared_distances(self, lengths: Tensor, i: Tensor, j: Tensor, dots: Tensor) -> Tensor:
        squares = lengths.square()
        return (squares.index_select(0, i) + squares.index_select(0, j) - 2 * dots).clamp_min(0)


Space = Hyperbolic | Flat


def make_space(manifold: Manifold, c: Tensor | float, max_radius: float) -> Space:
    """The space of that name with curvature −c; the flat one ignores `c` and `max_radius`."""
    if manifold == "flat":
        return Flat()
    return Hyperbolic(c, 2.0 if manifold == "poincare" else 1.0, max_radius)
