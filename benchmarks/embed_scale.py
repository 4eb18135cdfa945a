"""`horotree embed` on large inputs, from the files to the report, with all defaults.

    python benchmarks/embed_scale.py [graph:NODES | table:ROWSxCOLUMNS | umap:ROWSxCOLUMNS ...]

`umap` is UMAP and HDBSCAN on the same table. Times include imports, and each run has its own
process. A table's recall is the share of its true 10 nearest neighbours that are found.
"""

import argparse
import contextlib
import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import in_own_process, timed
from synthetic import gaussian_table, planted_graph

CASES = ["graph:100000", "graph:1000000", "table:60000x600", "umap:60000x600", "table:1000000x64"]


def write_input(kind: str, shape: list[int], path: Path) -> None:
    if kind == "graph":
        edges, features, labels = planted_graph(*shape)
        np.savez(path, edges=edges, features=features, labels=labels)
    else:
        features, labels = gaussian_table(*shape)
        np.savez(path, features=features, labels=labels)


def embed(kind: str, path: Path) -> str:
    from horotree.cli.embed import embed
    from horotree.program import program

    with program(), contextlib.redirect_stdout(io.StringIO()):
        embed(**{kind: path}, out=path.with_name("out"))
    metrics = json.loads((path.with_name("out") / "metrics.json").read_text())
    return f"{metrics['n_clusters']} clusters, NMI {metrics['nmi']:.3f}"


def umap_and_hdbscan(_: str, path: Path) -> str:
    """With the settings of UMAP's guide to clustering. Points called noise count as one cluster."""
    from sklearn.cluster import HDBSCAN
    from sklearn.metrics import normalized_mutual_info_score
    from umap import UMAP

    data = np.load(path)
    plane = UMAP(n_neighbors=30, min_dist=0.0).fit_transform(data["features"])
    found = HDBSCAN(min_cluster_size=100, min_samples=10, copy=True).fit_predict(plane)
    nmi = normalized_mutual_info_score(data["labels"], found)
    return f"{found.max() + 1} clusters, NMI {nmi:.3f}"


def recall(path: Path) -> float:
    from sklearn.neighbors import NearestNeighbors

    from horotree.graphs.neighbours import quick_neighbours

    rows = np.load(path)["features"]
    found = quick_neighbours(rows, 10, 0.0, np.random.default_rng(0))[0][:1000]
    true = NearestNeighbors(n_neighbors=11).fit(rows).kneighbors(rows[:1000])[1][:, 1:]
    return float((found[:, :, None] == true[:, None, :]).any(axis=2).mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    for case in parser.parse_args().cases:
        kind, _, shape = case.partition(":")
        with TemporaryDirectory() as folder:
            path = Path(folder, "data.npz")
            in_own_process(write_input, kind, list(map(int, shape.split("x"))), path)
            work = umap_and_hdbscan if kind == "umap" else embed
            outcome, seconds, gigabytes = timed(work, kind, path)
            if kind == "table":
                outcome += f", recall {in_own_process(recall, path):.3f}"
        print(f"{case}: {seconds:.0f} s, {gigabytes:.1f} GB, {outcome}", flush=True)
