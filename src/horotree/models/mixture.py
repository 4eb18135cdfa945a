"""Clusters as Gaussians that share one covariance, fitted by hard expectation-maximisation."""

import torch
from torch import Tensor

# Added to every variance, as a share of their mean. Without it any nearly constant direction would
# decide the clusters, and with a very large one this is k-means.
RIDGE = 0.8
EVENING_ROUNDS, SINKHORN_STEPS, TEMPERATURE = 12, 15, 3.0


def whiten(rows: Tensor) -> Tensor:
    """Centred rows in the basis where their covariance, plus a ridge, is the identity."""
    rows = rows - rows.mean(dim=0)
    variances, axes = torch.linalg.eigh(rows.T @ rows / len(rows))
    return rows @ (axes / (variances + RIDGE * variances.mean() + 1e-12).sqrt())


class Mixture:
    """The Gaussians that one partition of whitened `rows` implies.

    The covariance within clusters is that of all rows, I, less that of the clusters' means.
    """

    def __init__(self, rows: Tensor, clusters: Tensor, count: int) -> None:
        self.rows, self.clusters = rows, clusters
        sizes = torch.bincount(clusters, minlength=count)
        sums = rows.new_zeros(count, rows.shape[1]).index_add_(0, clusters, rows).double()
        self.shares, self.means = sizes.double() / len(rows), sums / sizes.clamp_min(1)[:, None]
        between = self.means * self.shares.sqrt()[:, None]
        self.within = torch.eye(rows.shape[1]) - between.T @ between

    def merit(self) -> tuple[int, float]:
        """How many clusters are used, and then the mean log-likelihood, up to a constant."""
        likelihood = self.shares.xlogy(self.shares).sum() - self.within.logdet() / 2
        return int(self.shares.count_nonzero()), float(likelihood)

    def assign(self, rows: Tensor) -> Tensor:
        """Each row's likeliest cluster: linear discriminant analysis."""
        return (self._fits(rows) + self.shares.log().float()).max(dim=1).indices

    def evened(self) -> "Mixture":
        """Refit with the clusters held to like sizes, by Sinkhorn's scaling of the posteriors.

        That lets a cluster that has split share itself out, and one that holds two groups part.
        """
        fit = self
        for _ in range(EVENING_ROUNDS):
            odds = (fit._fits(self.rows) / TEMPERATURE).softmax(dim=1).clamp_min(1e-12)
            favour = torch.ones(len(self.shares))
            for _ in range(SINKHORN_STEPS):
                favour = len(odds) / (odds.T @ (len(favour) / (odds @ favour)))
            fit = Mixture(self.rows, (odds * favour).max(dim=1).indices, len(favour))
        return fit

    def _fits(self, rows: Tensor) -> Tensor:
        """The log-density of each row in each cluster, up to a constant for the row."""
        slopes = torch.linalg.solve(self.within, self.means.T)
        offsets = -(self.means.T * slopes).sum(dim=0) / 2
        return torch.addmm(offsets.float(), rows, slopes.float())

    def refined(self, rounds: int) -> "Mixture":
        """Reassign and refit until nothing moves, stopping short of emptying a cluster."""
        fit = self
        for _ in range(rounds):
            better = Mixture(self.rows, fit.assign(self.rows), len(self.shares))
            emptied = better.shares.count_nonzero() < fit.shares.count_nonzero()
            if emptied or better.clusters.equal(fit.clusters):
                break
            fit = better
        return fit
