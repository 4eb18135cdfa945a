"""One job's data, prepared in this process with no Snakemake: for searches and benchmarks."""

from collections.abc import Sequence
from pathlib import Path

from horotree.datasets.download import fetch
from horotree.errors import InputError
from horotree.pipeline.checks import check_plan
from horotree.pipeline.config import Experiment, Only, load_config
from horotree.pipeline.job import Job
from horotree.pipeline.plan import STAGES, Plan
from horotree.pipeline.runner import run_job


def prepared_job(stage: str, dataset: str, method: str, overrides: Sequence[str] = ()) -> Job:
    """The job is not run. Its data is kept with that of the `graphs` suite."""
    return prepared_plan(stage, dataset, method, overrides)[1]


def prepared_plan(
    task: str, dataset: str, method: str, overrides: Sequence[str] = ()
) -> tuple[Plan, Job]:
    """The same job, and the plan that it is part of. `task` is a stage or a `graphs` experiment."""
    config = load_config("graphs", overrides)
    if task not in config.experiments and not (STAGES / f"{task}.py").is_file():
        raise InputError(f"{task!r} is not one of the experiments {', '.join(config.experiments)}")
    experiment = config.experiments.get(task) or Experiment(stage=task, datasets=[], methods=[])
    cell = {"datasets": [dataset], "methods": [method], "embeddings": None}
    alone = {task: experiment.model_copy(update=cell)}
    config = config.model_copy(update={"experiments": alone, "only": Only()})
    check_plan(plan := Plan(config), overrides)
    for file, (url, checksum) in plan.downloads.items():
        if not Path(file).exists():
            fetch(url, checksum, Path(file))
    *upstream, job, _ = plan.jobs.values()
    for earlier in upstream:
        if not earlier.result.exists():
            run_job(earlier)
    return plan, job
