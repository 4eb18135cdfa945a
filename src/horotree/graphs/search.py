"""Exact nearest-neighbour search by brute force, at the speed of a float32 matrix product.

In the Poincaré ball of curvature -c, with s(x) = 1 / (1 - c|x|²), the distance is an increasing
function of the *gap* s(x) s(y) |x - y|². With c = 0 the gap is the squared Euclidean distance,
so one search serves both geometries.

A float32 product, lowered by its worst rounding error, bounds a block of gaps from below. Only
the pairs that the bounds cannot rule out are then measured, in float64 and from differences.
Rounding can therefore cost time, but never a neighbour.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
from numba import njit
from numpy.typing import NDArray

from horotree.errors import InputError

Points = Any  # a dense array, or any of SciPy's sparse matrices
Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
Rows = tuple[Floats, Indices, Indices]  # values, row starts, and columns (empty for dense rows)

BLOCK_ENTRIES = 2**22
STRIDE = 64  # bounds are skipped this many at a time, in one vectorised comparison


class PointSet:
    """Dense or sparse rows, prepared for searches and distances."""

    def __init__(self, points: Points, curvature: float = 0.0) -> None:
        sparse = sp.issparse(points)
        x: Any = (
            sp.csr_array(points, dtype=float, copy=True)
            if sparse
            else np.array(points, float, order="C")
        )
        if x.ndim != 2 or 0 in x.shape:
            raise InputError(f"points must be the rows of a non-empty matrix, got shape {x.shape}")
        if sparse:
            x.sum_duplicates()
        values = x.data if sparse else x.reshape(-1)
        if not np.isfinite(values).all():
            raise InputError("points must be finite, but some are NaN or infinite")

        self.size, width = x.shape
        self.curvature = curvature
        self.stretch = _stretch(x, curvature)
        # Dividing by a power of two is exact, and keeps squares from overflowing or vanishing.
        self.exponent = int(np.frexp(max(values.max(initial=0), -values.min(initial=0)))[1])
        np.ldexp(values, -self.exponent, out=values)

        if sparse:
            self._rows = values, x.indptr.astype(np.int64), x.indices.astype(np.int64)
            width = int(np.diff(x.indptr).max())
        else:
            self._rows = values, width * np.arange(self.size + 1), np.empty(0, np.int64)
            # A shift tightens the bounds.
            centre = np.median(x[:: 1 + self.size // 256], axis=0)
            x = np.subtract(x, centre, out=np.empty(x.shape, np.float32), casting="same_kind")
        self._left, self._right = _factors(x, self.stretch, width)
        self._least_block = min(32 + width // 2, 512)

    def search(
        self, queries: Indices, k: int, groups: Indices, among: Indices | None = None
    ) -> tuple[Indices, Floats]:
        """For each query row, the k nearest rows outside its own group, and their gaps.

        Only the sorted rows `among` are searched, if given. Places left over hold -1 and infinity.
        """
        among = np.arange(self.size) if among is None else among
        found = np.full((len(queries), k), -1)
        gaps = np.full(found.shape, np.inf)
        for block, bounds in self._bounds(queries, among):
            results = found[block], gaps[block]
            _select(bounds, queries[block], among, groups, self._rows, self.stretch, *results)
        return found, gaps

    def nearest_of(self, among: Indices, queries: Indices, k: int) -> NDArray[np.integer]:
        """For each query row, the places in `among` of its k nearest, up to float32 rounding."""
        places = np.empty((len(queries), k), np.min_scalar_type(len(among)))
        for block, bounds in self._bounds(queries, among):
            best = np.argpartition(bounds, k - 1)[:, :k]
            places[block] = np.take_along_axis(
                best, np.take_along_axis(bounds, best, 1).argsort(), 1
            )
        return places

    def _bounds(self, queries: Indices, among: Indices) -> Iterator[tuple[slice, NDArray]]:
        right = self._right[among] if len(among) < self.size else self._right
        step = max(BLOCK_ENTRIES // len(among), self._least_block)
        for start in range(0, len(queries), step):
            left = self._left[queries[block := slice(start, start + step)]]
            if sp.issparse(left):
                yield block, np.ascontiguousarray((right @ left.T.toarray()).T)
            else:
                yield block, left @ right.T

    def lengths(self, pairs: Indices) -> Floats:
        """The distance between the two rows in each column of `pairs`."""
        return self.distances(_gaps(self._rows, self.stretch, pairs[0], pairs[1]))

    def distances(self, gaps: Floats) -> Floats:
        """Gaps as true distances: 2/√c · asinh √(c · gap) in the ball, √gap in flat space."""
        lengths = np.ldexp(np.sqrt(gaps), self.exponent)
        root = np.sqrt(self.curvature)
        return 2 / root * np.arcsinh(root * lengths) if root else lengths


def tangent_vectors(points: Points, curvature: float) -> Points:
    """Ball points as tangent vectors at the origin, where a mean can be taken."""
    if curvature == 0:
        return points
    x = sp.csr_array(points, dtype=float) if sp.issparse(points) else np.asarray(points, float)
    radii = np.clip(np.sqrt(curvature * _squares(x)), 1e-8, np.nextafter(1, 0))
    return sp.diags_array(np.arctanh(radii) / radii) @ x


def _squares(x: Points) -> Floats:
    return (x * x).sum(axis=1) if sp.issparse(x) else np.einsum("ij,ij->i", x, x, dtype=float)


def _stretch(x: Points, curvature: float) -> Floats:
    if not curvature >= 0:
        raise InputError(
            f"the curvature is given as c ≥ 0 for a space of curvature -c: {curvature}"
        )
    if curvature == 0:
        return np.ones(x.shape[0])
    room = 1 - curvature * _squares(x)
    if (room <= 0).any():
        raise InputError(
            f"row {np.argmin(room)} lies outside the Poincaré ball of radius {curvature**-0.5:.4g}"
        )
    return 1 / room


def _factors(x: Points, stretch: Floats, terms: int) -> tuple[Points, Points]:
    """L and R with (L Rᵀ)ᵢⱼ ≤ sⱼ |xᵢ - xⱼ|², however float32 rounds a sum of that many terms."""
    slack = 2 * (terms + 8) * float(np.finfo(np.float32).eps)
    squares = (1 - slack) * _squares(x)[:, None] - 1e-36  # the constant covers underflow
    s = stretch[:, None]
    if sp.issparse(x):
        left, right = [x, squares, np.ones_like(s)], [x * (-2 * s), s, s * squares]
        return sp.hstack(left, "csr", np.float32), sp.hstack(right, "csr", np.float32)
    far = np.hstack([x, -np.ones_like(s) / 2, -squares / 2], dtype=np.float32)
    far *= -2 * s
    return np.hstack([x, squares, np.ones_like(s)], dtype=np.float32), far


@njit(cache=True, nogil=True)
def _select(
    bounds: NDArray[np.float32],
    queries: Indices,
    among: Indices,
    groups: Indices,
    rows: Rows,
    stretch: Floats,
    found: Indices,
    gaps: Floats,
) -> None:
    """Fill `found` and `gaps`: measure the most promising rows, then all that could beat them."""
    k = found.shape[1]
    likely, lowest = np.empty(k, np.int64), np.empty(k)
    for q, i in enumerate(queries):
        row = bounds[q]
        likely[:], lowest[:] = -1, np.inf
        j = _next_below(row, 0, lowest[-1])
        while j < len(row):
            if groups[among[j]] != groups[i]:
                _insert(likely, lowest, j, row[j])
            # Strictly below, or a row with many copies would stop at each of them.
            j = _next_below(row, j + 1, np.nextafter(np.float32(lowest[-1]), np.float32(-np.inf)))

        for place in likely:
            if place >= 0:
                _insert(found[q], gaps[q], among[place], _gap(rows, stretch, i, among[place]))
                row[place] = np.inf
        j = _next_below(row, 0, gaps[q, -1] / stretch[i])
        while j < len(row) and gaps[q, -1] > 0:
            if groups[among[j]] != groups[i]:
                _insert(found[q], gaps[q], among[j], _gap(rows, stretch, i, among[j]))
            j = _next_below(row, j + 1, gaps[q, -1] / stretch[i])


@njit(cache=True, inline="always")
def _next_below(row: NDArray[np.float32], start: int, limit: float) -> int:
    """The first place from `start` on that holds at most `limit`, or the length of the row."""
    ceiling = np.float32(limit)
    while start + STRIDE <= len(row):
        hits = np.int32(0)
        for j in range(STRIDE):
            hits |= np.int32(row[np.uint64(start + j)] <= ceiling)
        if hits:
            break
        start += STRIDE
    while start < len(row) and row[start] > ceiling:
        start += 1
    return start


@njit(cache=True, inline="always")
def _insert(items: Indices, keys: Floats, item: int, key: float) -> None:
    """Put `item` in a sorted list of fixed length, if its key is below the last."""
    place = len(keys) - 1
    if key < keys[place]:
        while place > 0 and keys[place - 1] > key:
            items[place], keys[place] = items[place - 1], keys[place - 1]
            place -= 1
        items[place], keys[place] = item, key


@njit(cache=True, fastmath={"reassoc", "contract"})
def _gap(rows: Rows, stretch: Floats, i: int, j: int) -> float:
    values, starts, columns = rows
    a, a_end, b, b_end = starts[i], starts[i + 1], starts[j], starts[j + 1]
    total = 0.0
    if len(columns) == 0:
        x, y = values[a:a_end], values[b:b_end]
        for column in range(len(x)):
            total += (x[column] - y[column]) ** 2
    else:
        while a < a_end or b < b_end:
            take_a = a < a_end and (b == b_end or columns[a] <= columns[b])
            take_b = b < b_end and (a == a_end or columns[b] <= columns[a])
            total += ((values[a] if take_a else 0.0) - (values[b] if take_b else 0.0)) ** 2
            a, b = a + take_a, b + take_b
    return total * (stretch[min(i, j)] * stretch[max(i, j)])


@njit(cache=True)
def _gaps(rows: Rows, stretch: Floats, heads: Indices, tails: Indices) -> Floats:
    gaps = np.empty(len(heads))
    for pair in range(len(heads)):
        gaps[pair] = _gap(rows, stretch, heads[pair], tails[pair])
    return gaps
