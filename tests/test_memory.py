"""Work that cannot fit is refused before it starts."""

import numpy as np
import psutil
import pytest

from horotree import HGCAE, HGCAEPlus, memory
from horotree.errors import InputError


@pytest.mark.parametrize("model", [HGCAE(hidden=(10**6, 10**6)), HGCAEPlus(dim=10**11)])
def test_a_model_that_no_machine_holds_is_refused_with_its_estimate(model):
    with pytest.raises(InputError, match=r"on 50 items needs about [\d,]+\.\d GB"):
        model.fit(np.eye(50))


@pytest.mark.skipif(not psutil.LINUX, reason="control groups are Linux's")
@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": "123456"}),
        ("5:cpu:/job\n4:memory:/job", {"memory/job/memory.limit_in_bytes": "123456"}),
    ],
)
def test_the_limit_of_a_container_or_a_job_counts(tmp_path, monkeypatch, membership, files):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    assert memory.limit() == 123456
