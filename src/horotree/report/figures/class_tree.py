"""The hierarchy of each data set's classes."""

from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from horotree.report.plotting import PALETTE
from horotree.report.results import Section


def draw(section: Section) -> Figure:
    """Each data set's roots, internal nodes and classes, which no method is shown."""
    cells = {cell.dataset: cell for cell in section.cells}.values()
    figure = Figure(figsize=(4.4 * len(cells), 3.4), layout="constrained")
    for axes, cell in zip(figure.subplots(1, len(cells), squeeze=False)[0], cells, strict=True):
        paths = [tuple(name.split("/")) for name in cell.data.class_names]
        rows = {
            node: np.mean([row for row, other in enumerate(paths) if other[: len(node)] == node])
            for node in {path[:depth] for path in paths for depth in range(1, len(path) + 1)}
        }
        for row, path in enumerate(paths):
            for parent, child in pairwise(path[: depth + 1] for depth in range(len(path))):
                ends = [len(parent), len(child)], [rows[parent], rows[child]]
                axes.plot(*ends, color="0.7", linewidth=0.8)
            colour = PALETTE[row % len(PALETTE)]
            axes.plot(len(path), row, "o", color=colour)
            axes.text(len(path) + 0.1, row, path[-1], va="center")
        for node in rows.keys() - set(paths):
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.text(len(node), rows[node], node[-1], ha="center", va="center", bbox=box)
        axes.set(title=cell.dataset_title, xlim=(0.5, 4.2), ylim=(len(paths) - 0.5, -0.5))
        axes.set_axis_off()
    return figure
