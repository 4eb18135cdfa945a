"""One unit of work: what decides its result, where it lives, and what a stage may ask of it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from horotree.files import atomic_file, read_json
from horotree.progress import History

if TYPE_CHECKING:
    from horotree.datasets.dataset import Dataset

SPEC, PROGRESS, RESULT, DATA = "spec.json", "progress.json", "result.json", "data.npz"


@dataclass(frozen=True)
class Run:
    """The outcome of one seed. It counts towards the job's experiment unless it names another."""

    seed: int
    metrics: dict[str, float]
    curves: History = field(default_factory=dict)
    experiment: str | None = None


@dataclass(frozen=True)
class Job:
    """A stage with its `settings`, the folders of the jobs that it builds on, and its own.

    The folder's name ends in a digest of the settings, the `code` and those inputs. RESULT is
    written last, so a folder that holds it is complete and current.
    """

    stage: str
    folder: str
    settings: dict[str, Any]
    code: str
    inputs: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    device: str = "auto"

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**read_json(folder / SPEC))

    @property
    def result(self) -> Path:
        return Path(self.folder, RESULT)

    @property
    def progress(self) -> Path:
        """While the job trains, this file holds each seed's curves."""
        return Path(self.folder, PROGRESS)

    @property
    def checkpoints(self) -> Path:
        """Long trainings keep their state here until the job has finished."""
        return Path(self.folder, "checkpoints")

    def upstream(self) -> list[Self]:
        return [self.read(Path(folder)) for folder in self.inputs.values()]

    @property
    def upstream_results(self) -> list[Path]:
        return [Path(folder, RESULT) for folder in self.inputs.values()]

    @property
    def name(self) -> str:
        """The folder's name without its digest."""
        return Path(self.folder).name.rpartition("-")[0]

    @property
    def suite_folder(self) -> Path:
        return Path(self.folder).parents[2]

    @property
    def seeds(self) -> list[int]:
        return self.settings["seeds"]

    @cached_property
    def data(self) -> "Dataset":
        return self.dataset("data")

    def dataset(self, role: str) -> "Dataset":
        """The data set that the input `role` made."""
        from horotree.datasets.dataset import Dataset

        return Dataset.load(Path(self.inputs[role], DATA))

    def save_dataset(self, dataset: "Dataset") -> None:
        dataset.save(Path(self.folder, DATA))

    def estimator(self, seed: int = 0, **defaults: Any) -> Any:
        """The job's method. It gets the seed and whichever of the other settings it takes."""
        method = resolve_name(self.settings["target"])(**self.settings["parameters"])
        offered = {"device": self.device, "checkpoints": str(self.checkpoints), **defaults}
        wanted = method.get_params().keys() - self.settings["parameters"].keys()
        if "random_state" in method.get_params():
            method.set_params(random_state=seed)
        return method.set_params(**{key: offered[key] for key in wanted & offered.keys()})

    def save_arrays(self, seed: int, **arrays: Any) -> None:
        """Keep one seed's arrays for later jobs and for figures."""
        import numpy as np

        with atomic_file(Path(self.folder, f"seed{seed}.npz")) as scratch:
            np.savez(scratch, allow_pickle=False, **arrays)

    def arrays(self, role: str, seed: int) -> dict[str, Any]:
        """What the input `role` saved for this seed."""
        import numpy as np

        with np.load(Path(self.inputs[role], f"seed{seed}.npz")) as file:
            return dict(file)
