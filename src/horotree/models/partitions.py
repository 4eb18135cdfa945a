"""The clusters of HGCAE+: partitions from several views of a graph, judged on common evidence.

k-means finds what its view stresses: the features, or the communities. So each partition is refined
as a Gaussian mixture on the same rows, where likelihoods compare, and the likeliest ones vote.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
import torch
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from torch import Tensor
from torch.nn.functional import normalize

from horotree.models.clustering import FEW, QUICK_SAMPLE, kmeans
from horotree.models.mixture import Mixture, whiten
from horotree.models.signals import Signals, principal_directions

OWN_HOPS, LEARNED_HOPS = (1, 2, 8), (0, 8)
STARTS, ROUNDS = 10, 20
TOLERANCE = 0.1  # how much of the best partition's gain in likelihood a voter may lack
CLEAR_LEAD = 0.01  # the share of that gain by which one fit must beat the vote
MOST_REVISED = 200  # clusters
KMEANS_WORK = 300_000  # rows × clusters
SAMPLE, VOTING_SAMPLE = 20_000, 2000


class Partitions:
    """Partitions, into `most` clusters or fewer, of the nodes that `tangent` embeds."""

    def __init__(self, signals: Signals, tangent: np.ndarray, most: int, seed: int) -> None:
        directions = normalize(torch.tensor(tangent, dtype=torch.float32))
        own = _telling(signals)
        self.seed, self.evidence = seed, _evidence(signals, own, directions)
        self.is_narrow = signals.is_narrow
        self.rows = whiten(self.evidence)
        self.sample = np.random.default_rng(seed).permutation(len(tangent))[: max(SAMPLE, 5 * most)]
        self.views = [
            normalize(signals.diffusion.smooth(rows, hops)[self.sample])
            for rows, depths in [(own, OWN_HOPS), (directions, LEARNED_HOPS)]
            for hops in depths
        ]

    def best(self, count: int) -> np.ndarray:
        """The consensus of the likelier half of many fits. Many clusters get fewer starts."""
        starts = STARTS if count <= FEW else 1 + 60 // count
        fits = self._fits(count, starts, len(self.sample))
        ranked = sorted(fits, key=Mixture.merit, reverse=True)
        used, gain = ranked[0].merit()
        floor = used, gain - TOLERANCE * abs(gain)
        voters = [fit for fit in ranked[: (len(ranked) + 1) // 2] if fit.merit() >= floor]
        clusters = consensus(np.stack([self._extend(fit) for fit in voters]), self.sample)
        return self._resized(clusters, ranked[0].rows) if 1 < count <= MOST_REVISED else clusters

    def _resized(self, clusters: np.ndarray, rows: Tensor) -> np.ndarray:
        """Most starts may fall into the same trap, from which evening out the sizes frees them.

        With few features the even fit itself stands, if it is about as likely.
        """
        agreed = Mixture(rows, torch.tensor(clusters[self.sample]), int(clusters.max()) + 1)
        even, (used, gain) = agreed.evened(), agreed.refined(ROUNDS).merit()
        if self.is_narrow and even.merit() >= (used, gain - TOLERANCE * abs(gain)):
            return self._extend(even)
        freed = even.refined(ROUNDS)
        is_better = freed.merit() > (used, gain + CLEAR_LEAD * abs(gain))
        return self._extend(freed) if is_better else clusters

    def quick(self, count: int) -> np.ndarray:
        """The likeliest of a few fits, which is good enough to choose `count` by."""
        fits = islice(self._fits(count, 1, QUICK_SAMPLE), None if count <= FEW else 2)
        return self._extend(max(fits, key=Mixture.merit))

    def _fits(self, count: int, starts: int, size: int) -> Iterator[Mixture]:
        rows, rng = self.rows[self.sample[:size]], np.random.default_rng(self.seed)
        if FEW < count <= len(self._ward) // 10:
            clusters = torch.tensor(fcluster(self._ward, count, "maxclust") - 1).long()
            start = Mixture(rows[: len(clusters)], clusters, count)
            yield Mixture(rows, start.assign(rows), count).refined(ROUNDS)
        seen = min(size, max(KMEANS_WORK // count, 5 * count))
        for view in self.views:
            points = principal_directions(view[:seen], 4 * count).numpy()
            for seed in rng.integers(2**31, size=starts).tolist():
                clusters = torch.as_tensor(kmeans(points, count, seed, starts=1))
                if len(clusters) < len(rows):
                    clusters = Mixture(rows[: len(clusters)], clusters, count).assign(rows)
                yield Mixture(rows, clusters, count).refined(ROUNDS)

    @cached_property
    def _ward(self) -> np.ndarray:
        """A start for many clusters, among which k-means nearly always misses some."""
        rows = self.evidence[self.sample[:QUICK_SAMPLE]]
        return linkage(torch.pdist(rows).double().numpy(), "ward")

    def _extend(self, fit: Mixture) -> np.ndarray:
        """Every node's cluster, numbered without gaps."""
        clusters = fit.assign(self.rows).numpy()
        clusters[self.sample[: len(fit.clusters)]] = fit.clusters.numpy()
        return np.unique(clusters, return_inverse=True)[1]


def consensus(partitions: np.ndarray, order: np.ndarray) -> np.ndarray:
    """One partition from several, one per row, with as many clusters as the first.

    The first nodes of `order` are joined by average linkage on how often they are parted. The tree
    is cut where it has that many branches which are not splinters, and every node joins the branch
    that it is most often together with. Failing that, the first partition stands.
    """
    first, seen = partitions[0], partitions[:, order[:VOTING_SAMPLE]]
    sizes = np.bincount(seen[0], minlength=first.max() + 1)
    count, tree = len(sizes), linkage(pdist(seen.T, "hamming"), "average")
    for n_branches in range(count, 4 * count):
        branches = fcluster(tree, n_branches, "maxclust")
        cores = np.flatnonzero(np.bincount(branches) > sizes.min() / 2)
        if len(cores) == count:
            members = branches[:, None] == cores
            shares = (members / members.sum(axis=0)).astype(np.float32)
            one_hot = sparse.eye_array(partitions.max() + 1, format="csr", dtype=np.float32)
            votes = sum((one_hot[s].T @ shares)[p] for p, s in zip(partitions, seen, strict=True))
            clusters = np.argmax(votes, axis=1)
            return clusters if len(np.unique(clusters)) == count else first
    return first


def _telling(signals: Signals) -> Tensor:
    """The nodes' own signals, unless they are a few columns with no bearing on the edges.

    Even noise splits cleanly in a few dimensions, so such columns would outvote the graph.
    """
    cosines = signals.edge_cosines(signals.own)
    chance = 0.02 + 3 * cosines.std(correction=0) / len(cosines) ** 0.5
    return signals.structure if signals.is_narrow and cosines.mean().abs() < chance else signals.own


def _evidence(signals: Signals, own: Tensor, directions: Tensor) -> Tensor:
    """Each node's own signal, beside what the graph says of it.

    The graph's part is weighted by its mean cosine along the edges, so it counts for less where
    neighbours disagree.
    """
    own = normalize(own[:, :24])
    around = normalize(signals.diffusion.smooth(own, 12) - own)
    learned = principal_directions(directions, 12)
    context = torch.hstack([0.9 * around, 0.8 * learned, 0.25 * signals.structure])
    return torch.hstack([own, context * signals.edge_cosines(context).mean().clamp_min(0)])
