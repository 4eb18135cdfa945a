"""The sparse and dense primitives against torch's plain dense operations."""

import numpy as np
import pytest
import torch
from scipy import sparse

from horotree.graphs.dense import SMALL, gram, layer_product, matmul, tanh
from horotree.graphs.sparse import FeatureMatrix, Pattern, edge_dots, neighbour_sum


@pytest.fixture
def draw():
    generator = torch.Generator().manual_seed(0)
    return lambda *shape: torch.randn(shape, generator=generator).requires_grad_()


def assert_same_with_gradients(ours, plain, inputs, tolerance=1e-4):
    weights = torch.linspace(-1, 2, plain.numel()).view(plain.shape)
    both = [(y, *torch.autograd.grad((y * weights).sum(), inputs)) for y in (ours, plain)]
    torch.testing.assert_close(*both, rtol=tolerance, atol=tolerance)


def test_sparse_products_on_a_pattern_with_empty_rows_and_columns(draw):
    mask = draw(9, 7) > 0.3
    mask[[0, 4, 8]] = mask[:, 6] = False
    rows, columns = mask.nonzero().T.contiguous()
    pattern, values, x, y = Pattern(rows, columns, (9, 7)), draw(len(rows)), draw(9, 3), draw(7, 3)
    matrix = torch.zeros(9, 7).index_put((rows, columns), values)
    assert_same_with_gradients(neighbour_sum(pattern, values, y), matrix @ y, [values, y])
    assert_same_with_gradients(edge_dots(pattern, x, y), (x @ y.T)[mask], [x, y])


def test_softmax_within_rows_survives_large_scores(draw):
    mask = (draw(8, 8) > 0) | torch.eye(8, dtype=torch.bool)
    scores = draw(8, 8)
    ours = Pattern.of_pairs(mask.nonzero().T, 8)[0].softmax(scores[mask] + 200)
    plain = scores.masked_fill(~mask, -torch.inf).softmax(dim=1)[mask]
    assert_same_with_gradients(ours, plain, [scores])


@pytest.mark.parametrize("filled", [0.05, 0.9])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_feature_matrix_is_the_matrix_however_it_is_held(draw, filled, container):
    dense = sparse.random_array((20, 30), density=filled, rng=0).toarray()
    matrix, weight = FeatureMatrix(container(dense), torch.float32), draw(30, 4)
    assert_same_with_gradients(matrix @ weight, torch.tensor(dense).float() @ weight, [weight])
    np.testing.assert_allclose(matrix.row_norms, np.linalg.norm(dense, axis=1), rtol=1e-6)
    assert matrix.sum_of_squares == pytest.approx(np.square(dense).sum())


@pytest.mark.parametrize(("n", "k", "m"), [(700, 130, 65), (65, 700, 130), (130, 65, 700)])
def test_dense_products_in_every_memory_layout(monkeypatch, draw, n, k, m):
    monkeypatch.setattr("horotree.graphs.dense.has_bfloat16", lambda _: False)
    assert n * k * m > SMALL
    for a in (draw(n, k), draw(k, n).T, draw(n, 2 * k)[:, ::2]):
        for b in (draw(k, m), draw(m, k).T, draw(k, 2 * m)[:, ::2]):
            assert_same_with_gradients(matmul(a, b), a @ b, [a, b], 1e-3)
        assert_same_with_gradients(gram(a), a.T @ a, [a], 1e-3)


def test_large_layers_are_rounded_while_they_train_and_never_afterwards(monkeypatch, draw):
    monkeypatch.setattr("horotree.graphs.dense.has_bfloat16", lambda _: True)
    a, b = draw(50, 200), draw(200, 100)
    exact = a.double() @ b.double()
    assert 1e-4 < (layer_product(a, b) - exact).norm() / exact.norm() < 1e-2
    with torch.no_grad():
        assert (layer_product(a, b) - exact).norm() / exact.norm() < 1e-6


def test_tanh_keeps_the_digits_of_small_values(draw):
    x = draw(40, 50)
    scaled = x * torch.logspace(-12, 2, 50)
    torch.testing.assert_close(tanh(scaled), scaled.tanh(), rtol=1e-5, atol=0)
    assert_same_with_gradients(tanh(x), x.tanh(), [x])
