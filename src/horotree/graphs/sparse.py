"""Two products on a fixed sparsity pattern, each the other's gradient.

With S the matrix that holds `values` on the pattern:

    neighbour_sum(pattern, values, x) = S @ x
    edge_dots(pattern, x, y)          = x @ y.T, on the pattern only

Both take time in proportion to entries × width, and neither builds an array of that size.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

from horotree.graphs.dense import has_bfloat16, is_rounded, layer_product
from horotree.graphs.graph import Graph


@dataclass(frozen=True, eq=False)
class Pattern:
    """The entries (`rows`, `columns`) of a matrix, in row-major order."""

    rows: Tensor
    columns: Tensor
    shape: tuple[int, int]

    @classmethod
    def of_pairs(cls, pairs: Tensor, n_nodes: int) -> tuple[Self, Tensor]:
        """The pattern of (2, P) pairs in any order, and each pair's first place in it.

        Repeats stay in, since a GPU would have to wait for the host to learn how many are left.
        """
        given = pairs[0] * n_nodes + pairs[1]
        keys = given.sort().values
        places = torch.searchsorted(keys, given)
        return cls(keys // n_nodes, keys % n_nodes, (n_nodes, n_nodes)), places

    @cached_property
    def offsets(self) -> Tensor:
        """Row i owns the entries from offsets[i] up to offsets[i + 1]."""
        counts = self.rows.new_zeros(self.shape[0] + 1)
        return counts.scatter_add_(0, self.rows + 1, torch.ones_like(self.rows)).cumsum(0)

    @cached_property
    def transposed(self) -> tuple["Pattern", Tensor]:
        """The transposed pattern, and the order that takes our values to it."""
        columns, order = self.columns.sort(stable=True)
        return Pattern(columns, self.rows[order], (self.shape[1], self.shape[0])), order

    def softmax(self, scores: Tensor) -> Tensor:
        """The softmax of one score per entry, within each row."""
        return _Softmax.apply(self, scores)

    def of_row(self, reduction: str, values: Tensor) -> Tensor:
        """For each entry, the "max" or the "sum" of the values in its row."""
        totals = torch.segment_reduce(values, reduction, offsets=self.offsets, unsafe=True)
        return totals.index_select(0, self.rows)


class Neighbourhoods:
    """Row i of `all` holds node i and its neighbours.

    What is symmetric is computed once per edge, on the entries i ≤ j of the `upper` triangle.
    """

    def __init__(self, graph: Graph, device: torch.device | None = None) -> None:
        n, edges = graph.n_nodes, torch.as_tensor(graph.edges, device=device)
        loops = torch.arange(n, device=device).expand(2, -1)
        self.all = Pattern.of_pairs(torch.cat([edges, edges.flip(0), loops], dim=1), n)[0]
        self.upper = Pattern.of_pairs(torch.cat([edges, loops], dim=1), n)[0]
        low, high = torch.stack([self.all.rows, self.all.columns]).aminmax(dim=0)
        self._places = torch.searchsorted(self.upper.rows * n + self.upper.columns, low * n + high)
        self.diagonal = self.upper.offsets[:-1]

    def mirror(self, values: Tensor) -> Tensor:
        """From one value per entry of `upper` to one per entry of `all`."""
        return values.index_select(0, self._places)

    def dots(self, x: Tensor, metric: Tensor | None = None) -> Tensor:
        """x[i] · x[j] on `upper`, or x[i] · metric · x[j] for a symmetric `metric`."""
        mapped = x if metric is None else layer_product(x.detach(), metric)
        return _SymmetricDots.apply(self, x, mapped)


def neighbour_sum(pattern: Pattern, values: Tensor, x: Tensor) -> Tensor:
    """Row i is the sum of values[e] · x[j] over the entries e = (i, j)."""
    return _NeighbourSum.apply(pattern, values, x)


def edge_dots(pattern: Pattern, x: Tensor, y: Tensor) -> Tensor:
    """x[i] · y[j] for each entry (i, j)."""
    return _EdgeDots.apply(pattern, x, y)


class FeatureMatrix:
    """A constant matrix that multiplies dense tensors, kept sparse where that is faster."""

    def __init__(self, matrix: Any, dtype: torch.dtype, device: torch.device | None = None) -> None:
        self.shape: tuple[int, int] = matrix.shape
        self.pattern: Pattern | None = None
        filled = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
        # Past this share of non-zeros a dense product wins.
        share = 1 / 8 if has_bfloat16(device or torch.device("cpu")) else 1 / 4
        if filled < share * self.shape[0] * self.shape[1]:
            entries = sparse.csr_array(matrix, dtype=np.float64).tocoo()
            entries.sum_duplicates()
            rows, columns = torch.tensor(np.stack(entries.coords), dtype=torch.int64, device=device)
            self.pattern = Pattern(rows, columns, self.shape)
            values, squares = entries.data, entries.power(2).sum(axis=1)
        else:
            values = matrix.toarray() if sparse.issparse(matrix) else matrix
            squares = np.einsum("ij,ij->i", values, values, dtype=np.float64)
        self.values = torch.tensor(np.ascontiguousarray(values), dtype=dtype, device=device)
        self.row_norms = torch.tensor(np.sqrt(squares), dtype=dtype, device=device)
        self.sum_of_squares = float(squares.sum())

    def __matmul__(self, weight: Tensor) -> Tensor:
        if self.pattern is None:
            return layer_product(self._rounded if is_rounded(weight) else self.values, weight)
        return _ConstantSum.apply(self, weight)

    @cached_property
    def transposed(self) -> tuple[Pattern, Tensor]:
        """The pattern and values of a sparse matrix's transpose."""
        assert self.pattern is not None
        pattern, order = self.pattern.transposed
        return pattern, self.values[order]

    @cached_property
    def _rounded(self) -> Tensor:
        return self.values.bfloat16()


def _sum(pattern: Pattern, values: Tensor, x: Tensor) -> Tensor:
    # Detached arguments select the kernel that keeps nothing for a backward pass of its own.
    return embedding_bag(
        pattern.columns,
        x.detach().contiguous(),
        pattern.offsets,
        mode="sum",
        per_sample_weights=values.detach().contiguous(),
        include_last_offset=True,
    )


def _transposed_sum(pattern: Pattern, values: Tensor, x: Tensor) -> Tensor:
    transposed, order = pattern.transposed
    return _sum(transposed, values.index_select(0, order), x)


def _dots(pattern: Pattern, x: Tensor, y: Tensor) -> Tensor:
    zeros = x.new_zeros(len(pattern.columns))
    with warnings.catch_warnings(action="ignore"):  # torch calls its CSR tensors beta
        mask = torch.sparse_csr_tensor(
            pattern.offsets, pattern.columns, zeros, pattern.shape, check_invariants=False
        )
    torch.sparse.sampled_addmm(mask, x.detach().contiguous(), y.detach().contiguous().T, out=mask)
    return zeros


class _NeighbourSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pattern: Pattern, values: Tensor, x: Tensor) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(values, x)
        return _sum(pattern, values, x)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        values, x = ctx.saved_tensors
        return (
            None,
            _dots(ctx.pattern, grad, x) if ctx.needs_input_grad[1] else None,
            _transposed_sum(ctx.pattern, values, grad) if ctx.needs_input_grad[2] else None,
        )


class _EdgeDots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pattern: Pattern, x: Tensor, y: Tensor) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(x, y)
        return _dots(pattern, x, y)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        x, y = ctx.saved_tensors
        return (
            None,
            _sum(ctx.pattern, grad, y) if ctx.needs_input_grad[1] else None,
            _transposed_sum(ctx.pattern, grad, x) if ctx.needs_input_grad[2] else None,
        )


class _SymmetricDots(torch.autograd.Function):
    """y is x times a symmetric matrix. All of x's gradient goes to x, and the matrix's to y."""

    @staticmethod
    def forward(ctx: Any, neighbours: Neighbourhoods, x: Tensor, y: Tensor) -> Tensor:
        ctx.neighbours, ctx.same = neighbours, x is y
        ctx.save_for_backward(x, y)
        return _dots(neighbours.upper, x, y)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        (x, y), neighbours = ctx.saved_tensors, ctx.neighbours
        # The matrix of these gradients plus its transpose.
        both = neighbours.mirror(grad.index_add(0, neighbours.diagonal, grad[neighbours.diagonal]))
        of_x = _sum(neighbours.all, both, y)
        return None, of_x, None if ctx.same else _sum(neighbours.all, both.div_(2), x)


class _ConstantSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Any, x: Tensor) -> Tensor:
        ctx.matrix = matrix
        return _sum(matrix.pattern, matrix.values, x)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor]:
        pattern, values = ctx.matrix.transposed
        return None, _sum(pattern, values, grad)


class _Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pattern: Pattern, scores: Tensor) -> Tensor:
        shares = (scores - pattern.of_row("max", scores)).exp_()
        ctx.pattern = pattern
        ctx.save_for_backward(shares.div_(pattern.of_row("sum", shares)))
        return shares

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor]:
        (shares,) = ctx.saved_tensors
        weighted = grad * shares
        return None, weighted.addcmul_(shares, ctx.pattern.of_row("sum", weighted), value=-1)
