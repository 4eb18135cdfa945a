"""The network of HGCAE+, and the task that it learns: to find edges that were hidden from it.

A point is held as x, the last D coordinates of (√(1 + ‖x‖²), x) on the hyperboloid of curvature −1.
The flat twin takes the same x as a Euclidean point.
"""

import math
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus

from horotree.graphs.dense import matmul
from horotree.graphs.diffusion import Diffusion
from horotree.models.training import Trainable

HIDDEN_SHARE = 0.15
EDGES_PER_STEP, DECOYS = 512, 128
START_RADIUS, MAX_RADIUS = 2.0, 6.0
START_SHARPNESS, MAX_SHARPNESS = 6.0, 20.0
PICTURE_RADIUS = 3.0


class Encoder(nn.Module):
    """Mixes the hops, column by column, and maps the mixture to a direction and a radius.

    Untrained, it passes the plain sum of the hops through, so training starts from a good place.
    """

    def __init__(
        self, width: int, dim: int, hops: int, hidden: int, noise: float, learn_radius: bool
    ) -> None:
        super().__init__()
        self.noise = noise
        self.mix = nn.Parameter(torch.ones(hops + 1, 1, width))
        self.linear = nn.Parameter(torch.eye(width, dim))
        self.inner = nn.Parameter(torch.randn(width, hidden) * (5 / width) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(hidden))
        self.outer = nn.Parameter(torch.zeros(hidden, dim))
        self.scale = nn.Parameter(torch.tensor(START_RADIUS).sinh().log())
        self.radial = nn.Parameter(torch.zeros(width + 2), requires_grad=learn_radius)

    def forward(self, heard: Tensor, popularity: Tensor) -> Tensor:
        """x from the (hops + 1, B, width) signals that B nodes heard, and their degree terms."""
        h = normalize((normalize(heard, dim=2) * self.mix).sum(dim=0))
        offset = torch.column_stack([h, popularity]) @ self.radial
        log_length = (self.scale + 0.4 * offset).clamp_max(math.log(math.sinh(MAX_RADIUS)))
        if self.training:
            # Uniform noise, whose expected squared length is `noise`².
            h = h + (torch.rand_like(h) - 0.5) * (self.noise * (12 / h.shape[1]) ** 0.5)
        bent = (matmul(h, self.inner) + self.bias).relu()
        direction = matmul(h, self.linear) + matmul(bent, self.outer)
        return normalize(direction) * log_length.exp()[:, None]


def lift(x: Tensor, flat: bool) -> tuple[Tensor, Tensor]:
    """L and R with Lᵢ·Rⱼ = cosh d(i, j), or in flat space its first two terms, 1 + d²/2."""
    squares = x.square().sum(dim=1, keepdim=True)
    if flat:
        one = torch.ones_like(squares)
        return torch.hstack([-x, 1 + squares / 2, one]), torch.hstack([x, one, squares / 2])
    height = (1 + squares).sqrt()
    return torch.hstack([-x, height]), torch.hstack([x, height])


def radii_by_degree(degrees: Tensor) -> Tensor:
    """The radii at which the nodes, highest degree first, fill a hyperbolic disk evenly."""
    counts = torch.bincount(degrees)
    share_inside = 1 - (counts.cumsum(0) - counts / 2) / len(degrees)
    return (1 + (math.cosh(PICTURE_RADIUS) - 1) * share_inside[degrees]).acosh()


class HiddenEdges(Trainable):
    """Each epoch hides some edges and passes messages along the rest, once and without gradients.

    Each step then takes a few hidden edges, and asks one end to pick the other from among random
    decoys, with odds of (1 + cosh d)^(−sharpness). A step's work does not grow with the graph.
    """

    def __init__(
        self,
        encoder: Encoder,
        signals: Tensor,
        diffusion: Diffusion,
        *,
        steps: int,
        flat: bool,
        hide_edges: bool,
        hub_pull: float,
    ) -> None:
        super().__init__()
        self.encoder, self.signals, self.diffusion = encoder, signals, diffusion
        self.flat, self.hide_edges, self.hub_pull = flat, hide_edges, hub_pull
        self.heard = [signals]
        self.sharpening = nn.Parameter(torch.zeros(()))
        degrees = torch.bincount(diffusion.edges.flatten(), minlength=len(signals))
        self.radii = radii_by_degree(degrees)
        self.n_hidden = math.ceil(HIDDEN_SHARE * len(diffusion.weights))
        self.n_epochs = math.ceil(steps / math.ceil(self.n_hidden / EDGES_PER_STEP))
        self.steps_per_epoch = math.ceil(steps / max(self.n_epochs, 1))

    def forward(self) -> Tensor:
        """Every node's x, from messages along all the edges."""
        self._pass_messages()
        nodes = torch.arange(len(self.signals), device=self.signals.device)
        return torch.cat([self._encode(block) for block in nodes.split(4096)])

    def batches(self) -> Iterator[Tensor]:
        order = torch.randperm(len(self.diffusion.weights), device=self.signals.device)
        hidden = order[: self.n_hidden]
        visible = torch.ones_like(order, dtype=torch.bool).index_fill_(0, hidden, False)
        self._pass_messages(visible if self.hide_edges else None)
        for edges in hidden.tensor_split(self.steps_per_epoch):
            yield edges[:EDGES_PER_STEP]

    def loss(self, batch: Tensor) -> Tensor:
        ends, weights = self.diffusion.edges[:, batch], self.diffusion.weights[batch]
        askers, partners = torch.where(torch.rand_like(weights) < 0.5, ends, ends.flip(0))
        decoys = torch.randint(len(self.signals), [DECOYS], device=batch.device)
        nodes = torch.cat([askers, partners, decoys])
        x = self._encode(nodes)
        left, right = lift(x, self.flat)
        asking, (_, true, false) = left[: len(batch)], right.split([len(batch), len(batch), DECOYS])
        linked = self._logits(torch.linalg.vecdot(asking, true))
        apart = self._logits(asking @ false.T).masked_fill(askers[:, None] == decoys, -1e4)
        loss = softplus(apart.logsumexp(dim=1) - linked) @ weights / weights.sum().clamp_min(1e-30)
        return loss + self.hub_pull * (x.norm(dim=1).asinh() - self.radii[nodes]).square().mean()

    def optimiser(self) -> Any:
        """Adam, with long steps for the weights that only scale, and a decay to 0 at the end."""
        encoder, steps = self.encoder, self.n_epochs * self.steps_per_epoch
        maps = [encoder.linear, encoder.inner, encoder.bias, encoder.outer]
        scales = [encoder.mix, encoder.scale, encoder.radial, self.sharpening]
        groups = [{"params": maps, "lr": 0.002}, {"params": scales, "lr": 0.03}]
        adam = torch.optim.Adam(groups, fused=True)
        decay = torch.optim.lr_scheduler.LambdaLR(adam, lambda step: min(1, 2 - 2 * step / steps))
        return {"optimizer": adam, "lr_scheduler": {"scheduler": decay, "interval": "step"}}

    def _pass_messages(self, visible: Tensor | None = None) -> None:
        edges = self.diffusion.edges if visible is None else self.diffusion.edges[:, visible]
        degrees = torch.bincount(edges.flatten(), minlength=len(self.signals))
        self.popularity = torch.column_stack([degrees.log1p(), 1 / (1 + degrees)])
        self.popularity -= self.popularity.mean(dim=0)
        del self.heard[1:]  # first, so that the old hops and the new never fill memory together
        self.heard += self.diffusion.hops(self.signals, len(self.encoder.mix) - 1, visible)

    def _encode(self, nodes: Tensor) -> Tensor:
        heard = torch.stack([hop.index_select(0, nodes) for hop in self.heard])
        return self.encoder(heard, self.popularity[nodes])

    def _logits(self, cosh: Tensor) -> Tensor:
        sharpness = (START_SHARPNESS * self.sharpening.exp()).clamp_max(MAX_SHARPNESS)
        return -sharpness * cosh.clamp_min(1).log1p()
