"""One job's data, prepared in this process with no Snakemake: for searches and benchmarks."""

from collections.abc import Sequence
from pathlib import Path

from horotree.datasets.download import fetch
from horotree.pipeline.checks import check_plan
from horotree.pipeline.config import Experiment, Only, load_config
from horotree.pipeline.job import Job
from horotree.pipeline.plan import Plan
from horotree.pipeline.runner import run_job


def prepared_job(stage: str, dataset: str, method: str, overrides: Sequence[str] = ()) -> Job:
    """The job is not run. Its data is kept with that of the `graphs` suite."""
    return prepared_plan(stage, dataset, method, overrides)[1]


def prepared_plan(
    stage: str, dataset: str, method: str, overrides: Sequence[str] = ()
) -> tuple[Plan, Job]:
    """The same job, and the plan that it is part of."""
    alone = {stage: Experiment(stage=stage, datasets=[dataset], methods=[method])}
    config = load_config("graphs", overrides).model_copy(
        update={"experiments": alone, "only": Only()}
    )
    check_plan(plan := Plan(config), overrides)
    for file, (url, checksum) in plan.downloads.items():
        if not Path(file).exists():
            fetch(url, checksum, Path(file))
    *upstream, job, _ = plan.jobs.values()
    for earlier in upstream:
        if not earlier.result.exists():
            run_job(earlier)
    return plan, job
