"""HGCAE and its rivals, trained to the end on two planted communities."""

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from horotree import HGCAE
from horotree.errors import InputError
from horotree.estimators.gae import ARGA, DBGAN, GAE, GALA, PVAE
from horotree.graphs.graph import Graph
from horotree.graphs.splits import split_edges

CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
)
LABELS = np.arange(80) % 2


@pytest.fixture(scope="module")
def planted():
    rng = np.random.default_rng(0)
    chance = np.where(LABELS[:, None] == LABELS, 0.2, 0.005)
    features = rng.random((80, 40)) < np.where(LABELS[:, None] == LABELS[:40], 0.3, 0.1)
    return features.astype(float), Graph.from_edges(np.nonzero(rng.random((80, 80)) < chance), 80)


@pytest.mark.parametrize("device", ["cpu", CUDA])
@pytest.mark.parametrize(
    "model",
    [
        HGCAE(),
        HGCAE(manifold="hyperboloid", learn_curvature=True, hidden=(16, 16), max_radius=12),
        HGCAE(manifold="flat", attention=False, feature_weight=0),
        GAE(),
        GAE(variational=True),
        ARGA(),
        ARGA(variational=True),
        PVAE(),
        GALA(edge_weight=0.1),
        DBGAN(),
    ],
    ids=["ball", "hyperboloid", "flat", "gae", "vgae", "arga", "arvga", "pvae", "gala", "dbgan"],
)
def test_communities_and_hidden_edges_are_found(planted, model, device):
    features, graph = planted
    train, validation, test = split_edges(graph, 0, validation=0.15, test=0.15)
    model.set_params(n_clusters=2, max_epochs=80, device=device)
    model.fit(sparse.csr_array(features), graph=train, validation=validation)
    assert adjusted_rand_score(LABELS, model.labels_) > 0.9
    scores = [model.score_links(pairs) for pairs in test]
    # Inside a community links are random, so about 0.8 is the most that can be had.
    assert roc_auc_score(np.repeat([1, 0], len(scores[0])), np.concatenate(scores)) > 0.7
    assert (model.curvature_ * np.square(model.embedding_).sum(axis=1) < 1).all()


@pytest.mark.parametrize("kind", [HGCAE, GAE])
def test_a_seed_decides_every_number_and_no_features_mean_one_hot_ones(planted, kind):
    def embedding(seed, features=None):
        model = kind(max_epochs=5, n_clusters=2, random_state=seed, device="cpu")
        return model.fit(features, graph=planted[1]).embedding_

    np.testing.assert_array_equal(embedding(0), embedding(0, np.eye(80)))
    assert not np.allclose(embedding(0), embedding(1))


@pytest.mark.parametrize("setting", [{"dim": 0}, {"curvature": -1}, {"n_clusters": 81}])
def test_an_impossible_setting_is_named(planted, setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))}:"):
        HGCAE(**setting).fit(graph=planted[1])
