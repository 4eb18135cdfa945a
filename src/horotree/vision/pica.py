"""PICA: deep clustering by partition confidence maximisation (Huang, Gong and Zhu, CVPR 2020)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from horotree.vision.batches import ImageModel, crop_and_flip, grey, jitter, quickly
from horotree.vision.networks import resnet34

OVERCLUSTERS, COPIES, JITTER, BALANCE_WEIGHT = 70, 3, 0.4, 2.0


def partition_uncertainty(plain: Tensor, perturbed: Tensor) -> Tensor:
    """PICA's loss on the (N, K) assignments of images and of their perturbed copies.

    The cosines between the two matrices' columns should single out the diagonal, and the clusters
    should be of equal size.
    """
    k = plain.shape[1]
    cosines = functional.normalize(plain, dim=0).T @ functional.normalize(perturbed, dim=0)
    confusion = functional.cross_entropy(cosines, torch.arange(k, device=plain.device))
    entropy = torch.special.entr(plain.mean(dim=0).clamp_min(1e-12)).sum()
    return confusion + BALANCE_WEIGHT * (math.log(k) - entropy)


def sobel(x: Tensor) -> Tensor:
    """The horizontal and vertical gradients of the grey image."""
    kernel = x.new_tensor([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
    return functional.conv2d(grey(x), torch.stack([kernel, kernel.T])[:, None], padding=1)


class PartitionNetwork(ImageModel):
    """ResNet-34 on Sobel images, with a 70-way and a K-way head that train in turn.

    The released code also turns images grey at random, which changes nothing after `sobel`, and
    jitters their hue, which is left out here.
    """

    def __init__(
        self,
        images: Tensor,
        n_clusters: int,
        width: int,
        size: int,
        batch_size: int,
        smallest_crop: float,
        flip: bool,
    ) -> None:
        super().__init__(images, size, batch_size)
        self.smallest_crop, self.flip = smallest_crop, flip
        self.trunk = resnet34(2, width)
        self.heads = nn.ModuleList(nn.Linear(8 * width, k) for k in (OVERCLUSTERS, n_clusters))

    def forward(self, x: Tensor) -> Tensor:
        """The logits of the K-way head, which are the features."""
        return self.heads[1](self.trunk(sobel(x)))

    def batches(self) -> list[tuple[int, Tensor]]:
        shuffle = super().batches
        return [(head, batch) for head in (0, 1) for batch in shuffle()]

    def loss(self, batch: tuple[int, Tensor]) -> Tensor:
        head, indices = batch
        x = self.inputs(indices)
        copies = jitter(
            crop_and_flip(x.repeat(COPIES, 1, 1, 1), self.smallest_crop, self.flip), JITTER
        )
        assignments = self.heads[head](quickly(self.trunk, sobel(torch.cat([x, copies])))).softmax(
            1
        )
        return partition_uncertainty(assignments[: len(x)].repeat(COPIES, 1), assignments[len(x) :])
