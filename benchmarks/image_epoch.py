"""Images a second in training VGG-11, beside a stock torchvision ImageFolder loop.

    python benchmarks/image_epoch.py [--threads N]

Both train the same network with the same augmentation on JPEG files of 64 pixels. The figure is
that of the last epoch, so it leaves out horotree's one decoding and its first checkpoint.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from measuring import in_own_process
from PIL import Image
from sklearn.datasets import load_sample_image
from torchvision import datasets, transforms

from horotree.datasets.image_files import load_square
from horotree.estimators.image_classifier import VGGClassifier
from horotree.progress import epoch_listener
from horotree.vision.networks import vgg11

# The width, the input size and the number of images: the paper's network, and the CPU suite's.
SETTINGS, CLASSES = [(64, 64, 512), (16, 32, 4096)], 8


def write_images(folder: Path, count: int) -> None:
    photo, rng = load_sample_image("china.jpg"), np.random.default_rng(0)
    for number, (top, left) in enumerate(rng.integers(360, size=(count, 2))):
        (parent := folder / str(number % CLASSES)).mkdir(exist_ok=True)
        Image.fromarray(photo[top : top + 64, left : left + 64]).save(parent / f"{number}.jpg")


def horotree(folder: Path, width: int, size: int, ends: list[float]) -> None:
    paths = sorted(folder.glob("*/*"))
    images = np.stack([load_square(path, 64)[0] for path in paths]).transpose(0, 3, 1, 2)
    epoch_listener.set(lambda _: ends.append(time.perf_counter()))
    model = VGGClassifier(width=width, size=size, max_epochs=3, device="cpu")
    model.fit(images, [path.parent.name for path in paths])


def stock(folder: Path, width: int, size: int, ends: list[float]) -> None:
    steps = [transforms.RandomResizedCrop(size, (0.5, 1)), transforms.RandomHorizontalFlip()]
    files = datasets.ImageFolder(folder, transforms.Compose([*steps, transforms.ToTensor()]))
    network = vgg11(3, width, size, CLASSES)
    sgd = torch.optim.SGD(network.parameters(), 0.01, 0.9, weight_decay=5e-4)
    for _ in range(2):
        for images, labels in torch.utils.data.DataLoader(files, 64, shuffle=True):
            sgd.zero_grad()
            torch.nn.functional.cross_entropy(network(images), labels).backward()
            sgd.step()
        ends.append(time.perf_counter())


def last_epoch(version, threads: int, *arguments) -> float:
    torch.set_num_threads(threads)
    version(*arguments, ends := [])
    return ends[-1] - ends[-2]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    threads = parser.parse_args().threads
    for width, size, count in SETTINGS:
        with TemporaryDirectory() as folder:
            write_images(Path(folder), count)
            ours, theirs = (
                count / in_own_process(last_epoch, version, threads, Path(folder), width, size)
                for version in (horotree, stock)
            )
        print(f"width {width}, {size} px: {ours:.0f} against {theirs:.0f}, {ours / theirs:.1f}×")
