"""The one Lightning loop that trains every network."""

import logging
import math
import random
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.strategies import DDPStrategy
from torch import Tensor, nn
from tqdm import tqdm

from horotree.errors import InputError, TrainingError
from horotree.models.processor import flushed_denormals, reused_memory
from horotree.progress import History, epoch_listener

LOGGERS = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]


class Trainable(nn.Module):
    """A network that holds its own data and knows its own loss."""

    learning_rate: float = 0.01
    weight_decay: float = 0.0

    def batches(self) -> Iterable[Any]:
        """The batches of one epoch; by default a single step on all of the data."""
        return [0]

    def loss(self, batch: Any) -> Tensor:
        raise NotImplementedError

    def score(self) -> float | None:
        """A validation score, higher being better, if there is anything to validate on."""
        return None

    def rate_factor(self, epoch: int) -> float:
        """What a resumable training multiplies the learning rate by in this epoch, from 0."""
        return 1.0

    def optimiser(self) -> Any:
        """Whatever Lightning's `configure_optimizers` may return."""
        return torch.optim.Adam(
            self.parameters(), self.learning_rate, weight_decay=self.weight_decay, fused=True
        )


def train(
    model: Trainable,
    device: torch.device,
    max_epochs: int,
    patience: int | None = None,
    verbose: bool = False,
) -> History:
    """Train `model` in place, leave it on `device` in eval mode, and return each epoch's curves.

    With a `patience`, stop after that many epochs without gain and restore the best weights: best
    by `model.score()` or, where that is None, by the loss. A non-finite loss raises TrainingError.
    """
    loop = Loop(model, max_epochs, patience, verbose)
    run_loop(loop, device, max_epochs)
    if loop.best_weights:
        model.load_state_dict(loop.best_weights)
    finish(model, device)
    return dict(loop.history)


def run_loop(loop: "Loop", device: torch.device, epochs: int, n_devices: int = 1) -> None:
    """Have Lightning run the loop for that many epochs."""
    first = device.index or 0
    # A model's data is among its buffers, and each process has it already.
    shared = DDPStrategy(start_method="spawn", find_unused_parameters=True, broadcast_buffers=False)
    with _quiet_lightning(), flushed_denormals(), reused_memory():
        Trainer(
            accelerator=device.type,
            devices=list(range(first, first + n_devices)) if device.type == "cuda" else n_devices,
            strategy=shared if n_devices > 1 else "auto",
            max_epochs=epochs,
            barebones=True,
            # Inside a Slurm job Lightning would otherwise wait for the ranks of a cluster.
            plugins=[LightningEnvironment()],
        ).fit(loop, _Epochs(loop))


def finish(model: Trainable, device: torch.device) -> None:
    """Check the trained weights, and make the model ready for use."""
    if not all(weight.isfinite().all() for weight in model.parameters()):
        raise TrainingError("training diverged in its last step; lower the learning rate")
    model.to(device).eval()


def resolve_device(name: str) -> torch.device:
    """`auto` is CUDA where there is a GPU, and otherwise the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"device: {name} was asked for, but torch finds no such GPU")
    return device


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch's and Python's generators inside the block, and restore them afterwards."""
    gpus = [device.index or 0] if device.type == "cuda" else []
    python_state = random.getstate()
    try:
        with torch.random.fork_rng(devices=gpus):
            random.seed(seed)
            seed_torch(seed, device)
            yield
    finally:
        random.setstate(python_state)


def seed_torch(seed: int, device: torch.device) -> None:
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.default_generators[device.index or 0].manual_seed(seed)


class _Epochs:
    """Asks the model for fresh batches each time that Lightning starts an epoch."""

    def __init__(self, loop: "Loop") -> None:
        self.loop = loop

    def __iter__(self) -> Iterator[Any]:
        yield from self.loop.batches()


class Loop(LightningModule):
    def __init__(self, model: Trainable, epochs: int, patience: int | None, verbose: bool) -> None:
        super().__init__()
        self.model, self.epochs = model.train(), epochs
        self.patience, self.verbose = patience, verbose
        self.history: History = defaultdict(list)
        self.losses: list[Tensor] = []
        self.best, self.best_epoch = -math.inf, 0
        self.best_weights: dict[str, Tensor] = {}

    def batches(self) -> Iterable[Any]:
        return self.model.batches()

    def on_train_start(self) -> None:
        hidden, done = not self.verbose or self.global_rank > 0, len(self.history["loss"])
        self.bar = tqdm(
            total=self.epochs, initial=done, unit="epoch", delay=1, leave=False, disable=hidden
        )

    def on_train_end(self) -> None:
        self.bar.close()

    def configure_optimizers(self) -> Any:
        return self.model.optimiser()

    def transfer_batch_to_device(self, batch: Any, *_: Any) -> Any:
        return batch

    def training_step(self, batch: Any) -> Tensor:
        loss = self.model.loss(batch)
        self.losses.append(loss.detach())
        return loss

    def on_train_epoch_end(self) -> None:
        loss = self.trainer.strategy.reduce(torch.stack(self.losses).mean()).item()
        self.losses.clear()
        if not math.isfinite(loss):
            raise TrainingError(
                f"the loss became {loss} in epoch {len(self.history['loss']) + 1}; "
                "lower the learning rate or rescale the features"
            )
        self.history["loss"].append(loss)
        with torch.no_grad():
            score = self.model.eval().score()
        self.model.train()
        if score is not None:
            self.history["validation"].append(score)
        if self.patience is not None:
            self._keep_best(-loss if score is None else score, self.patience)
        self.bar.update()
        epoch_listener.get()(self.history)

    def _keep_best(self, merit: float, patience: int) -> None:
        if merit > self.best:
            self.best, self.best_epoch = merit, self.current_epoch
            for name, weight in self.model.state_dict().items():
                kept = self.best_weights.get(name)
                self.best_weights[name] = weight.clone() if kept is None else kept.copy_(weight)
        self.trainer.should_stop = self.current_epoch - self.best_epoch >= patience


@contextmanager
def _quiet_lightning() -> Iterator[None]:
    """`silence_lightning` inside the block."""
    levels = [logger.level for logger in LOGGERS]
    try:
        with warnings.catch_warnings():
            silence_lightning()
            yield
    finally:
        for logger, level in zip(LOGGERS, levels, strict=True):
            logger.setLevel(level)


def silence_lightning() -> None:
    """Hold back Lightning's advice on hardware and data loaders, which is not for our users."""
    warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
    for logger in LOGGERS:
        logger.setLevel(logging.ERROR)
