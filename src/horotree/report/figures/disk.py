"""Two-dimensional embeddings."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from horotree.report.plotting import class_colours, class_legend, panels
from horotree.report.results import Section


def draw(section: Section) -> Figure:
    """The first seed's embeddings, coloured by class. A circle is the rim of a Poincaré disk."""
    figure, grid = panels(section.cells, height=3.7)
    for axes, cell in grid:
        saved, labels = cell.arrays(), cell.data.labels
        points, c = saved["embedding"][:, :2], float(saved["curvature"])
        if c:
            points = points * np.sqrt(c)
            axes.add_patch(Circle((0, 0), 1, fill=False, color="0.4", linewidth=0.7))
        # Rows are often sorted by class, and the last class would hide the others.
        order = np.random.default_rng(0).permutation(len(points))
        colours = class_colours(saved["clusters"] if labels is None else labels)
        axes.scatter(points[order, 0], points[order, 1], c=colours[order], s=5, linewidths=0)
        axes.set_aspect("equal", adjustable="datalim")
        axes.set_axis_off()
    if len({cell.dataset for cell in section.cells}) == 1:
        class_legend(figure, section.cells[0].data.class_names)
    return figure
