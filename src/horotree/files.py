"""Checksums, and writes that leave a whole file or none."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

SCRATCH_PREFIX = ".partial-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield an empty folder from which files can be moved into `parent` in one step."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=parent, prefix=SCRATCH_PREFIX) as folder:
            yield Path(folder)
    except OSError as error:
        # A failed write names no file.
        if error.errno and not error.filename:
            error.filename = str(parent)
        raise


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, and move it to `path` if the block succeeds."""
    with scratch_folder(path.parent) as folder:
        yield folder / path.name
        (folder / path.name).replace(path)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    """Write JSON atomically."""
    write_text(path, json.dumps(content, indent=1))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def sha256(path: Path) -> str:
    """The file's SHA-256 in hexadecimal.

    A folder's is that of the dates of its subfolders' subfolders, which change with their files.
    """
    if path.is_dir():
        dates = sorted((str(p.relative_to(path)), p.stat().st_mtime_ns) for p in path.glob("*/*/"))
        return hashlib.sha256(repr(dates).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
