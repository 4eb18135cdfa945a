"""GALA, the symmetric auto-encoder of Park, Lee, Chang, Lee and Choi (ICCV 2019)."""

import torch
from scipy import sparse
from torch import Tensor

from horotree.graphs.graph import Graph
from horotree.graphs.sparse import FeatureMatrix
from horotree.models.convolutions import Decoder, Encoder
from horotree.models.gae import EdgeReconstruction
from horotree.models.links import EdgeBatch, PairSampler, Validation


def sharpening(graph: Graph) -> sparse.csr_array:
    """(2I + D)^(−½) (2I − A) (2I + D)^(−½): it pushes neighbours apart, with spectral radius 1."""
    scale = sparse.diags_array((2.0 + graph.degrees()) ** -0.5)
    links = Graph(graph.n_nodes, graph.edges).adjacency()
    return sparse.csr_array(scale @ (2 * sparse.eye_array(graph.n_nodes) - links) @ scale)


class SymmetricReconstruction(EdgeReconstruction):
    """The squared error of features that were smoothed and then sharpened, plus γ × GAE's loss."""

    def __init__(
        self, encoder: Encoder, sampler: PairSampler, validation: Validation | None, gamma: float
    ) -> None:
        super().__init__(encoder, sampler, validation)
        operator = FeatureMatrix(sharpening(encoder.graph), torch.float32, sampler.edges.device)
        self.decoder, self.gamma = Decoder(encoder, operator), gamma

    def loss(self, batch: EdgeBatch) -> Tensor:
        z = self()
        error = self.decoder.squared_error(z) / 2
        return error + self.gamma * self.edge_loss(z, batch) if self.gamma else error
