"""The HGCAE paper's baselines that encode with Euclidean graph convolutions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field, PositiveInt
from scipy import sparse
from sklearn.preprocessing import normalize

from horotree.estimators.base import Embedding, GraphEmbedder
from horotree.estimators.parameters import Device, NonNegative, Positive
from horotree.geometry import ball
from horotree.graphs.graph import Graph
from horotree.graphs.neighbours import neighbour_graph
from horotree.graphs.sparse import FeatureMatrix
from horotree.graphs.splits import HeldOut
from horotree.models.clustering import spectral_clusters
from horotree.models.convolutions import Encoder
from horotree.models.dbgan import BidirectionalReconstruction, prototypes
from horotree.models.gae import AdversarialReconstruction, EdgeReconstruction
from horotree.models.gala import SymmetricReconstruction
from horotree.models.links import PairSampler, Validation
from horotree.models.pvae import SPACE, PoincareVAE
from horotree.models.training import resolve_device, seeded, train


@dataclass(repr=False, eq=False, kw_only=True)
class GAE(GraphEmbedder):
    """Kipf and Welling's (2016) graph auto-encoder or, if `variational`, their VGAE.

    Widths, step and epochs are theirs. It rescales the features, samples up to `edges_per_step`
    edges and as many non-edges where they weigh all pairs, and given validation edges keeps its
    best epoch. `score_links` gives inner products.
    """

    MODEL: ClassVar[Any] = EdgeReconstruction

    dim: PositiveInt = 16
    hidden: Annotated[Sequence[PositiveInt], Field(min_length=1)] = (32,)
    variational: bool = False
    learning_rate: Positive = 0.01
    edges_per_step: PositiveInt = 10_000
    max_epochs: PositiveInt = 200
    device: Device = "auto"
    verbose: bool = False

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        device = resolve_device(self.device)
        if features is None:
            features = sparse.eye_array(graph.n_nodes)
        with seeded(seed, device):
            matrix = FeatureMatrix(features, torch.float32, device)
            model = self.MODEL(
                Encoder(matrix, graph, self.hidden, self.dim, self.variational),
                PairSampler(graph, self.edges_per_step, device),
                Validation(validation, device) if validation else None,
                *self._extras(features, graph, seed),
            )
            model.learning_rate = self.learning_rate
            patience = self.max_epochs if validation else None
            history = train(model, device, self.max_epochs, patience, self.verbose)
        with torch.no_grad():
            points = model().cpu().double().numpy()
        return Embedding(points, points, 0.0, history)

    def _extras(self, features: Any, graph: Graph, seed: int) -> tuple[Any, ...]:
        """Further arguments of MODEL."""
        return ()

    def _link_scores(self, pairs: np.ndarray) -> np.ndarray:
        return np.vecdot(self.embedding_[pairs[0]], self.embedding_[pairs[1]])


@dataclass(repr=False, eq=False, kw_only=True)
class ARGA(GAE):
    """Pan et al.'s (2018) adversarially regularised GAE or, if `variational`, their ARVGA.

    Encoder and discriminator learn in the same step and not in turn, and the encoder's step is
    GAE's where theirs is 0.001.
    """

    MODEL: ClassVar[Any] = AdversarialReconstruction


@dataclass(repr=False, eq=False, kw_only=True)
class GALA(GAE):
    """Park et al.'s (2019) auto-encoder of features: Laplacian smoothing in, sharpening out.

    Clusters are spectral, on the 15-nearest-neighbour graph of the embedding. For links they add
    `edge_weight` times GAE's loss. Ours is narrower than theirs, takes fewer and larger steps, has
    linear latent and output layers, and leaves out their optional subspace-clustering term.
    """

    MODEL: ClassVar[Any] = SymmetricReconstruction

    dim: PositiveInt = 64
    hidden: Annotated[Sequence[PositiveInt], Field(min_length=1)] = (128,)
    variational: Literal[False] = False
    learning_rate: Positive = 0.003
    max_epochs: PositiveInt = 50
    edge_weight: NonNegative = 0.0

    def _extras(self, features: Any, graph: Graph, seed: int) -> tuple[Any, ...]:
        return (self.edge_weight,)

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        nearest = neighbour_graph(normalize(self.embedding_), 15, mutual=False)
        return spectral_clusters(nearest, self._count(graph, seed), seed)


@dataclass(repr=False, eq=False, kw_only=True)
class DBGAN(GAE):
    """Zheng et al.'s (2020) bidirectional GAN, with a prior around `n_prototypes` diverse nodes.

    As in their code, and unlike their paper, the discriminators use cross-entropy. Ours draws the
    prototypes one by one and not from an exact k-DPP, trains all four networks in one step, and
    shows smaller discriminators a sample of the nodes. Their code keeps the best epoch by the test
    scores; ours goes by validation edges, or keeps the last.
    """

    MODEL: ClassVar[Any] = BidirectionalReconstruction

    dim: PositiveInt = 32
    hidden: Annotated[Sequence[PositiveInt], Field(min_length=1)] = (64,)
    variational: Literal[False] = False
    learning_rate: Positive = 0.003
    n_prototypes: PositiveInt = 21

    def _extras(self, features: Any, graph: Graph, seed: int) -> tuple[Any, ...]:
        return features, prototypes(features, graph, self.n_prototypes, self.dim, seed)


@dataclass(repr=False, eq=False, kw_only=True)
class PVAE(GAE):
    """Mathieu et al.'s (2019) Poincaré VAE with a wrapped normal, at curvature −1.

    The graph encoder and training are VGAE's and the edge decoder is HGCAE's: those choices are
    ours.
    """

    MODEL: ClassVar[Any] = PoincareVAE

    dim: PositiveInt = 5
    variational: Literal[True] = True

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        _, tangent, _, history = super()._embed(features, graph, validation, seed)
        return Embedding(SPACE.to_ball(torch.tensor(tangent)).numpy(), tangent, 1.0, history)

    def _link_scores(self, pairs: np.ndarray) -> np.ndarray:
        return -ball.pair_distances(self.embedding_, pairs, self.curvature_)
