"""Chosen classes of ImageNet or Tiny-ImageNet, decoded into one array."""

import zipfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import numpy as np

from horotree.datasets.dataset import Dataset
from horotree.datasets.image_files import SUFFIXES, load_square
from horotree.errors import InputError

Part = Literal["train", "val"]


def read_ilsvrc(folder: Path, classes: Mapping[str, str], part: Part = "train") -> Dataset:
    """From folder/train/WNID/ or folder/val/WNID/, at the paper's 96 pixels.

    `classes` gives each WordNet id its place in the class tree, as root/internal/leaf.
    """
    if not (folder / part).is_dir():
        raise InputError(f"{folder} has no folder {part}, with a folder for each class in it")
    files = {wnid: sorted((folder / part / wnid).glob("[!.]*")) for wnid in classes}
    return _decode(files, classes, 96, folder / part)


def read_tiny(archive: Path, classes: Mapping[str, str], part: Part = "train") -> Dataset:
    """From Tiny-ImageNet's zip file. Images are read where they lie, so nothing is unpacked."""
    if not zipfile.is_zipfile(archive):
        raise InputError(f"{archive} is not a zip file")
    with zipfile.ZipFile(archive) as opened:
        members = [PurePosixPath(name) for name in sorted(opened.namelist())]
        wnids = {}
        for member in members:
            if member.name == "val_annotations.txt":
                lines = opened.read(str(member)).decode().splitlines()
                wnids = dict(line.split()[:2] for line in lines if line.strip())
        files = defaultdict(list)
        for member in members:
            if part in member.parts and not member.name.startswith("."):
                wnid = wnids.get(member.name) if part == "val" else member.parent.parent.name
                files[wnid].append(zipfile.Path(opened, str(member)))
        return _decode(files, classes, 64, archive)


def _decode(
    files: Mapping[Any, list[Any]], classes: Mapping[str, str], size: int, source: Path
) -> Dataset:
    order = sorted(classes, key=classes.__getitem__)
    pictures = [[f for f in files[wnid] if f.suffix.lower() in SUFFIXES] for wnid in order]
    missing = [
        f"{wnid} ({classes[wnid].rpartition('/')[2]})"
        for wnid, found in zip(order, pictures, strict=True)
        if not found
    ]
    if missing:
        raise InputError(f"{source} has no images of {', '.join(missing)}")
    paths = [path for found in pictures for path in found]
    return Dataset(
        labels=np.repeat(np.arange(len(order)), list(map(len, pictures))),
        class_names=tuple(classes[wnid] for wnid in order),
        ids=np.array([path.name for path in paths]),
        images=np.array([load_square(path, size)[0] for path in paths]).transpose(0, 3, 1, 2),
    )
