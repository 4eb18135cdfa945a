import geoopt
import networkx as nx
import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.stats import multivariate_normal
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from horotree import HGCAEPlus
from horotree.geometry import ball
from horotree.graphs.diffusion import Diffusion
from horotree.graphs.graph import Graph, pair_keys
from horotree.graphs.neighbours import neighbour_graph
from horotree.models import mixture, pairs
from horotree.models.clustering import choose_cluster_count
from horotree.models.hgcae_plus import Encoder, HiddenEdges, lift
from horotree.models.mixture import Mixture, whiten
from horotree.models.partitions import consensus
from horotree.models.self_training import self_trained
from horotree.models.signals import Signals, content_signals


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_lifted_products_give_geoopts_distances(rng):
    x = torch.tensor(rng.normal(size=(20, 3)) * 3)
    points = torch.column_stack([(1 + x.square().sum(1)).sqrt(), x])
    left, right = lift(x, flat=False)
    distances = geoopt.Lorentz().double().dist(points[:10, None], points[10:])
    torch.testing.assert_close(left[:10] @ right[10:].T, distances.cosh())
    left, right = lift(x, flat=True)
    torch.testing.assert_close(left @ right.T, 1 + torch.cdist(x, x).square() / 2)


def test_no_message_crosses_an_edge_that_is_to_be_found(rng):
    graph = Graph.from_edges(rng.integers(30, size=(2, 90)), 30)
    task = HiddenEdges(
        Encoder(30, 4, hops=1, hidden=4, noise=0.0, learn_radius=True),
        torch.eye(30),
        Diffusion(graph),
        steps=10,
        flat=False,
        hide_edges=True,
        hub_pull=0.0,
    )
    hidden = np.isin(np.arange(graph.n_edges), torch.cat(list(task.batches())))
    crossed = task.heard[1].numpy()[*graph.edges] > 0
    assert hidden.any()
    np.testing.assert_array_equal(crossed, ~hidden)


def test_signals_keep_the_geometry_of_a_narrow_table(rng):
    table = rng.normal(size=(200, 2)) + 1000
    signals = content_signals(table, seed=0).numpy()
    assert trustworthiness(table, signals) > 0.99
    assert trustworthiness(table, normalize(table - 1000)) < 0.9
    line = content_signals(np.arange(50.0)[:, None], seed=0).numpy()
    assert (np.diff(np.linalg.norm(line[:25] - line[0], axis=1)) > 0).all()


def test_counts_give_the_same_signals_however_they_are_stored(rng):
    counts = rng.poisson(0.1, size=(60, 150)).astype(float)
    counts[7] = 0
    signals = content_signals(sparse.csr_array(counts), seed=0)
    torch.testing.assert_close(signals, content_signals(counts, seed=0))
    np.testing.assert_allclose(signals.norm(dim=1), np.arange(60) != 7, atol=1e-5)


def test_a_mixture_without_a_ridge_is_linear_discriminant_analysis(rng, monkeypatch):
    monkeypatch.setattr(mixture, "RIDGE", 0.0)
    points, classes = make_blobs([150, 100, 50], 4, cluster_std=5.0, random_state=0)
    rows = whiten(torch.tensor(points, dtype=torch.float32))
    analysis = LinearDiscriminantAnalysis(solver="lsqr").fit(points, classes)
    fit = Mixture(rows, torch.tensor(classes), 3)
    np.testing.assert_array_equal(fit.assign(rows), analysis.predict(points))

    residuals = points - analysis.means_[classes]
    clustered = multivariate_normal(cov=analysis.covariance_).logpdf(residuals).mean()
    single = multivariate_normal(points.mean(0), np.cov(points.T, bias=True)).logpdf(points).mean()
    gain = clustered + np.log(analysis.priors_[classes]).mean() - single
    assert fit.merit() == (3, pytest.approx(gain, abs=1e-4))
    assert fit.refined(20).merit() > fit.merit()


def test_consensus_mends_the_errors_of_its_voters(rng):
    truth = np.repeat(np.arange(4), [1500, 700, 500, 300])
    voters = [
        rng.permutation(4)[np.where(rng.random(3000) < 0.2, rng.integers(4, size=3000), truth)]
        for _ in range(15)
    ]
    assert adjusted_rand_score(truth, voters[0]) < 0.7
    assert adjusted_rand_score(truth, consensus(np.stack(voters), rng.permutation(3000))) > 0.99


@pytest.mark.parametrize("count", [2, 5, 12])
def test_the_chosen_count_is_that_of_well_separated_blobs(count):
    points, _ = make_blobs(40 * count, 8, centers=count, random_state=0)
    assert choose_cluster_count(points, neighbour_graph(points, 10), seed=0) == count


def test_pair_evidence_agrees_with_networkx():
    club = nx.karate_club_graph()
    graph = Graph.from_adjacency(nx.to_scipy_sparse_array(club))
    asked = np.array([[0, 5, 14, 11], [33, 16, 15, 26]])
    evidence = pairs.PairEvidence(np.zeros((34, 2)), 1.0, Signals(None, graph, seed=0))
    expected = [index for *_, index in nx.resource_allocation_index(club, asked.T.tolist())]
    np.testing.assert_allclose(evidence(asked)[:, 3] ** 2, expected)
    np.testing.assert_allclose(evidence(asked), evidence(asked[::-1]))


@pytest.mark.parametrize(("leaf", "recall"), [(1024, 1.0), (80, 0.95)])
def test_close_non_edges_against_all_pairs(rng, monkeypatch, leaf, recall):
    monkeypatch.setattr(pairs, "LEAF", leaf)
    points = rng.uniform(-0.55, 0.55, size=(600, 3))
    graph, everything = neighbour_graph(points, 3), np.array(np.triu_indices(600, 1))
    free = everything[:, ~np.isin(pair_keys(everything, 600), pair_keys(graph.edges, 600))]
    closest = free[:, ball.pair_distances(points, free, 1.0).argsort()[:300]]
    found = pair_keys(pairs.close_non_edges(points, 1.0, graph, 300, seed=0), 600)
    assert len(set(found)) == 300
    assert np.isin(found, pair_keys(closest, 600)).mean() >= recall


def test_evening_out_a_lopsided_cut_moves_it_to_the_median(rng):
    points = torch.tensor(rng.normal(size=(2000, 1)), dtype=torch.float32)
    even = Mixture(whiten(points), (points[:, 0] > 1.5).long(), 2).evened()
    assert (even.clusters == (points[:, 0] > points.median())).float().mean() > 0.97


def test_fifty_unequal_groups_are_counted_and_found(rng):
    sizes = rng.integers(15, 90, size=50).tolist()
    points, groups = make_blobs(sizes, 16, cluster_std=1.5, random_state=0)
    assert adjusted_rand_score(groups, HGCAEPlus(effort=0).fit_predict(points)) > 0.99


def test_self_training_mends_stray_nodes_and_empties_no_cluster(rng):
    groups = np.arange(300) % 3
    words = sparse.csr_array(
        rng.random((300, 150)) < np.where(groups[:, None] == groups[:150], 0.3, 0.05)
    )
    ends = rng.integers(300, size=(2, 2000))
    signals = Signals(
        words.astype(float), Graph.from_edges(ends[:, np.equal(*groups[ends])], 300), 0
    )
    tangent = rng.normal(size=(300, 8))
    noisy = np.where(rng.random(300) < 0.2, rng.integers(3, size=300), groups)
    np.testing.assert_array_equal(self_trained(signals, tangent, noisy), groups)
    with_a_stray = np.append(groups[:-1], 3)
    assert self_trained(signals, tangent, with_a_stray).max() == 3
