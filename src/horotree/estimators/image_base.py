"""What the estimators that train a network on images have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import joblib
import numpy as np
import torch
from pydantic import Field, PositiveInt
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from horotree.errors import InputError
from horotree.estimators.parameters import Device, Positive, Seed, check_parameters, draw_seed
from horotree.models.resumable import train_resumably
from horotree.models.training import Trainable, resolve_device, seeded
from horotree.vision.batches import apply

# VGG halves its input five times.
VGGSize = Annotated[int, Field(gt=0, multiple_of=32)]


@dataclass(repr=False, eq=False, kw_only=True)
class ImageEstimator(BaseEstimator):
    """Takes uint8 images of shape (N, C, H, W), with 1 or 3 channels.

    `width` is the number of channels of the first layer, and every layer scales with it. Images are
    resized to squares of `size` pixels. After `fit`, `history_` holds the training curves.

    With a folder for `checkpoints`, a fit that was cut short goes on where it stopped and ends with
    the same weights. Several `devices`, GPUs or else CPU processes, each take whole batches.
    """

    width: PositiveInt = 64
    size: VGGSize = 96
    batch_size: Annotated[int, Field(ge=2)] = 64
    learning_rate: Positive = 1e-4
    max_epochs: PositiveInt = 100
    device: Device = "auto"
    devices: PositiveInt = 1
    checkpoints: str | None = None
    verbose: bool = False
    random_state: Seed = 0

    def _train(self, X: Any, build: Callable[[Tensor, int], Trainable], *lessons: Any) -> None:
        """Train the model that `build` makes from the images, the seed and any other `lessons`."""
        check_parameters(self)
        device, seed = resolve_device(self.device), draw_seed(self.random_state)
        images = as_images(X)
        # A checkpoint is named after all that decides it, so no other training can pick it up.
        settings = self.get_params() | {"checkpoints": None, "verbose": False, "random_state": seed}
        name = joblib.hash([type(self).__name__, settings, images, lessons])
        with seeded(seed, device), TemporaryDirectory() as spare:
            model = build(torch.tensor(images), seed).to(memory_format=torch.channels_last)
            model.learning_rate = self.learning_rate
            checkpoint = Path(self.checkpoints or spare, f"{name}.safetensors")
            self.history_ = train_resumably(
                model, device, self.max_epochs, checkpoint, self.devices, self.verbose
            )
        self.model_ = model

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        images = torch.tensor(as_images(X), device=resolve_device(self.device))
        return apply(self.model_, images, self.size).numpy()


def as_images(X: Any) -> np.ndarray:
    X = np.asarray(X)
    if X.ndim != 4 or X.shape[1] not in (1, 3) or X.dtype != np.uint8:
        raise InputError(
            f"images must be uint8 of shape (N, 1 or 3, H, W), not {X.dtype} {X.shape}"
        )
    return X
