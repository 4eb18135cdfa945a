"""What is particular to each baseline."""

import geoopt
import numpy as np
import pytest
import torch
from scipy import integrate, sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from torch.distributions import Normal, kl_divergence
from torch_geometric.nn import GCNConv

from horotree.estimators.closed_form import (
    MGAE,
    NMF,
    Agglomerative,
    FeatureKMeans,
    LargestFeature,
    Spectral,
    denoise,
)
from horotree.estimators.gae import DBGAN, GALA
from horotree.estimators.hgcae import HAE
from horotree.graphs.graph import Graph
from horotree.graphs.sparse import FeatureMatrix
from horotree.models import pvae
from horotree.models.convolutions import Decoder, Encoder
from horotree.models.dbgan import contest, diverse_nodes, prototypes
from horotree.models.gae import (
    ADVERSARIAL_WEIGHT,
    AdversarialReconstruction,
    EdgeReconstruction,
    perceptron,
)
from horotree.models.gala import sharpening
from horotree.models.links import PairSampler
from horotree.models.training import seeded

CPU = torch.device("cpu")
RING = Graph.from_edges([np.arange(12), np.roll(np.arange(12), 1)], 12)


@pytest.fixture(autouse=True)
def seed():
    with seeded(0, CPU):
        yield


def build(kind, variational):
    encoder = Encoder(FeatureMatrix(np.eye(12), torch.float32), RING, [8], 3, variational)
    return kind(encoder, PairSampler(RING, 12, CPU), None)


def test_the_encoder_is_a_stack_of_pygs_convolutions():
    features = torch.randn(12, 5)
    graph = Graph.from_edges(torch.randint(12, (2, 20)).numpy(), 12)
    encoder = Encoder(FeatureMatrix(features.numpy(), torch.float32), graph, [8], 3, False)
    edges, z = torch.tensor(np.hstack([graph.edges, graph.edges[::-1]])), encoder.scale * features
    for depth, weight in enumerate(encoder.weights):
        layer = GCNConv(*weight.shape, bias=False)
        layer.lin.weight.data = weight.data.T
        z = layer(z.relu() if depth else z, edges)
    torch.testing.assert_close(encoder(), z)


def test_galas_decoder_sharpens_stably_and_its_error_is_that_of_its_output():
    pair = Graph.from_edges([[0], [1]], 2)
    np.testing.assert_allclose(sharpening(pair).toarray(), np.array([[2, -1], [-1, 2]]) / 3)
    star = Graph.from_edges([np.zeros(11, int), np.arange(1, 12)], 12)
    assert np.abs(np.linalg.eigvalsh(sharpening(star).toarray())).max() == pytest.approx(1)

    features = torch.randn(12, 20)
    encoder = Encoder(FeatureMatrix(features.numpy(), torch.float32), star, [8], 3, False)
    decoder, z = Decoder(encoder, FeatureMatrix(sharpening(star), torch.float32)), encoder()
    gaps = decoder(z, torch.arange(12)) - encoder.scale * features
    torch.testing.assert_close(decoder.squared_error(z), gaps.square().sum(dim=1).mean())


def test_dbgans_prototypes_come_from_different_neighbourhoods():
    cliques = sparse.block_diag([np.ones((size, size)) for size in (30, 3, 3, 3)])
    graph, clique = Graph.from_adjacency(cliques), np.repeat(range(4), (30, 3, 3, 3))
    for seed in range(5):
        assert sorted(clique[diverse_nodes(graph, 9, np.random.default_rng(seed))]) == [0, 1, 2, 3]
    assert prototypes(np.eye(39, 5), graph, 3, 8, seed=0).shape == (3, 8)


def test_each_side_of_a_contest_follows_its_own_loss():
    judge, real, fake = perceptron(3, 4), torch.randn(6, 3), torch.randn(5, 3, requires_grad=True)
    contest(judge, real, fake).backward()
    entropy = torch.nn.functional.binary_cross_entropy_with_logits
    fooling = entropy(judge(fake), torch.ones(5, 1))
    own = entropy(judge(real), torch.ones(6, 1)) + entropy(judge(fake), torch.zeros(5, 1))
    weights = list(judge.parameters())
    torch.testing.assert_close(fake.grad, torch.autograd.grad(fooling, fake)[0])
    torch.testing.assert_close([w.grad for w in weights], list(torch.autograd.grad(own, weights)))


@pytest.mark.parametrize("kind", [GALA, DBGAN, HAE, Spectral, NMF])
def test_plain_groups_are_found(kind):
    points, groups = make_blobs(90, centers=8 * np.eye(3, 6), random_state=0)
    model = kind(n_clusters=3)
    if hasattr(model, "max_epochs"):
        model.set_params(max_epochs=20)
    assert adjusted_rand_score(groups, model.fit_predict(points)) > 0.9


def test_hae_never_sees_the_graph():
    features, other = np.random.default_rng(0).normal(size=(12, 4)), RING.edges[:, :3]
    one, two = (HAE(max_epochs=3, n_clusters=2).fit(features, graph=g) for g in (RING, other))
    np.testing.assert_array_equal(one.embedding_, two.embedding_)


def test_the_classic_methods_do_what_their_names_say():
    points, moon = make_moons(200, noise=0.04, random_state=0)
    assert adjusted_rand_score(moon, Spectral(n_clusters=2).fit_predict(points)) == 1
    theirs = AgglomerativeClustering(5).fit_predict(points)
    assert adjusted_rand_score(theirs, Agglomerative(n_clusters=5).fit_predict(points)) == 1
    np.testing.assert_array_equal(LargestFeature().fit_predict(points), points[:, 1] > points[:, 0])


def test_vgae_adds_the_divergence_from_a_standard_normal():
    model = build(EdgeReconstruction, variational=True).eval()
    batch, (mean, log_deviation) = model.sampler(), model.network.encoder()
    divergence = kl_divergence(Normal(mean, log_deviation.exp()), Normal(0, 1)).sum() / 12**2
    torch.testing.assert_close(model.loss(batch), model.edge_loss(mean, batch) + divergence)


def test_argas_discriminator_and_encoder_each_follow_their_own_loss():
    model = build(AdversarialReconstruction, variational=False)
    batch, network = model.sampler(), model.network
    with seeded(1, CPU):
        model.loss(batch).backward()
    with seeded(1, CPU):
        own = ADVERSARIAL_WEIGHT * network.discriminator_loss(model())
    fooling = model.edge_loss(model(), batch) + ADVERSARIAL_WEIGHT * network.reg_loss(model())
    for part, loss in [(network.discriminator, own), (network.encoder, fooling)]:
        weights = list(part.parameters())
        torch.testing.assert_close(
            [w.grad for w in weights], list(torch.autograd.grad(loss, weights))
        )


def test_pvae_steps_along_geodesics_and_its_density_integrates_to_one():
    ball, (mean, step) = geoopt.PoincareBall(), torch.randn(2, 20, 3, dtype=torch.float64) / 2
    start = ball.expmap0(mean / 2)
    expected = ball.expmap(start, ball.transp0(start, step / 2))
    torch.testing.assert_close(
        pvae.SPACE.to_ball(pvae.step_from(mean, step)), expected, atol=1e-6, rtol=0
    )

    def on_sphere(r):
        density = pvae.log_density(torch.tensor([[r, 0, 0]]), torch.full((1, 3), 0.8)).exp()
        return density.item() * 4 * np.pi * np.sinh(r) ** 2

    assert integrate.quad(on_sphere, 0, 8, epsabs=1e-4)[0] == pytest.approx(1, abs=1e-3)


def test_mgaes_layer_is_least_squares_over_many_corruptions():
    rng = np.random.default_rng(0)
    target, inputs = rng.random((2, 10, 4))
    copies = np.tile(inputs, (20_000, 1)) * (rng.random((200_000, 4)) > 0.4)
    weight = np.linalg.lstsq(copies, np.tile(target, (20_000, 1)))[0]
    np.testing.assert_allclose(denoise(target, inputs, 0.4, 1e-9), inputs @ weight, atol=0.01)


def test_mgae_uses_the_edges_and_k_means_does_not():
    rng, labels = np.random.default_rng(0), np.arange(200) % 2
    words = sparse.csr_array(
        rng.random((200, 30)) < np.where(labels[:, None] == labels[:30], 0.3, 0.2)
    )
    pairs = rng.integers(200, size=(2, 3000))
    graph = Graph.from_edges(pairs[:, np.equal(*labels[pairs])], 200)
    mgae, kmeans = (
        adjusted_rand_score(labels, kind(n_clusters=2).fit(words, graph=graph).labels_)
        for kind in (MGAE, FeatureKMeans)
    )
    assert kmeans < 0.5 < 0.9 < mgae
