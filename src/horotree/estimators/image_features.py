"""Features of images, none of which sees their labels: pixels, two networks and a backbone."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
import torch
from PIL import Image
from pydantic import Field, PositiveInt
from sklearn.base import BaseEstimator
from torch import Tensor

from horotree.estimators.image_base import ImageEstimator, as_images
from horotree.estimators.parameters import Device
from horotree.models.training import Trainable, resolve_device
from horotree.vision.backbone import Backbone
from horotree.vision.batches import apply, mixed_precision
from horotree.vision.cae import ConvolutionalAutoEncoder
from horotree.vision.pica import PartitionNetwork


class FixedFeatures(BaseEstimator):
    """Features that need no training."""

    def fit(self, X: Any, y: Any = None) -> Self:
        return self


@dataclass(repr=False, eq=False, kw_only=True)
class Pixels(FixedFeatures):
    """The image itself at `size` pixels a side, as one row of values from 0 to 1."""

    size: PositiveInt = 96

    def transform(self, X: Any) -> np.ndarray:
        return apply(lambda x: x.flatten(1), torch.tensor(as_images(X)), self.size).numpy()


@dataclass(repr=False, eq=False, kw_only=True)
class Pretrained(FixedFeatures):
    """The unit-length output of a `backbone` that sees the images at `size` pixels a side."""

    backbone: str = "facebook/dinov2-small"
    size: PositiveInt = 224
    device: Device = "auto"

    def transform(self, X: Any) -> np.ndarray:
        device, side = resolve_device(self.device), (self.size, self.size)
        backbone = Backbone(self.backbone, device)
        pictures = (Image.fromarray(np.dstack(list(x) * (3 // len(x)))) for x in as_images(X))
        with mixed_precision(device):
            return backbone.features(picture.resize(side) for picture in pictures)


class ImageFeatures(ImageEstimator):
    """Learns a feature vector per image without labels. Subclasses add `_model`."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self._train(X, lambda images, _: self._model(images))
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self._outputs(X)

    def _model(self, images: Tensor) -> Trainable:
        raise NotImplementedError


@dataclass(repr=False, eq=False, kw_only=True)
class CAE(ImageFeatures):
    """The `dim` numbers at the waist of a convolutional auto-encoder with a VGG-16 encoder."""

    dim: PositiveInt = 1000

    def _model(self, images: Tensor) -> Trainable:
        return ConvolutionalAutoEncoder(images, self.width, self.size, self.dim, self.batch_size)


@dataclass(repr=False, eq=False, kw_only=True)
class PICA(ImageFeatures):
    """The logits of PICA's `n_clusters`-way head, after the last epoch.

    Perturbed copies keep at least `smallest_crop` of the area, and may be mirrored if `flip`.
    """

    n_clusters: Annotated[int, Field(ge=2)] = 10
    size: Annotated[int, Field(ge=8)] = 96
    smallest_crop: Annotated[float, Field(gt=0, le=1)] = 0.2
    flip: bool = True

    def _model(self, images: Tensor) -> Trainable:
        shape = (self.n_clusters, self.width, self.size, self.batch_size)
        return PartitionNetwork(images, *shape, self.smallest_crop, self.flip)
