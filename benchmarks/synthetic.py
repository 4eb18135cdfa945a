"""Large inputs with a known answer."""

import numpy as np

COMMUNITIES, CLUSTERS = 20, 50


def planted_graph(n_nodes: int, seed: int = 0):
    """Edges, 64 features and communities.

    There are 10 edges a node, with Pareto(2.2) degree weights and one hub that neighbours a tenth
    of the nodes. 20 communities hold 80% of the edges. Features are a community mean plus unit
    noise, and the means are so close that the features alone get about a third of the nodes wrong.
    """
    rng = np.random.default_rng(seed)
    groups = np.sort(rng.integers(COMMUNITIES, size=n_nodes))
    mass = np.append(0, np.cumsum(1 + rng.pareto(2.2, n_nodes)))
    borders = mass[np.searchsorted(groups, np.arange(COMMUNITIES + 1))]
    count = 10 * n_nodes - n_nodes // 10
    heads = np.searchsorted(mass, rng.uniform(0, mass[-1], count)) - 1
    inside = rng.random(count) < 0.8
    low = np.where(inside, borders[groups[heads]], 0)
    high = np.where(inside, borders[groups[heads] + 1], mass[-1])
    tails = np.searchsorted(mass, rng.uniform(low, high)) - 1
    hub = [np.zeros(n_nodes // 10, int), rng.permutation(n_nodes)[: n_nodes // 10]]
    features = rng.standard_normal((n_nodes, 64), dtype=np.float32)
    features += 0.3 * rng.standard_normal((COMMUNITIES, 64), dtype=np.float32)[groups]
    order = rng.permutation(n_nodes)
    return np.argsort(order)[np.hstack([[heads, tails], hub])], features[order], groups[order]


def gaussian_table(n_rows: int, width: int, seed: int = 0):
    """Rows and clusters: 50 overlapping Gaussians of unequal size in 12 dimensions, projected up.

    Within a cluster a column varies by 1, and its noise has deviation 0.5.
    """
    rng = np.random.default_rng(seed)
    clusters = rng.choice(CLUSTERS, n_rows, p=rng.dirichlet(np.full(CLUSTERS, 3)))
    points = 2 * rng.standard_normal((CLUSTERS, 12))[clusters] + rng.standard_normal((n_rows, 12))
    rows = points.astype(np.float32) @ rng.standard_normal((12, width), dtype=np.float32) / 12**0.5
    rows += 0.5 * rng.standard_normal(rows.shape, dtype=np.float32)
    return rows, clusters
