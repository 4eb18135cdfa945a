import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, linkage

from horotree.datasets.dataset import Dataset
from horotree.datasets.tree_benchmarks import blob_graph, toy
from horotree.errors import InputError
from horotree.evaluation.hierarchy import dasgupta_cost
from horotree.graphs.graph import Graph
from horotree.pipeline.job import DATA, Job
from horotree.pipeline.stages import graph_tree, transduce, tree

FITTING = "horotree.estimators.ultrametric.UltrametricClustering"
BASELINES = "horotree.estimators.tree_baselines."
BLOBS = toy("blobs")


@pytest.fixture
def job(tmp_path):
    def make(data, target, **parameters):
        data.save(tmp_path / DATA)
        settings = {"target": target, "parameters": parameters, "seeds": [0, 1], "dataset": "blobs"}
        return Job("tree", str(tmp_path), settings, code="", inputs={"data": str(tmp_path)})

    return make


def test_a_linkage_runs_once_on_sparse_features_and_is_scored_on_the_datas_edges(job):
    path = Graph.from_edges([np.arange(199), np.arange(1, 200)], 200)
    data = Dataset(path, sparse.csr_array(BLOBS.features), BLOBS.labels)
    (run,) = tree.run(job(data, BASELINES + "Linkage"))
    expected = dasgupta_cost(linkage(BLOBS.features, "ward"), path)
    assert run.metrics == {"acc": 1, "nmi": 1, "ari": 1, "purity": 1, "dasgupta": expected}


def test_the_start_is_scored_apart_from_the_fit(job):
    authors = {"recipe": "authors", "n_neighbors": 5, "size": 1.0, "top_nodes": 10}
    fitting = job(toy("varied"), FITTING, **authors, max_iter=100, learning_rate=0.1)
    metrics = next(tree.run(fitting)).metrics
    assert metrics["start_acc"] < 0.7 < 0.9 < metrics["acc"]
    assert metrics["final_cost"] < metrics["start_cost"]


def test_only_hidden_labels_count_in_transduction(job):
    noise = np.random.default_rng(0).normal(size=(400, 30))
    data = Dataset(features=noise, labels=np.arange(400) % 2)
    runs = list(transduce.run(job(data, BASELINES + "SupportVectors"), labelled=0.5))
    assert [run.metrics["acc"] for run in runs] == pytest.approx([0.5, 0.5], abs=0.1)


def test_the_error_on_a_graph_is_that_of_the_saved_tree_and_above_the_bound(job):
    data = blob_graph(12, 3)
    solver = job(data, BASELINES + "CuttingPlanes")
    bound = next(graph_tree.run(solver, "error")).metrics["error_bound"]
    fitting = job(data, FITTING, recipe="distance", size=0.0)
    error = next(graph_tree.run(fitting, "error")).metrics["error"]
    heights = cophenet(fitting.arrays("data", 0)["linkage"])
    assert 0 < bound <= error == pytest.approx(np.mean((heights - data.graph.weights) ** 2))


def test_data_that_a_stage_cannot_use_is_named(job):
    with pytest.raises(InputError, match="edges have weights"):
        next(graph_tree.run(job(BLOBS, FITTING), "error"))
    with pytest.raises(InputError, match="needs labels"):
        next(tree.run(job(Dataset(features=BLOBS.features), FITTING)))
