"""From a table's values to features of comparable scale, by a recipe that fits new rows too."""

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from horotree.datasets.cells import name_key
from horotree.datasets.sheets import listed
from horotree.errors import InputError

Matrix: TypeAlias = Any  # A numpy array or a CSR array.
Categories = dict[str, tuple[list[str], NDArray[np.int64]]]
Kind = Literal["standardised", "on one scale", "kept as counts", "as given"]

MIN_COUNT_COLUMNS = 100
MAX_COUNT_DENSITY = 0.4
MIN_SIGNAL_COLUMNS = 32


@dataclass(frozen=True)
class Values:
    """Named columns of numbers (NaN is missing) and of categories (names, and codes or −1)."""

    numbers: Matrix
    names: list[str]
    categories: Categories

    @classmethod
    def from_columns(cls, n_rows: int, numbers: dict[str, NDArray], categories: Categories) -> Self:
        matrix = np.array(list(numbers.values())).reshape(len(numbers), n_rows).T
        return cls(matrix, list(numbers), categories)

    @classmethod
    def from_matrix(cls, matrix: Matrix, first: int = 1) -> Self:
        """Columns named by number, from `first`. A sparse matrix keeps only those in use."""
        used = np.arange(matrix.shape[1])
        if isinstance(matrix, sparse.csr_array):
            used, indices = np.unique(matrix.indices, return_inverse=True)
            shape = matrix.shape[0], len(used)
            matrix = sparse.csr_array((matrix.data, indices, matrix.indptr), shape)
        return cls(matrix, [str(j + first) for j in used], {})

    def __len__(self) -> int:
        return self.numbers.shape[0]

    def select(self, names: list[str]) -> Matrix:
        """The columns with these names. One that a sparse table lacks is all zeros."""
        position = {name: j for j, name in enumerate(self.names)}
        columns = np.array([position.get(name, -1) for name in names], dtype=np.int64)
        if sparse.issparse(self.numbers):
            padded = sparse.hstack([self.numbers, sparse.csr_array((len(self), 1))], format="csr")
            return padded[:, columns]
        if (columns < 0).any():
            raise InputError(f"the table lacks the columns {listed(np.array(names)[columns < 0])}")
        return self.numbers if names == self.names else self.numbers[:, columns]


@dataclass(frozen=True)
class Scaling:
    """A number x becomes (x − centre) / spread, after `fill` replaces a missing one.

    A category becomes one indicator a value. Columns that never vary are left out.
    """

    kind: Kind
    names: list[str]
    fill: list[float]
    centre: list[float]
    spread: list[float]
    categories: dict[str, list[str]]

    @classmethod
    def fit(cls, values: Values, *, scale: bool = True) -> Self:
        """Standardise each column, unless the table is wide and its columns share a unit.

        Word counts stay sparse and as they are. Pixels and embeddings are divided by one number:
        standardising them would blow up the columns that hold only noise.
        """
        matrix = values.numbers
        if sparse.issparse(matrix) and matrix.shape[1] < MIN_COUNT_COLUMNS:
            matrix = matrix.toarray()
        fill = np.zeros(matrix.shape[1])
        if sparse.issparse(matrix):
            low, high = matrix.min(axis=0).toarray(), matrix.max(axis=0).toarray()
        else:
            present = ~np.isnan(matrix)
            fill = matrix.sum(axis=0, where=present, dtype=float) / np.maximum(
                present.sum(axis=0), 1
            )
            low, high = np.fmin.reduce(matrix), np.fmax.reduce(matrix)
            matrix = matrix if present.all() else np.where(present, matrix, fill)
        varying = np.flatnonzero(high > low)
        if len(varying) < matrix.shape[1]:
            matrix, low, high = matrix[:, varying], low[varying], high[varying]

        kind = _kind(matrix, low, high) if scale else "as given"
        centre, spread = np.zeros(len(varying)), np.ones(len(varying))
        if kind == "kept as counts":
            # A full or huge column, such as a year or an income, must not drown the others.
            peak = np.maximum(high, -low)
            full = 2 * (matrix != 0).sum(axis=0) > len(values)
            spread = np.where(full | (peak > 1000 * np.median(peak)), peak, 1)
        elif kind != "as given":
            centre, spread = matrix.mean(axis=0, dtype=float), matrix.std(axis=0, dtype=float)
            if kind == "on one scale":
                spread[:] = np.sqrt(np.mean(spread**2))
        categories = {
            name: levels
            for name, (levels, codes) in values.categories.items()
            if codes.min() < codes.max()
        }
        names = [values.names[j] for j in varying]
        return cls(
            kind, names, fill[varying].tolist(), centre.tolist(), spread.tolist(), categories
        )

    @property
    def feature_names(self) -> list[str]:
        """One name for each column that `apply` returns."""
        levels = (
            f"{name} = {level}" for name in self.categories for level in self.categories[name]
        )
        return [*self.names, *levels]

    def apply(self, values: Values) -> Matrix:
        """The features of these rows. A category that `fit` never saw counts as missing."""
        numbers = values.select(self.names)
        indicators = [self._indicators(name, values) for name in self.categories]
        stays_sparse = sparse.issparse(numbers) and len(self.names) >= MIN_COUNT_COLUMNS
        if not sparse.issparse(numbers) and (missing := np.isnan(numbers)).any():
            numbers = np.where(missing, self.fill, numbers)
        if self.kind == "kept as counts" or (self.kind == "as given" and stays_sparse):
            scaled = sparse.csr_array(numbers) @ sparse.diags_array(1 / np.array(self.spread))
            return sparse.hstack([scaled, *indicators], format="csr", dtype=np.float32)
        dense = numbers.toarray() if sparse.issparse(numbers) else numbers
        scaled = np.empty(dense.shape, np.result_type(dense, np.float32))  # float32 stays so
        np.subtract(dense, self.centre, out=scaled, casting="same_kind")
        scaled /= self.spread
        return np.hstack([scaled, *(i.toarray() for i in indicators)]) if indicators else scaled

    def restore(self, features: NDArray) -> NDArray:
        """One row of features, back in the table's own units."""
        width = len(self.names)
        return np.concatenate([features[:width] * self.spread + self.centre, features[width:]])

    def _indicators(self, name: str, values: Values) -> sparse.csr_array:
        if name not in values.categories:
            raise InputError(f"the table lacks the column {name!r}")
        levels, codes = values.categories[name]
        known = {name_key(level): k for k, level in enumerate(self.categories[name])}
        columns = np.array([*(known.get(name_key(level), -1) for level in levels), -1])[codes]
        rows = np.flatnonzero(columns >= 0)
        return sparse.csr_array(
            (np.ones(len(rows)), (rows, columns[rows])), (len(codes), len(known))
        )

    def notes(self, values: Values) -> list[str]:
        """What became of the columns, for the user."""
        used = {*self.names, *self.categories}
        constant = [name for name in (*values.names, *values.categories) if name not in used]
        notes = {
            f"numbers, {self.kind}: {listed(self.names, 8)}": self.names,
            f"categories: {listed(self.categories, 8)}": self.categories,
            f"not a feature (constant): {listed(constant)}": constant,
        }
        return [note for note, applies in notes.items() if applies] + self.gaps(values)

    def gaps(self, values: Values) -> list[str]:
        """Notes on the cells that `apply` has to fill in or pass over."""
        numbers, notes = values.select(self.names), []
        if not sparse.issparse(numbers) and (missing := np.isnan(numbers).sum()):
            notes.append(f"missing numbers, replaced by their column's mean: {missing:,}")
        for name, levels in self.categories.items():
            known = set(map(name_key, levels))
            if new := [
                level for level in values.categories[name][0] if name_key(level) not in known
            ]:
                notes.append(f"new values of {name!r}, taken as missing: {listed(new)}")
        return notes


def _kind(matrix: Matrix, low: NDArray, high: NDArray) -> Kind:
    n_rows, width = matrix.shape
    if sparse.issparse(matrix):
        return "kept as counts"
    if width >= MIN_COUNT_COLUMNS and np.count_nonzero(matrix) < MAX_COUNT_DENSITY * n_rows * width:
        return "kept as counts" if (low >= 0).all() else "standardised"
    if width >= MIN_SIGNAL_COLUMNS and 2 * np.median(high - low) >= np.max(high - low):
        return "on one scale"
    return "standardised"
