"""Gathers a graph, a table or images, and labels into one set of items, joined by id."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from horotree.analysis.recipe import Recipe
from horotree.analysis.request import Sources
from horotree.datasets import arrays
from horotree.datasets.cells import is_id_name, name_key
from horotree.datasets.dataset import Dataset
from horotree.datasets.graph_files import ARRAY_FILES, GraphFile, read_graph_file
from horotree.datasets.labels import LABEL_NAMES, Labels, read_labels, rows_of
from horotree.datasets.scaling import Matrix, Scaling, Values
from horotree.datasets.sheets import PARQUET, WORKBOOKS, Sheet, file_kind, listed, read_sheet
from horotree.datasets.tables import Table, open_table, sort_columns
from horotree.errors import InputError
from horotree.graphs.graph import Graph

MIN_ITEMS = 3
LABEL_FILES = (".csv", ".tsv", ".txt", ".npy", *PARQUET, *WORKBOOKS)


@dataclass
class Items:
    """What is to be embedded. Nodes that have no row of `features` or image come last."""

    ids: list[str]
    title: str = ""
    graph: Graph | None = None
    features: Matrix | None = None
    recipe: Recipe = field(default_factory=Recipe)
    images: list[Path] = field(default_factory=list)
    thumbnails: list[bytes] = field(default_factory=list)
    labels: Labels | None = None
    guide: Labels | None = None
    notes: dict[str, list[str]] = field(default_factory=dict)

    def padded_features(self) -> Matrix:
        """A row for every item: for those without, the mean, or zeros among sparse counts."""
        if (features := self.features) is None or features.shape[0] == len(self.ids):
            return features
        shape = len(self.ids) - features.shape[0], features.shape[1]
        if sparse.issparse(features):
            return sparse.vstack([features, sparse.csr_array(shape, dtype=features.dtype)], "csr")
        return np.vstack([features, np.broadcast_to(features.mean(axis=0), shape)])


def read_graph_and_table(
    graph: Path, table: Path, *, label: str | None = None, id_column: str | None = None
) -> Dataset:
    """A data set for the workflow, joined as `horotree embed` joins its --graph and --table."""
    items = gather(Sources(graph=graph, table=table, labels=label, id_column=id_column))
    codes, names = (items.labels.codes, items.labels.names) if items.labels else (None, ())
    ids = np.array(items.ids, dtype=object)
    return Dataset(items.graph, items.padded_features(), codes, names, ids)


def gather(sources: Sources) -> Items:
    """Read every source. Labels are read last, and their columns never become features."""
    network = sheet = None
    if sources.graph:
        network = read_graph_file(
            sources.graph,
            weights=sources.weights,
            header=sources.graph_header,
            encoding=sources.encoding,
        )
    nodes = None if network is None else _node_ids(network)
    if sources.images:
        from horotree.datasets.image_files import read_image_folder

        folder = read_image_folder(sources.images)
        recipe = Recipe.for_images(sources.backbone, sources.image_size, folder.side)
        items = Items(folder.ids, recipe=recipe, images=folder.paths, thumbnails=folder.thumbnails)
        items.labels = _folder_labels(folder.ids)
        items.notes[_heading("Images", sources.images)] = [
            *folder.notes,
            f"features from {Path(sources.backbone).name} at {recipe.image_size} px",
        ]
    elif sources.table:
        source = open_table(sources.table, sources.table_header, sources.encoding)
        sheet = source if isinstance(source, Sheet) else None
        items = _from_table(source, sources, nodes)
    else:
        assert network is not None
        sheet, items = network.attributes, _from_graph_file(network, sources)
    if network is not None:
        _join(items, network, sources)
    if len(items.ids) < MIN_ITEMS:
        raise InputError(f"{sources.title}: {len(items.ids)} items, and a tree needs {MIN_ITEMS}")

    if sources.guide:
        items.guide = _labels("Guide", sources.guide, items, sheet, sources)
    if sources.labels:
        items.labels = _labels("Labels", sources.labels, items, sheet, sources)
    elif items.labels is not None:
        items.notes["Labels: found with the data"] = [_summary(items.labels)]
    items.title = sources.title
    return items


def _heading(role: str, path: Path | None) -> str:
    """Reports get passed on, so they name a file without the folders above it."""
    assert path is not None
    return f"{role}: {path.absolute().name}"


def _node_ids(network: GraphFile) -> list[str]:
    assert network.dataset.ids is not None
    return network.dataset.ids.tolist()


def _from_table(source: Sheet | Table, sources: Sources, nodes: list[str] | None) -> Items:
    if isinstance(source, Sheet):
        table = sort_columns(
            source,
            id_column=sources.id_column,
            labels=_label_columns(source, sources),
            drop=sources.drop,
            keep=sources.keep,
            node_ids=nodes,
        )
    elif sources.id_column or sources.drop or sources.keep:
        raise InputError(f"{sources.table} has no named columns for --id, --drop or --keep")
    else:
        table = source
    ids = table.ids or _row_ids(len(table.values), nodes, sources)
    items = Items(ids, labels=table.labels)
    items.notes[_heading("Table", sources.table)] = notes = list(table.notes)
    if table.ids is None:
        notes.append(f"no id column: the rows are called {listed(ids, 3)}")
    _describe(items, table.values, notes)
    header = source.names is not None if isinstance(source, Sheet) else None
    items.recipe = replace(items.recipe, id_column=table.id_column, header=header)
    if items.features is None and nodes is None:
        raise InputError(f"{sources.table} has no column to learn from: {'; '.join(notes)}")
    return items


def _label_columns(sheet: Sheet, sources: Sources) -> list[str]:
    """The columns that hold labels, including one that a file of labels repeats by name."""
    names = []
    for wanted in filter(None, (sources.labels, sources.guide)):
        if not _is_file(wanted, sheet):
            names.append(wanted)
        elif file_kind(Path(wanted)) != ".npy" and sheet.names:
            other = read_sheet(Path(wanted), sources.encoding).without_title()
            heads = [name_key(cell) for cell in other.names or other.head(1)[0]]
            heads = heads[-1:] if len(heads) <= 2 else [h for h in heads if h in LABEL_NAMES]
            heads = [name_key(sources.label_column)] if sources.label_column else heads
            names += [n for n in sheet.names if name_key(n) in heads and not is_id_name(n)]
    return names


def _from_graph_file(network: GraphFile, sources: Sources) -> Items:
    """Node attributes often hold the answer, so they are features only if `keep` names them."""
    items, sheet = Items(_node_ids(network)), network.attributes
    if network.dataset.features is not None:
        _describe(items, Values.from_matrix(network.dataset.features), network.notes)
    elif sheet is not None and sheet.columns:
        kept = {sheet.find(name) for name in sources.keep}
        unused = [sheet.name(j) for j in range(len(sheet.columns)) if j not in kept]
        if unused:
            network.notes.append(f"node attributes, features only with --keep: {listed(unused)}")
        if kept:
            labels = _label_columns(sheet, sources)
            table = sort_columns(sheet, labels=labels, drop=unused, keep=sources.keep)
            _describe(items, table.values, network.notes)
    return items


def _describe(items: Items, values: Values, notes: list[str]) -> None:
    scaling = Scaling.fit(values)
    notes += scaling.notes(values)
    if scaling.feature_names:
        items.features, items.recipe = scaling.apply(values), Recipe(scaling=scaling)


def _row_ids(n_rows: int, nodes: list[str] | None, sources: Sources) -> list[str]:
    """Rows without ids count from 0, or from 1 if the graph's nodes do."""
    countings = [[str(row + first) for row in range(n_rows)] for first in (0, 1)]
    fitting = [ids for ids in countings if set(nodes or ["0"]) <= set(ids)]
    if nodes and len(nodes) == n_rows and sources.graph and file_kind(sources.graph) in ARRAY_FILES:
        return nodes
    if len(fitting) != 1:
        raise InputError(
            f"{sources.table} has no column with the ids of {sources.graph}, such as "
            f"{listed(nodes or [], 3)}, and these do not number its {n_rows:,} rows. Use --id"
        )
    return fitting[0]


def _join(items: Items, network: GraphFile, sources: Sources) -> None:
    """Put the graph on the items. A node without a row is added after them."""
    graph, nodes, n_rows = network.dataset.graph, _node_ids(network), len(items.ids)
    assert graph is not None
    rows = rows_of(nodes, items.ids)
    strangers = [nodes[k] for k in np.flatnonzero(rows < 0)]
    _check_overlap(strangers, nodes, items.ids, sources)
    rows[rows < 0] = n_rows + np.arange(len(strangers))
    items.ids = [*items.ids, *strangers]
    items.graph = Graph.from_edges(rows[graph.edges], len(items.ids), graph.weights)
    if items.labels is not None:
        items.labels = items.labels.padded(len(items.ids))
    elif network.dataset.labels is not None:
        stored = Labels(network.dataset.labels, network.dataset.class_names)
        items.labels = stored.take(rows_of(items.ids, nodes))

    if strangers:
        network.notes.append(f"nodes without features: {listed(strangers)}")
    if isolated := int((items.graph.degrees() == 0).sum()):
        network.notes.append(f"items without an edge: {isolated:,}")
    items.notes = {_heading("Graph", sources.graph): network.notes, **items.notes}


def _check_overlap(
    strangers: list[str], nodes: list[str], ids: list[str], sources: Sources
) -> None:
    def loosely(name: str) -> str:
        return name.casefold().removesuffix(".0").lstrip("0")

    other = sources.table or sources.images
    unmatched = {loosely(ids[k]): ids[k] for k in np.flatnonzero(rows_of(ids, nodes) < 0)}
    for name in strangers:
        if loosely(name) in unmatched:
            raise InputError(
                f"ids must be typed alike: {sources.graph} has {name!r} "
                f"where {other} has {unmatched[loosely(name)]!r}"
            )
    if 2 * (len(nodes) - len(strangers)) < min(len(nodes), len(ids)):
        raise InputError(
            f"most ids do not match: {sources.graph} has {listed(strangers, 3)}, "
            f"and {other} has {listed(unmatched.values(), 3)}. Name the id column with --id"
        )


def _folder_labels(ids: Sequence[str]) -> Labels | None:
    folders, codes = np.unique([name.rpartition("/")[0] for name in ids], return_inverse=True)
    return Labels.from_cells(folders.tolist(), codes) if len(folders) > 1 else None


def _is_file(wanted: str, sheet: Sheet | None) -> bool:
    """Whether labels are asked for by a file's name. A column of that name comes first."""
    return wanted not in ((sheet and sheet.names) or []) and (
        Path(wanted).is_file() or file_kind(Path(wanted)) in LABEL_FILES
    )


def _labels(role: str, wanted: str, items: Items, sheet: Sheet | None, sources: Sources) -> Labels:
    notes: list[str] = []
    if sheet is not None and not _is_file(wanted, sheet):
        labels = Labels.from_column(sheet, sheet.find(wanted)).padded(len(items.ids))
    elif items.labels is not None and wanted.lower() in (*arrays.LABELS, "folder"):
        labels = items.labels
    else:
        labels, notes = read_labels(Path(wanted), items.ids, sources.label_column, sources.encoding)
    if not (labels.codes >= 0).any():
        raise InputError(f"the labels in {wanted!r} are all missing")
    heading = _heading(role, Path(wanted)) if _is_file(wanted, sheet) else f"{role}: {wanted}"
    items.notes[heading] = [_summary(labels), *notes]
    return labels


def _summary(labels: Labels) -> str:
    known = int((labels.codes >= 0).sum())
    return f"{known:,} of {len(labels.codes):,} items labelled: {listed(labels.names)}"
