"""The top of each tree."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from horotree.graphs.dendrogram import Dendrogram
from horotree.report.plotting import class_colours, class_legend, panels
from horotree.report.results import Section

MERGES_SHOWN = 200


def draw(section: Section) -> Figure:
    """The 200 highest merges of the first seed, over a strip with each item's class.

    The dashed line is the cut that was scored.
    """
    few = len(section.cells) <= 3
    figure, grid = panels(section.cells, *((5.5, 3.2) if few else (2.8, 2.1)))
    for axes, cell in grid:
        saved, labels = cell.arrays(), cell.data.labels
        classes = saved["clusters"] if labels is None else labels
        _tree(axes, Dendrogram.from_linkage(saved["linkage"]), classes, saved["clusters"].max() + 1)
    if len({cell.dataset for cell in section.cells}) == 1:
        class_legend(figure, section.cells[0].data.class_names)
    return figure


def _tree(axes: Axes, tree: Dendrogram, classes: np.ndarray, n_clusters: int) -> None:
    n, top = tree.n_leaves, tree.heights.max() or 1
    shown = np.arange(max(n - 1 - MERGES_SHOWN, 0), n - 1)
    x, y = tree.starts + tree.sizes / 2, np.zeros(2 * n - 1)
    y[n + shown] = tree.heights[shown]
    brackets = []
    for node, (a, b) in zip(n + shown, tree.children[shown], strict=True):
        x[node] = (x[a] + x[b]) / 2
        brackets.append([(x[a], y[a]), (x[a], y[node]), (x[b], y[node]), (x[b], y[b])])
    axes.add_collection(LineCollection(brackets, colors="0.25", linewidths=0.6))
    if 1 < n_clusters < n:
        level = tree.heights[n - n_clusters - 1 :][:2].mean()
        axes.axhline(level, color="0.5", linestyle="--", linewidth=0.6)
    strip = class_colours(classes[np.argsort(tree.starts[:n])])
    axes.imshow(strip[None], extent=(0, n, -0.12 * top, 0), aspect="auto")
    axes.set(xlim=(0, n), ylim=(-0.12 * top, 1.03 * top), xticks=[])
    axes.spines["bottom"].set_visible(False)
