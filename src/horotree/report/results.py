"""The results of a suite, as tables and figures receive them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from horotree.datasets.dataset import Dataset

COLUMNS = ["experiment", "dataset", "method", "seed", "metric", "value", "seconds", "commit"]


@dataclass(frozen=True)
class Cell:
    """One method on one data set. Each of its `runs` has a `seed`, `metrics` and `curves`."""

    dataset: str
    method: str
    dataset_title: str
    method_title: str
    credit: str
    runs: list[dict[str, Any]]
    settings: dict[str, Any]
    provenance: dict[str, Any]
    folder: Path
    data_file: Path
    source_file: Path

    @cached_property
    def data(self) -> Dataset:
        return Dataset.load(self.data_file)

    @property
    def source(self) -> Dataset:
        """The data as it was read, before images became features."""
        return Dataset.load(self.source_file)

    def arrays(self) -> dict[str, np.ndarray]:
        """What the stage saved for the first seed, so that no picture is picked for its looks."""
        seed = self.runs[0]["seed"]
        with np.load(self.folder / f"seed{seed}.npz") as file:
            return dict(file)


@dataclass(frozen=True)
class Section:
    """One experiment."""

    name: str
    title: str
    note: str
    figures: list[str]
    cells: list[Cell]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row per seed and metric, as in runs.csv."""
        rows = [
            (self.name, cell.dataset, cell.method, run["seed"], metric, value, *origin)
            for cell in self.cells
            for run in cell.runs
            for origin in [(round(run["seconds"], 2), cell.provenance["commit"])]
            for metric, value in run["metrics"].items()
        ]
        return pd.DataFrame(rows, columns=COLUMNS)


@dataclass(frozen=True)
class Suite:
    """`missing` describes the jobs that have no result: experiment, dataset, method and log."""

    title: str
    note: str
    claims: dict[str, Any]
    sections: list[Section]
    missing: list[dict[str, Any]]
