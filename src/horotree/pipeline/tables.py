"""Rebuilds a suite's tables from a runs.csv alone."""

from pathlib import Path

import pandas as pd

from horotree.errors import InputError
from horotree.pipeline.config import load_config
from horotree.report.claims import judge
from horotree.report.tables import KEY, readable, summarise, write_tables


def rebuild(runs_file: Path, folder: Path) -> list[str]:
    """Write a table per experiment and one of the suites' claims; return their names."""
    runs, config, plus = _read(runs_file), load_config("paper"), load_config("plus")
    config = config.model_copy(update={"methods": plus.methods | config.methods})
    stated = [claim.model_dump() for claim in (*config.claims.values(), *plus.claims.values())]
    datasets = {name: config.dataset_title(name) for name in set(runs["dataset"])}
    methods = {name: config.method_title(name) for name in set(runs["method"])}
    tables = {}
    for name, rows in runs.groupby("experiment", sort=False):
        summary = summarise(rows)
        tables[name] = summary, readable(summary, datasets, methods)
    if len(claims := judge(runs, stated, datasets)):
        tables["claims"] = claims, claims
    for name, (numbers, text) in tables.items():
        write_tables(folder / name, numbers, text)
    return list(tables)


def _read(path: Path) -> pd.DataFrame:
    kinds = dict.fromkeys(KEY, str) | {"seed": int, "value": float}
    try:
        runs = pd.read_csv(path, usecols=list(kinds), dtype=kinds, keep_default_na=False)
    except ValueError as error:
        raise InputError(f"{path} is not a runs.csv as horotree writes it: {error}") from None
    # An experiment's name becomes a file's.
    if len(odd := runs[~runs["experiment"].str.fullmatch(r"\w[\w-]*")]):
        raise InputError(f"{path}: {odd['experiment'].iloc[0]!r} cannot name an experiment")
    if len(twice := runs[runs.duplicated([*KEY, "seed"])]):
        raise InputError(f"{path}, row {twice.index[0] + 2}: this seed and metric came before")
    return runs
