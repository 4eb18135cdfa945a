"""The exact mutual 20-nearest-neighbour graph with a spanning tree, beside scikit-learn and SciPy.

    python benchmarks/neighbour_graph.py

The exact peer takes SciPy's tree of all pairs, as the HGCAE authors do. The other takes the forest
of the neighbour graph alone, which is cheaper but need not connect the points.
"""

import numpy as np
from measuring import timed
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import kneighbors_graph
from synthetic import gaussian_table

from horotree.graphs.neighbours import neighbour_graph

K, SHAPES = 20, [(19_500, 15), (13_000, 1000)]


def horotree(rows):
    return neighbour_graph(rows, K).n_edges


def forest_of_neighbours(rows, exact=False):
    near = kneighbors_graph(rows, K, mode="distance")
    tree = minimum_spanning_tree(pairwise_distances(rows) if exact else near, overwrite=exact)
    return (near.minimum(near.T) + tree + tree.T).nnz // 2


def tree_of_all_pairs(rows):
    return forest_of_neighbours(rows, exact=True)


if __name__ == "__main__":
    timed(horotree, np.eye(30))  # compiles the kernels
    for shape in SHAPES:
        rows = gaussian_table(*shape)[0]
        for version in (horotree, forest_of_neighbours, tree_of_all_pairs):
            edges, seconds, gigabytes = timed(version, rows)
            name = version.__name__
            print(
                f"{shape} {name}: {seconds:.2f} s, {gigabytes:.1f} GB, {edges:,} edges", flush=True
            )
