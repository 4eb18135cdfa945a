"""The pictures in a folder tree, upright and in RGB however they were saved."""

import io
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from tqdm import tqdm

from horotree.datasets.arrays import check_size
from horotree.datasets.sheets import listed
from horotree.errors import InputError

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF", "JPEG2000")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff"}
    | {".ppm", ".pgm", ".pbm", ".avif", ".jp2", ".heic", ".heif"}
)
UNREADABLE = (
    *(OSError, ValueError, SyntaxError, Image.DecompressionBombError),
    *(zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class ImageFolder:
    """The readable pictures. An id is a path below the folder; `side` is the median short side."""

    paths: list[Path]
    ids: list[str]
    thumbnails: list[bytes]
    side: int
    notes: list[str]


def read_image_folder(folder: Path) -> ImageFolder:
    """Find every picture and make its JPEG thumbnail. Hidden files are passed over."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    files = _files_under(folder)
    pictures = [path for path in files if path.suffix.lower() in SUFFIXES]
    check_size(len(pictures), folder)
    # All thumbnails go into one page, so they shrink as they grow in number.
    size = 128 if len(pictures) <= 1_000 else 64 if len(pictures) <= 10_000 else 32
    paths, thumbnails, sides, damaged = [], [], [], []
    for path in tqdm(pictures, "Reading images", unit="image", delay=1, leave=False, disable=None):
        try:
            square, side = load_square(path, size)
        except InputError:
            damaged.append(_id(path, folder))
            continue
        square.save(jpeg := io.BytesIO(), "JPEG", quality=70, optimize=True)
        paths.append(path)
        thumbnails.append(jpeg.getvalue())
        sides.append(side)
    if not paths:
        problem = f": none of {listed(damaged)} can be decoded" if damaged else ""
        raise InputError(f"{folder} holds no readable image{problem}")
    notes = [f"{len(paths):,} images"]
    if others := len(files) - len(pictures):
        notes.append(f"other files, passed over: {others:,}")
    if damaged:
        notes.append(f"left out, since they cannot be decoded: {listed(damaged, 50)}")
    ids = [_id(path, folder) for path in paths]
    return ImageFolder(paths, ids, thumbnails, int(np.median(sides)), notes)


def load_square(path: Path | zipfile.Path, size: int) -> tuple[Image.Image, int]:
    """A picture's central square at `size` pixels, and its short side before that."""
    try:
        with path.open("rb") as file, Image.open(file, formats=FORMATS) as stored:
            side = min(stored.size)
            stored.draft(None, (2 * size, 2 * size))  # A JPEG decodes far faster when reduced.
            image = _rgb(ImageOps.exif_transpose(stored))
    except UNREADABLE as error:
        raise InputError(f"{path} cannot be read as an image: {error}") from error
    square = ImageOps.fit(image, (size, size))
    square.info.clear()  # Comments and the like must not travel into a report.
    return square, side


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip 16-bit and floating-point values at 255.
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        stretched = 255 * (values - values.min()) / (np.ptp(values) or 1)
        image = Image.fromarray(stretched.round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _files_under(folder: Path) -> list[Path]:
    files, visited = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    return files


def _id(path: Path, folder: Path) -> str:
    return os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")
