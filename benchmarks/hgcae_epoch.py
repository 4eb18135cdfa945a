"""An HGCAE epoch on the authors' settings, in seconds and peak memory, beside the geoopt version.

    python benchmarks/hgcae_epoch.py [--datasets NAME ...] [--threads N] [--alone] [key=value ...]

An epoch includes validation where the task has it. Each measurement is a median over epochs after
the first, in a process of its own; memory is that process's peak, libraries and data included.
"""

import argparse
import time
from statistics import geometric_mean, median

import numpy as np
import torch
from measuring import in_own_process, peak_gigabytes
from plain_hgcae import PlainHGCAE
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

from horotree import HGCAE
from horotree.graphs.splits import split_edges
from horotree.pipeline.direct import prepared_job
from horotree.progress import epoch_listener

# Quoted: seconds per epoch of the authors' code, for links and for clusters, on one thread.
AUTHORS = {
    "cora": (0.99, 0.54),
    "citeseer": (3.6, 4.1),
    "wiki": (4.2, 7.9),
    "pubmed": (15.6, 12.9),
    "blogcatalog": (None, 10.6),
    "amazon_photo": (2.2, 4.1),
    "pica_imagenet10": (None, 1.2),
    "pica_imagenet_dogs": (None, 2.2),
}
SECONDS, LEAST_EPOCHS = 2.0, 6


class Stopwatch:
    """Call it after each epoch. It raises Enough, with the median, to end the training."""

    def __init__(self):
        self.times = []

    def __call__(self, *_):
        self.times.append(time.perf_counter())
        if len(self.times) >= LEAST_EPOCHS and self.times[-1] - self.times[0] > SECONDS:
            raise Enough(median(np.diff(self.times)))


class Enough(Exception):
    pass


def horotree(estimator: HGCAE, features, graph, validation):
    epoch_listener.set(Stopwatch())
    estimator.set_params(patience=estimator.max_epochs).fit(
        features, graph=graph, validation=validation
    )


def plain(estimator: HGCAE, features, graph, validation):
    model = estimator._model(features, graph, None, torch.device("cpu"))
    dense = torch.tensor(sparse.csr_array(features).toarray(), dtype=torch.float32)
    if estimator.normalise_rows:
        dense = torch.nn.functional.normalize(dense, p=1)
    network, stopwatch = PlainHGCAE(model.network, dense, torch.tensor(graph.edges)), Stopwatch()
    adam = torch.optim.Adam(
        model.parameters(), model.learning_rate, weight_decay=model.weight_decay
    )
    while True:
        edges, pairs, is_non_edge = model.train().sampler()
        adam.zero_grad()
        network.loss(edges, pairs[:, is_non_edge], estimator.feature_weight).backward()
        adam.step()
        if validation:
            with torch.no_grad():
                model.eval()
                scores = network.logits(network.encode(), torch.tensor(np.hstack(validation)))
            truth = np.repeat([1, 0], len(scores) // 2)
            roc_auc_score(truth, scores), average_precision_score(truth, scores)
        stopwatch()


def measure(version, job, threads):
    torch.set_num_threads(threads)
    graph, validation = job.data.graph, None
    if job.stage == "links":
        graph, validation, _ = split_edges(graph, seed=0)
    try:
        version(job.estimator(device="cpu"), job.data.features, graph, validation)
    except Enough as enough:
        return enough.args[0], peak_gigabytes()
    raise RuntimeError("training ended before it was timed")


def cells(datasets, overrides):
    for dataset in datasets:
        for stage in ["clusters"] if dataset.startswith("pica") else ["links", "clusters"]:
            yield in_own_process(prepared_job, stage, dataset, "hgcae_p", overrides)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", nargs="+", default=list(AUTHORS))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="skip the slow geoopt version")
    parser.add_argument("overrides", nargs="*")
    options = parser.parse_args()
    versions = [horotree] if options.alone else [horotree, plain]
    print("| Data set | Task | horotree | Plain geoopt | Authors' code, quoted | Ratio to that |")
    print("|---" * 6 + "|")
    ratios = []
    for job in cells(options.datasets, options.overrides):
        found = [in_own_process(measure, version, job, options.threads) for version in versions]
        row = [job.settings["dataset"], job.stage, *(f"{s:.3f} s, {gb:.1f} GB" for s, gb in found)]
        row += [""] * options.alone
        if quoted := AUTHORS[job.settings["dataset"]][job.stage == "clusters"]:
            ratios.append(quoted / found[0][0])
            row += [f"{quoted} s", f"{ratios[-1]:.0f}×"]
        print("|", " | ".join(row), "|", flush=True)
    print(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.1f}×")
