"""A default HGCAE+ fit, clusters included, in seconds and peak memory.

    python benchmarks/hgcae_plus_fit.py [NAME ...] [--threads N] [--set key=value ...]

Each data set is fitted with as many clusters as it has classes, in a process of its own. Time
leaves out imports and reading; memory is the process's peak, with both.
"""

import argparse

from measuring import in_own_process, timed
from threadpoolctl import threadpool_limits

from horotree import HGCAEPlus
from horotree.evaluation.metrics import cluster_scores
from horotree.pipeline.direct import prepared_job


def fit(data, threads):
    with threadpool_limits(threads):
        model = HGCAEPlus(n_clusters=data.n_classes, device="cpu")
        return model.fit(data.features, graph=data.graph).labels_


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("graphs", nargs="*", default=["cora", "pubmed"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--set", nargs="*", default=[], help="overrides of the configuration")
    options = parser.parse_args()
    for name in options.graphs:
        data = in_own_process(prepared_job, "clusters", name, "hgcae_plus", options.set).data
        clusters, seconds, gigabytes = timed(fit, data, options.threads)
        accuracy = cluster_scores(data.labels, clusters)["acc"]
        print(f"{name}: {seconds:.1f} s, {gigabytes:.1f} GB, accuracy {accuracy:.3f}", flush=True)
