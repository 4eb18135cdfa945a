"""VGG-11 under the six settings of the HGCAE paper's section 5.4."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
import torch
from pydantic import Field
from sklearn.base import ClassifierMixin, clone
from sklearn.model_selection import train_test_split
from torch import Tensor

from horotree.errors import InputError
from horotree.estimators.image_base import ImageEstimator
from horotree.estimators.parameters import NonNegative, Positive, check_parameters, draw_seed
from horotree.vision.classifier import Classification
from horotree.vision.hdo import Selection, select
from horotree.vision.networks import vgg11


@dataclass(repr=False, eq=False, kw_only=True)
class VGGClassifier(ClassifierMixin, ImageEstimator):
    """VGG-11 that sees a chosen share of its training images twice in every epoch.

    Parameters
    ----------
    add, share
        Which images to repeat, and what share of the training set they make up. The choice is made
        once, the random one too, and is kept in `added_`.
    focal_gamma
        γ of the focal loss; 0 is the cross-entropy. Of several, the one that does best on a
        held-out fifth of the training images is taken, and kept in `focal_gamma_`.
    augment
        Crop and mirror the training images at random.
    """

    add: Selection | None = None
    share: Annotated[float, Field(gt=0, le=1)] = 0.3
    focal_gamma: NonNegative | Annotated[Sequence[NonNegative], Field(min_length=1)] = 0.0
    augment: bool = True
    learning_rate: Positive = 0.01

    def fit(self, X: Any, y: Any, *, hdo: Any = None) -> Self:
        """`hdo` is each image's hyperbolic distance from the origin."""
        check_parameters(self)
        if hdo is None and self.add not in (None, "random"):
            raise InputError(f"add={self.add} needs each image's hdo")
        hdo = np.zeros(len(X)) if hdo is None else np.asarray(hdo)
        if not len(X) == len(y) == len(hdo):
            raise InputError(f"there are {len(X)} images, {len(y)} labels and {len(hdo)} of hdo")
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.focal_gamma_ = self._choose_gamma(np.asarray(X), labels, hdo)

        def build(images: Tensor, seed: int) -> Classification:
            self.added_ = select(hdo, self.add, self.share, seed) if self.add else np.arange(0)
            return Classification(
                vgg11(images.shape[1], self.width, self.size, len(self.classes_)),
                images,
                torch.tensor(labels),
                torch.tensor(np.concatenate([np.arange(len(X)), self.added_])),
                size=self.size,
                batch_size=self.batch_size,
                augment=self.augment,
                gamma=self.focal_gamma_,
                epochs=self.max_epochs,
            )

        self._train(X, build, labels, hdo)
        return self

    def _choose_gamma(self, X: np.ndarray, y: np.ndarray, hdo: np.ndarray) -> float:
        if not isinstance(self.focal_gamma, Sequence):
            return self.focal_gamma
        seed = draw_seed(self.random_state)
        seen, held = train_test_split(np.arange(len(y)), test_size=0.2, random_state=seed)

        def accuracy(gamma: float) -> float:
            trial = clone(self).set_params(focal_gamma=gamma)
            return trial.fit(X[seen], y[seen], hdo=hdo[seen]).score(X[held], y[held])

        return max(self.focal_gamma, key=accuracy)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self._outputs(X).argmax(axis=1)]
