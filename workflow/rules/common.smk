import shlex
import subprocess
import sys
from urllib.parse import unquote

from snakemake.settings.types import DeploymentMethod

from horotree.errors import InputError
from horotree.paths import ROOT
from horotree.pipeline.checks import check_plan
from horotree.pipeline.config import load_config
from horotree.pipeline.job import RESULT, SPEC
from horotree.pipeline.plan import Plan
from horotree.pipeline.tracking import receipt
from horotree.pipeline.workspace import DOWNLOADS, RESULTS, check_submittable, claim


def make_plan(suite="demo", overrides="", **unknown):
    if unknown:
        raise InputError(f"--config takes suite and overrides, not {', '.join(unknown)}")
    overrides = [unquote(word) for word in shlex.split(str(overrides or ""))]
    plan = Plan(load_config(str(suite), overrides))
    # A plan that has been written before has passed these checks, which take seconds.
    if not Path(plan.report.folder, SPEC).exists():
        check_plan(plan, overrides)
    return plan


try:
    plan = make_plan(**config)
except (InputError, OSError) as error:
    sys.exit(f"error: {error}")

PIPELINE = [sys.executable, "-m", "horotree.pipeline"]
# With `--sdm conda` jobs activate the environment that environment.yml has made. Snakemake cannot
# make it itself, since that file installs the checkout.
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
ENVIRONMENT = "horotree" if USES_CONDA else str(ROOT / "environment.yml")


def command(arguments):
    """Snakemake limits the threads of every numerical library but numba. Messages go to the
    terminal as well as the log, since a full disk keeps no log."""
    program = shlex.join(PIPELINE).replace("{", "{{").replace("}", "}}")
    return f"NUMBA_NUM_THREADS={{threads}} {program} {arguments} 2>&1 | tee {{log:q}}"


RUN_JOB = command("job {output:q}")


def folder_of(stage):
    return f"{plan.folder.as_posix()}/jobs/{stage}/{{job}}"


def result_of(stage):
    return f"{folder_of(stage)}/{RESULT}"


def log_of(stage):
    return f"{folder_of(stage)}/log.txt"


def job_of(stage, wildcards):
    return plan.jobs[folder_of(stage).format(job=wildcards.job)]


def gpus_of(stage):
    def gpus(wildcards):
        job = job_of(stage, wildcards)
        return job.device.startswith("cuda") * job.settings["parameters"].get("devices", 1)

    return gpus


def inputs_of(stage):
    def inputs(wildcards):
        job = job_of(stage, wildcards)
        # Data files count by their checksums, which the job's digest covers, not by their dates.
        # A user's own are left out: on a cluster Snakemake would show their names to a shell.
        downloads = [ancient(file) for file in job.files if file in plan.downloads]
        return [*downloads, *job.upstream_results]

    return inputs


onstart:
    try:
        if workflow.non_local_exec:
            check_submittable(*config.values())
        claim()
        plan.write()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


onerror:
    if not plan.report.result.exists():
        subprocess.run([*PIPELINE, "partial_report", plan.report.folder])
