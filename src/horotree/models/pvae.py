"""The Poincaré variational auto-encoder of Mathieu et al. (NeurIPS 2019), on a graph.

A Euclidean graph encoder gives each node a wrapped normal in the unit ball: a normal step v, as
long as the distance that it covers, taken from the mean.
"""

import torch
from torch import Tensor
from torch.distributions import Normal
from torch.nn import functional

from horotree.geometry.lengths import norm
from horotree.geometry.space import Hyperbolic
from horotree.models.convolutions import Encoder
from horotree.models.hgcae import FermiDirac, pair_squared_distances
from horotree.models.links import EdgeBatch, LinkModel, PairSampler, Validation

# With k = 1, a tangent vector is as long as its point's distance from the origin.
SPACE = Hyperbolic(c=1.0, k=1.0, max_radius=6.21)
DECODER = FermiDirac(r=2.0, t=1.0)


def step_from(mean: Tensor, step: Tensor) -> Tensor:
    """The tangent vector of exp(mean) ⊕ exp(step), where ⊕ is Möbius addition."""
    x, y = SPACE.to_ball(mean.double()), SPACE.to_ball(step.double())
    xy, xx, yy = ((a * b).sum(dim=1, keepdim=True) for a, b in ((x, y), (x, x), (y, y)))
    z = ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)
    return (z * (2 * norm(z).atanh() / norm(z))[:, None]).to(mean.dtype)


def log_density(step: Tensor, deviation: Tensor) -> Tensor:
    """Of a wrapped normal: the step's own density, thinned by (r / sinh r)^(D − 1) at length r."""
    length = norm(step).clamp_max(50)
    flat = Normal(0, deviation, validate_args=False).log_prob(step).sum(dim=1)
    return flat + (step.shape[1] - 1) * (length / length.sinh()).log()


class PoincareVAE(LinkModel):
    """Fermi-Dirac edges, and a one-sample KL divergence weighted as in VGAE."""

    def __init__(
        self, encoder: Encoder, sampler: PairSampler, validation: Validation | None
    ) -> None:
        super().__init__(sampler, validation)
        self.encoder = encoder

    def forward(self) -> Tensor:
        return self.encoder()[0]

    def logits(self, h: Tensor, pairs: Tensor) -> Tensor:
        return DECODER(pair_squared_distances(h, pairs, SPACE))

    def loss(self, batch: EdgeBatch) -> Tensor:
        mean, spread = self.encoder()
        deviation = functional.softplus(spread) + 1e-5
        step = deviation * torch.randn_like(mean)
        z = step_from(mean, step)
        divergence = log_density(step, deviation) - log_density(z, torch.ones_like(z))
        return self.edge_loss(z, batch) + divergence.mean() / len(z)
