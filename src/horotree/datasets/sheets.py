"""Delimited text, spreadsheets and Parquet files as columns of cells, kept as they were typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from horotree.datasets.cells import is_number, name_key
from horotree.errors import InputError

MAX_BYTES = 2 * 1024**3
SAMPLE_ROWS = 200
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
COMMENT = re.compile(r"[#%]([ #%]|$)|```|sep=.$")

Row = tuple[int, list[str]]
"""A line number and the cells on that line."""


@dataclass(frozen=True)
class Sheet:
    """Columns of equal length, with the file's line number for each row.

    Cells are text, or numbers where the format is typed. `names` is None until a header is known.
    """

    path: Path
    columns: list[pa.Array]
    lines: NDArray[np.int64]
    names: list[str] | None = None
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def name(self, column: int) -> str:
        """The column's header, or its position from 1."""
        return (self.names and self.names[column]) or str(column + 1)

    def where(self, row: int, column: int) -> str:
        """A cell's address, for messages."""
        return f"{self.path}, row {self.lines[row]}, column {self.name(column)!r}"

    def text(self, column: int) -> pa.Array:
        """A column as text, with "" for an empty cell."""
        return self.columns[column].cast(pa.large_string()).fill_null("")

    def head(self, n_rows: int) -> list[list[str]]:
        """The first rows, as text."""
        top = self.rows(slice(n_rows))
        columns = (top.text(j).to_pylist() for j in range(len(self.columns)))
        return [list(row) for row in zip(*columns, strict=True)]

    def rows(self, span: slice) -> Self:
        """The same sheet, cut down to a run of rows."""
        return replace(self, columns=[c[span] for c in self.columns], lines=self.lines[span])

    def without_title(self) -> Self:
        """The sheet without leading rows of a single word, which a spreadsheet pads to width."""
        filled = [[cell for cell in row if cell] for row in self.head(10)]
        top = next((i for i, row in enumerate(filled) if len(row) > 1 or not _has_word(row)), 0)
        notes = self.notes + _skipped(self.lines[:top].tolist())
        return replace(self.rows(slice(top, None)), notes=notes)

    def below(self, header: int) -> Self:
        """The rows under the given header row, which names the columns."""
        if header + 1 >= len(self):
            raise InputError(f"{self.path} has a header and no rows under it")
        notes = self.notes + _skipped(self.lines[:header].tolist())
        names = self.head(header + 1)[header]
        return replace(self.rows(slice(header + 1, None)), names=names, notes=notes)

    def find(self, wanted: str | int) -> int:
        """The index of a column given by name, or by position: 1 is the first, -1 the last."""
        wanted, width = str(wanted), len(self.columns)
        names = [self.name(j) for j in range(width)]
        found = [j for j, name in enumerate(names) if name == wanted] or [
            j for j, name in enumerate(names) if name_key(name) == name_key(wanted)
        ]
        if len(found) > 1:
            raise InputError(f"{self.path} has {len(found)} columns named {wanted!r}")
        if found:
            return found[0]
        if re.fullmatch(r"-?\d+", wanted) and 0 < abs(position := int(wanted)) <= width:
            return position - 1 if position > 0 else width + position
        raise InputError(f"{self.path} has no column {wanted!r}; it has {listed(names, 12)}")


def listed(names: Iterable[object], most: int = 5) -> str:
    """The first few names, quoted, and how many more there are."""
    shown = [repr(str(name)[:60]) for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def file_kind(path: Path) -> str:
    """The lower-case extension, looking through compression and a ``#sheet`` ending."""
    name = re.sub(r"\.(gz|bz2|zst)$", "", _split_sheet_name(path)[0].name.lower())
    return Path(name).suffix


@contextmanager
def reading(path: Path, form: str) -> Iterator[None]:
    """Check that a file is there, and turn any complaint of its parser into an InputError."""
    if not path.is_file():
        raise InputError(f"{path} is {'a folder, not a file' if path.is_dir() else 'not there'}")
    if not 0 < path.stat().st_size <= MAX_BYTES:
        problem = "is over the limit of 2 GiB" if path.stat().st_size else "is empty"
        raise InputError(f"{path} {problem}")
    try:
        yield
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(f"{path}: {error}. Name its encoding with --encoding") from error
    except Exception as error:  # Each parser has its own family of errors for a damaged file.
        raise InputError(f"{path} cannot be read as {form}: {error}") from error


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """A text file's contents, decompressed if its name ends in .gz, .bz2 or .zst."""
    with reading(path, "text"), io.TextIOWrapper(pa.input_stream(path), encoding) as stream:
        text = stream.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} unpacks to over the limit of 2 GiB")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, row {line}: a NUL byte. If the file is text, set --encoding")
    return text.removeprefix("\ufeff")


def read_sheet(path: Path, encoding: str = "utf-8") -> Sheet:
    """Read any file of rows and columns. A header, unless the format marks it, stays as a row."""
    if file_kind(path) in PARQUET:
        return _read_parquet(path)
    if file_kind(path) in WORKBOOKS:
        return _read_workbook(path)
    return parse_text(read_text(path, encoding), path)


def parse_text(text: str, path: Path) -> Sheet:
    """Split text at whichever of tab, semicolon, comma, bar and white space makes it a table."""
    lines = text.split("\n")
    content = (line for line in lines if line.strip() and not COMMENT.match(line))
    try:
        separator = _separator(list(islice(content, SAMPLE_ROWS)))
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from error
    return _rectangle(path, _split(lines, separator, path))


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(sample: list[str]) -> str:
    def agreement(separator: str) -> float:
        widths = Counter(len(next(_reader([line], separator, strict=False))) for line in sample)
        return max((n for width, n in widths.items() if width > 1), default=0) / max(len(sample), 1)

    shares = {separator: agreement(separator) for separator in "\t;,| "}
    best = max("\t;,|", key=shares.__getitem__)
    # Tabs and spaces are one separator only where no cell could hold a space of its own.
    only_numbers = all(is_number(word) for line in sample[1:][-20:] for word in line.split())
    if best == "\t" and only_numbers and shares[" "] >= shares[best] and " " in "".join(sample):
        return " "
    return " " if shares[" "] > shares[best] < 0.3 else best


def _split(lines: list[str], separator: str, path: Path) -> Iterator[Row]:
    """Rows of cells, without comments and blank lines. A quoted cell may span several lines."""
    numbered = enumerate(lines, start=1)
    for number, line in numbered:
        if COMMENT.match(line):
            continue
        if '"' not in line:
            cells = line.split(None if separator == " " else separator)
        else:
            rest = chain([line + "\n"], (more + "\n" for _, more in numbered))
            try:
                cells = next(_reader(rest, separator, strict=True))
            except csv.Error as error:
                problem = "a cell opens with a quote and does not end with one"
                raise InputError(f"{path}, row {number}: {problem}") from error
        if any(map(str.strip, cells)):
            yield number, cells


def _rectangle(path: Path, rows: Iterator[Row]) -> Sheet:
    """Columns from rows of the usual width. Words of another width above them are a title."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{path} has no rows")
    widths = Counter(len(cells) for _, cells in sample)
    usual = max(widths, key=lambda width: (widths[width] if width > 1 else 0.5, width))
    start = next(i for i, (_, cells) in enumerate(sample) if len(cells) == usual)
    if start and len(sample[start - 1][1]) == usual - 1 > 1 and _has_word(sample[start - 1][1]):
        # R leaves its row names without a heading; other programs end each row with a separator.
        start -= 1
        has_last = any(cells[-1].strip() for _, cells in sample[start + 1 :])
        sample[start][1].insert(0 if has_last else usual, "")
    if not all(len(cells) == 1 or _has_word(cells) for _, cells in sample[:start]):
        start = 0

    lines: list[int] = []
    parts: list[list[pa.Array]] = [[] for _ in range(usual)]
    rows = chain(sample[start:], rows)
    while block := list(islice(rows, 1 + 1_000_000 // usual)):
        for line, cells in block:
            if len(cells) >= usual and not any(map(str.strip, cells[usual:])):
                del cells[usual:]
                lines.append(line)
            elif cells[0].startswith(("#", "%")):  # With the usual width, it is an id like #tag.
                cells.clear()
            else:
                raise InputError(f"{path}, row {line}: {len(cells)} cells, but most have {usual}")
        texts = pa.array(list(chain.from_iterable(cells for _, cells in block)), pa.large_string())
        flat = pc.utf8_trim_whitespace(texts)
        for j, part in enumerate(parts):
            part.append(flat.take(np.arange(j, len(flat), usual)))
    columns = [pa.concat_arrays(parts.pop(0)) for _ in range(usual)]
    while len(columns) > 1 and not pc.max(pc.binary_length(columns[-1])).as_py():
        columns.pop()
    return Sheet(path, columns, np.array(lines), notes=_skipped([n for n, _ in sample[:start]]))


def _has_word(cells: Sequence[str]) -> bool:
    return any(cell.strip() and not is_number(cell.strip()) for cell in cells)


def _skipped(lines: list[int]) -> list[str]:
    return [f"skipped as a title: row {', '.join(map(str, lines))}"] if lines else []


def _split_sheet_name(path: Path) -> tuple[Path, str | None]:
    book, mark, sheet = path.name.partition("#")
    if mark and book.lower().endswith(WORKBOOKS):
        return path.with_name(book), sheet
    return path, None


def _read_workbook(path: Path) -> Sheet:
    from python_calamine import CalamineWorkbook

    file, wanted = _split_sheet_name(path)
    with reading(file, "a workbook"), CalamineWorkbook.from_path(file) as book:
        sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names}
    tables = [name for name, sheet in sheets.items() if sheet.height > 2 and sheet.width > 1]
    if wanted is None and len(tables) > 1:
        raise InputError(f"{file} has the sheets {listed(tables)}: choose, as '{file}#{tables[0]}'")
    name = wanted or next(iter(tables or sheets))
    if name not in sheets:
        raise InputError(f"{file} has no sheet {name!r}; it has {listed(sheets)}")

    def typed(cell: object) -> str:  # A workbook stores 12 as 12.0.
        return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

    grid = enumerate(sheets[name].to_python(skip_empty_area=False), start=1)
    margin = (sheets[name].start or (0, 0))[1]
    rows = ((line, [typed(cell) for cell in cells[margin:]]) for line, cells in grid)
    return _rectangle(path, (row for row in rows if any(map(str.strip, row[1]))))


def _read_parquet(path: Path) -> Sheet:
    """A column of equally long lists, as embeddings are stored, becomes one column an entry."""
    import pyarrow.parquet as pq

    names, columns, notes = [], [], []
    with reading(path, "Parquet"):
        table = pq.ParquetFile(path).read()
        if not table.num_rows:
            raise InputError(f"{path} has no rows")
        for name, chunks in zip(table.column_names, table.columns, strict=True):
            column = chunks.combine_chunks()
            if pa.types.is_dictionary(column.type):
                column = column.dictionary_decode()
            if hasattr(column, "value_lengths") and len(set(column.value_lengths())) == 1:
                width = len(column[0])
                names += [f"{name}[{j}]" for j in range(width)]
                columns += [pc.list_element(column, j) for j in range(width)]
            elif pa.types.is_nested(column.type) or "binary" in str(column.type):
                notes.append(f"left out, as neither text nor numbers: {name!r}")
            else:
                names.append(name)
                columns.append(column)
        columns = [
            c if pa.types.is_floating(c.type) else c.cast(pa.large_string()) for c in columns
        ]
    return Sheet(path, columns, np.arange(1, table.num_rows + 1), names, notes)
