"""The fast path against the paper's equations on geoopt, and its behaviour on hard inputs."""

from itertools import product

import numpy as np
import pytest
import torch
from plain_hgcae import PlainHGCAE
from torch.utils._python_dispatch import TorchDispatchMode

from horotree import HGCAE
from horotree.graphs.graph import Graph
from horotree.models.layers import MessagePassing
from horotree.models.training import seeded

CPU = torch.device("cpu")
MANIFOLDS = ["poincare", "hyperboloid", "flat"]


def random_problem(n_nodes=30, n_features=12, n_edges=60, filled=0.2):
    rng = np.random.default_rng(0)
    shape = (n_nodes, n_features)
    features = rng.normal(size=shape) * (rng.random(shape) < filled)
    features[:, 0] += 0.5
    return features, Graph.from_edges(rng.integers(n_nodes, size=(2, n_edges)), n_nodes)


def build(features, graph, **settings):
    with seeded(0, CPU):
        model = HGCAE(**settings)._model(features, graph, None, CPU)
        for layer in model.network.layers:
            torch.nn.init.normal_(layer.bias, std=0.1)
            if layer.attention:
                torch.nn.init.uniform_(layer.beta, -0.2, 0.5)
        for curvature in model.network.curvatures:
            if curvature.log_ratio.requires_grad:
                torch.nn.init.normal_(curvature.log_ratio, std=0.3)
        return model, model.sampler()


@pytest.mark.parametrize("manifold", MANIFOLDS)
@pytest.mark.parametrize(
    ("filled", "settings"),
    [
        (0.1, {"hidden": (8,), "activation": "tanh", "learn_curvature": True}),
        (1.0, {"hidden": (8, 16), "activation": "elu", "curvature": 0.3}),
        (1.0, {"hidden": (), "activation": "elu", "attention": False, "curvature": 2.0}),
        (0.1, {"hidden": (16,), "activation": "relu", "learn_curvature": True, "max_radius": 0.8}),
        (0.1, {"hidden": (64,), "dim": 2, "activation": "tanh"}),
    ],
)
def test_loss_and_gradients_equal_the_plain_version(monkeypatch, manifold, filled, settings):
    monkeypatch.setattr("horotree.estimators.hgcae.FLOAT32_RADIUS", 0)
    features, graph = random_problem(filled=filled)
    decoder = {"fermi_dirac_r": 1.5, "fermi_dirac_t": 0.7, "feature_weight": 3.0}
    model, batch = build(features, graph, manifold=manifold, dropout=0.0, **decoder, **settings)
    plain = PlainHGCAE(model.network, torch.tensor(features), torch.tensor(graph.edges))
    edges, pairs, is_non_edge = batch
    ours, theirs = model.loss(batch), plain.loss(edges, pairs[:, is_non_edge], 3.0, r=1.5, t=0.7)
    weights = [weight for weight in model.parameters() if weight.requires_grad]

    close = {"rtol": 1e-6, "atol": 1e-7}
    torch.testing.assert_close(model(), plain.space(model.network.depth).log(plain.encode()))
    torch.testing.assert_close(ours, theirs, **close)
    gradients = [torch.autograd.grad(loss, weights) for loss in (ours, theirs)]
    torch.testing.assert_close(*gradients, **close)


@pytest.mark.parametrize("manifold", MANIFOLDS)
def test_float32_agrees_with_float64(monkeypatch, manifold):
    features, graph = random_problem()
    single, batch = build(5 * features, graph, manifold=manifold, dropout=0.0)
    monkeypatch.setattr("horotree.estimators.hgcae.FLOAT32_RADIUS", 0)
    double, _ = build(5 * features, graph, manifold=manifold, dropout=0.0)
    double.load_state_dict(single.state_dict())
    assert single.loss(batch).item() == pytest.approx(double.loss(batch).item(), rel=1e-3)


@pytest.mark.parametrize(
    ("manifold", "dim", "learned"), list(product(MANIFOLDS, [1, 2, 16], [False, True]))
)
def test_gradients_stay_finite_on_hard_inputs(manifold, dim, learned):
    features, graph = random_problem()
    lonely = graph.keep_edges((graph.edges >= 10).all(axis=0))
    cases = [
        (features * (np.arange(30) % 2)[:, None], lonely),
        (np.zeros_like(features), graph),
        (np.ones_like(features), graph),
        (features * 1e6, lonely),
    ]
    for (x, g), activation, fresh in product(cases, ["relu", "tanh"], [False, True]):
        settings = {"manifold": manifold, "dim": dim, "learn_curvature": learned}
        model, batch = build(x, g, activation=activation, **settings)
        if fresh:
            model = HGCAE(activation=activation, **settings)._model(x, g, None, CPU)
        loss = model.loss(batch)
        gradients = torch.autograd.grad(loss, [w for w in model.parameters() if w.requires_grad])
        assert all(tensor.isfinite().all() for tensor in (loss, *gradients))


def test_no_array_grows_like_nodes_squared_or_edges_times_width():
    class Largest(TorchDispatchMode):
        size = 0

        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            result = operator(*args, **(kwargs or {}))
            for tensor in result if isinstance(result, tuple) else [result]:
                if isinstance(tensor, torch.Tensor) and tensor.layout == torch.strided:
                    self.size = max(self.size, tensor.numel())
            return result

    features, graph = random_problem(n_nodes=1000, n_features=500, n_edges=10_000, filled=0.02)
    model, batch = build(features, graph, hidden=(32,), dim=32)
    with Largest() as largest:
        model.loss(batch).backward()
    assert 1000 * 32 <= largest.size <= 1000 * 48


def test_weight_dropout_drops_the_stated_share_and_keeps_the_mean():
    with seeded(0, CPU):
        layer = MessagePassing(301, 299, attention=True, dropout=0.7)
        torch.nn.init.ones_(layer.weight)
        dropped = layer._dropped_weight()
    assert (dropped == 0).float().mean().item() == pytest.approx(0.7, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.02)
    assert layer.eval()._dropped_weight().eq(1).all()


@pytest.mark.parametrize("settings", [{}, {"learn_curvature": True, "hidden": (64,), "dim": 2}])
def test_a_step_asks_the_device_for_no_value_and_no_size(settings):
    class Operators(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            tags = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
            # Indexing is tagged for the sake of boolean masks.
            by_number = operator == torch.ops.aten.index.Tensor and all(
                index is None or index.dtype == torch.int64 for index in args[1]
            )
            if tags & set(operator.tags) and not by_number:
                waits.append(operator)
            return operator(*args, **(kwargs or {}))

    waits, (model, _) = [], build(*random_problem(), **settings)
    with Operators():
        model.loss(model.sampler()).backward()
    assert not waits


def test_validating_without_dropout_leaves_training_as_it_was():
    features, graph = random_problem()
    settings = {"dropout": 0.0, "max_epochs": 6, "n_clusters": 2}
    alone = HGCAE(**settings).fit(features, graph=graph)
    validation = graph.edges[:, :5], np.array([[0, 1, 2], [27, 28, 29]])
    checked = HGCAE(**settings).fit(features, graph=graph, validation=validation)
    assert checked.history_["loss"] == pytest.approx(alone.history_["loss"], rel=1e-5)
