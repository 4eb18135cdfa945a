"""What `embed` keeps of a fitted embedder, which holds several times as much memory."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from numpy.typing import NDArray

from horotree.estimators.base import GraphEmbedder
from horotree.geometry import ball
from horotree.graphs.search import tangent_vectors


@dataclass(frozen=True)
class Embedded:
    """Points with their clusters. `asked` is the number of clusters that the user gave, if any."""

    points: NDArray
    curvature: float
    clusters: NDArray
    asked: int | None = None
    max_radius: float | None = None

    @classmethod
    def by(cls, embedder: GraphEmbedder) -> Self:
        cap, curvature = getattr(embedder, "max_radius", None), float(embedder.curvature_)
        return cls(embedder.embedding_, curvature, embedder.labels_, embedder.n_clusters, cap)

    @cached_property
    def hdo(self) -> NDArray:
        return ball.distance_from_origin(self.points, self.curvature)

    def centre(self, members: NDArray) -> NDArray:
        """The mean of these points' tangent vectors."""
        return tangent_vectors(self.points[members], self.curvature).mean(axis=0)
