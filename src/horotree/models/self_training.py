"""The last step of HGCAE+'s clustering: a linear classifier relearns the clusters and revises them.

The mixture sees a few leading columns, which keeps its search stable. Once the clusters are about
right, all the other columns and the words themselves can tell where a borderline node belongs.
"""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from horotree.models.signals import Signals, is_text, word_weights

ROUNDS, HOPS, RIDGE = 3, 4, 2.0
OWN, STRUCTURE, WORDS = 0.5, 0.3, 0.3  # against the smoothed signals and the embedding


def self_trained(signals: Signals, tangent: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """A few rounds of ridge regression on the clusters, stopping short of emptying one."""
    own, count = signals.own, int(clusters.max()) + 1
    directions = normalize(torch.tensor(tangent, dtype=torch.float32))
    smooth = normalize(signals.diffusion.smooth(own, HOPS))
    rows = torch.hstack([OWN * own, smooth, directions])
    penalty = RIDGE * len(rows) * rows.var(dim=0).mean() + 1e-6
    rows = torch.hstack([rows, STRUCTURE * signals.structure])
    del smooth, directions
    features = signals.features
    words = word_weights(features) if features is not None and is_text(features) else None
    for _ in range(ROUNDS):
        members, x = one_hot(torch.tensor(clusters), count).float(), rows
        if words is not None:
            likeness = _likeness(words, members)
            around = normalize(signals.diffusion.smooth(likeness, HOPS))
            x = torch.hstack([rows, WORDS * likeness, WORDS * around])
        x -= x.mean(dim=0)
        weights = torch.linalg.solve(x.T @ x + penalty * torch.eye(x.shape[1]), x.T @ members)
        revised = torch.addmm(members.mean(dim=0), x, weights).argmax(dim=1).numpy()
        if not np.bincount(revised, minlength=count).all():
            break
        clusters = revised
    return clusters


def _likeness(words: sparse.csr_array, members: Tensor) -> Tensor:
    """How much more each text resembles the other texts of each cluster than is usual."""
    overlap = torch.tensor(words @ (words.T @ members.numpy()))
    overlap -= members * torch.tensor(words.power(2).sum(axis=1))[:, None]
    overlap /= members.sum(dim=0) + 1
    overlap -= overlap.mean(dim=0)
    return normalize(overlap - overlap.mean(dim=1, keepdim=True))
