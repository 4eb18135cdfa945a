"""Images from uint8 arrays to network input, augmented a batch at a time."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from horotree.graphs.dense import has_bfloat16
from horotree.models.training import Trainable

LUMA = (0.299, 0.587, 0.114)


def as_input(images: Tensor, size: int) -> Tensor:
    """uint8 (N, C, H, W) images as floats in [0, 1], resized to a square, channels last."""
    x = images.float() / 255
    if x.shape[2:] != (size, size):
        x = functional.interpolate(x, (size, size), mode="bilinear", antialias=size < x.shape[2])
    return x.contiguous(memory_format=torch.channels_last)


class ImageModel(Trainable):
    """Holds uint8 images, and trains on batches of their indices."""

    images: Tensor

    def __init__(self, images: Tensor, size: int, batch_size: int) -> None:
        super().__init__()
        # As a buffer they follow the model to its device.
        self.register_buffer("images", images, persistent=False)
        self.size, self.batch_size = size, batch_size

    def batches(self) -> Sequence[Any]:
        """Of nearly equal size, so that batch normalisation never meets a single image."""
        order = torch.randperm(self._n_shown(), device=self.images.device)
        return order.tensor_split(max(1, len(order) // self.batch_size))

    def inputs(self, indices: Tensor) -> Tensor:
        return as_input(self.images[indices], self.size)

    def _n_shown(self) -> int:
        return len(self.images)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Inside it, layers use bfloat16 if the device has it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


def quickly(network: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """The network's output for a training step, as float32 for the loss."""
    # Smaller images shrink to one pixel before ResNet's last stride, where oneDNN's bfloat16
    # convolution leaves part of the gradient unwritten.
    with mixed_precision(x.device) if x.shape[-1] >= 16 else nullcontext():
        return network(x.contiguous(memory_format=torch.channels_last)).float()


@torch.no_grad()
def apply(network: Callable[[Tensor], Tensor], images: Tensor, size: int) -> Tensor:
    """The network's output for every image, on the CPU."""
    return torch.cat([network(as_input(batch, size)).cpu() for batch in images.split(256)])


def grey(x: Tensor) -> Tensor:
    return x if x.shape[1] == 1 else (x * x.new_tensor(LUMA)[:, None, None]).sum(1, keepdim=True)


def crop_and_flip(x: Tensor, smallest_area: float, flip: bool) -> Tensor:
    """Each image's own random crop, of aspect 3:4 to 4:3 and mirrored half the time if `flip`."""
    n = len(x)
    area = x.new_empty(n, 1).uniform_(smallest_area, 1)
    aspect = (4 / 3) ** (x.new_empty(n, 1).uniform_(-1, 1) * x.new_tensor([1, -1]))
    sides = (area * aspect).sqrt().clamp_max(1)
    centres = (1 - sides) * x.new_empty(n, 2).uniform_(-1, 1)
    if flip:
        sides[:, 0] *= 2 * x.new_empty(n).bernoulli_() - 1
    maps = torch.cat([torch.diag_embed(sides), centres[:, :, None]], dim=2)
    grid = functional.affine_grid(maps, list(x.shape), align_corners=False)
    return functional.grid_sample(x, grid, padding_mode="border", align_corners=False)


def jitter(x: Tensor, strength: float) -> Tensor:
    """Scale each image's brightness, contrast and saturation by its own factors near 1."""
    factors = x.new_empty(3, len(x), 1, 1, 1).uniform_(1 - strength, 1 + strength)
    x = (x * factors[0]).clamp(0, 1)
    x = grey(x).mean(dim=(2, 3), keepdim=True).lerp(x, factors[1]).clamp(0, 1)
    return grey(x).lerp(x, factors[2]).clamp(0, 1)
