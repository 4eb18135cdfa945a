"""The table of data sets, which is the HGCAE paper's Table 1."""

from collections.abc import Sequence

import pandas as pd

from horotree.paths import ROOT
from horotree.report.results import Cell


def sizes(cells: Sequence[Cell]) -> pd.DataFrame:
    """A row of text for each data set as it was read, beside any published sizes."""
    quoted = pd.read_csv(ROOT / "data/published/sizes.csv", index_col="dataset", dtype=str)
    rows = []
    for name, cell in {cell.dataset: cell for cell in cells}.items():
        data = cell.source
        values = data.features if data.images is None else data.images.reshape(len(data.images), -1)
        counts = {
            "Items": data.graph.n_nodes if data.graph else values is not None and values.shape[0],
            "Edges": data.graph and data.graph.n_edges,
            "Features": values is not None and values.shape[1],
            "Classes": data.n_classes,
        }
        row = {"Data set": cell.dataset_title}
        for heading, count in counts.items():
            row[heading] = f"{count:,}" if count else ""
            if name in quoted.index and pd.notna(value := quoted.loc[name, heading.lower()]):
                verdict = "matches" if int(value) == count else "differs"
                row[f"{heading} (quoted)"] = f"{int(value):,} (ours {verdict})"
        rows.append(row)
    table = pd.DataFrame(rows).fillna("")
    order = ["Data set", "Items", "Edges", "Features", "Classes"]
    return table[sorted(table, key=lambda c: (order.index(c.removesuffix(" (quoted)")), c))]
