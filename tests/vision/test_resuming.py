"""Long trainings survive a kill, and may be shared between processes."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch

from horotree.datasets.benchmarks import digit_images
from horotree.estimators.image_classifier import VGGClassifier
from horotree.estimators.image_features import PICA
from horotree.models.resumable import train_resumably
from horotree.progress import epoch_listener

SETTINGS = {"width": 2, "size": 32, "max_epochs": 4, "batch_size": 16}
STALLING = f"""
import sys, time
from horotree.datasets.benchmarks import digit_images
from horotree.estimators.image_classifier import VGGClassifier
from horotree.progress import epoch_listener

data = digit_images("train")
epoch_listener.set(lambda curves: len(curves["loss"]) == 2 and time.sleep(600))
VGGClassifier(**{SETTINGS}, checkpoints=sys.argv[1]).fit(data.images[:64], data.labels[:64])
"""


def epochs_trained(model, *data):
    epochs = []
    listening = epoch_listener.set(epochs.append)
    try:
        model.fit(*data)
    finally:
        epoch_listener.reset(listening)
    return len(epochs)


def test_a_killed_training_goes_on_and_ends_with_the_same_weights(tmp_path):
    with subprocess.Popen([sys.executable, "-c", STALLING, tmp_path]) as process:
        while not list(tmp_path.glob("*.safetensors")):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    data = digit_images("train")
    lessons = data.images[:64], data.labels[:64]
    resumed = VGGClassifier(**SETTINGS, checkpoints=str(tmp_path))
    assert epochs_trained(resumed, *lessons) == 3
    whole = VGGClassifier(**SETTINGS).fit(*lessons)
    assert resumed.history_ == whole.history_
    torch.testing.assert_close(
        resumed.model_.state_dict(), whole.model_.state_dict(), rtol=0, atol=0
    )
    assert epochs_trained(resumed, *lessons) == 0
    assert epochs_trained(resumed, lessons[0], lessons[1][::-1]) == 4


def test_adam_resumes_with_its_moments(tmp_path):
    def stop_in_the_second(curves):
        if len(curves["loss"]) == 2:
            raise InterruptedError

    images = digit_images("train").images[:32]
    model = PICA(width=2, size=8, max_epochs=3, learning_rate=0.01, checkpoints=str(tmp_path))
    listening = epoch_listener.set(stop_in_the_second)
    with pytest.raises(InterruptedError):
        model.fit(images)
    epoch_listener.reset(listening)
    assert epochs_trained(model, images) == 2
    features = model.transform(images)
    np.testing.assert_array_equal(
        features, model.set_params(checkpoints=None).fit(images).transform(images)
    )


def test_two_processes_share_the_batches_and_average_their_gradients(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    from toy_model import Mean

    model = Mean()
    history = train_resumably(model, torch.device("cpu"), 1, tmp_path / "state", n_devices=2)
    # The steps are on the batches (2, 6) and (1, 4), from 0 and then from 4.
    assert model.x.item() == pytest.approx((1 + 4) / 2)
    assert history["loss"] == pytest.approx([(2**2 + 6**2 + 3**2 + 0**2) / 4])


def test_pica_trains_on_two_processes():
    images = digit_images("train").images[:48]
    model = PICA(width=2, size=8, max_epochs=3, batch_size=16, learning_rate=0.01, devices=2)
    losses = model.fit(images).history_["loss"]
    assert len(losses) == 3
    assert losses[-1] < losses[0]
    assert model.transform(images).std(axis=0).min() > 0
