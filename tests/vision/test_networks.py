"""The image networks, their losses and the choice of images by HDO."""

import numpy as np
import pytest
import torch
from scipy import ndimage
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import entropy
from torchvision import models

from horotree.datasets.benchmarks import digit_images
from horotree.errors import InputError
from horotree.estimators.image_classifier import VGGClassifier
from horotree.estimators.image_features import CAE, PICA
from horotree.models.training import seeded
from horotree.vision.batches import crop_and_flip
from horotree.vision.classifier import focal_loss
from horotree.vision.hdo import select
from horotree.vision.networks import resnet34, vgg11, vgg_trunk
from horotree.vision.pica import partition_uncertainty, sobel


def weight_shapes(network):
    return [tuple(weight.shape) for weight in network.parameters() if weight.ndim > 1]


@pytest.fixture(scope="module")
def digits():
    """Zeros, ones and twos."""
    data = digit_images("train")
    return data.images[data.labels < 3][:192], data.labels[data.labels < 3][:192]


def test_at_full_width_the_networks_have_torchvisions_weights():
    with torch.device("meta"):
        assert weight_shapes(vgg11(3, 64, 224, 1000)) == weight_shapes(models.vgg11_bn())
        assert weight_shapes(vgg_trunk(16, 3, 64)) == weight_shapes(models.vgg16_bn().features)
        assert weight_shapes(resnet34(2, 64))[1:] == weight_shapes(models.resnet34())[1:-1]


@pytest.mark.parametrize("gamma", [0, 0.5, 2])
def test_focal_loss_is_its_formula_and_has_a_gradient_at_certainty(gamma):
    logits = torch.tensor([[0.3, -1.0], [2.0, 1.0], [90.0, 0.0]], requires_grad=True)
    loss = focal_loss(logits, torch.tensor([0, 1, 0]), gamma)
    p = 1 / (1 + np.exp([-1.3, 1.0, -90]))
    assert loss.item() == pytest.approx(np.mean(-((1 - p) ** gamma) * np.log(p)), rel=1e-5)
    assert torch.autograd.grad(loss, logits)[0].isfinite().all()


def test_picas_loss_and_filter_equal_scipys():
    rng = np.random.default_rng(0)
    p, q = rng.dirichlet(np.ones(4), size=(2, 30))
    cosines = 1 - cdist(p.T, q.T, "cosine")
    confusion = np.mean(logsumexp(cosines, axis=1) - cosines.diagonal())
    expected = confusion + 2 * (np.log(4) - entropy(p.mean(axis=0)))
    assert partition_uncertainty(torch.tensor(p), torch.tensor(q)).item() == pytest.approx(expected)
    image = rng.random((6, 7))
    edges = [-ndimage.sobel(image, axis, mode="constant") for axis in (1, 0)]
    np.testing.assert_allclose(sobel(torch.tensor(image)[None, None])[0], edges, atol=1e-12)


def test_each_image_gets_its_own_crop_and_about_half_are_mirrored():
    ramps = torch.linspace(0, 1, 32).expand(200, 1, 32, 32)
    with seeded(0, torch.device("cpu")):
        rows = crop_and_flip(ramps, smallest_area=0.25, flip=True)[:, 0, 0]
    widths = rows[:, -1] - rows[:, 0]
    assert 0.4 < widths.abs().min() < 0.55 < 0.95 < widths.abs().max() <= 1
    assert 80 < (widths < 0).sum() < 120


def test_selection_by_hdo_breaks_ties_at_random():
    hdo = np.arange(11.0)
    chosen = {name: set(select(hdo, name, 0.27, 0)) for name in ("low", "middle", "high")}
    assert chosen == {"low": {0, 1, 2}, "middle": {4, 5, 6}, "high": {8, 9, 10}}
    at_the_cap = 6.21 + np.linspace(0, 1e-7, 1000)
    assert 0.4 < np.mean(select(at_the_cap, "high", 0.3, 0) < 500) < 0.6


def test_vgg_learns_digits_and_repeats_the_chosen_ones(digits):
    images, labels = digits
    model = VGGClassifier(width=4, size=32, max_epochs=5, batch_size=16, add="high", augment=False)
    model.fit(images[:150], labels[:150], hdo=np.arange(150.0))
    assert set(model.added_) == set(range(105, 150))
    assert model.score(images[150:], labels[150:]) > 0.8


def test_gamma_is_chosen_on_training_images_that_its_trial_did_not_see(digits, monkeypatch):
    trials = []

    def score(model, images, labels):
        trials.append((len(model.model_.images), len(images)))
        return -abs(model.focal_gamma - 1)

    monkeypatch.setattr(VGGClassifier, "score", score)
    model = VGGClassifier(width=2, size=32, max_epochs=1, focal_gamma=[0.5, 1.0, 2.0])
    assert model.fit(digits[0][:50], digits[1][:50]).focal_gamma_ == model.model_.gamma == 1
    assert trials == [(40, 10)] * 3
    assert len(model.model_.images) == 50


@pytest.mark.parametrize(
    ("model", "width"),
    [(CAE(size=32, dim=6), 6), (PICA(size=8, n_clusters=3), 3)],
    ids=["cae", "pica"],
)
def test_feature_networks_lower_their_loss(digits, model, width):
    model.set_params(width=4, max_epochs=3, learning_rate=0.003).fit(digits[0])
    assert model.history_["loss"][-1] < model.history_["loss"][0]
    assert all(w.grad is None or w.grad.abs().max() < 1e3 for w in model.model_.parameters())
    features = model.transform(digits[0])
    assert features.shape == (192, width)
    np.testing.assert_allclose(model.transform(digits[0][:5]), features[:5], atol=1e-4)
    with pytest.raises(InputError, match="uint8"):
        model.fit(digits[0] / 255)
