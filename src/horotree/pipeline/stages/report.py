"""Gathers the results of a suite into runs.csv, tables, figures and report.html."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from horotree.files import read_json
from horotree.pipeline.config import Config
from horotree.pipeline.job import DATA, RESULT, Job
from horotree.report.results import Cell, Section, Suite
from horotree.report.suite import write_report

FEATURES = {
    "title": "Image features",
    "note": "k-means on the features of the images, before any graph is built.",
}


def run(job: Job) -> None:
    """Report the jobs that have finished, and name those that have not."""
    config = Config.model_validate(job.settings["config"])
    cells, missing = defaultdict(list), []
    for part in job.upstream():
        if part.result.is_file():
            for experiment, cell in _cells(part, config).items():
                cells[experiment].append(cell)
        else:
            missing.append({**part.settings, "log": f"{part.folder}/log.txt"})
    described = {"features": FEATURES, **config.model_dump()["experiments"]}
    sections = [_section(name, described.get(name, {}), found) for name, found in cells.items()]
    # The report files are about to change, so no earlier report job may pass as current.
    for earlier in Path(job.folder).parent.glob(f"*/{RESULT}"):
        earlier.unlink()
    claims = config.model_dump()["claims"]
    write_report(job.suite_folder, Suite(config.title, config.note, claims, sections, missing))


def _cells(job: Job, config: Config) -> dict[str, Cell]:
    """The job's runs, by the experiment that they count towards."""
    result, dataset, method = read_json(job.result), job.settings["dataset"], job.settings["method"]
    source = config.sources[dataset]
    return {
        experiment: Cell(
            dataset=dataset,
            method=method,
            dataset_title=config.dataset_title(dataset),
            method_title=config.method_title(method),
            credit=config.sources[source.images or dataset].credit,
            runs=[run for run in result["runs"] if run["experiment"] == experiment],
            settings=job.settings["parameters"],
            provenance=result["provenance"],
            folder=Path(job.folder),
            data_file=Path(job.inputs["data"], DATA),
            source_file=_source_file(job),
        )
        for experiment in dict.fromkeys(run["experiment"] for run in result["runs"])
    }


def _source_file(job: Job) -> Path:
    while "data" in job.inputs:
        job = Job.read(Path(job.inputs["data"]))
    return Path(job.folder, DATA)


def _section(name: str, described: dict[str, Any], cells: list[Cell]) -> Section:
    title = described.get("title") or name.replace("_", " ").capitalize()
    return Section(name, title, described.get("note", ""), described.get("figures", []), cells)
