"""The HGCAE paper's random search, judged without test edges or labels."""

import os
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import optuna
from omegaconf import OmegaConf
from optuna.trial import TrialState

from horotree.errors import InputError, TrainingError
from horotree.evaluation.metrics import link_scores
from horotree.files import write_text
from horotree.models.clustering import modularity
from horotree.pipeline.digests import digest
from horotree.pipeline.direct import prepared_plan
from horotree.pipeline.job import Job, Run
from horotree.pipeline.runner import write_result
from horotree.pipeline.stages import links
from horotree.pipeline.tracking import Tracker
from horotree.pipeline.workspace import RESULTS

FOLDER = RESULTS / "tune"
ENDED = (TrialState.COMPLETE, TrialState.PRUNED)
# Tables count their seeds from 0, and never reach this one.
FIRST_SEED = 1000
# The paper fixes HGCAE's. They give a baseline, which has only widths, a search of its own.
LEARNING_RATES = [0.003, 0.01, 0.03, 0.1]


def search_space(max_width: int) -> dict[str, list[Any]]:
    """Section D's choices, then three more that vary across the authors' released settings."""
    widths = [2**power for power in range(3, 12) if 2**power <= max_width]
    return {
        "hidden": widths,
        "dim": widths,
        "curvature": [0.1, 0.5, 1.0, 2.0],
        "learn_curvature": [False, True],
        "feature_weight": [10.0**power for power in range(-6, 4)],
        "activation": ["relu", "elu", "tanh"],
        "dropout": [tenths / 10 for tenths in range(8)],
        "weight_decay": [0.0, 5e-4, 1e-3],
    }


def tune(
    task: str,
    dataset: str,
    method: str,
    overrides: Sequence[str],
    trials: int,
    seeds: int,
    max_width: int,
) -> Path:
    """Search until `trials` have ended, and write the best settings as an overlay.

    `task` is a stage, or an experiment of the `graphs` suite. What the method's own keys or the
    experiment fix is not searched. The same call goes on where it was stopped.
    """
    plan, job = prepared_plan(task, dataset, method, overrides)
    if (stage := job.stage) not in ("links", "clusters"):
        raise InputError(f"{task} is about neither links nor clusters, which a search can judge")
    if job.data.graph is None:
        raise InputError(f"{dataset} has no graph to judge trials by; give it `neighbours`")
    defaults = job.estimator().get_params()
    fixed = plan.config.methods[method].settings | plan.config.experiments[task].settings
    offered = {key: values for key, values in search_space(max_width).items() if key in defaults}
    if offered.keys() == {"hidden", "dim"} and "learning_rate" in defaults:
        offered["learning_rate"] = LEARNING_RATES
    if not (space := {key: values for key, values in offered.items() if key not in fixed}):
        raise InputError(f"{method} has none of the settings that the search covers")

    FOLDER.mkdir(parents=True, exist_ok=True)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        storage=f"sqlite:///{FOLDER.as_posix()}/studies.db",
        study_name=digest(job.folder, space, seeds),
        direction="maximize",
        load_if_exists=True,
    )
    tracker = Tracker(os.environ.get("MLFLOW_TRACKING_URI"))
    while (number := len(ended := study.get_trials(states=ENDED))) < trials:
        study.sampler = optuna.samplers.RandomSampler(seed=number)
        trial = study.ask()
        drawn = _shaped(
            {key: trial.suggest_categorical(key, space[key]) for key in space}, defaults
        )
        if same := [earlier for earlier in ended if earlier.params == trial.params]:
            study.tell(trial, same[0].value, same[0].state)
            continue
        name = f"{job.name}.trial{number}-{study.study_name}"
        settings = job.settings | {"parameters": job.settings["parameters"] | drawn}
        attempt = replace(job, folder=f"{FOLDER.as_posix()}/jobs/{stage}/{name}", settings=settings)
        try:
            runs = [_judge(attempt, FIRST_SEED + seed) for seed in range(seeds)]
        except TrainingError as error:
            print(f"trial {number}: {error}", flush=True)
            study.tell(trial, state=TrialState.PRUNED)
            continue
        write_result(attempt, runs)
        tracker.publish(attempt)
        score = sum(run["metrics"]["score"] for run in runs) / seeds
        print(f"trial {number}: {score:.4f} with {drawn}", flush=True)
        study.tell(trial, score)

    if not study.get_trials(states=(TrialState.COMPLETE,)):
        raise TrainingError("every trial diverged")
    path = Path("conf/overlay", f"{method}_{dataset}_{task}.yaml")
    best = _shaped(study.best_params, defaults)
    if task == stage:
        cell = {"methods": {method: {"cells": {stage: {dataset: best}}}}}
    else:
        cell = {"experiments": {task: {"cells": {method: {dataset: best}}}}}
    head = (
        f"# @package _global_\n# The best of {number} trials, with score {study.best_value:.4f}.\n"
    )
    write_text(path, head + OmegaConf.to_yaml(cell))
    return path


def _shaped(drawn: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """A width becomes a list of one where the method takes a width for each layer."""
    layers = {key for key in drawn if isinstance(defaults[key], list | tuple)}
    return {key: [value] if key in layers else value for key, value in drawn.items()}


def _judge(job: Job, seed: int) -> dict[str, Any]:
    """Links by (AUC + AP)/2 on the validation edges, and clusters by their modularity."""
    data, start = job.data, time.perf_counter()
    assert data.graph is not None
    if job.stage == "links":
        model, split = links.fit(job, seed, **job.settings["options"])
        score = sum(link_scores(*map(model.score_links, split.validation)).values()) / 2
    else:
        model = job.estimator(seed, n_clusters=data.n_classes).fit(data.features, graph=data.graph)
        score = modularity(data.graph, model.labels_)
    run = Run(seed, {"score": score}, model.history_, job.settings["experiment"])
    return asdict(run) | {"seconds": time.perf_counter() - start}
