"""The image suites."""

from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from horotree.errors import InputError
from horotree.pipeline.checks import check_plan
from horotree.pipeline.config import load_config
from horotree.pipeline.plan import Plan
from horotree.pipeline.runner import run_job


def test_imagenet_runs_at_full_width_on_a_folder_in_its_layout(mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for wnid in load_config("imagenet").sources["imagenet_bncr"].options["classes"]:
        photo = Image.open(next((mirror / "samples/photos").glob(f"{wnid}_*")))
        for part, angle in [("train", 0), ("train", 90), ("val", 180)]:
            (folder := Path("ILSVRC", part, wnid)).mkdir(parents=True, exist_ok=True)
            photo.rotate(angle).save(folder / f"{wnid}_{angle}.JPEG")
    overrides = [
        "sources.imagenet.path=ILSVRC",
        "sources.imagenet_bncr.neighbours=4",
        "seeds=1",
        "only.datasets=[imagenet_bncr]",
        "only.experiments=[pica_clustering,cae_disk,cae_hierarchy,hdo_classification]",
        "experiments.pica_clustering.methods=[pica_alone]",
        "experiments.cae_disk.methods=[hgcae_p]",
        "experiments.hdo_classification.methods=[vgg_middle]",
        *(f"methods.{name}.max_epochs=1" for name in ("cae", "pica", "hgcae_p", "vgg_middle")),
    ]
    check_plan(plan := Plan(load_config("imagenet", overrides)))
    plan.write()
    for job in plan.jobs.values():
        run_job(job)

    shapes = {
        job.name: job.data.features.shape for job in plan.jobs.values() if job.stage == "graph"
    }
    assert shapes == {"imagenet_bncr.cae": (18, 1000), "imagenet_bncr.pica": (18, 9)}
    runs = pd.read_csv("results/imagenet/runs.csv")
    assert runs["value"].notna().all()
    assert {"root_acc", "internal_purity", "error", "balance"} <= set(runs["metric"])
    sizes = pd.read_csv("results/imagenet/tables/datasets.csv", dtype=str).iloc[0]
    assert sizes["Items"] == "18"
    assert sizes["Features (quoted)"] == "27,648 (ours matches)"
    assert not list(tmp_path.rglob("*.safetensors"))

    (Path("ILSVRC/train", wnid) / "another.JPEG").touch()
    assert Plan(load_config("imagenet", overrides)).report.folder != plan.report.folder


def test_imagenet_says_where_it_looked_for_the_images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"sources\.imagenet\.path: there is no file or folder"):
        Plan(load_config("imagenet"))


def test_paper_is_exactly_its_three_suites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paper, *parts = (
        {Path(folder).name for folder, job in plan.jobs.items() if job.stage != "report"}
        for suite in ("paper", "graphs", "ultrametric", "images")
        for plan in [Plan(load_config(suite))]
    )
    assert len(paper) == len(set().union(*parts))
    assert {name.rpartition("-")[0] for name in paper} == {
        name.rpartition("-")[0] for part in parts for name in part
    }
