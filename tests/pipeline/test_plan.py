"""From conf/ and overrides to jobs, before anything runs."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from horotree import HGCAE
from horotree.errors import HorotreeError, InputError
from horotree.paths import PACKAGE, ROOT
from horotree.pipeline import digests
from horotree.pipeline.checks import check_method, check_plan
from horotree.pipeline.config import load_config
from horotree.pipeline.direct import prepared_job
from horotree.pipeline.plan import Plan
from horotree.pipeline.runner import run_job
from horotree.pipeline.stages import links


def plan(*overrides, suite="demo"):
    return Plan(load_config(suite, overrides))


def new_jobs(before, after):
    return {job.name for folder, job in after.jobs.items() if folder not in before.jobs}


@pytest.fixture(scope="module")
def demo():
    return plan()


@pytest.mark.parametrize("suite", [path.stem for path in sorted(ROOT.glob("conf/suite/*.yaml"))])
def test_every_suite_plans_a_job_for_each_of_its_experiments(suite, tmp_path):
    check_plan(whole := plan(f"sources.imagenet.path='{tmp_path}'", suite=suite))
    planned = {job.settings.get("experiment") for job in whole.jobs.values()}
    assert planned >= whole.config.experiments.keys()


def test_every_method_passes_its_checks_and_has_a_title(demo):
    for name, method in demo.config.methods.items():
        check_method(demo.config, name)
        assert method.title


def test_a_slice_of_seeds_leaves_out_the_experiments_that_have_none_of_them():
    jobs = [job for job in plan("only.seeds=[2]").jobs.values() if "seeds" in job.settings]
    assert {job.settings["experiment"] for job in jobs} == {
        "link_prediction",
        "node_clustering",
        "hierarchy",
    }
    assert all(job.seeds == [2] for job in jobs)


def test_an_override_of_tuned_reaches_a_method_whose_cells_an_overlay_adds_to(inside):
    overlay = inside.folder / "conf/overlay/mine.yaml"
    overlay.parent.mkdir()
    overlay.write_text(
        "# @package _global_\nmethods: {hgcae_p: {cells: {links: {wiki: {dim: 3}}}}}"
    )
    config = load_config("demo", ["+overlay=[mine]", "tuned.hgcae.links.cora.dim=7"])
    ball, hyperboloid = (config.methods[name].cells["links"] for name in ("hgcae_p", "hgcae_h"))
    assert (ball["cora"]["dim"], ball["wiki"]["dim"]) == (7, 3)
    assert (hyperboloid["cora"]["dim"], hyperboloid["wiki"]["dim"]) == (7, 2048)


def test_an_override_of_one_cell_keeps_the_rest_of_the_shared_ones(demo):
    methods = load_config("demo", ["methods.hgcae_p.cells.links.cora.dim=9"]).methods
    before = demo.config.methods["hgcae_p"].cells
    changed = before["links"] | {"cora": before["links"]["cora"] | {"dim": 9}}
    assert methods["hgcae_p"].cells == before | {"links": changed}
    assert methods["hgcae_h"].cells == before


def test_the_adjacency_input_holds_the_training_edges_alone(inside, monkeypatch):
    seen = []
    monkeypatch.setattr(HGCAE, "fit", lambda self, X, **given: seen.append(X.toarray()))
    job = prepared_job("links", "pair", "hgcae_p")
    _, split = links.fit(job, 0, adjacency_input=True)
    hidden = np.hstack([split.validation.edges, split.test.edges])
    expected = np.zeros((60, 60))
    expected[*job.data.graph.edges], expected[*hidden] = 1, 0
    np.testing.assert_array_equal(seen[0], expected + expected.T)


def test_a_file_that_is_not_yaml_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "conf/method").mkdir(parents=True)
    (tmp_path / "conf/method/mine.yaml").write_text("title: [")
    with pytest.raises(InputError, match=r"mine\.yaml"):
        plan()


def test_the_demo_downloads_nothing(demo):
    assert not demo.downloads


@pytest.mark.parametrize(
    ("override", "key"),
    [
        ("sedes=3", "sedes"),
        ("seeds=0", "seeds"),
        ("only.seeds=[1,7]", "only.seeds"),
        ("device=gpu", "device"),
        ("methods.gae.learnig_rate=0.1", "methods.gae.learnig_rate.*learning_rate"),
        ("methods.hgcae_p.dropout=1.5", "methods.hgcae_p.dropout"),
        ("methods.hgcae_flat.manifold=sphere", "methods.hgcae_flat.manifold"),
        ("methods.gea.dim=2", "methods.gea"),
        ("tuned.hgcae.links.cora.dim=-1", "links.cora.dim"),
        ("tuned.hgcae.links.croa.dim=2", "croa"),
        ("tuned.hgcae.link.cora.dim=2", r"cells\.link\b"),
        ("experiments.disk.cells.gea.cora.dim=2", r"disk\.cells\.gea"),
        ("experiments.disk.cells.gae.croa.dim=2", "croa"),
        ("experiments.disk.cells.gae.cora.dim=-1", r"disk\.cells\.gae\.cora\.dim"),
        ("tuned.hgcea.links.cora.dim=2", "tuned.hgcea"),
        ("experiments.disk.settings.dim=two", "experiments.disk.settings.dim"),
        ("experiments.disk.datasets=[croa]", "experiments.disk.datasets"),
        ("experiments.disk.options.share=1", "experiments.disk.options"),
        ("only.methods=[gea]", "only.methods"),
        ("sources.cora.path=nowhere.npz", "sources.cora.path"),
    ],
)
def test_a_misspelt_key_or_impossible_value_is_named(override, key):
    with pytest.raises(InputError, match=key):
        check_plan(plan(override), [override])


def test_no_file_can_be_fetched_to_a_place_outside_its_folder(inside):
    inside.configure("dataset/pair", {"url": "x", "files": {"../../x": "0" * 64}})
    with pytest.raises(InputError, match=r"sources\.pair\.files"):
        plan(suite="tiny")


def test_a_changed_setting_makes_new_jobs_of_its_method_and_of_what_builds_on_them(demo):
    assert new_jobs(demo, plan("methods.hgcae_h.learning_rate=0.02")) == {
        "link_prediction.cora.hgcae_h",
        "node_clustering.cora.hgcae_h",
        "report",
    }
    assert new_jobs(demo, plan("methods.pica.learning_rate=0.02")) == {
        "digits_pica",
        "image_clustering.digits_pica.hgcae_p",
        "image_hierarchy.digits_pica.hgcae_p+closest_size",
        "report",
    }


def test_a_device_or_a_slice_reuses_jobs(demo):
    assert not new_jobs(demo, plan("device=cpu"))
    part = plan("only.experiments=[hierarchy]")
    assert new_jobs(demo, part) == {"report"}
    assert [job.stage for job in part.jobs.values()] == ["dataset", "clusters", "tree", "report"]


def test_a_changed_data_file_or_method_of_the_users_makes_new_jobs(inside, monkeypatch):
    source = Path(shutil.copy(Path(__file__).with_name("toy_method.py"), "my_method.py"))
    monkeypatch.syspath_prepend(inside.folder)
    own = "methods.quick._target_=my_method.Diffusion"
    before = plan(own, suite="tiny")
    source.write_text(source.read_text().replace("range(5)", "range(6)"))
    assert new_jobs(before, plan(own, suite="tiny")) == {"node_clustering.pair.quick", "report"}
    (waiting,) = (job for job in before.jobs.values() if job.name.endswith("quick"))
    with pytest.raises(HorotreeError, match="changed after the run began"):
        run_job(waiting)
    inside.file.write_bytes(b"other")
    assert len(new_jobs(before, plan(own, suite="tiny"))) == len(before.jobs)


def test_changed_code_changes_the_digests_of_its_importers_only(tmp_path, monkeypatch):
    def of_copy(name, edited=None):
        package = Path(shutil.copytree(PACKAGE, tmp_path / name / "horotree"))
        if edited:
            (package / edited).write_text((package / edited).read_text() + "CHANGED = True\n")
        monkeypatch.setattr(digests, "PACKAGE", package)
        return [digests.code_digest(f"horotree.estimators.{n}") for n in ("hgcae.HGCAE", "gae.GAE")]

    before, after = of_copy("before"), of_copy("after", "models/gae.py")
    assert before[0] == after[0]
    assert before[1] != after[1]
