"""The look that all figures share: a style, a grid of panels, and colours for classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from horotree.report.results import Cell

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "savefig.bbox": "tight",
    "savefig.dpi": 130,
    "text.parse_math": False,
}

# Ten strong colours, then their pale partners.
PALETTE = colormaps["tab20"](np.r_[0:20:2, 1:20:2])
UNKNOWN = (0.8, 0.8, 0.8, 1.0)


def class_colours(labels: np.ndarray) -> np.ndarray:
    """An RGBA row for each label, grey where it is unknown."""
    return np.where(labels[:, None] < 0, UNKNOWN, PALETTE[labels % len(PALETTE)])


def class_legend(figure: Figure, names: Sequence[str]) -> None:
    """Name the classes' colours below the panels."""
    names = [name.rpartition("/")[2] or name for name in names]
    if 0 < len(names) <= len(PALETTE):
        patches = [Patch(color=PALETTE[index], label=name) for index, name in enumerate(names)]
        columns = len(names) if max(map(len, names)) < 4 else 4
        figure.legend(handles=patches, loc="outside lower center", ncols=columns)


def panels(
    cells: Sequence[Cell], width: float = 3.2, height: float = 3.2
) -> tuple[Figure, list[tuple[Axes, Cell]]]:
    """A titled panel for each cell: a row per data set and a column per method, where they fit."""
    columns = min(len({cell.method for cell in cells}), 8)
    if columns == 1:
        columns = min(len(cells), 3)
    rows = -(-len(cells) // columns)
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, [
        (figure.add_subplot(rows, columns, n, title=f"{c.dataset_title}\n{c.method_title}"), c)
        for n, c in enumerate(cells, start=1)
    ]
