"""Writes a suite's runs.csv, tables, figures and self-contained report.html."""

import shutil
from base64 import b64encode
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader
from matplotlib import rc_context

from horotree.files import scratch_folder, write_text
from horotree.report.claims import judge
from horotree.report.plotting import STYLE
from horotree.report.results import COLUMNS, Section, Suite
from horotree.report.sizes import sizes
from horotree.report.tables import readable, summarise, write_tables


def write_report(folder: Path, suite: Suite) -> None:
    """An earlier report in the folder stays whole until this one is."""
    with scratch_folder(folder) as scratch:
        for part in ("tables", "figures"):
            (scratch / part).mkdir()
        _write(scratch, suite)
        for path in list(scratch.iterdir()):
            if path.is_dir():
                shutil.rmtree(folder / path.name, ignore_errors=True)
            path.replace(folder / path.name)


def _write(folder: Path, suite: Suite) -> None:
    sections = suite.sections
    parts = [{"section": s, "figures": _figures(folder, s), **_table(folder, s)} for s in sections]
    runs = pd.concat([s.runs for s in sections]) if sections else pd.DataFrame(columns=COLUMNS)
    write_text(folder / "runs.csv", runs.to_csv(index=False))
    cells = [cell for section in sections for cell in section.cells]
    if len(
        claims := judge(runs, suite.claims.values(), {c.dataset: c.dataset_title for c in cells})
    ):
        write_tables(folder / "tables/claims", claims, claims)
    datasets = sizes(cells)
    write_tables(folder / "tables/datasets", datasets, datasets)
    templates = Environment(loader=PackageLoader("horotree", "report"), autoescape=True)
    page = templates.get_template("suite.html").render(
        suite=suite,
        claims=claims.to_dict("split"),
        sizes=datasets.to_dict("split"),
        parts=parts,
        credits=dict.fromkeys(cell.credit for cell in cells if cell.credit),
        commits=sorted({cell.provenance["commit"] for cell in cells}),
        versions=sorted({pair for c in cells for pair in c.provenance["versions"].items()}),
        checksums=sorted({pair for c in cells for pair in c.provenance["checksums"].items()}),
    )
    write_text(folder / "report.html", page)


def _table(folder: Path, section: Section) -> dict[str, Any]:
    if section.runs.empty:
        return {}
    summary = summarise(section.runs)
    text = readable(
        summary,
        {cell.dataset: cell.dataset_title for cell in section.cells},
        {cell.method: cell.method_title for cell in section.cells},
    )
    write_tables(folder / "tables" / section.name, summary, text)
    return {"table": text.to_dict("split"), "sources": summary["quoted_from"].dropna().unique()}


def _figures(folder: Path, section: Section) -> list[dict[str, str]]:
    """Draw each figure to a PNG file. Its caption is the docstring of its `draw`."""
    figures = []
    for name in section.figures:
        draw = import_module(f"horotree.report.figures.{name}").draw
        path = folder / "figures" / f"{section.name}.{name}.png"
        with rc_context(STYLE):
            draw(section).savefig(path)
        figures.append({"caption": draw.__doc__, "png": b64encode(path.read_bytes()).decode()})
    return figures
