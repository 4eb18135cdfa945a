"""Exact float64 geometry of points in the Poincaré ball of curvature −c, on numpy arrays.

Use it for every distance that is reported or built into a tree. c = 0 stands for Euclidean
space with its usual metric.
"""

import numpy as np
from numpy.typing import ArrayLike


def distance(x: ArrayLike, y: ArrayLike, c: float) -> np.ndarray:
    """Eq. (2) between matching rows, as sinh(√c·d/2) = √c‖x − y‖ / √((1 − c‖x‖²)(1 − c‖y‖²)).

    Unlike the arcosh, this form keeps its digits for close points near the boundary.
    """
    x, y = np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)
    gap = np.linalg.norm(x - y, axis=-1)
    if c == 0:
        return gap
    return 2 / np.sqrt(c) * np.arcsinh(gap * np.sqrt(c / (margin(x, c) * margin(y, c))))


def distance_from_origin(x: ArrayLike, c: float) -> np.ndarray:
    """The paper's HDO of each row."""
    x = np.asarray(x, dtype=np.float64)
    return distance(np.sqrt(np.vecdot(x, x))[..., None], [0.0], c)


def pair_distances(points: np.ndarray, pairs: np.ndarray, c: float) -> np.ndarray:
    """The distance of each of the (2, P) `pairs` of rows, in blocks that fit the cache."""
    blocks = np.array_split(pairs, 1 + pairs.shape[1] * points.shape[1] // 2**16, axis=1)
    return np.concatenate([distance(points[i], points[j], c) for i, j in blocks])


def margin(x: np.ndarray, c: float) -> np.ndarray:
    """1 − c‖x‖², which is positive inside the ball: Eq. (1)."""
    return 1 - c * np.einsum("...i,...i->...", x, x)


def to_hyperboloid(x: np.ndarray, c: float) -> np.ndarray:
    """Eq. (7): ((1 + c‖x‖²)/√c, 2x) / (1 − c‖x‖²)."""
    room = margin(x, c)[..., None]
    return np.concatenate([(2 - room) / np.sqrt(c), 2 * x], axis=-1) / room


def from_hyperboloid(x: np.ndarray, c: float) -> np.ndarray:
    """Eq. (6): (x₁, …, xₙ) / (√c·x₀ + 1)."""
    return x[..., 1:] / (np.sqrt(c) * x[..., :1] + 1)
