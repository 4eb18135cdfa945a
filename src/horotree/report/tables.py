"""An experiment's table: our mean and deviation over seeds, beside the quoted published value."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from horotree.evaluation.verdicts import verdict
from horotree.files import write_text
from horotree.paths import ROOT

KEY = ["experiment", "dataset", "method", "metric"]
ACRONYMS = {"auc", "ap", "acc", "nmi", "ari", "cpu"}
TEX = {"±": r"$\pm$", "→": r"$\to$", "γ": r"$\gamma$", "λ": r"$\lambda$"}


def published(*names: str) -> pd.DataFrame:
    """Numbers that are quoted from the papers: the KEY, `quoted` and `quoted_from`."""
    numbers = pd.concat(pd.read_csv(ROOT / "data/published" / f"{name}.csv") for name in names)
    return numbers.rename(columns={"value": "quoted", "source": "quoted_from"})


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """One row per KEY: `seeds`, `mean`, `deviation`, and any `quoted` value with our `verdict`.

    Methods that a paper lists beside these, and that horotree does not run, have only `quoted`.
    """
    values = runs.groupby(KEY, sort=False)["value"]
    summary = values.agg(seeds="count", mean="mean", deviation="std").reset_index()
    quoted = published("hgcae", "ultrametric")
    summary = summary.merge(quoted, on=KEY, how="left", validate="one_to_one")
    summary["verdict"] = [
        "" if pd.isna(row.quoted) else verdict(row.mean, row.deviation, row.quoted)
        for row in summary.itertuples()
    ]
    others = published("context").merge(summary[KEY[:2]].drop_duplicates())
    return pd.concat([summary, others.assign(seeds=0, verdict="")], ignore_index=True)


def readable(
    summary: pd.DataFrame, datasets: Mapping[str, str], methods: Mapping[str, str]
) -> pd.DataFrame:
    """The summary as text, one row per data set and method, under the titles given for them."""
    quoted_metrics = set(summary["metric"][summary["quoted"].notna()])
    rows = []
    for (dataset, method), group in summary.groupby(["dataset", "method"], sort=False):
        row = {"Data set": datasets.get(dataset, dataset), "Method": methods.get(method, method)}
        row["Seeds"] = str(group["seeds"].max() or "not run")
        for entry in group.to_dict("records"):
            metric, mean = entry["metric"], entry["mean"]
            heading = " ".join(w.upper() if w in ACRONYMS else w for w in metric.split("_"))
            heading = heading[0].upper() + heading[1:]
            row[heading] = " ± ".join(_number(entry[k], mean) for k in ("mean", "deviation")).strip(
                "± "
            )
            if metric in quoted_metrics:
                judged = entry["verdict"] and f" (ours {entry['verdict']})"
                row[f"{heading} (quoted)"] = _number(entry["quoted"], 1) + judged
        rows.append(row)
    return pd.DataFrame(rows).fillna("")


def write_tables(stem: Path, numbers: pd.DataFrame, text: pd.DataFrame) -> None:
    """Write the numbers as CSV, and the text as Markdown and as LaTeX for booktabs."""
    write_text(stem.with_suffix(".csv"), numbers.to_csv(index=False))
    for suffix, style, table in [
        (".md", "github", text.replace(r"\|", r"\\|", regex=True)),
        (".tex", "latex_booktabs", text),
    ]:
        page = tabulate(table.to_numpy().tolist(), list(table), style, disable_numparse=True)
        if suffix == ".tex":
            page = page.translate(str.maketrans(TEX))
        write_text(stem.with_suffix(suffix), page + "\n")


def _number(value: float, scale: float) -> str:
    """Three decimals, or three digits in a cell whose mean, the `scale`, is under 0.01."""
    if pd.isna(value):
        return ""
    return f"{value:.3f}" if abs(scale) >= 0.01 or not scale else f"{value:.2e}"
