"""The saved model: the fitted items, as landmarks among which new items are placed."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from horotree.analysis.recipe import Recipe
from horotree.datasets.scaling import Matrix, Scaling
from horotree.datasets.sheets import reading
from horotree.errors import InputError

FORMAT_VERSION = 1
DESCRIPTION, ARRAYS = "model.json", "model.safetensors"
CSR_PARTS = ("data", "indices", "indptr")
NEIGHBOURS = 10


class Placement(NamedTuple):
    """For each new item: its point, cluster, nearest landmark, and its cluster's share of votes."""

    points: NDArray
    clusters: NDArray
    nearest: NDArray
    agreement: NDArray


@dataclass(frozen=True)
class SavedModel:
    """Items with their features, points and clusters. It serves any method, and needs no torch."""

    recipe: Recipe
    curvature: float
    ids: list[str]
    points: NDArray
    clusters: NDArray
    features: Matrix | None

    def save(self, folder: Path) -> None:
        """Write JSON and safetensors, neither of which can hold code."""
        arrays = {"points": self.points, "clusters": self.clusters}
        if isinstance(self.features, sparse.csr_array):
            arrays |= {f"features.{part}": getattr(self.features, part) for part in CSR_PARTS}
        elif self.features is not None:
            arrays["features"] = self.features.astype(np.float32, copy=False)
        (folder / ARRAYS).write_bytes(save({k: np.ascontiguousarray(v) for k, v in arrays.items()}))
        description = {
            "format_version": FORMAT_VERSION,
            "curvature": self.curvature,
            "recipe": asdict(self.recipe),
            "ids": self.ids,
        }
        (folder / DESCRIPTION).write_text(json.dumps(description))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the model in an output folder of `horotree embed`."""
        with reading(folder / DESCRIPTION, "a horotree model"):
            description = json.loads((folder / DESCRIPTION).read_text("utf-8"))
            if (version := description["format_version"]) != FORMAT_VERSION:
                raise InputError(
                    f"{folder} holds a model of format {version}, "
                    f"and this horotree reads format {FORMAT_VERSION}"
                )
            stored, ids = description["recipe"], description["ids"]
            scaling = stored["scaling"] and Scaling(**stored["scaling"])
            recipe, curvature = Recipe(**stored | {"scaling": scaling}), description["curvature"]
        with reading(folder / ARRAYS, "a horotree model"):
            arrays = load_file(folder / ARRAYS)
            features = arrays.get("features")
            if "features.data" in arrays:
                parts = tuple(arrays[f"features.{part}"] for part in CSR_PARTS)
                features = sparse.csr_array(parts, shape=(len(ids), len(scaling.feature_names)))
                features.check_format(full_check=True)
            if len(arrays["points"]) != len(ids):
                raise ValueError(f"it does not belong with {DESCRIPTION}")
            return cls(recipe, curvature, ids, arrays["points"], arrays["clusters"], features)

    def place(self, features: Matrix) -> Placement:
        """The nearest landmarks vote on a cluster, by inverse square distance.

        The item goes where the winners lie on average, in direction and in radius: their plain
        midpoint would sink towards the origin. A landmark's own features give its own place.
        """
        distances, near = self._nearest(features)
        weights = 1 / (distances**2 + 1e-12)
        weights /= weights.sum(axis=1, keepdims=True)
        voters = self.clusters[near]
        support = np.einsum("ijk,ik->ij", voters[:, :, None] == voters[:, None, :], weights)
        clusters = voters[np.arange(len(near)), support.argmax(axis=1)]
        weights = normalize(weights * (voters == clusters[:, None]), "l1")
        directions = normalize(np.einsum("ij,ijk->ik", weights, self.points[near]))
        radii = (weights * np.linalg.norm(self.points, axis=1)[near]).sum(axis=1, keepdims=True)
        return Placement(radii * directions, clusters, near[:, 0], support.max(axis=1))

    def _nearest(self, features: Matrix) -> tuple[NDArray, NDArray]:
        known: Matrix = self.features
        if sparse.issparse(known):
            # Two short texts share too few words for their distance to mean much, so they are
            # compared by where a linear map from the words expects them in the embedding.
            known, features = normalize(known), normalize(features)
            linear = Ridge(solver="sparse_cg").fit(known.astype(float), self.points)
            known, features = linear.predict(known), linear.predict(features)
        else:
            features = features.astype(np.float32)
        search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(self.ids)))
        return search.fit(known.astype(float)).kneighbors(features.astype(float))
