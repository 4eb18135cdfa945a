"""The output folder, which is replaced whole or not at all, and the CSV files in it."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from horotree.datasets.sheets import listed
from horotree.errors import InputError
from horotree.files import SCRATCH_PREFIX, scratch_folder

FORMAT_VERSION = 1
METRICS = "metrics.json"
# What a spreadsheet would run as a formula. Plain "-5", "+44 20" and "@name" are not.
FORMULA = re.compile(r"\s*(=|[-+@].*[(|!])", re.S)
QUOTED = re.compile(r'[",\r\n]')
CELLS_AT_ONCE = 500_000


def check_replaceable(folder: Path, command: str, inputs: Sequence[Path]) -> None:
    """Refuse a folder unless it is new, empty, or holds only what `command` wrote there."""
    folder = folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out {folder} is a file")
    present = {path.name for path in folder.glob("*")} - {".DS_Store", "Thumbs.db"}
    present -= {path.name for path in folder.glob(f"{SCRATCH_PREFIX}*")}  # of a killed run
    if not present:
        return
    if foreign := present - _written_by(command, folder):
        raise InputError(
            f"--out {folder} holds files that `horotree {command}` did not write, which would be "
            f"lost: {listed(sorted(foreign))}. Choose a new or empty folder"
        )
    if any(path.exists() and path.resolve().is_relative_to(folder) for path in inputs):
        raise InputError(f"--out {folder} holds an input, which would be lost")
    if folder == Path.cwd() or os.path.ismount(folder):
        raise InputError(f"--out {folder} cannot be replaced while in use; choose a folder in it")


def _written_by(command: str, folder: Path) -> set[str]:
    try:
        record = json.loads((folder / METRICS).read_text("utf-8"))
        return set(record["files"]) if record["command"] == f"horotree {command}" else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


@contextmanager
def results_folder(folder: Path, command: str, metrics: dict[str, Any]) -> Iterator[Path]:
    """Yield a scratch folder. If the block succeeds, it gains metrics.json and becomes `folder`."""
    folder = folder.resolve()
    check_replaceable(folder, command, [])
    occupied = (folder / METRICS).exists()
    # An empty folder is filled where it stands, for it may be a mount point or the current one.
    home = folder if folder.is_dir() and not occupied else folder.parent
    for left_over in folder.glob(f"{SCRATCH_PREFIX}*"):
        shutil.rmtree(left_over, ignore_errors=True)
    with scratch_folder(home) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        yield new
        files = sorted([METRICS, *(path.name for path in new.iterdir())])
        record = {"format_version": FORMAT_VERSION, "command": f"horotree {command}"}
        text = json.dumps(record | metrics | {"files": files}, indent=2, ensure_ascii=False)
        (new / METRICS).write_text(text + "\n", "utf-8", errors="backslashreplace")
        if home == folder:
            for name in files:
                (new / name).rename(folder / name)
            return
        try:
            if occupied:
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)


def write_csv(path: Path, **columns: list[str] | NDArray) -> None:
    """Write text as it was typed, except that a formula gets the apostrophe that makes it text."""
    n_rows, step = len(next(iter(columns.values()))), 1 + CELLS_AT_ONCE // len(columns)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(columns) + "\n")
        for start in range(0, n_rows, step):
            cells = (_cells(column[start : start + step]) for column in columns.values())
            file.write("\n".join(pc.binary_join_element_wise(*cells, ",").to_pylist()) + "\n")


def _cells(column: list[str] | NDArray) -> pa.Array:
    """Arrow prints numbers several times faster than Python, but its writer quotes all text."""
    if not isinstance(column, list):
        return pa.array(column).cast(pa.string())
    texts = (f"'{text}" if FORMULA.match(text) else text for text in column)
    return pa.array('"' + t.replace('"', '""') + '"' if QUOTED.search(t) else t for t in texts)


def write_points(path: Path, ids: list[str], points: NDArray) -> None:
    """Write ids and coordinates with all their digits, which points near the boundary need."""
    write_csv(path, id=ids, **{f"x{j + 1}": column for j, column in enumerate(points.T)})
