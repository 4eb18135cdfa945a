"""`horotree tune` and `horotree tables`."""

from dataclasses import replace

import pandas as pd
import pytest

from horotree.datasets.dataset import Dataset
from horotree.errors import InputError
from horotree.files import read_json
from horotree.pipeline import tuning
from horotree.pipeline.config import load_config
from horotree.pipeline.plan import Plan
from horotree.pipeline.tables import rebuild

FIXED = ["methods.hgcae_p.max_epochs=3", "methods.hgcae_p.dim=2"]


@pytest.fixture
def tracked(inside, monkeypatch):
    """Stands in for MLflow, and collects the results that it is given."""
    results = []

    class Tracker:
        def __init__(self, server):
            pass

        def publish(self, job):
            results.append(read_json(job.result))

    monkeypatch.setattr(tuning, "Tracker", Tracker)
    return results


def test_a_resumed_search_writes_its_best_trial_as_an_overlay(tracked):
    tuning.tune("links", "pair", "hgcae_p", FIXED, trials=2, seeds=1, max_width=16)
    path = tuning.tune("links", "pair", "hgcae_p", FIXED, trials=4, seeds=1, max_width=16)
    tried = [result["parameters"] for result in tracked]
    assert len({str(parameters) for parameters in tried}) == len(tried) == 4
    assert all(p["dim"] == 2 and p["hidden"] in ([8], [16]) for p in tried)
    assert {result["runs"][0]["seed"] for result in tracked} == {1000}

    best = max(tracked, key=lambda result: result["runs"][0]["metrics"]["score"])["parameters"]
    overrides = [f"+overlay=[{path.stem}]", "experiments.link_prediction.methods=[hgcae_p]", *FIXED]
    (job,) = (
        job for job in Plan(load_config("tiny", overrides)).jobs.values() if job.stage == "links"
    )
    assert job.estimator().get_params() == best
    assert job.settings["parameters"].keys() > {"hidden", "curvature", "feature_weight"}


def test_a_method_with_one_hidden_width_is_searched_too(tracked):
    tuning.tune("links", "pair", "hgcae_plus", ["methods.hgcae_plus.effort=0.02"], 1, 1, 8)
    assert tracked[0]["parameters"]["hidden"] == 8


def test_the_search_for_clusters_never_reads_the_labels(inside, tracked):
    tuning.tune("clusters", "pair", "gae", ["methods.gae.max_epochs=3"], 2, 1, 16)
    data = Dataset.load(inside.file)
    replace(data, labels=sorted(data.labels)).save(inside.file)
    tuning.tune("clusters", "pair", "gae", ["methods.gae.max_epochs=3"], 2, 1, 16)
    scores = [result["runs"][0]["metrics"] for result in tracked]
    assert scores[:2] == scores[2:]


def test_a_search_for_an_experiment_keeps_its_settings_and_reaches_no_other(tracked):
    short = ["methods.gae.max_epochs=3"]
    path = tuning.tune("two_dimensions", "pair", "gae", short, trials=12, seeds=1, max_width=16)
    tried = [result["parameters"] for result in tracked]
    assert all((p["hidden"], p["dim"]) == ([4], 2) for p in tried)
    assert sorted(p["learning_rate"] for p in tried) == tuning.LEARNING_RATES

    best = max(tracked, key=lambda result: result["runs"][0]["metrics"]["score"])["parameters"]
    both = [f"experiments.{name}.datasets=[pair]" for name in ("two_dimensions", "node_clustering")]
    chosen = [f"+overlay=[{path.stem}]", "only.datasets=[pair]", "only.methods=[gae]"]
    jobs = Plan(load_config("graphs", both + chosen)).jobs.values()
    assert {job.name: job.settings["parameters"] for job in jobs if job.stage == "clusters"} == {
        "node_clustering.pair.gae": {},
        "two_dimensions.pair.gae": {k: best[k] for k in ("learning_rate", "hidden", "dim")},
    }


@pytest.mark.parametrize(
    ("task", "cause"), [("table_7", "two_dimensions"), ("hierarchy", "neither links nor clusters")]
)
def test_an_experiment_that_cannot_be_searched_is_refused(tracked, task, cause):
    with pytest.raises(InputError, match=cause):
        tuning.tune(task, "pair", "gae", [], 1, 1, 8)


def test_tables_are_rebuilt_from_runs_alone(finished, monkeypatch, tmp_path):
    monkeypatch.chdir(finished.folder)
    assert rebuild(finished.results / "runs.csv", tmp_path) == [
        "link_prediction",
        "node_clustering",
    ]
    for name in ("node_clustering.md", "link_prediction.tex"):
        assert (tmp_path / name).read_text() == (finished.results / "tables" / name).read_text()
    for runs, cause in [
        (finished.runs().drop(columns="seed"), "seed"),
        (finished.runs().assign(experiment="../up"), "cannot name"),
        (pd.concat([finished.runs()] * 2), "came before"),
    ]:
        runs.to_csv(tmp_path / "other.csv")
        with pytest.raises(InputError, match=cause):
            rebuild(tmp_path / "other.csv", tmp_path)
