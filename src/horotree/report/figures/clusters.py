"""Flat clusters of points in the plane."""

from matplotlib.figure import Figure

from horotree.report.plotting import class_colours, panels
from horotree.report.results import Section


def draw(section: Section) -> Figure:
    """The first two features, coloured by the clusters of the first seed."""
    figure, grid = panels(section.cells, 2.2, 1.9)
    for axes, cell in grid:
        colours, points = class_colours(cell.arrays()["clusters"]), cell.data.features
        assert points is not None
        axes.scatter(points[:, 0], points[:, 1], c=colours, s=7, linewidths=0)
        axes.set_axis_off()
    return figure
