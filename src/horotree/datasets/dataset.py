"""What every reader returns and every stage takes, and its file format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from horotree.errors import InputError
from horotree.files import atomic_file
from horotree.graphs.graph import Graph

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Dataset:
    """N items, described by any of a graph, (N, F) features and uint8 (N, C, H, W) images.

    `labels` count from 0 and index `class_names`; −1 means unknown. `ids` are strings.
    """

    graph: Graph | None = None
    features: np.ndarray | sparse.csr_array | None = None
    labels: np.ndarray | None = None
    class_names: tuple[str, ...] = ()
    ids: np.ndarray | None = None
    images: np.ndarray | None = None

    @property
    def n_classes(self) -> int | None:
        return None if self.labels is None else len(np.unique(self.labels[self.labels >= 0]))

    @property
    def coarser_labels(self) -> dict[str, np.ndarray]:
        """Each item's `root` and `internal` node, where classes are named root/internal/leaf."""
        paths = [name.split("/") for name in self.class_names]
        if self.labels is None or {len(path) for path in paths} != {3}:
            return {}
        levels = {}
        for depth, level in enumerate(("root", "internal"), start=1):
            nodes = np.unique(["/".join(path[:depth]) for path in paths], return_inverse=True)[1]
            levels[level] = np.where(self.labels < 0, -1, nodes[self.labels])
        return levels

    def save(self, path: Path, compress: bool = False) -> None:
        """Write an .npz file that holds no pickle."""
        arrays: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "labels": self.labels,
            "class_names": np.array(self.class_names, dtype=str),
            "ids": None if self.ids is None else np.array(list(self.ids), dtype=str),
            "images": self.images,
        }
        if self.graph is not None:
            arrays |= vars(self.graph)
        if sparse.issparse(self.features):
            matrix = sparse.csr_array(self.features)
            arrays |= {f"features_{part}": getattr(matrix, part) for part in _CSR_PARTS}
        else:
            arrays["features"] = self.features
        present = {name: array for name, array in arrays.items() if array is not None}
        with atomic_file(path) as scratch:
            (np.savez_compressed if compress else np.savez)(scratch, allow_pickle=False, **present)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        with np.load(path) as file:
            arrays = dict(file)
        if arrays.get("format_version") != FORMAT_VERSION:
            raise InputError(f"{path} is not a horotree data set of format {FORMAT_VERSION}")
        graph, features = None, arrays.get("features")
        if "edges" in arrays:
            graph = Graph(int(arrays["n_nodes"]), arrays["edges"], arrays.get("weights"))
        if "features_data" in arrays:
            *parts, shape = (arrays[f"features_{part}"] for part in _CSR_PARTS)
            features = sparse.csr_array(tuple(parts), shape=tuple(shape))
        return cls(
            graph=graph,
            features=features,
            labels=arrays.get("labels"),
            class_names=tuple(arrays["class_names"].tolist()),
            ids=arrays.get("ids"),
            images=arrays.get("images"),
        )


_CSR_PARTS = ("data", "indices", "indptr", "shape")
