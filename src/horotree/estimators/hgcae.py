"""HGCAE as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, ClassVar

import numpy as np
import torch
from pydantic import Field, PositiveInt
from scipy import sparse
from sklearn.preprocessing import normalize

from horotree.estimators.base import Embedding, GraphEmbedder, Size
from horotree.estimators.parameters import Device, NonNegative, Positive, Share
from horotree.geometry import ball
from horotree.geometry.space import Manifold, make_space
from horotree.graphs.graph import Graph
from horotree.graphs.sparse import FeatureMatrix, Neighbourhoods
from horotree.graphs.splits import HeldOut
from horotree.models.hgcae import (
    Activation,
    AutoEncoder,
    FeatureReconstruction,
    FermiDirac,
    Reconstruction,
)
from horotree.models.links import PairSampler, Validation
from horotree.models.training import resolve_device, seeded, train

# Beyond this radius float32 cannot tell close points apart, so training moves to float64.
FLOAT32_RADIUS = 7.0


@dataclass(repr=False, eq=False, kw_only=True)
class HGCAE(GraphEmbedder):
    """The hyperbolic graph convolutional auto-encoder of Park et al. (CVPR 2021).

    Edge weights are ignored, and a graph without features gets one-hot ones. `score_links` gives
    the Fermi-Dirac logits. See `GraphEmbedder` for the other parameters and the attributes.

    Parameters
    ----------
    dim, hidden
        The latent width, and the widths of the encoder's layers before it.
    manifold
        "poincare", "hyperboloid", or "flat" for the Euclidean control.
    curvature, learn_curvature
        c of every layer, and whether each layer learns its own from that start.
    max_radius
        Points stay within `max_radius`/√c of the origin.
    attention
        Geometry-aware attention, Eq. (9), or else the mean over neighbours.
    normalise_rows
        Scale each row of features so that its absolute values sum to 1.
    feature_weight
        λ of Eq. (12), on the mean over all N × F entries; 0 turns the decoder off.
    fermi_dirac_r, fermi_dirac_t
        r and t of the edge decoder.
    dropout
        The share of weights dropped in each step.
    edges_per_step
        How many edges, and as many non-edges, each epoch's single step reconstructs.
    patience
        Stop after this many epochs without gain on the validation edges or, lacking those, in the
        loss, and keep the best weights.
    """

    MODEL: ClassVar[type[Reconstruction]] = Reconstruction

    dim: PositiveInt = 16
    hidden: Sequence[PositiveInt] = (64,)
    manifold: Manifold = "poincare"
    curvature: Positive = 1.0
    learn_curvature: bool = False
    max_radius: Annotated[float, Field(gt=0, le=15)] = 6.21
    activation: Activation = "tanh"
    attention: bool = True
    normalise_rows: bool = False
    feature_weight: NonNegative = 10.0
    fermi_dirac_r: NonNegative = 2.0
    fermi_dirac_t: Positive = 1.0
    dropout: Share = 0.1
    learning_rate: Positive = 0.01
    weight_decay: NonNegative = 5e-4
    edges_per_step: PositiveInt = 5000
    max_epochs: PositiveInt = 5000
    patience: PositiveInt = 100
    device: Device = "auto"
    verbose: bool = False

    def memory_needed(self, size: Size) -> float:
        """Each layer keeps several copies of its weights and outputs, and of a value per edge."""
        widths = [size.features, *self.hidden, self.dim]
        weights = 2 * sum(n_in * n_out for n_in, n_out in pairwise(widths))
        outputs = size.items * (2 * sum(self.hidden) + self.dim)
        per_edge = 200 * len(widths) * size.edges
        return 28.0 * weights + 32 * outputs + per_edge + 24 * size.values

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        device, order = resolve_device(self.device), graph.local_order()
        places = np.argsort(order)
        graph = Graph.from_edges(places[graph.edges], graph.n_nodes)
        if features is None:
            features = sparse.eye_array(graph.n_nodes, format="csr")
        validation = validation and HeldOut(*(places[pairs] for pairs in validation))
        with seeded(seed, device):
            model = self._model(features[order], graph, validation, device)
            history = train(model, device, self.max_epochs, self.patience, self.verbose)
        with torch.no_grad():
            tangent = model().cpu().double()[places]
        c = model.network.latent.c
        space = make_space(self.manifold, c, self.max_radius)
        return Embedding(space.to_ball(tangent).numpy(), tangent.numpy(), c, history)

    def _model(
        self, features: Any, graph: Graph, validation: HeldOut | None, device: torch.device
    ) -> Reconstruction:
        dtype = torch.float32 if self.max_radius <= FLOAT32_RADIUS else torch.float64
        if self.normalise_rows:
            features = normalize(features, "l1")
        network = AutoEncoder(
            [features.shape[1], *self.hidden, self.dim],
            manifold=self.manifold,
            curvature=self.curvature,
            learn_curvature=self.learn_curvature,
            max_radius=self.max_radius,
            activation=self.activation,
            attention=self.attention,
            dropout=self.dropout,
        )
        model = self.MODEL(
            network.to(device, dtype),
            FeatureMatrix(features, dtype, device),
            Neighbourhoods(graph, device),
            PairSampler(graph, self.edges_per_step, device),
            FermiDirac(self.fermi_dirac_r, self.fermi_dirac_t),
            self.feature_weight,
            Validation(validation, device) if validation else None,
        )
        model.learning_rate, model.weight_decay = self.learning_rate, self.weight_decay
        return model

    def _link_scores(self, pairs: np.ndarray) -> np.ndarray:
        distances = ball.pair_distances(self.embedding_, pairs, self.curvature_)
        return FermiDirac(self.fermi_dirac_r, self.fermi_dirac_t)(distances**2)


@dataclass(repr=False, eq=False, kw_only=True)
class HAE(HGCAE):
    """The hyperbolic feed-forward auto-encoder that the paper compares with: HGCAE with no graph.

    It passes no messages and reconstructs only the features.
    """

    MODEL: ClassVar[type[Reconstruction]] = FeatureReconstruction

    attention: bool = False
    feature_weight: Positive = 1.0
    weight_decay: NonNegative = 0.0

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        return super()._embed(features, Graph(graph.n_nodes, graph.edges[:, :0]), None, seed)
