"""GAE, VGAE, ARGA and ARVGA: PyTorch Geometric's own models, around a faster encoder."""

import warnings
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from horotree.models.convolutions import Encoder
from horotree.models.links import EdgeBatch, LinkModel, PairSampler, Validation

with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about torch.jit
    from torch_geometric.nn import ARGA, ARGVA, GAE, VGAE

DISCRIMINATOR_RATE = 0.001
# The authors of ARGA and of DBGAN take five plain steps for each adversarial one.
ADVERSARIAL_WEIGHT = 1 / 6


class EdgeReconstruction(LinkModel):
    """The cross-entropy of σ(zᵢ·zⱼ) on edges and as many non-edges, plus any KL divergence."""

    def __init__(
        self, encoder: Encoder, sampler: PairSampler, validation: Validation | None
    ) -> None:
        super().__init__(sampler, validation)
        self.network = self._network(encoder)

    def forward(self) -> Tensor:
        return self.network.encode()

    def logits(self, h: Tensor, pairs: Tensor) -> Tensor:
        return torch.linalg.vecdot(h.index_select(0, pairs[0]), h.index_select(0, pairs[1]))

    def loss(self, batch: EdgeBatch) -> Tensor:
        z = self()
        loss = self.edge_loss(z, batch) + self._penalty(z)
        return loss + self.network.kl_loss() / len(z) if self.network.encoder.variational else loss

    def _network(self, encoder: Encoder) -> Any:
        return (VGAE if encoder.variational else GAE)(encoder)

    def _penalty(self, z: Tensor) -> Tensor:
        return z.new_zeros(())


class AdversarialReconstruction(EdgeReconstruction):
    """Adds a discriminator between the embedding and a standard normal. Both learn in each step."""

    def optimiser(self) -> Any:
        named = dict(self.named_parameters())
        judges = [named.pop(name) for name in list(named) if "discriminator" in name]
        groups: list[dict[str, Any]] = [
            {"params": list(named.values())},
            {"params": judges, "lr": DISCRIMINATOR_RATE},
        ]
        return torch.optim.Adam(groups, self.learning_rate, fused=True)

    def _network(self, encoder: Encoder) -> Any:
        return (ARGVA if encoder.variational else ARGA)(encoder, perceptron(encoder.dim, 16, 64))

    def _penalty(self, z: Tensor) -> Tensor:
        # The encoder's wish to pass as normal must not train the discriminator.
        self.network.discriminator.requires_grad_(False)
        disguise = self.network.reg_loss(z)
        self.network.discriminator.requires_grad_(True)
        return ADVERSARIAL_WEIGHT * (disguise + self.network.discriminator_loss(z))


def perceptron(*widths: int) -> nn.Sequential:
    """Linear layers with relu through these widths, and then one logit."""
    layers = [layer for shape in pairwise(widths) for layer in (nn.Linear(*shape), nn.ReLU())]
    return nn.Sequential(*layers, nn.Linear(widths[-1], 1))
