"""Figures that say how far a result can be trusted, for metrics.json and for the explorer."""

import numpy as np

from horotree.analysis.embedded import Embedded
from horotree.analysis.hierarchy import Hierarchy
from horotree.analysis.items import Items
from horotree.evaluation.hierarchy import dendrogram_purity
from horotree.evaluation.metrics import cluster_scores
from horotree.models.clustering import modularity
from horotree.report.explorer.page import Check

# For each figure: its title, what it means, and the range in which it is no cause for concern.
FIGURES = {
    "share_at_radius_cap": (
        "Points at the radius cap",
        "Points at the largest distance from the origin that the method allows. "
        "If most are there, HDO tells them apart poorly.",
        (0, 0.5),
    ),
    "view_neighbours_kept": (
        "Neighbours kept by the view",
        "Of each item's nearest neighbours in the disk, the share that are also its nearest "
        "in the embedding. The tree, the clusters and HDO come from the full embedding.",
        (0.2, 1),
    ),
    "modularity": (
        "Modularity",
        "The share of edges inside clusters, less the share that chance would give. "
        "Near 0, the clusters are not communities of the graph.",
        (0.1, 1),
    ),
    "acc": ("Accuracy against labels", "After matching clusters to classes one to one.", (0, 1)),
    "nmi": ("NMI against labels", "Normalised mutual information of clusters and classes.", (0, 1)),
    "purity": (
        "Dendrogram purity",
        "Over pairs of one class, that class's mean share of the smallest branch holding both.",
        (0, 1),
    ),
}


def measure(
    items: Items, found: Embedded, hierarchy: Hierarchy, neighbours_kept: float
) -> dict[str, float]:
    """The figures that apply. Items whose labels guided the tree are not scored."""
    figures = {"view_neighbours_kept": neighbours_kept}
    if found.curvature and found.max_radius:
        radii = found.hdo * np.sqrt(found.curvature)
        figures["share_at_radius_cap"] = float(np.mean(radii > 0.99 * found.max_radius))
    if items.graph is not None:
        figures["modularity"] = modularity(items.graph, hierarchy.clusters)
    if items.labels is not None:
        scored = items.labels.codes
        if items.guide is not None:
            scored = np.where(items.guide.codes < 0, scored, -1)
        if (scored >= 0).any():
            figures |= {"n_scored": int((scored >= 0).sum())}
            figures |= cluster_scores(scored, hierarchy.clusters)
        if np.bincount(scored[scored >= 0]).max(initial=0) > 1:
            figures["purity"] = dendrogram_purity(hierarchy.tree.linkage(), scored)
    return figures


def checks(figures: dict[str, float], curvature: float) -> list[Check]:
    """The health panel."""
    meaning = "The further below 0, the more room the space has for branching. At 0 it is flat."
    panel = [Check("Curvature", f"−{curvature:.3g}" if curvature else "0", meaning)]
    for key, (title, meaning, (low, high)) in FIGURES.items():
        if key in figures:
            value = figures[key]
            shown = f"{value:.2f}" if key in ("modularity", "nmi", "purity") else f"{value:.0%}"
            fine = low <= round(value, 6) <= high
            panel.append(Check(title, shown, meaning, max(value, 0), fine))
    return panel
