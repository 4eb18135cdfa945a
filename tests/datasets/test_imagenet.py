"""ImageNet's folders and Tiny-ImageNet's archive."""

import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from horotree.datasets.imagenet import read_ilsvrc, read_tiny
from horotree.errors import InputError

CLASSES = {"n1": "thing/tool/saw", "n2": "animal/bird/owl", "n3": "animal/fish/cod"}
SHADES = {"n1": 10, "n2": 120, "n3": 250, "n4": 60}


def picture(wnid):
    grey = Image.new("L", (80, 70), SHADES[wnid])
    grey.convert("L" if wnid == "n2" else "RGB").save(content := io.BytesIO(), "JPEG")
    return content.getvalue()


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "tiny.zip", "w") as file:
        for number, wnid in enumerate(SHADES):
            file.writestr(f"tiny/train/{wnid}/{wnid}_boxes.txt", "")
            file.writestr(f"tiny/train/{wnid}/images/{wnid}_0.JPEG", picture(wnid))
            file.writestr(f"tiny/val/images/val_{number}.JPEG", picture(wnid))
        notes = (f"val_{number}.JPEG\t{wnid}\t0\t0\t9\t9\n" for number, wnid in enumerate(SHADES))
        file.writestr("tiny/val/val_annotations.txt", "".join(notes))
    return tmp_path / "tiny.zip"


@pytest.mark.parametrize("part", ["train", "val"])
def test_the_chosen_classes_come_in_the_order_of_their_tree(archive, part):
    data = read_tiny(archive, CLASSES, part)
    assert data.class_names == ("animal/bird/owl", "animal/fish/cod", "thing/tool/saw")
    assert data.images.shape == (3, 3, 64, 64)
    np.testing.assert_allclose(data.images.mean(axis=(1, 2, 3)), [120, 250, 10], atol=1)
    levels = {level: labels.tolist() for level, labels in data.coarser_labels.items()}
    assert levels == {"root": [0, 0, 1], "internal": [0, 1, 2]}


def test_an_archive_writes_nothing_whatever_its_members_are_called(archive, tmp_path, monkeypatch):
    with zipfile.ZipFile(archive, "a") as file:
        for name in ("../escaped.JPEG", f"{tmp_path}/escaped.JPEG", "tiny/../../escaped.JPEG"):
            file.writestr(name, picture("n1"))
    (work := tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(work)
    assert len(read_tiny(archive, CLASSES).images) == 3
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


def test_a_corrupt_image_and_a_broken_archive_are_named(archive):
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr("tiny/train/n1/images/n1_7.JPEG", picture("n1")[:200])
    with pytest.raises(InputError, match=r"n1/images/n1_7\.JPEG cannot be read"):
        read_tiny(archive, CLASSES)
    archive.write_bytes(archive.read_bytes()[:500])
    with pytest.raises(InputError, match=r"tiny\.zip is not a zip file"):
        read_tiny(archive, CLASSES)


def test_every_missing_class_is_named(tmp_path):
    with pytest.raises(InputError, match="has no folder train"):
        read_ilsvrc(tmp_path, CLASSES)
    (tmp_path / "train/n2").mkdir(parents=True)
    (tmp_path / "train/n2/a.JPEG").write_bytes(picture("n2"))
    with pytest.raises(InputError, match=r"no images of n3 \(cod\), n1 \(saw\)"):
        read_ilsvrc(tmp_path, CLASSES)
