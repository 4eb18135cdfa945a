"""Holds each setting against the code that will receive it, before any job starts."""

from collections.abc import Callable, Iterable
from inspect import signature
from pkgutil import resolve_name
from typing import Any

from horotree.errors import InputError
from horotree.estimators.parameters import check_settings
from horotree.pipeline.config import Config, Settings
from horotree.pipeline.plan import STAGES, Plan


def check_plan(plan: Plan, overrides: Iterable[str] = ()) -> None:
    """Check what the plan uses, and any other method that an override touches.

    This imports the estimators, which takes seconds.
    """
    config = plan.config
    keys = [text.lstrip("+").split("=")[0].split(".") for text in overrides]
    touched = {key[1] for key in keys if key[0] == "methods" and len(key) > 1}
    for name in sorted(plan.methods | (touched & config.methods.keys())):
        check_method(config, name)
    for name in config.experiments:
        _check_cells(config, name)
    for job in plan.jobs.values():
        if job.stage == "dataset":
            key = f"sources.{job.name}"
            reader = _resolve(job.settings["target"], key)
            _check_call(reader, job.files, job.settings["options"], f"{key}.options")
        elif "seeds" in job.settings:
            key = f"experiments.{job.settings['experiment']}"
            forced = config.experiments[job.settings["experiment"]].settings
            check_settings(resolve_name(job.settings["target"]), forced, f"{key}.settings.")
            stage = resolve_name(f"horotree.pipeline.stages.{job.stage}.run")
            _check_call(stage, [job], job.settings["options"], f"{key}.options")


def check_method(config: Config, name: str) -> None:
    """Check one method's own settings and those of each of its cells."""
    method, key = config.methods[name], f"methods.{name}"
    estimator = _resolve(method.target, f"{key}._target_")
    check_settings(estimator, method.settings, f"{key}.")
    if "random_state" in method.settings:
        raise InputError(f"{key}.random_state: seeds count from 0; set `seeds` to their number")
    for stage, cells in method.cells.items():
        if not (STAGES / f"{stage}.py").is_file():
            raise InputError(f"{key}.cells.{stage}: there is no such stage")
        _check_by_dataset(config, estimator, cells, f"{key}.cells.{stage}")


def _check_cells(config: Config, experiment: str) -> None:
    for name, cells in config.experiments[experiment].cells.items():
        key = f"experiments.{experiment}.cells.{name}"
        if name not in config.methods:
            raise InputError(f"{key}: there is no such method")
        estimator = _resolve(config.methods[name].target, f"methods.{name}._target_")
        _check_by_dataset(config, estimator, cells, key)


def _check_by_dataset(config: Config, estimator: Any, cells: dict[str, Settings], key: str) -> None:
    for dataset, settings in cells.items():
        if dataset not in config.sources:
            raise InputError(f"{key}.{dataset}: there is no such data set")
        check_settings(estimator, settings, f"{key}.{dataset}.")


def _resolve(target: str, key: str) -> Any:
    try:
        return resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{key}: cannot import {target}: {error}") from None


def _check_call(
    function: Callable[..., Any], arguments: list[Any], options: dict[str, Any], key: str
) -> None:
    try:
        signature(function).bind(*arguments, **options)
    except TypeError as error:
        raise InputError(f"{key}: {error}") from None
