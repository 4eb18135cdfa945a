"""The commands that run the workflow and show its runs."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from cyclopts import Parameter
from cyclopts.validators import Number

from horotree.errors import InputError
from horotree.paths import ROOT

Count = Annotated[int, Parameter(validator=Number(gt=0))]


def reproduce(
    suite: str = "demo",
    /,
    *overrides: str,
    cores: Annotated[int | None, Parameter(validator=Number(gt=0))] = None,
    dry_run: Annotated[bool, Parameter(negative=())] = False,
    profile: str | None = None,
) -> None:
    """Run a suite of experiments, and write its report to results/SUITE.

    Parameters
    ----------
    suite
        The name of a file in conf/suite, such as demo, graphs, ultrametric, images or paper.
    overrides
        Settings as key=value, such as seeds=10 or methods.gae.learning_rate=0.02.
    cores
        How many cores to use; all by default.
    dry_run
        List the jobs that would run, and run none.
    profile
        A Snakemake profile: slurm, or a folder that holds your own.
    """
    if "=" in suite:
        suite, overrides = "demo", (suite, *overrides)
    if not os.access(".", os.W_OK):
        raise InputError(f"results go under the working directory, and {Path.cwd()} is read-only")
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    if profile:
        bundled = ROOT / "profiles" / profile
        command += [
            "--profile",
            profile if Path(profile).is_dir() or not bundled.is_dir() else str(bundled),
        ]
    if cores or not profile:
        command += ["--cores", str(cores or "all")]
    command += ["--dry-run"] * dry_run
    # On a cluster Snakemake shows its --config to a shell, so nothing in it may be code.
    settings = " ".join(quote(override, safe="=[],+/") for override in overrides)
    os.execv(sys.executable, [*command, "--config", f"suite={suite}", f"overrides={settings}"])


def dashboard(*, port: Annotated[int, Parameter(validator=Number(gt=0, lt=2**16))] = 5000) -> None:
    """Serve the MLflow UI on 127.0.0.1, with every finished job and those still training.

    Parameters
    ----------
    port
        The port to listen on.
    """
    from horotree.pipeline.dashboard import serve

    serve(port)


def tables(runs: Path, /, *, out: Path) -> None:
    """Rebuild the Markdown, CSV and LaTeX tables from a runs.csv.

    Parameters
    ----------
    runs
        A suite's runs.csv, or the recorded one in docs/results.
    out
        The folder to write to.
    """
    from horotree.pipeline.tables import rebuild

    print(f"Wrote {', '.join(rebuild(runs, out)) or 'no table'} to {out}")


def tune(
    method: str,
    dataset: str,
    /,
    *overrides: str,
    stage: Literal["links", "clusters"] = "links",
    experiment: str | None = None,
    trials: Count = 20,
    seeds: Count = 1,
    max_width: Annotated[int, Parameter(validator=Number(gte=8))] = 256,
) -> None:
    """Search a method's settings on one data set, and write the best to conf/overlay.

    Parameters
    ----------
    method
        The name of a file in conf/method.
    dataset
        The name of a file in conf/dataset.
    overrides
        Settings as key=value. One such as methods.hgcae_p.dim=5 is left out of the search.
    stage
        Judge by validation edges (links) or by modularity (clusters).
    experiment
        Search for this experiment of the graphs suite, with its stage, settings and options.
    trials
        How many trials to spend, counting those of earlier calls.
    seeds
        How many seeds each trial is averaged over.
    max_width
        The widest layer to try.
    """
    from horotree.pipeline import tuning

    path = tuning.tune(experiment or stage, dataset, method, overrides, trials, seeds, max_width)
    print(f"Wrote {path}; apply it with `horotree reproduce SUITE '+overlay=[{path.stem}]'`")
