"""The histogram of distances from the origin, with images from both of its ends."""

import numpy as np
from matplotlib.figure import Figure

from horotree.report.plotting import PALETTE, panels
from horotree.report.results import Section

SHOWN = 8


def draw(section: Section) -> Figure:
    """Hyperbolic distance from the origin (HDO) for the first seed.

    Images are a random draw from the lowest 2% (blue) and from the highest 2% (red).
    """
    cells = [cell for cell in section.cells if cell.arrays()["curvature"]] or section.cells
    figure, grid = panels(cells, width=4.2, height=3.6)
    for axes, cell in grid:
        hdo, images = cell.arrays()["hdo"], cell.source.images
        counts = axes.hist(hdo, bins=40, range=(0, hdo.max() or 1), color="0.6")[0]
        axes.set(xlabel="HDO", ylabel="items")
        if images is None:
            continue
        axes.set_ylim(0, 1.9 * np.max(counts))
        rng = np.random.default_rng(0)
        order, size = np.lexsort((rng.random(len(hdo)), hdo)), max(SHOWN, len(hdo) // 50)
        for end, bottom, colour in [(order[:size], 0.79, 0), (order[-size:], 0.57, 3)]:
            strip = axes.inset_axes((0.02, bottom, 0.96, 0.2), xticks=[], yticks=[])
            row = np.dstack(list(images[rng.permutation(end)[:SHOWN]]))
            strip.imshow(row.transpose(1, 2, 0), cmap="gray_r")
            strip.spines[:].set(visible=True, color=PALETTE[colour], linewidth=2)
    return figure
