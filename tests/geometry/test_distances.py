"""Distances and maps against the paper's formulas in 60-digit arithmetic."""

import mpmath as mp
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from horotree.geometry import ball
from horotree.geometry.lengths import norm
from horotree.geometry.space import make_space

CURVATURES = [0.1, 1.0, 2.0]


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(60):
        yield


def ball_distance(x, y, c):
    """Eq. (2)."""
    x, y = mp.matrix(list(x)), mp.matrix(list(y))
    margins = (1 - c * mp.norm(x) ** 2) * (1 - c * mp.norm(y) ** 2)
    return float(mp.acosh(1 + 2 * c * mp.norm(x - y) ** 2 / margins) / mp.sqrt(c))


def tangent_distance(u, v, c, manifold):
    """Eqs. (3) and (2) in the ball, and Eqs. (15) and (14) on the hyperboloid."""
    u, v, root = mp.matrix(list(u)), mp.matrix(list(v)), mp.sqrt(c)
    a, b = root * mp.norm(u), root * mp.norm(v)
    if manifold == "poincare":
        return ball_distance(u * mp.tanh(a) / a, v * mp.tanh(b) / b, c)
    spatial = mp.fdot(u * mp.sinh(a) / a, v * mp.sinh(b) / b)
    return float(mp.acosh(mp.cosh(a) * mp.cosh(b) - c * spatial) / root)


@pytest.mark.parametrize("c", CURVATURES)
@pytest.mark.parametrize("radius", [1e-6, 0.5, 0.999, 1 - 1e-6])
@pytest.mark.parametrize("gap", [1e-12, 1e-5, 1.0])
def test_ball_distance_keeps_its_digits_for_close_points_near_the_rim(c, radius, gap):
    x, step = np.random.default_rng(0).normal(size=(2, 5))
    x, y = (v * radius / np.linalg.norm(v) / np.sqrt(c) for v in (x, x + gap * step))
    assert ball.distance(x, y, c) == pytest.approx(ball_distance(x, y, c), rel=1e-8, abs=0)


@pytest.mark.parametrize("c", CURVATURES)
@pytest.mark.parametrize("manifold", ["poincare", "hyperboloid"])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-10), (torch.float32, 1e-4)])
def test_distance_from_norms_and_a_dot_product(c, manifold, dtype, tolerance):
    u = torch.tensor(np.random.default_rng(1).normal(size=(12, 4)), dtype=dtype)
    u *= torch.linspace(0.05, 0.9, 12)[:, None]
    i, j = torch.triu_indices(12, 12, offset=1)
    space = make_space(manifold, torch.tensor(c, dtype=dtype), max_radius=15)
    expected = [
        tangent_distance(x, y, c, manifold)
        for x, y in zip(u[i].tolist(), u[j].tolist(), strict=True)
    ]
    squares = space.squared_distances(norm(u), i, j, torch.linalg.vecdot(u[i], u[j]))
    np.testing.assert_allclose(squares.sqrt(), expected, rtol=tolerance)
    in_ball = ball.pair_distances(space.to_ball(u).numpy(), np.stack([i, j]), c)
    np.testing.assert_allclose(in_ball, expected, rtol=tolerance)


@pytest.mark.parametrize("manifold", ["poincare", "hyperboloid"])
def test_no_point_passes_the_largest_radius(manifold):
    space = make_space(manifold, torch.tensor(4.0, dtype=torch.float64), max_radius=6.0)
    points = space.to_ball(torch.tensor([[1e9, 0], [30, 40], [0, 0]], dtype=torch.float64))
    np.testing.assert_allclose(ball.distance_from_origin(points.numpy(), 4.0), [3, 3, 0])


@given(arrays(float, (3, 4), elements=st.floats(-0.35, 0.35)), st.sampled_from(CURVATURES))
def test_the_ball_is_a_metric_space_and_isometric_to_the_hyperboloid(points, c):
    x, y, z = points
    assert ball.distance(x, z, c) <= ball.distance(x, y, c) + ball.distance(y, z, c) + 1e-12
    p, q = sheet = ball.to_hyperboloid(points[:2], c)
    cosh = c * (p[0] * q[0] - p[1:] @ q[1:])
    assert cosh == pytest.approx(np.cosh(np.sqrt(c) * ball.distance(x, y, c)), rel=1e-8)
    np.testing.assert_allclose(ball.from_hyperboloid(sheet, c), points[:2], atol=1e-12)
