"""A paper's claims, each held against the runs as a difference between two methods."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from horotree.evaluation.verdicts import paired_difference

HEADINGS = ["Claim", "Data set", "Seeds", "Difference", "It"]
LOWER_IS_BETTER = {"error", "dasgupta"}


def judge(runs: pd.DataFrame, claims: Iterable[Any], titles: Mapping[str, str]) -> pd.DataFrame:
    """A row of text for each claim and each data set on which both of its sides have run."""
    rows = []
    for claim in claims:
        of_metric = runs[runs["metric"] == claim["metric"]]
        first, second = (
            of_metric[of_metric["experiment"] + "." + of_metric["method"] == claim[side]]
            for side in ("better", "than")
        )
        for dataset, pairs in first.merge(second, on=["dataset", "seed"]).groupby(
            "dataset", sort=False
        ):
            gap = paired_difference(pairs["value_x"].to_numpy(), pairs["value_y"].to_numpy())
            gain = gap._replace(mean=-gap.mean) if claim["metric"] in LOWER_IS_BETTER else gap
            text = f"{claim['metric'].replace('_', ' ').upper()} {gap.mean:+.3f}"
            text += "" if np.isnan(gap.margin) else f" ± {gap.margin:.3f}"
            rows.append(
                [claim["text"], titles.get(dataset, dataset), str(len(pairs)), text, gain.finding]
            )
    return pd.DataFrame(rows, columns=HEADINGS)
