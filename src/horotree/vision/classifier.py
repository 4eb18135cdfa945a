"""The supervised training that judges a choice of added images."""

from typing import Any

import torch
from torch import Tensor, nn

from horotree.vision.batches import ImageModel, crop_and_flip, quickly


def focal_loss(logits: Tensor, labels: Tensor, gamma: float) -> Tensor:
    """The mean of −(1 − p)^γ·log p (Lin et al., 2017), which for γ = 0 is the cross-entropy."""
    surprise = nn.functional.cross_entropy(logits, labels, reduction="none")
    # For γ < 1 the power has an infinite slope where p rounds to 1.
    return ((-torch.expm1(-surprise)).clamp_min(1e-12) ** gamma * surprise).mean()


class Classification(ImageModel):
    """Each epoch shows the images whose indices are in `shown`, where an index may repeat.

    SGD with momentum, its step divided by ten at a half and at three quarters of the epochs.
    """

    weight_decay = 5e-4
    labels: Tensor
    shown: Tensor

    def __init__(
        self,
        network: nn.Module,
        images: Tensor,
        labels: Tensor,
        shown: Tensor,
        *,
        size: int,
        batch_size: int,
        augment: bool,
        gamma: float,
        epochs: int,
    ) -> None:
        super().__init__(images, size, batch_size)
        self.network, self.augment, self.gamma, self.epochs = network, augment, gamma, epochs
        self.register_buffer("labels", labels, persistent=False)
        self.register_buffer("shown", shown, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.network(x)

    def loss(self, batch: Tensor) -> Tensor:
        x = self.inputs(self.shown[batch])
        if self.augment:
            x = crop_and_flip(x, smallest_area=0.5, flip=True)
        return focal_loss(quickly(self, x), self.labels[self.shown[batch]], self.gamma)

    def rate_factor(self, epoch: int) -> float:
        return 0.1 ** sum(4 * epoch >= quarters * self.epochs for quarters in (2, 3))

    def optimiser(self) -> Any:
        return torch.optim.SGD(
            self.parameters(), self.learning_rate, 0.9, weight_decay=self.weight_decay, fused=True
        )

    def _n_shown(self) -> int:
        return len(self.shown)
