"""A model whose every step can be worked out by hand. Spawned processes import it."""

import torch

from horotree.models.training import Trainable


class Mean(Trainable):
    """A step down (x − batch)² lands on the batch, or on the mean of the processes' batches."""

    learning_rate = 0.5

    def __init__(self):
        super().__init__()
        self.x = torch.nn.Parameter(torch.zeros(()))

    def batches(self):
        return [2.0, 6.0, 1.0, 4.0]

    def loss(self, batch):
        return (self.x - batch) ** 2

    def optimiser(self):
        return torch.optim.SGD(self.parameters(), self.learning_rate)
