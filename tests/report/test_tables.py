import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from horotree.evaluation.verdicts import verdict
from horotree.paths import ROOT
from horotree.pipeline.config import load_config
from horotree.report.claims import judge
from horotree.report.tables import KEY, published, readable, summarise


def test_a_published_number_stands_in_its_own_column_marked_as_quoted():
    cells = [("gae", 0.90), ("gae", 0.92), ("gae", 0.94), ("mine", 0.5)]
    rows = [("link_prediction", "cora", method, "auc", value) for method, value in cells]
    summary = summarise(pd.DataFrame(rows, columns=[*KEY, "value"]))
    table = readable(summary, {"cora": "Cora"}, {"gae": "GAE"})
    assert list(table) == ["Data set", "Method", "Seeds", "AUC", "AUC (quoted)"]
    assert table.to_numpy().tolist() == [
        ["Cora", "GAE", "3", "0.920 ± 0.020", "0.910 (ours matches)"],
        ["Cora", "mine", "1", "0.500", ""],
    ]


def test_each_published_cell_stands_once_with_its_source():
    numbers = published("hgcae", "ultrametric", "context")
    assert not numbers.duplicated(KEY).any()
    assert numbers[["quoted", "quoted_from"]].notna().all(axis=None)


def test_the_recorded_run_has_three_seeds_or_more_in_each_published_cell_on_graphs():
    numbers = published("hgcae")
    numbers = numbers[numbers["experiment"].isin(list(load_config("graphs").experiments))]
    seeds = pd.read_csv(ROOT / "docs/results/runs.csv").groupby(KEY)["seed"].nunique()
    assert len(numbers) == 282
    assert (seeds.reindex(numbers.set_index(KEY).index) >= 3).all()


def test_a_rival_that_is_not_run_shows_only_its_quoted_number():
    rows = [("image_clustering", "pica_imagenet10", "mine", "acc", 0.5)]
    table = readable(summarise(pd.DataFrame(rows, columns=[*KEY, "value"])), {}, {})
    rival = table.set_index("Method").loc["DCCM"]
    assert rival[["Seeds", "ACC", "ACC (quoted)"]].tolist() == ["not run", "", "0.710"]


def test_a_claim_about_errors_holds_where_they_fall():
    rows = [("e", "d", "new", "error", seed, 0.1 + seed / 1000) for seed in range(3)]
    rows += [("e", "d", "old", "error", seed, 0.2) for seed in range(3)]
    claim = {"text": "New is better", "metric": "error", "better": "e.new", "than": "e.old"}
    table = judge(pd.DataFrame(rows, columns=[*KEY, "seed", "value"]), [claim], {})
    assert table["It"].tolist() == ["holds"]


def test_a_verdict_allows_two_deviations_or_a_hundredth():
    cases = [(0.9, 0.02, 0.93), (0.9, 0.01, 0.93), (0.9, np.nan, 0.895), (0.9, np.nan, 0.88)]
    assert [verdict(*case) for case in cases] == ["matches", "below", "matches", "above"]


@pytest.mark.parametrize(
    ("shift", "finding"), [(0.1, "holds"), (0.005, "cannot be told"), (-0.1, "is reversed")]
)
def test_a_claim_is_judged_on_paired_seeds(shift, finding):
    old = np.array([0.3, 0.9, 0.5, 0.7])
    new = old + shift + [0.01, -0.01, 0.02, -0.02]
    rows = [("e", "d", "new", "acc", seed, value) for seed, value in enumerate([*new, 0.0])]
    rows += [("e", "d", "old", "acc", seed, value) for seed, value in enumerate(old)][::-1]
    claim = {"text": "New is better", "metric": "acc", "better": "e.new", "than": "e.old"}
    low, high = ttest_rel(new, old).confidence_interval()
    table = judge(pd.DataFrame(rows, columns=[*KEY, "seed", "value"]), [claim], {})
    difference = f"ACC {shift:+.3f} ± {(high - low) / 2:.3f}"
    assert table.to_numpy().tolist() == [["New is better", "d", "4", difference, finding]]
