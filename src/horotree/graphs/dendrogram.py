"""Binary trees over a set of items: lowest common ancestors, flat cuts and export."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from horotree.errors import InputError

Integers = NDArray[np.integer]
Floats = NDArray[np.float64]


@dataclass(eq=False)
class Dendrogram:
    """N - 1 merges in order of height, numbered as SciPy does: merge m makes cluster N + m.

    Nothing here recurses, so a chain is as cheap as a balanced tree.
    """

    children: Integers  # (N - 1, 2): the clusters that each merge joins
    heights: Floats

    @staticmethod
    def from_linkage(linkage: ArrayLike) -> "Dendrogram":
        from scipy.cluster.hierarchy import is_valid_linkage

        linkage = np.asarray(linkage, dtype=float)
        if not is_valid_linkage(linkage):
            raise InputError("this is not a linkage matrix in SciPy's format")
        return Dendrogram(linkage[:, :2].astype(np.int32, order="C"), linkage[:, 2].copy())

    @property
    def n_leaves(self) -> int:
        return len(self.children) + 1

    @cached_property
    def _layout(self) -> tuple[Integers, Integers, Integers]:
        return _lay_out(self.children)

    @property
    def sizes(self) -> Integers:
        """The number of leaves in each of the 2N - 1 clusters."""
        return self._layout[0]

    @property
    def starts(self) -> Integers:
        """With the leaves drawn in a row, cluster c fills `sizes[c]` places from `starts[c]`."""
        return self._layout[1]

    def lca(self, pairs: Integers) -> Integers:
        """The merge that first joins the two leaves in each column of `pairs`; -1 if they are one.

        It is the latest merge between them in the row of leaves: a range maximum, found in O(1)
        from a sparse table (Bender and Farach-Colton, 2000).
        """
        return _range_maxima(self._layout[2], self.starts, pairs[0], pairs[1])

    def cut(self, n_clusters: int) -> NDArray[np.int64]:
        """Labels 0 to k - 1 after undoing the last k - 1 merges: nested, and exact under ties."""
        n = self.n_leaves
        if not 1 <= n_clusters <= n:
            raise InputError(f"cannot cut {n} items into n_clusters={n_clusters} clusters")
        borders = np.sort(self.starts[self.children[n - n_clusters :, 1]])
        return np.searchsorted(borders, self.starts[:n], side="right")

    def with_top(self, top: "Dendrogram") -> "Dendrogram":
        """The last k - 1 merges replaced by `top`, whose k leaves are the clusters of `cut(k)`."""
        n, k = self.n_leaves, top.n_leaves
        if k == 1:
            return self
        roots = self.children[n - k :][self.children[n - k :] < 2 * n - k]
        nodes = np.append(roots[np.argsort(self.starts[roots])], np.arange(2 * n - k, 2 * n - 1))
        return Dendrogram(
            np.vstack([self.children[: n - k], nodes[top.children]], dtype=np.int32),
            np.append(self.heights[: n - k], top.heights),
        )

    def spread_labels(self, labels: Integers) -> Integers:
        """For each leaf, the commonest label in the smallest cluster around it that holds any.

        A negative label is unknown, and the lowest of equally common labels wins.
        """
        known = np.flatnonzero(labels >= 0)
        known = known[np.argsort(self.starts[known])]
        low, high = np.searchsorted(self.starts[known], [self.starts, self.starts + self.sizes])
        holder = np.arange(len(low))  # the smallest cluster around each that holds a label
        for merge, pair in reversed(list(enumerate(self.children.tolist(), self.n_leaves))):
            for child in pair:
                if low[child] == high[child]:
                    holder[child] = holder[merge]
        holders, leaf_holder = np.unique(holder[: self.n_leaves], return_inverse=True)
        names, classes = np.unique(labels[known], return_inverse=True)
        winners = [np.bincount(classes[low[c] : high[c]]).argmax() for c in holders]
        return names[winners][leaf_holder]

    def linkage(self) -> Floats:
        """The tree in the format of `scipy.cluster.hierarchy`."""
        return np.column_stack([self.children, self.heights, self.sizes[self.n_leaves :]])

    def newick(self, ids: Iterable[object] | None = None) -> str:
        """The tree in Newick format. A branch is as long as the heights at its ends differ.

        Every name is quoted, since readers alter bare ones (underscores become spaces).
        """
        n = self.n_leaves
        names = ["'" + str(i).replace("'", "''") + "'" for i in (range(n) if ids is None else ids)]
        if len(names) != n:
            raise InputError(f"the tree has {n} leaves, but {len(names)} ids were given")
        children, heights = self.children.tolist(), [0.0] * n + self.heights.tolist()
        text: list[str] = []
        pending: list[int | str] = [";", 2 * n - 2]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                text.append(item)
            elif item < n:
                text.append(names[item])
            else:
                left, right = children[item - n]
                to_left, to_right = heights[item] - heights[left], heights[item] - heights[right]
                pending += [f":{to_right!r})", right, f":{to_left!r},", left, "("]
        return "".join(text)


@njit(cache=True)
def _lay_out(children: Integers) -> tuple[Integers, Integers, Integers]:
    """Sizes, starts, and a table whose entry (level, p) is the latest of 2^level merges from p."""
    n = len(children) + 1
    sizes, starts = np.ones(2 * n - 1, np.int32), np.zeros(2 * n - 1, np.int32)
    table = np.empty((int(np.log2(n)) + 1, n - 1), np.int32)
    for merge in range(n - 1):
        sizes[n + merge] = sizes[children[merge, 0]] + sizes[children[merge, 1]]
    for merge in range(n - 2, -1, -1):
        left, right = children[merge]
        starts[left], starts[right] = starts[n + merge], starts[n + merge] + sizes[left]
        table[0, starts[right] - 1] = merge
    for level in range(1, len(table)):
        near, far, both = table[level - 1], table[level - 1, 1 << (level - 1) :], table[level]
        for place in range(n - (1 << level)):
            both[place] = max(near[place], far[place])
    return sizes, starts, table


@njit(cache=True)
def _range_maxima(table: Integers, starts: Integers, heads: Integers, tails: Integers) -> Integers:
    merges = np.empty(len(heads), np.int32)
    for pair in range(len(heads)):
        a, b = starts[np.uint32(heads[pair])], starts[np.uint32(tails[pair])]
        low, high = min(a, b), max(a, b)
        if low == high:
            merges[pair] = -1
            continue
        level = np.uint32((np.float64(high - low).view(np.int64) >> 52) - 1023)  # ⌊log₂⌋
        merges[pair] = max(
            table[level, np.uint32(low)], table[level, np.uint32(high - (1 << level))]
        )
    return merges
