"""What each cluster near the top of the tree is like: typical members and telling features."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from horotree.analysis.hierarchy import Hierarchy
from horotree.analysis.items import Items
from horotree.geometry import ball
from horotree.report.explorer.page import Profile, Trait

TYPICAL = 5
TRAITS = 4
MIN_EFFECT = 0.2


def profiles(
    items: Items, points: NDArray, curvature: float, hierarchy: Hierarchy
) -> list[Profile]:
    """One profile for all items, and then two for each split."""
    traits = _Traits(items)
    return [
        Profile(members[_central(points[members], curvature)].tolist(), traits.of(members))
        for members in hierarchy.branches()
    ]


def _central(points: NDArray, curvature: float) -> NDArray:
    """The points nearest to the mean direction at the median radius.

    The true centroid lies far inside a hyperbolic cluster, next to its least specific members.
    """
    centre = points.mean(axis=0)
    if curvature:
        centre *= np.median(np.linalg.norm(points, axis=1)) / (np.linalg.norm(centre) or 1)
    blocks = np.array_split(points, 1 + points.size // 2**16)
    distances = np.concatenate([ball.distance(block, centre, curvature) for block in blocks])
    return np.argsort(distances, kind="stable")[:TYPICAL]


class _Traits:
    """Ranks features by (mean inside − mean outside) / standard deviation over all items."""

    def __init__(self, items: Items) -> None:
        # The features of images have no names that would tell a reader anything.
        self.scaling = items.recipe.scaling
        if self.scaling is None or items.features is None:
            return
        self.names, self.features = self.scaling.feature_names, items.features
        self.total = self.features.sum(axis=0, dtype=np.float64)
        squares = (self.features * self.features).mean(axis=0, dtype=np.float64)
        self.deviation = np.sqrt(
            np.maximum(squares - (self.total / items.features.shape[0]) ** 2, 1e-24)
        )

    def of(self, members: NDArray) -> list[Trait]:
        if self.scaling is None:
            return []
        n_rows = self.features.shape[0]
        members = members[members < n_rows]
        if len(members) in (0, n_rows):
            return []
        total = self.features[members].sum(axis=0, dtype=np.float64)
        inside, outside = total / len(members), (self.total - total) / (n_rows - len(members))
        effect = (inside - outside) / self.deviation
        # An absent word or category says little; a low measurement says as much as a high one.
        measured = 0 if sparse.issparse(self.features) else len(self.scaling.names)
        strength = np.concatenate([np.abs(effect[:measured]), effect[measured:]])
        best = np.argsort(-strength, kind="stable")[:TRAITS]
        inside, outside = self.scaling.restore(inside), self.scaling.restore(outside)
        return [
            Trait(self.names[j], inside[j], outside[j]) for j in best if strength[j] > MIN_EFFECT
        ]
