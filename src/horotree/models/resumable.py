"""Long trainings, which survive a kill and may be shared between devices."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch

from horotree.errors import InputError
from horotree.models import checkpoints
from horotree.models.training import (
    Loop,
    Trainable,
    finish,
    run_loop,
    seed_torch,
    silence_lightning,
)
from horotree.progress import History

# A checkpoint is written once training has run this many times as long as the last one took.
CHECKPOINT_GAP = 50


def train_resumably(
    model: Trainable,
    device: torch.device,
    max_epochs: int,
    checkpoint: Path,
    n_devices: int = 1,
    verbose: bool = False,
) -> History:
    """Like `train`, but going on from `checkpoint` if it exists, and keeping it up to date.

    Several devices each get a process and a share of the batches, and average their gradients.
    """
    if device.type == "cuda" and (device.index or 0) + n_devices > torch.cuda.device_count():
        raise InputError(f"devices: {n_devices} were asked for, but torch finds fewer GPUs")
    loop = _ResumableLoop(model, max_epochs, verbose, checkpoint)
    if remaining := max_epochs - len(loop.history["loss"]):
        run_loop(loop, device, remaining, n_devices)
    checkpoints.restore(checkpoint, model)
    finish(model, device)
    return checkpoints.read_history(checkpoint)


class _ResumableLoop(Loop):
    """Each epoch has its own seed and learning rate, so neither needs saving."""

    def __init__(self, model: Trainable, epochs: int, verbose: bool, checkpoint: Path) -> None:
        super().__init__(model, epochs, None, verbose)
        self.checkpoint, self.next_save = checkpoint, 0.0
        self.seed = int(torch.randint(2**30, ()))
        self.history.update(checkpoints.read_history(checkpoint))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A spawned process starts by unpickling its loop, and has no other work than this."""
        super().__setstate__(state)
        silence_lightning()

    def configure_optimizers(self) -> Any:
        optimiser = self.model.optimiser()
        if self.history["loss"]:
            checkpoints.restore(self.checkpoint, self.model, optimiser)
        return optimiser

    def batches(self) -> Iterable[Any]:
        epoch, processes = len(self.history["loss"]), self.trainer.world_size
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = self.model.learning_rate * self.model.rate_factor(epoch)
        # All processes agree on the batches and take as many each, but augment in their own way.
        seed = self.seed + epoch * (processes + 1)
        seed_torch(seed, self.device)
        every = list(self.model.batches())
        seed_torch(seed + 1 + self.global_rank, self.device)
        starts = range(0, len(every), processes)
        return [every[(start + self.global_rank) % len(every)] for start in starts]

    def on_train_epoch_end(self) -> None:
        super().on_train_epoch_end()
        start, is_last = time.monotonic(), len(self.history["loss"]) == self.epochs
        if self.global_rank == 0 and (is_last or start >= self.next_save):
            checkpoints.write(self.checkpoint, self.model, self.trainer.optimizers[0], self.history)
            self.next_save = start + CHECKPOINT_GAP * (time.monotonic() - start)
