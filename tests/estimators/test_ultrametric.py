import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from omegaconf import OmegaConf
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, is_monotonic, is_valid_linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits, make_blobs, make_moons

from horotree import UltrametricClustering
from horotree.datasets.tree_benchmarks import toy
from horotree.errors import InputError
from horotree.evaluation.hierarchy import reveal_labels
from horotree.evaluation.metrics import cluster_scores
from horotree.graphs.graph import Graph
from horotree.paths import ROOT

RECIPES = ["consensus", "distance", "authors"]
BLOBS, CLASSES = make_blobs(90, random_state=42)


def accuracy(classes, model):
    return cluster_scores(classes, model.labels_)["acc"]


def method(name, **settings):
    released = OmegaConf.load(ROOT / f"conf/method/{name}.yaml")
    del released["_target_"], released["title"]
    return UltrametricClustering(**released, **settings)


def planted_graph(sizes, inside, between):
    classes = np.repeat(np.arange(len(sizes)), sizes)
    pairs = np.array(np.triu_indices(len(classes), 1))
    chance = np.where(classes[pairs[0]] == classes[pairs[1]], inside, between)
    return Graph(
        len(classes), pairs[:, np.random.default_rng(0).random(len(chance)) < chance]
    ), classes


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("closest", [0.505, 0.750, 1, 0.340, 0.340]),
        ("closest_size", [0.750, 1, 1, 0.935, 0.995]),
        ("closest_triplet", [1, 0.993, 1, 0.990, 0.995]),
        ("dasgupta", [1, 0.893, 1, 0.990, 0.995]),
    ],
)
def test_the_authors_settings_give_their_toy_table(name, quoted):
    suite = OmegaConf.load(ROOT / "conf/suite/ultrametric.yaml")
    found = []
    for dataset, rows in suite.experiments.toy_triplets.options.labelled.items():
        data = toy(dataset)
        shown = reveal_labels(data.labels, list(rows), 0)
        model = method(name, n_clusters=data.n_classes)
        model.fit(data.features, labels=shown if name == "closest_triplet" else None)
        found.append(accuracy(data.labels, model))
    np.testing.assert_allclose(found, quoted, atol=0.05)


def test_the_default_clusters_digits_and_the_descent_lowers_its_cost():
    pixels, digits = load_digits(return_X_y=True)
    model = UltrametricClustering(n_clusters=10).fit(pixels)
    assert accuracy(digits, model) >= 0.84
    assert min(model.history_["loss"]) < model.history_["loss"][0]


@pytest.mark.parametrize(
    "data",
    [
        make_blobs([1500, 40, 40, 200], n_features=10, cluster_std=2, random_state=2),
        make_blobs([950, 50], centers=[[0, 0], [8, 0]], random_state=1),
        make_blobs(900, n_features=8, centers=30, random_state=3),
        make_moons(500, noise=0.05, random_state=0),
    ],
)
def test_the_default_finds_separate_groups_of_any_size_and_shape(data):
    points, classes = data
    assert accuracy(classes, UltrametricClustering(n_clusters=classes.max() + 1).fit(points)) > 0.99


@pytest.mark.parametrize("recipe", RECIPES)
@given(arrays(float, st.tuples(st.integers(2, 30), st.integers(1, 2)), elements=st.integers(0, 3)))
def test_tables_full_of_ties_give_a_valid_tree_with_exact_nested_cuts(recipe, points):
    model = UltrametricClustering(recipe=recipe, n_neighbors=2, max_iter=5).fit(points)
    assert is_valid_linkage(model.linkage_)
    assert is_monotonic(model.linkage_)
    for k in range(2, len(points) + 1):
        assert (
            len(set(model.cut(k)))
            == len(set(zip(model.cut(k), model.cut(k - 1), strict=True)))
            == k
        )
    if recipe != "authors":
        np.testing.assert_array_equal(cophenet(model.linkage_) == 0, pdist(points) == 0)


@pytest.mark.parametrize("recipe", ["consensus", "distance"])
@pytest.mark.parametrize("scale", [2.0**-600, 2.0**600])
def test_the_scale_of_the_data_does_not_matter(recipe, scale):
    plain, scaled = (UltrametricClustering(recipe=recipe).fit(BLOBS * s) for s in (1, scale))
    unit = [1, 1, scale if recipe == "distance" else 1, 1]
    np.testing.assert_array_equal(scaled.linkage_, plain.linkage_ * unit)


def test_one_wild_row_does_not_blur_the_others():
    model = UltrametricClustering(n_clusters=4).fit(np.vstack([BLOBS, [1e9, 1e9]]))
    assert accuracy(np.append(CLASSES, 3), model) == 1


@pytest.mark.parametrize("recipe", RECIPES)
def test_components_are_joined_last_and_the_heights_are_those_on_the_edges(recipe):
    graph, classes = planted_graph([40, 25, 2, 1], 1.0, 0)
    weights = np.random.default_rng(0).integers(3, size=graph.n_edges) ** 8.0
    model = UltrametricClustering(n_clusters=4, recipe=recipe)
    assert accuracy(classes, model.fit(graph=Graph(68, graph.edges, weights))) == 1
    heights = squareform(cophenet(model.linkage_))[*model.graph_.edges]
    np.testing.assert_array_equal(heights, model.ultrametric_)


def test_communities_of_a_graph_without_weights():
    graph, classes = planted_graph([100, 60, 60], 0.2, 0.01)
    assert (
        accuracy(classes, UltrametricClustering(n_clusters=3).fit(graph=graph.adjacency())) > 0.97
    )


def test_similarities_are_read_as_such():
    similar = squareform(1 / (1 + pdist(BLOBS)))
    model = UltrametricClustering(n_clusters=3, edge_weights="similarity")
    assert accuracy(CLASSES, model.fit(graph=similar)) == 1


def test_sparse_rows():
    rng, topics = np.random.default_rng(0), np.arange(150) % 3
    words = rng.random((150, 300)) < np.where(np.arange(300) % 3 == topics[:, None], 0.25, 0.02)
    assert accuracy(topics, UltrametricClustering(n_clusters=3).fit(sparse.csr_array(words))) > 0.97


def test_points_of_the_ball_are_as_far_apart_as_hyperbolic_geometry_says():
    # In flat space, the two groups at the rim would be far closer than the third is wide.
    noise, classes = np.random.default_rng(0).normal(size=(90, 2)), np.arange(90) % 3
    centres = np.array([[0, 0], [0.9999, 0], [0.9999 * np.cos(0.01), 0.9999 * np.sin(0.01)]])
    points = (centres[classes] + noise * np.array([0.05, 1e-5, 1e-5])[classes, None]) / 2
    for recipe in ("consensus", "distance"):
        model = UltrametricClustering(n_clusters=3, curvature=4.0, recipe=recipe)
        assert accuracy(classes, model.fit(points)) == 1
    assert accuracy(classes, model.set_params(curvature=0.0).fit(points)) < 0.7


def test_labels_decide_between_equally_good_trees():
    corners = np.array([[0, 0], [0, 6], [6, 0], [6, 6]])
    points, corner = make_blobs(200, centers=corners, random_state=0)
    for classes in (corner % 2, corner // 2):
        model = UltrametricClustering().fit(points, labels=reveal_labels(classes, 0.1, 0))
        assert accuracy(classes, model) > 0.95
        assert np.mean(model.transduction_ == classes) > 0.95
    assert not hasattr(model.fit(points), "transduction_")


def test_one_label_for_each_class_is_enough():
    shown = np.full(90, -1)
    shown[np.unique(CLASSES, return_index=True)[1]] = [10, 11, 12]
    model = UltrametricClustering().fit(BLOBS, labels=shown)
    np.testing.assert_array_equal(model.transduction_, CLASSES + 10)


def test_y_is_ignored_and_a_seed_repeats():
    first, second = (UltrametricClustering().fit(BLOBS, y) for y in (None, CLASSES))
    np.testing.assert_array_equal(first.linkage_, second.linkage_)
    assert first.newick() == second.newick(range(90))


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({"n_clusters": 91}, {}, "more than 90 items"),
        ({"closest": 0.0, "size": 0.0}, {}, "no cost"),
        ({"recipe": "ward"}, {}, "recipe"),
        ({"curvature": 1.0}, {}, "outside the Poincaré ball"),
        ({}, {"labels": np.full(90, -1)}, "not all unknown"),
        ({}, {"labels": ["a"] * 90}, "90 integers"),
        ({}, {"graph": sparse.eye_array(90)}, "no edges"),
    ],
)
def test_bad_input_is_named(settings, arguments, message):
    with pytest.raises(InputError, match=message):
        UltrametricClustering(**settings).fit(BLOBS, **arguments)


def test_the_consensus_is_the_same_on_any_number_of_threads(monkeypatch):
    points = np.random.default_rng(0).normal(size=(300, 3))
    alone = UltrametricClustering(max_iter=2).fit(points).linkage_
    monkeypatch.setattr("horotree.ultrametric.consensus.THREADS_FROM", 0)
    monkeypatch.setattr("horotree.ultrametric.consensus._cores", lambda: 3)
    np.testing.assert_array_equal(UltrametricClustering(max_iter=2).fit(points).linkage_, alone)
