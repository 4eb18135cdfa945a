import pandas as pd
import pytest

from horotree.analysis.folder import check_replaceable, results_folder, write_csv
from horotree.errors import InputError


def write(folder, name, fail=False):
    with results_folder(folder, "embed", {}) as scratch:
        (scratch / name).write_text(name)
        if fail:
            raise KeyboardInterrupt


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_what_a_killed_run_left_in_an_empty_folder_does_not_block_the_next(tmp_path):
    (tmp_path / ".partial-abc/new").mkdir(parents=True)
    (tmp_path / ".partial-abc/new/embedding.csv").write_text("half")
    with results_folder(tmp_path, "embed", {}) as folder:
        (folder / "a.csv").write_text("whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "metrics.json"]


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    write(tmp_path / "out", "first")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "out", "second", fail=True)
    assert listing(tmp_path) == ["out", "out/first", "out/metrics.json"]
    write(tmp_path / "out", "third")
    assert listing(tmp_path) == ["out", "out/metrics.json", "out/third"]


def test_other_files_are_never_lost(tmp_path):
    write(tmp_path, "first")
    with pytest.raises(InputError, match="holds an input"):
        check_replaceable(tmp_path, "embed", [tmp_path / "first"])
    with pytest.raises(InputError, match="`horotree place` did not write"):
        check_replaceable(tmp_path, "place", [])
    (tmp_path / "thesis.tex").write_text("")
    with pytest.raises(InputError, match=r"thesis\.tex"):
        write(tmp_path, "second")
    assert listing(tmp_path) == ["first", "metrics.json", "thesis.tex"]


def test_only_formulas_are_changed_in_a_csv(tmp_path):
    ids = ["-5", "+44 20", "@ann", 'a,"b"\nc', "=1+1", "@SUM(A1)"]
    write_csv(tmp_path / "t.csv", id=ids)
    assert pd.read_csv(tmp_path / "t.csv").id.tolist() == [*ids[:4], "'=1+1", "'@SUM(A1)"]
