"""From a configuration to the jobs that Snakemake runs."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from horotree.errors import InputError
from horotree.files import sha256, write_json
from horotree.paths import PACKAGE, ROOT
from horotree.pipeline.config import Config, Settings
from horotree.pipeline.digests import code_digest, digest, job_code
from horotree.pipeline.job import SPEC, Job
from horotree.pipeline.workspace import DOWNLOADS, RESULTS

STAGES, RAW = PACKAGE / "pipeline/stages", "raw"

T = TypeVar("T")


class Plan:
    """Every job of one suite, by folder, down to the `report` that gathers them.

    Building it reads no data set and imports no model, so a run with nothing to do is quick.
    """

    def __init__(self, config: Config) -> None:
        self.config, self.folder = config, RESULTS / config.suite
        self.jobs: dict[str, Job] = {}
        self.downloads: dict[str, tuple[str, str]] = {}
        self.methods: set[str] = set()
        self.checksum = cache(sha256)
        cells = {name: list(self._cells(name)) for name in config.experiments}
        self._check_slice(cells)
        self.report = self._report({name: jobs for name, jobs in cells.items() if jobs})

    def write(self) -> None:
        """Give each job its settings, the report last."""
        for job in self.jobs.values():
            write_json(Path(job.folder, SPEC), asdict(job))

    def _cells(self, name: str) -> Iterator[Job]:
        experiment, only = self.config.experiments[name], self.config.only
        embedders = experiment.embeddings.methods if experiment.embeddings else [RAW]
        for dataset, embedder, method in product(
            experiment.datasets, embedders, experiment.methods
        ):
            if (
                name in (only.experiments or [name])
                and dataset in (only.datasets or [dataset])
                and {method, embedder} & set(only.methods or [method])
                and self._seeds(name)
            ):
                yield self._cell(name, dataset, method, embedder)

    def _seeds(self, name: str) -> list[int]:
        every = range(self.config.experiments[name].seeds or self.config.seeds)
        return [seed for seed in every if seed in (self.config.only.seeds or every)]

    def _check_slice(self, cells: Mapping[str, list[Job]]) -> None:
        jobs = [job.settings for found in cells.values() for job in found]
        for key, names in self.config.only:
            values = [job.get(key) or job[key.removesuffix("s")].split("+") for job in jobs]
            if unknown := sorted(map(str, set(names).difference(*values))):
                raise InputError(f"only.{key}: the selected jobs have no {', '.join(unknown)}")
        if not jobs:
            raise InputError("experiments: there is nothing to run")

    def _cell(self, name: str, dataset: str, method: str, embedder: str = RAW) -> Job:
        """One method on one data set, over all seeds."""
        experiment, key = self.config.experiments[name], f"experiments.{name}"
        source = _find(self.config.sources, dataset, f"{key}.datasets")
        cells = _find(self.config.methods, method, f"{key}.methods").cells
        tuned = cells.get(experiment.stage, {}).get(dataset, {})
        tuned = tuned | experiment.cells.get(method, {}).get(dataset, {})
        settings = self._method(method, tuned, experiment.settings)
        inputs, seeds = {"data": self._data(dataset, experiment.features)}, self._seeds(name)
        if experiment.embeddings and embedder != RAW:
            _find(self.config.experiments, experiment.embeddings.experiment, f"{key}.embeddings")
            inputs["embedding"] = self._cell(experiment.embeddings.experiment, dataset, embedder)
            if not set(seeds) <= set(inputs["embedding"].seeds):
                raise InputError(f"{key}.seeds: more than the embeddings that it builds on have")
            method = f"{embedder}+{method}"
        if experiment.stage == "classify":
            images = source.images or dataset
            test = self.config.sources[images].test
            _find(self.config.sources, test, f"sources.{images}.test")
            inputs |= {"train": self._read(images), "test": self._read(str(test))}
        settings |= {"experiment": name, "dataset": dataset, "method": method, "seeds": seeds}
        settings["options"] = experiment.options
        if not (STAGES / f"{experiment.stage}.py").is_file():
            raise InputError(f"{key}.stage: there is no stage {experiment.stage!r}")
        return self._add(experiment.stage, f"{name}.{dataset}.{method}", settings, inputs)

    def _method(self, name: str, tuned: Settings, forced: Settings) -> Settings:
        """The method's own keys beat a cell's tuned ones, and the experiment's beat both."""
        self.methods.add(name)
        method = self.config.methods[name]
        return {"target": method.target, "parameters": tuned | method.settings | forced}

    def _data(self, name: str, features: str | None = None) -> Job:
        """The last of the jobs that read a data set, extract its features and build its graph.

        An experiment's `features` apply to a data set of images.
        """
        source, key = self.config.sources[name], f"sources.{name}"
        if features:
            job = self._features(f"{name}.{features}", name, name, features)
        elif source.images and source.features and not source.path:
            _find(self.config.sources, source.images, f"{key}.images")
            job = self._features(name, name, source.images, source.features)
        else:
            job = self._read(name)
        if source.neighbours:
            job = self._add("graph", job.name, {"neighbours": source.neighbours}, {"data": job})
        return job

    def _features(self, name: str, dataset: str, images: str, method: str) -> Job:
        _find(self.config.methods, method, f"the features of {dataset}")
        settings = self._method(method, {}, {})
        settings |= {"experiment": "features", "dataset": dataset, "method": method}
        return self._add("features", name, settings, {"data": self._read(images)})

    def _read(self, name: str) -> Job:
        options = self.config.sources[name].options
        origin = self.config.sources[name].within or name
        source = _find(self.config.sources, origin, f"sources.{name}.within")
        if source.path:
            given = [source.path] if isinstance(source.path, str) else source.path
            paths = [Path(path).expanduser() for path in given]
            if missing := [path for path in paths if not path.exists()]:
                raise InputError(f"sources.{origin}.path: there is no file or folder {missing[0]}")
            files, target = {str(path): self.checksum(path) for path in paths}, source.reader
        else:
            files = {str(DOWNLOADS / origin / file): sha for file, sha in source.files.items()}
            self.downloads |= {f: (source.url + Path(f).name, sha) for f, sha in files.items()}
            target = source.layout or source.reader
        checksums = [[Path(file).name, sha] for file, sha in files.items()]
        settings = {"target": target, "options": options, "checksums": checksums}
        return self._add("dataset", name, settings, {}, list(files))

    def _report(self, cells: Mapping[str, list[Job]]) -> Job:
        config = self.config.model_dump(exclude={"device"}, by_alias=True)
        figures = {name for e in self.config.experiments.values() for name in e.figures}
        for name in figures:
            if not (PACKAGE / "report/figures" / f"{name}.py").is_file():
                raise InputError(f"figures: there is no figure {name!r}")
        for name, claim in self.config.claims.items():
            for side in (claim.better, claim.than):
                for method in side.partition(".")[2].split("+"):
                    _find(self.config.methods, method, f"claims.{name}")
        assets = [*(ROOT / "data/published").glob("*.csv"), PACKAGE / "report/suite.html"]
        settings = {
            "config": config,
            "code": code_digest(*(f"horotree.report.figures.{name}" for name in figures)),
            "assets": sorted(map(sha256, assets)),
        }
        asked = {job.folder for jobs in cells.values() for job in jobs}
        inputs = {f: job for f, job in self.jobs.items() if f in asked or job.stage == "features"}
        return self._add("report", "report", settings, inputs)

    def _add(
        self,
        stage: str,
        name: str,
        settings: dict[str, Any],
        inputs: Mapping[str, Job],
        files: list[str] | None = None,
    ) -> Job:
        folders = {role: job.folder for role, job in inputs.items()}
        code = job_code(stage, settings)
        folder = self.folder / "jobs" / stage / f"{name}-{digest(settings, folders, code)}"
        job = Job(
            stage, folder.as_posix(), settings, code, folders, files or [], self.config.device
        )
        return self.jobs.setdefault(job.folder, job)


def _find(entries: Mapping[str, T], name: str | None, key: str) -> T:
    if name is None or name not in entries:
        raise InputError(f"{key}: {name!r} is not one of {', '.join(sorted(entries))}")
    return entries[name]
