"""Runs one job: its stage over every seed, with the curves in a file while it lasts."""

import shutil
import time
from dataclasses import asdict
from importlib import import_module
from typing import Any

from horotree.errors import HorotreeError
from horotree.files import write_json
from horotree.pipeline.digests import job_code
from horotree.pipeline.job import Job
from horotree.pipeline.provenance import provenance
from horotree.progress import History, epoch_listener

FORMAT_VERSION = 1
SECONDS_BETWEEN_CURVES = 2.0


def run_job(job: Job) -> None:
    """The result is written only once every seed has succeeded."""
    if job_code(job.stage, job.settings) != job.code:
        raise HorotreeError(f"the code of {job.name} changed after the run began; run it again")
    stage = import_module(f"horotree.pipeline.stages.{job.stage}")
    runs: list[dict[str, Any]] = []
    start = shown = time.perf_counter()

    def show(curves: History) -> None:
        nonlocal shown
        if time.perf_counter() - shown > SECONDS_BETWEEN_CURVES:
            done = {run["seed"] for run in runs}
            seed = min(set(job.settings.get("seeds", [0])) - done, default=0)
            write_json(
                job.progress,
                {run["seed"]: run["curves"] for run in runs if run["curves"]} | {seed: curves},
            )
            shown = time.perf_counter()

    listening = epoch_listener.set(show)
    try:
        for run in stage.run(job, **job.settings.get("options", {})) or ():
            seconds, start = time.perf_counter() - start, time.perf_counter()
            experiment = run.experiment or job.settings["experiment"]
            runs.append(asdict(run) | {"experiment": experiment, "seconds": seconds})
            scores = ", ".join(f"{name} {value:.4g}" for name, value in run.metrics.items())
            print(f"{job.name}, seed {run.seed}: {scores} ({seconds:.1f} s)", flush=True)
    finally:
        epoch_listener.reset(listening)
        job.progress.unlink(missing_ok=True)
    write_result(job, runs)
    shutil.rmtree(job.checkpoints, ignore_errors=True)


def write_result(job: Job, runs: list[dict[str, Any]]) -> None:
    parameters = job.estimator().get_params(deep=False) if runs else {}
    parameters.pop("checkpoints", None)
    result = {"runs": runs, "parameters": parameters, "provenance": provenance(job)}
    write_json(job.result, {"format_version": FORMAT_VERSION, **result})
