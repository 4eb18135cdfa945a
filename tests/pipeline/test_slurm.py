"""A small suite through a real Slurm. Run it as root with `pytest -m slurm`."""

import re
from pathlib import Path

import pandas as pd
import pytest
import yaml

from horotree.files import sha256
from horotree.paths import ROOT


@pytest.mark.slurm
def test_a_cluster_gives_the_numbers_of_a_local_run(project, tmp_path):
    slurm = ["bash", str(Path(__file__).with_name("private_slurm.sh"))]
    refusal = project.run(
        [*slurm, *project.horotree("reproduce", "tiny", "--profile", "slurm")], succeeds=False
    )
    assert "cannot submit jobs" in refusal
    project.folder = project.folder.rename(tmp_path / "it's a földer")

    mirror = tmp_path / "mirror"
    (mirror / "copy").mkdir(parents=True)
    (mirror / "copy/copy.npz").write_bytes(project.file.read_bytes())
    project.configure("dataset/copy", {"files": {"copy.npz": sha256(project.file)}})
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    # This Slurm keeps no accounts, and its jobs take seconds.
    profile |= {"slurm-status-command": "squeue", "slurm-no-account": True}
    profile |= {"slurm-init-seconds-before-status-checks": 3, "seconds-between-status-checks": 3}
    project.configure("cluster/config", profile)
    overrides = [
        "experiments.link_prediction.methods=[hgcae_p]",
        "experiments.node_clustering.datasets=[copy]",
        "experiments.node_clustering.methods=[quick]",
        "methods.hgcae_p.max_epochs=9",
        # The node's GPU is a stand-in, so jobs ask for it and compute without it.
        *("device=cuda", "methods.hgcae_p.device=cpu"),
        'note="\\$(touch ran) `touch ran` \' ; touch ran"',
    ]
    command = project.horotree("reproduce", "tiny", *overrides)

    (project.folder / "fail-once").touch()
    project.run([*slurm, *command, "--profile", "conf/cluster"], HOROTREE_MIRROR=str(mirror))
    on_slurm = project.runs()
    assert (project.folder / "results/mlflow/mlflow.db").is_file()

    # Two data sets read in one submission, two trainings, a retry of one, and the report.
    records = (project.folder / "slurm-jobs.txt").read_text()
    assert sorted(re.findall(r"JobState=(\w+).*TimeLimit=(\S+).*MinMemoryNode=(\S+)", records)) == [
        ("COMPLETED", "00:10:00", "2000M"),
        ("COMPLETED", "00:10:00", "4000M"),
        ("COMPLETED", "04:00:00", "4000M"),
        ("COMPLETED", "08:00:00", "8000M"),
        ("FAILED", "04:00:00", "4000M"),
    ]
    with_a_gpu = [line for line in records.splitlines() if re.search(r"TresPerJob=\S*gpu", line)]
    assert [re.findall(r"TimeLimit=0(\d)", line)[0] in "48" for line in with_a_gpu] == [True] * 3

    (project.folder / "results").rename(project.folder / "results on slurm")
    project.run(command)
    pd.testing.assert_frame_equal(project.runs(), on_slurm, check_exact=True)
