"""Functions of a row's length, with gradients that take fewer passes than torch's own."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def norm(u: Tensor) -> Tensor:
    """The length of each row, kept off zero so that it can divide."""
    return _Norm.apply(u)[1]


def rescale(u: Tensor, factor: Callable[[Tensor], Tensor]) -> Tensor:
    """Each row times factor(its length)."""
    same, length = _Norm.apply(u)
    return _Scale.apply(same, factor(length))


def squared_acosh1p(x: Tensor) -> Tensor:
    """acosh²(1 + x), whose slope stays finite at 0 and wherever rounding leaves x below it."""
    return _SquaredAcosh.apply(x)


class _Norm(torch.autograd.Function):
    """Also hands `u` on, so that its two gradients can be summed in place."""

    @staticmethod
    def forward(ctx: Any, u: Tensor) -> tuple[Tensor, Tensor]:
        length = torch.linalg.vector_norm(u, dim=-1).clamp_min(1e-12)
        ctx.save_for_backward(u, length)
        ctx.set_materialize_grads(False)
        return u, length

    @staticmethod
    def backward(ctx: Any, direct: Tensor | None, grad: Tensor | None) -> Tensor | None:
        if grad is None:
            return direct
        u, length = ctx.saved_tensors
        slope = (grad / length)[..., None]
        return u * slope if direct is None else direct.addcmul_(u, slope)


class _Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, u: Tensor, factors: Tensor) -> Tensor:
        ctx.save_for_backward(u, factors)
        return u * factors[..., None]

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor]:
        u, factors = ctx.saved_tensors
        scratch = grad * u
        along = scratch.sum(dim=-1)
        return torch.mul(grad, factors[..., None], out=scratch), along


class _SquaredAcosh(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        x = x.clamp_min(1e-12)
        sinh = (x + 2).mul_(x).sqrt_()
        angle = x.add_(sinh).add_(1).log_()  # log1p is ten times slower
        ctx.save_for_backward(angle / sinh)
        return angle.square_()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        return (grad * ctx.saved_tensors[0]).mul_(2)
