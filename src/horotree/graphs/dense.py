"""Dense operations that torch leaves to MKL on a CPU, sent to oneDNN instead.

On AMD processors that makes a float32 product twice as fast and tanh five times, and bfloat16
doubles the product's speed again. Any other tensor takes torch's own route.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor

# Below this many multiplications oneDNN's set-up costs more than it saves.
SMALL = 2**22
# Smaller layers gain little from bfloat16, and average out less of its rounding.
MANY_WEIGHTS = 2**14


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """a @ b for two matrices."""
    return _Product.apply(a, b) if _suits_onednn(a) and a.numel() * b.shape[1] > SMALL else a @ b


def layer_product(a: Tensor, weight: Tensor) -> Tensor:
    """a @ weight, through bfloat16 where `is_rounded`."""
    return (a.bfloat16() @ weight.bfloat16()).float() if is_rounded(weight) else matmul(a, weight)


def is_rounded(weight: Tensor) -> bool:
    """Only the training steps of large layers are; what a trained network returns is exact."""
    large = weight.numel() >= MANY_WEIGHTS and weight.dtype == torch.float32
    return large and torch.is_grad_enabled() and has_bfloat16(weight.device)


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the device multiplies bfloat16 in hardware; emulation is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def gram(a: Tensor) -> Tensor:
    """a.T @ a, whose gradient needs one product and not two."""
    return _Gram.apply(a.bfloat16()).float() if is_rounded(a) else _Gram.apply(a)


def tanh(x: Tensor) -> Tensor:
    return _Tanh.apply(x) if _suits_onednn(x) else x.tanh()


def _suits_onednn(x: Tensor) -> bool:
    return x.is_cpu and x.dtype == torch.float32 and torch.backends.mkldnn.is_available()


def _product(a: Tensor, b: Tensor) -> Tensor:
    # A transposed left factor is copied, so the smaller one should be on the left.
    if not a.is_contiguous() and a.numel() > b.numel():
        return _product(b.T, a.T).T.contiguous()
    if not b.T.is_contiguous():
        b = b.contiguous()
    return torch.ops.mkldnn._linear_pointwise(a.contiguous(), b.T, None, "none", [], "")


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor) -> Tensor:
        ctx.save_for_backward(a, b)
        return _product(a, b)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        a, b = ctx.saved_tensors
        return (
            matmul(grad, b.T) if ctx.needs_input_grad[0] else None,
            matmul(a.T, grad) if ctx.needs_input_grad[1] else None,
        )


class _Gram(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, a: Tensor) -> Tensor:
        ctx.save_for_backward(a)
        return matmul(a.T, a)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        return matmul(ctx.saved_tensors[0], grad + grad.T)


class _Tanh(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        y = x.to_mkldnn().tanh_().to_dense()
        ctx.save_for_backward(y)
        return y

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        return torch.ops.aten.tanh_backward(grad, *ctx.saved_tensors)
