import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, is_monotonic, is_valid_linkage
from sklearn.datasets import make_blobs
from sklearn.metrics import rand_score

from horotree.analysis.embedded import Embedded
from horotree.analysis.hierarchy import fit_hierarchy
from horotree.analysis.view import disk_view

CENTRES = [[0, 0, 0], [1, 0, 0], [0, 5, 0], [0, 5, 1]]
TANGENT, BLOBS = make_blobs(80, centers=CENTRES, cluster_std=0.05, random_state=0)
POINTS = TANGENT / 6


def embedder(labels, n_clusters=None, points=POINTS):
    return Embedded(points, 1.0, labels, n_clusters)


@pytest.mark.parametrize(
    "labels",
    [BLOBS, np.arange(80) % 7, np.zeros(80, int), np.arange(80), np.arange(80).clip(max=3)],
    ids=["blobs", "scattered", "one", "all apart", "singletons"],
)
def test_the_embedders_clusters_are_a_cut_of_the_tree(labels):
    hierarchy = fit_hierarchy(embedder(labels), None, 0)
    linkage = hierarchy.tree.linkage()
    assert is_valid_linkage(linkage)
    assert is_monotonic(linkage)
    assert rand_score(hierarchy.clusters, labels) == 1
    assert rand_score(fcluster(linkage, labels.max() + 1, "maxclust"), labels) == 1


def test_a_large_cluster_that_falls_apart_among_its_neighbours_stays_one_branch(monkeypatch):
    monkeypatch.setattr("horotree.analysis.hierarchy.EXACT_UP_TO", 10)
    halves = BLOBS % 2
    assert rand_score(fit_hierarchy(embedder(halves), None, 0).clusters, halves) == 1


def test_near_clusters_join_first_and_numbers_last_through_cuts():
    hierarchy = fit_hierarchy(embedder(BLOBS), None, 0)
    assert rand_score(hierarchy.cut(2), BLOBS // 2) == 1
    for k in range(2, 20):
        coarse, fine = hierarchy.cut(k - 1), hierarchy.cut(k)
        np.testing.assert_array_equal(
            coarse, np.where(fine == k - 1, hierarchy.parents[k - 1], fine)
        )


def test_identical_points_still_make_a_tree():
    hierarchy = fit_hierarchy(embedder(np.arange(6) // 3, points=np.zeros((6, 2))), None, 0)
    assert rand_score(hierarchy.clusters, np.arange(6) // 3) == 1


def test_a_few_labels_overrule_the_geometry():
    guide = np.where(np.arange(80) < 16, BLOBS % 2, -1)
    assert rand_score(fit_hierarchy(embedder(BLOBS), guide, 0).clusters, BLOBS % 2) == 1
    assert len(set(fit_hierarchy(embedder(BLOBS, 4), guide, 0).clusters)) == 4


def test_the_view_keeps_blobs_apart_inside_the_disk():
    disk, kept = disk_view(POINTS, 1.0, fit_hierarchy(embedder(BLOBS), None, 0).tree, 0)
    gaps = np.abs(disk[:, None] - disk) + np.eye(80)
    assert np.abs(disk).max() < 1
    assert (BLOBS[gaps.argmin(axis=1)] == BLOBS).all()
    assert 0.5 < kept < 1


def test_two_hyperbolic_dimensions_are_shown_as_they_are():
    disk, kept = disk_view(np.array([[0.1, 0.2], [0, -0.4]]), 4.0, None, 0)
    np.testing.assert_allclose(disk, [0.2 + 0.4j, -0.8j])
    assert kept == 1
