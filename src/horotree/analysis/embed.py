"""`horotree embed`: from the items to the folder of results."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from horotree import memory
from horotree.analysis import health
from horotree.analysis.embedded import Embedded
from horotree.analysis.folder import results_folder, write_csv, write_points
from horotree.analysis.hierarchy import Hierarchy, fit_hierarchy
from horotree.analysis.items import Items
from horotree.analysis.methods import make_embedder
from horotree.analysis.profiles import profiles
from horotree.analysis.request import MAX_CLUSTERS, Settings
from horotree.analysis.saved import SavedModel
from horotree.analysis.view import disk_view
from horotree.errors import InputError
from horotree.estimators.base import Size
from horotree.report.explorer.page import Explorer

# Bytes per item that the tree and the report take, beyond what the embedder needed.
AFTER_EMBEDDING = 1000


def embed_items(
    items: Items, settings: Settings, out: Path, say: Callable[[str], None]
) -> dict[str, Any]:
    """Embed, fit the tree, write `out` and return the metrics. `say` is told of each step."""
    n_items = len(items.ids)
    if (settings.n_clusters or 0) > n_items:
        raise InputError(f"--clusters {settings.n_clusters} is more than the {n_items:,} items")
    if items.guide and len(items.guide.names) > MAX_CLUSTERS:
        raise InputError(f"--guide has more classes than the limit of {MAX_CLUSTERS:,}")
    embedder, title = make_embedder(settings)
    if settings.links and not (items.graph and hasattr(embedder, "missing_links")):
        raise InputError("--links needs a --graph, and a method like hgcae_plus that lists links")

    if items.images:
        say(f"Describing {len(items.images):,} images")
        items.features = items.recipe.image_features(items.images, settings.device)
    features = items.padded_features()
    size = Size.of(features, items.graph, embedder.n_neighbors)
    needed = embedder.memory_needed(size) + AFTER_EMBEDDING * n_items
    memory.require(needed, f"embedding {n_items:,} items")
    say(f"Embedding {n_items:,} items with {title}")
    embedder.fit(features, graph=items.graph)
    found = Embedded.by(embedder)
    links = embedder.missing_links(settings.links) if settings.links else None
    del embedder, features
    points, curvature = found.points, found.curvature
    dim = points.shape[1]
    say("Fitting the tree")
    guide = None if items.guide is None else items.guide.codes
    hierarchy = fit_hierarchy(found, guide, settings.seed)
    say("Drawing the report")
    disk, neighbours_kept = disk_view(points, curvature, hierarchy.tree, settings.seed)
    figures = health.measure(items, found, hierarchy, neighbours_kept)
    explorer = Explorer(
        title=items.title,
        subtitle=f"{n_items:,} items · {title} in {dim} dimensions · seed {settings.seed}",
        ids=items.ids,
        disk=disk,
        hdo=found.hdo,
        edges=np.empty((2, 0), dtype=np.int64) if items.graph is None else items.graph.edges,
        labels=items.labels.codes if items.labels else None,
        class_names=items.labels.names if items.labels else (),
        thumbnails=items.thumbnails,
        n_clusters=hierarchy.n_clusters,
        finest=hierarchy.cut(len(hierarchy.parents)),
        parents=hierarchy.parents,
        profiles=profiles(items, points, curvature, hierarchy),
        checks=health.checks(figures, curvature),
        notes=items.notes,
    )
    metrics = {
        "version": version("horotree"),
        "method": settings.method,
        "seed": settings.seed,
        "n_items": n_items,
        "n_clusters": hierarchy.n_clusters,
        "dim": dim,
        "curvature": curvature,
        **figures,
        "read": items.notes,
    }
    with results_folder(out, "embed", metrics) as folder:
        _write_results(folder, items, found, hierarchy)
        if links:
            _write_links(folder / "links.csv", items.ids, *links)
        (folder / "report.html").write_text(explorer.html(), "utf-8", errors="replace")
    return metrics


def _write_results(folder: Path, items: Items, found: Embedded, hierarchy: Hierarchy) -> None:
    points, clusters = found.points, hierarchy.clusters
    write_points(folder / "embedding.csv", items.ids, points)
    guessed: dict[str, Any] = {}
    if guide := items.guide:
        guessed["label"] = [guide.names[k] for k in hierarchy.tree.spread_labels(guide.codes)]
    write_csv(folder / "clusters.csv", id=items.ids, cluster=clusters, hdo=found.hdo, **guessed)
    (folder / "tree.nwk").write_text(hierarchy.tree.newick(items.ids) + "\n", "utf-8", newline="")
    np.save(folder / "linkage.npy", hierarchy.tree.linkage())
    described = slice(None if items.features is None else items.features.shape[0])
    SavedModel(
        items.recipe,
        found.curvature,
        items.ids[described],
        points[described],
        clusters[described],
        items.features,
    ).save(folder)


def _write_links(path: Path, ids: list[str], pairs: np.ndarray, scores: np.ndarray) -> None:
    sources, targets = ([ids[node] for node in end] for end in pairs)
    write_csv(path, source=sources, target=targets, score=scores)
