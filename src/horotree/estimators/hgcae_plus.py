"""HGCAE+ as a scikit-learn estimator."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from numpy.typing import ArrayLike
from pydantic import NonNegativeInt, PositiveInt
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from horotree.errors import InputError
from horotree.estimators.base import Embedding, GraphEmbedder, Size
from horotree.estimators.parameters import Device, NonNegative
from horotree.geometry.lengths import norm
from horotree.graphs.diffusion import Diffusion
from horotree.graphs.graph import Graph, node_pairs
from horotree.graphs.splits import HeldOut, split_edges
from horotree.models.clustering import choose_cluster_count
from horotree.models.hgcae_plus import MAX_RADIUS, Encoder, HiddenEdges
from horotree.models.pairs import PairEvidence, close_non_edges, fit_pair_model
from horotree.models.partitions import MOST_REVISED, Partitions
from horotree.models.self_training import self_trained
from horotree.models.signals import MODES, WIDTH, Signals, similarity_graph
from horotree.models.training import resolve_device, seeded, train

MIN_HELD_OUT, MAX_HELD_OUT = 20, 20_000
MAX_LINKS = 1_000_000


@dataclass(repr=False, eq=False, kw_only=True)
class HGCAEPlus(GraphEmbedder):
    """A hyperbolic graph auto-encoder that needs no tuning. docs/hgcae-plus.md has the method.

    Edge weights are similarities. Counts of words are weighted by TF-IDF; other features are taken
    in their own units, so standardise unlike columns first. Training never sees the `validation`
    edges, which serve only to fit the pair model. See `GraphEmbedder` for the other parameters
    and the attributes.

    Parameters
    ----------
    dim
        The number of dimensions.
    manifold
        "poincare", or "flat" for the Euclidean control.
    effort
        Multiplies the number of training steps, which follows from the graph's size.
    hops
        How far messages travel.
    hidden
        The width of the encoder's non-linear layer; 0 leaves it linear.
    noise
        The length of the noise that training adds to each unit input.
    hide_edges
        Whether the edges to be found are first taken out of the graph.
    learn_radius
        Whether each node has its own distance from the origin.
    hub_pull
        In up to 3 dimensions, how strongly nodes of high degree are drawn to the centre.
    refine_clusters
        Choose among refined partitions, or else run k-means on the embedding.
    self_train
        Let a linear classifier revise the refined clusters, if there are many features.
    """

    max_radius: ClassVar[float] = MAX_RADIUS

    dim: PositiveInt = 128
    manifold: Literal["poincare", "flat"] = "poincare"
    effort: NonNegative = 1.0
    hops: NonNegativeInt = 3
    hidden: NonNegativeInt = 128
    noise: NonNegative = 0.4
    hide_edges: bool = True
    learn_radius: bool = True
    hub_pull: NonNegative = 8.0
    refine_clusters: bool = True
    self_train: bool = True
    device: Device = "auto"
    verbose: bool = False

    def score_pairs(self, pairs: ArrayLike) -> np.ndarray:
        """The pair model's log-odds that each of the (2, P) `pairs` is a missing edge.

        Unless `fit` had `validation` edges, the first call trains a second network on nine tenths
        of the edges, to learn from the rest. With too few edges for that, this is `score_links`.
        """
        check_is_fitted(self)
        pairs, model = node_pairs(pairs, len(self.embedding_)), self._fit.pair_model
        if model is None or not pairs.size:
            return self._link_scores(pairs)
        return model.decision_function(self._fit.evidence(pairs))

    def missing_links(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to `count` non-edges as (2, P) pairs i < j, likeliest first, and their `score_pairs`.

        Only a shortlist of close pairs is scored.
        """
        check_is_fitted(self)
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_LINKS:
            raise InputError(f"the number of links must be from 1 to {MAX_LINKS:,}, not {count!r}")
        signals, shortlist = self._fit.signals, 50_000 + 5 * int(count)
        pairs = close_non_edges(
            self.embedding_, self.curvature_, signals.graph, shortlist, signals.seed
        )
        scores = self.score_pairs(pairs)
        best = np.argsort(-scores, kind="stable")[:count]
        return pairs[:, best], scores[best]

    def memory_needed(self, size: Size) -> float:
        """The embedding in several forms, the hops of the signals, the graph and the features."""
        per_item = 28 * self.dim + 4 * min(size.features + MODES, WIDTH) * (self.hops + 2)
        return float(per_item * size.items + 120 * size.edges + 16 * size.values)

    def _neighbour_graph(self, features: Any, seed: int) -> Graph:
        return similarity_graph(features, self.n_neighbors, seed)

    def _embed(
        self, features: Any, graph: Graph, validation: HeldOut | None, seed: int
    ) -> Embedding:
        signals, device = Signals(features, graph, seed), resolve_device(self.device)
        with seeded(seed, device):
            model = self._model(signals, device)
            epochs = model.n_epochs
            history = train(model, device, epochs, verbose=self.verbose) if epochs else {}
        with torch.no_grad():
            x = model.eval()().cpu()
        del model
        if self.manifold == "flat":
            points = x.double().numpy()
            embedding = Embedding(points, points, 0.0, history)
        else:
            length = torch.cat([norm(rows.double()) for rows in x.split(4096)]).numpy()[:, None]
            tangent = x.numpy() * (np.arcsinh(length) / (2 * length))
            embedding = Embedding(x.numpy() / (1 + np.hypot(1, length)), tangent, 1.0, history)
        self._fit = _Fit(replace(self), signals, embedding, validation)
        return embedding

    def _model(self, signals: Signals, device: torch.device) -> HiddenEdges:
        inputs, n_edges = signals.inputs().to(device), signals.graph.n_edges
        # Few dimensions cannot carry the signals through, so more has to be learned.
        steps = self.effort * max(100, 1.5 * n_edges**0.5) * (1 + 6 / self.dim)
        return HiddenEdges(
            Encoder(
                inputs.shape[1], self.dim, self.hops, self.hidden, self.noise, self.learn_radius
            ),
            inputs,
            Diffusion(signals.graph, device),
            steps=round(steps),
            flat=self.manifold == "flat",
            hide_edges=self.hide_edges,
            hub_pull=self.hub_pull if self.dim <= 3 else 0.0,
        ).to(device)

    def _cluster(self, graph: Graph, seed: int) -> np.ndarray:
        if not self.refine_clusters or self.n_clusters == 1:
            return super()._cluster(graph, seed)
        partitions = Partitions(self._fit.signals, self.tangent_, self.n_clusters or 0, seed)
        evidence = partitions.evidence.numpy()
        count = self.n_clusters or choose_cluster_count(evidence, graph, seed, partitions.quick)
        clusters, signals = partitions.best(count), self._fit.signals
        if self.self_train and signals.is_wide and 1 < count <= MOST_REVISED:
            del partitions, evidence
            return self_trained(signals, self.tangent_, clusters)
        return clusters


@dataclass
class _Fit:
    """What one fit leaves behind. Most never need the pair model, so it is made on demand."""

    settings: HGCAEPlus
    signals: Signals
    embedding: Embedding
    validation: HeldOut | None

    @cached_property
    def evidence(self) -> PairEvidence:
        return PairEvidence(self.embedding.points, self.embedding.curvature, self.signals)

    @cached_property
    def pair_model(self) -> Pipeline | None:
        if self.validation and min(part.shape[1] for part in self.validation) >= MIN_HELD_OUT:
            return fit_pair_model(*map(self.evidence, self.validation))
        graph, seed = self.signals.graph, self.signals.seed
        n_non_edges = graph.n_nodes * (graph.n_nodes - 1) // 2 - graph.n_edges
        count = min(graph.n_edges // 10, n_non_edges, MAX_HELD_OUT)
        if count < MIN_HELD_OUT:
            return None
        split = split_edges(graph, seed, validation=(count + 0.5) / graph.n_edges, test=0)
        twin = replace(self.settings, n_clusters=1, random_state=seed)
        twin.fit(self.signals.features, graph=split.train, validation=split.validation)
        return twin._fit.pair_model
