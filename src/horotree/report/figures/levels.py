"""Accuracy at each level of the class tree."""

import numpy as np
from matplotlib.figure import Figure

from horotree.report.plotting import PALETTE
from horotree.report.results import Section

LEVELS = {"root_acc": "root", "internal_acc": "internal", "acc": "leaf"}


def draw(section: Section) -> Figure:
    """Clustering accuracy against the roots, internal nodes and leaves: mean ± deviation."""
    datasets = {cell.dataset: cell.dataset_title for cell in section.cells}
    figure = Figure(figsize=(1.2 + 3.6 * len(datasets), 2.8), layout="constrained")
    row = figure.subplots(1, len(datasets), sharey=True, squeeze=False)[0]
    for axes, (dataset, title) in zip(row, datasets.items(), strict=True):
        cells = [cell for cell in section.cells if cell.dataset == dataset]
        width = 0.8 / len(cells)
        for place, cell in enumerate(cells):
            values = np.array([[run["metrics"][key] for key in LEVELS] for run in cell.runs])
            axes.bar(
                np.arange(len(LEVELS)) + (place + 0.5) * width - 0.4,
                values.mean(axis=0),
                width,
                yerr=values.std(axis=0, ddof=min(1, len(values) - 1)),
                color=PALETTE[place],
                label=cell.method_title,
            )
        axes.set(title=title, ylim=(0, 1))
        axes.set_xticks(range(len(LEVELS)), LEVELS.values())
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside right center")
    return figure
