"""DBGAN, the distribution-induced bidirectional GAN of Zheng et al. (CVPR 2020)."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from torch import Tensor, nn
from torch.nn.functional import softplus

from horotree.graphs.graph import Graph
from horotree.models.convolutions import Decoder, Encoder
from horotree.models.gae import ADVERSARIAL_WEIGHT, AdversarialReconstruction, perceptron
from horotree.models.links import PairSampler, Validation

# The width of the kernel around each prototype, and the rows that a discriminator sees per step.
BANDWIDTH, JUDGED_ROWS = 0.7, 128


def diverse_nodes(graph: Graph, count: int, rng: np.random.Generator) -> np.ndarray:
    """Nodes whose neighbourhoods overlap little, as a determinantal point process favours.

    Each is drawn in proportion to what it adds to the determinant of ÂÂᵀ on those drawn before.
    """
    chosen: list[int] = []
    rows = graph.smoothing()
    gains, basis = rows.power(2).sum(axis=1), np.empty((graph.n_nodes, 0))
    while len(chosen) < count and gains.max() > 1e-9:
        chosen.append(node := rng.choice(graph.n_nodes, p=gains / gains.sum()))
        column = (rows @ rows[[node]].toarray()[0] - basis @ basis[node]) / np.sqrt(gains[node])
        gains, basis = (gains - column**2).clip(0), np.column_stack([basis, column])
    return np.array(chosen)


def prototypes(features: Any, graph: Graph, count: int, dim: int, seed: int) -> np.ndarray:
    """The leading `dim` principal coordinates of that many diverse nodes."""
    left, values, _ = randomized_svd(features.astype(np.float32), dim, n_iter=2, random_state=seed)
    scores = left * values
    chosen = (scores - scores.mean(axis=0))[
        diverse_nodes(graph, count, np.random.default_rng(seed))
    ]
    return np.pad(chosen, [(0, 0), (0, dim - chosen.shape[1])])


def contest(discriminator: nn.Module, real: Tensor, fake: Tensor) -> Tensor:
    """Both losses of a GAN in one sum, each with a gradient for its own side only."""
    discriminator.requires_grad_(False)
    disguise = softplus(-discriminator(fake)).mean()
    discriminator.requires_grad_(True)
    real, fake = discriminator(torch.cat([real, fake.detach()])).tensor_split([len(real)])
    return disguise + softplus(-real).mean() + softplus(fake).mean()


class BidirectionalReconstruction(AdversarialReconstruction):
    """Edges and features are reconstructed. The embedding must pass for a sample of the prior,
    a kernel density around the `centres`, and a decoded sample of the prior for real features.
    """

    def __init__(
        self,
        encoder: Encoder,
        sampler: PairSampler,
        validation: Validation | None,
        features: Any,
        centres: np.ndarray,
    ) -> None:
        super().__init__(encoder, sampler, validation)
        self.generator = Decoder(encoder, encoder.smoothing)
        self.feature_discriminator = perceptron(features.shape[1], 128, 32)
        self.real = sparse.csr_array(features, dtype=np.float32) * encoder.scale
        self.centres = torch.tensor(centres, dtype=torch.float32, device=sampler.edges.device)

    def _penalty(self, z: Tensor) -> Tensor:
        picks = torch.randint(len(self.centres), [len(z)], device=z.device)
        prior = self.centres[picks] + BANDWIDTH * torch.randn_like(z)
        rows = torch.randint(len(z), [JUDGED_ROWS])
        real = torch.from_numpy(self.real[rows.numpy()].toarray()).to(z)
        return (
            self.generator.squared_error(z) / (real.shape[1] * self.generator.scale**2)
            + contest(self.network.discriminator, prior[rows], z[rows]) * ADVERSARIAL_WEIGHT
            + contest(self.feature_discriminator, real, self.generator(prior, rows))
        )
