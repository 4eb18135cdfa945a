import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from horotree.errors import InputError
from horotree.graphs import neighbours as module
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import nearest_neighbours, neighbour_graph, quick_neighbour_graph


def all_distances(points, curvature=0.0):
    flat = squareform(pdist(points))
    if curvature == 0:
        return flat
    room = 1 - curvature * (points**2).sum(axis=1)
    return np.arccosh(1 + 2 * curvature * flat**2 / np.outer(room, room)) / np.sqrt(curvature)


def assert_exact(points, k, distances, curvature=0.0):
    n = len(distances)
    neighbours, found = nearest_neighbours(points, k, curvature)
    others = distances + np.diag(np.full(n, np.inf))
    np.testing.assert_allclose(found, np.sort(others)[:, : min(k, n - 1)], rtol=1e-7)
    np.testing.assert_allclose(found, np.take_along_axis(others, neighbours, 1), rtol=1e-7)
    assert all(len(set(row)) == len(row) for row in neighbours)

    graph = neighbour_graph(points, k, curvature=curvature)
    np.testing.assert_allclose(graph.weights, distances[tuple(graph.edges)], rtol=1e-7)
    order = np.argsort(graph.weights)
    ranks = sp.coo_array((np.argsort(order) + 1.0, tuple(graph.edges)), shape=(n, n))
    tree = graph.weights[order][np.sort(minimum_spanning_tree(ranks).data).astype(int) - 1]
    np.testing.assert_allclose(tree, linkage(squareform(distances), "single")[:, 2], rtol=1e-7)


def islands(seed=0, n=400, width=5):
    rng = np.random.default_rng(seed)
    return 30 * rng.normal(size=(9, width))[rng.integers(9, size=n)] + rng.normal(size=(n, width))


@pytest.mark.parametrize("mutual", [True, False])
def test_graph_is_the_neighbour_pairs_and_the_spanning_tree(mutual):
    distances = all_distances(points := islands())
    near = distances.argsort().argsort() <= 4
    tree = minimum_spanning_tree(distances).toarray() > 0
    expected = (near & near.T if mutual else near | near.T) | tree | tree.T
    graph = neighbour_graph(points, 4, mutual=mutual)
    np.testing.assert_array_equal(graph.edges, np.nonzero(np.triu(expected, 1)))


@given(
    st.integers(2, 150), st.integers(1, 4), st.integers(1, 20), st.booleans(), st.integers(0, 99)
)
def test_ties_duplicates_and_few_rows(n, width, k, sparse, seed):
    points = np.random.default_rng(seed).choice([0.0, 0.0, 1.0, 7.0], size=(n, width))
    assert_exact(sp.csr_matrix(points) if sparse else points, k, all_distances(points))


@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
def test_any_scale(scale):
    assert_exact(islands() * scale, 5, all_distances(islands()) * scale)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_detail_that_float32_cannot_see(container):
    points = islands()
    points[::2] += 1e9
    assert_exact(container(points), 5, all_distances(points))


@pytest.mark.parametrize("curvature", [0.1, 2.0])
def test_hyperbolic_neighbours_near_the_boundary(curvature):
    tangent = islands(width=3) / 12
    norms = np.linalg.norm(tangent, axis=1, keepdims=True)
    points = np.tanh(norms) * tangent / norms / np.sqrt(curvature)
    assert_exact(points, 6, all_distances(points, curvature), curvature)


@pytest.mark.parametrize(
    ("points", "curvature", "cause"),
    [
        ([[0.0], [np.nan]], 0, "finite"),
        ([[0.0], [1.0]], 1, "outside the Poincaré ball"),
        ([[0.0], [0.5]], -1, "curvature"),
        ([[0.0]], 0, "2 rows"),
        ([0.0, 1.0], 0, "shape"),
    ],
)
def test_bad_points_are_refused(points, curvature, cause):
    with pytest.raises(InputError, match=cause):
        neighbour_graph(np.array(points), 1, curvature=curvature)


@pytest.mark.parametrize(("name", "k"), [("pica_imagenet10", 20), ("pica_imagenet_dogs", 10)])
def test_the_authors_image_graphs(mirror, name, k):
    theirs = sp.load_npz(next((mirror / name).glob("A-*.npz")))
    graph = neighbour_graph(np.load(next((mirror / name).glob("picafeat*.npy"))), k)
    distinct = graph.keep_edges(graph.weights > 0)  # theirs lacks five edges between duplicates
    np.testing.assert_array_equal(distinct.edges, Graph.from_adjacency(theirs).edges)


@pytest.mark.parametrize(("exact_up_to", "recall"), [(1500, 1.0), (1499, 0.96)])
@pytest.mark.parametrize(("kind", "curvature"), [(np.array, 0), (sp.csr_array, 0), (np.array, 1)])
def test_the_quick_graph_holds_the_nearest_rows(kind, curvature, exact_up_to, recall, monkeypatch):
    monkeypatch.setattr(module, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(module, "CELL_ROWS", 25)
    rng = np.random.default_rng(0)
    points = rng.uniform(-0.4, 0.4, (1500, 6))
    graph = quick_neighbour_graph(kind(points), 5, curvature, rng)
    distances = all_distances(points, curvature)
    np.testing.assert_allclose(graph.weights, distances[*graph.edges])
    nearest = distances.argsort(axis=1)[:, 1:6]
    assert np.take_along_axis(graph.adjacency().toarray() > 0, nearest, 1).mean() >= recall
