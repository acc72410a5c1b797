"""The base class of clusterers, and the parameters that several of them declare."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from math import ceil, floor, log10
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from core.clustering.distances import MEASURE, check_matrix_size
from core.clustering.encoding import Indices, Points
from core.clustering.result import Clustering
from core.concurrency import get_thread_pools, one_blas_thread
from core.data.weights import drop_weights
from core.errors import InputError
from core.estimator import convert_input
from core.parameters import Number, Parameter, Settings, Switch, list_active, resolve_attributes
from core.prepare.parameters import Amount
from core.worker import run_cancellable

MAX_ITERATIONS = 200
MAX_SLIDER_STEPS = 80

K = Number(
    name="k",
    label="Number of clusters (k)",
    help="The number of clusters to find. Weka: numClusters (-N).",
    default=3,
    low=1,
    high=20,
    is_integer=True,
    slider_values=(*range(1, 13), 15, 20),
    is_primary=True,
)
SCALED = Switch(
    name="scaled",
    label="Scale to the range",
    help="Min-max normalisation. Without it, the attribute with the largest range dominates the distance.",
    default=True,
)
INSTANCE_STARTS = {"random": "Random instances", "first": "First k instances"}


@dataclass(frozen=True, kw_only=True)
class DistanceParameter(Amount):
    """A distance threshold, whose scale depends on the data. None selects the value from `suggest`.

    `suggest` and `get_maximum` receive the result of `Clusterer.precompute`. `get_maximum` returns the end
    of the slider. `depends_on` names the clusterer's other parameters that change the scale.
    """

    low: float = 0
    high: float = 1e150
    is_primary: bool = True
    get_maximum: Callable[[Any], float] = field(compare=False)
    depends_on: tuple[str, ...] = (MEASURE.name,)

    def fit_slider(self, precomputed: Any, settings: Settings) -> Self:
        """Return a copy with the default and round slider values for `precomputed` and `settings`."""
        maximum = self.get_maximum(precomputed)
        exponent = floor(log10(maximum or 1)) - 2
        step = next(size for size in (1, 2, 5, 10, 20) if MAX_SLIDER_STEPS * size * 10.0**exponent >= maximum)
        multiples = range(1, ceil((maximum or 1) / (step * 10.0**exponent)) + 1)
        stops = tuple(float(f"{multiple * step}e{exponent}") for multiple in multiples)
        return replace(self, default=self.get_default(precomputed, settings), slider_values=stops)


class Clusterer[Precomputed = None](ClusterMixin, BaseEstimator, ABC):
    """A scikit-learn clusterer that accepts nominal attributes and missing values.

    A subclass declares its `parameters`, stores them in its constructor, and implements `_cluster`. A
    parameter named "k" is the number of clusters, and one named "measure" is the distance measure.

    Attributes
    ----------
    labels_ : array of int
        Each training instance's cluster: 0 for the largest, and -1 for noise.
    clustering_ : Clustering
        The labels with the objective, the iterations and further values for each instance.
    """

    parameters: ClassVar[tuple[Parameter, ...]] = ()
    needs_distance_matrix: ClassVar[bool] = False  # if so, the number of instances is limited
    precompute_parameters: ClassVar[tuple[str, ...]] = ()  # the names of those that `precompute` reads
    scaled: bool = SCALED.default

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the instances of `X`, a table or a 2-D array, by all its attributes. `y` is ignored."""
        frame = convert_input(X, strict=True, min_rows=2)
        validate_data(self, drop_weights(frame), reset=True, skip_check_array=True)
        self.clustering_ = self.cluster_frame(frame)
        self.labels_ = self.clustering_.labels
        return self

    def cluster_frame(self, frame: pd.DataFrame) -> Clustering:
        """Return the clustering of the rows of `frame`, without changing this estimator."""
        self.resolve_settings()
        if self.needs_distance_matrix:
            check_matrix_size(len(frame))
        return self.cluster_points(Points.from_frame(frame, bool(self.scaled)))

    def cluster_points(self, points: Points, precomputed: Precomputed | None = None) -> Clustering:
        """Return the clustering of `points`. `precomputed` is the result of `precompute`, if it is known."""
        validated = type(self)(**self.get_params(deep=False) | self.resolve_settings())
        validated.check_points(points)
        seconds = validated._estimate_step_seconds(points)
        return run_cancellable(seconds, validated._cluster_on_one_thread, points, precomputed)

    def precompute(self, points: Points) -> Precomputed:
        """Return a small, slow intermediate result for `points` that other parameter values can reuse."""
        return None  # type: ignore[return-value]

    def check_points(self, points: Points) -> None:
        """Raise InputError if `points` cannot be clustered with these parameters."""
        n_distinct, settings = len(points.distinct_indices), self.resolve_settings()
        if n_distinct < 2:
            raise InputError(
                f"Clustering needs at least 2 distinct instances; got {n_distinct}. "
                "Add instances, or use other attributes."
            )
        if self.is_active(K.name) and settings[K.name] > n_distinct:
            raise InputError(
                f"k must be at most {n_distinct}, the number of distinct instances; got {settings[K.name]}."
            )

    def resolve_settings(self, precomputed: Precomputed | None = None) -> dict[str, Any]:
        """Return the validated parameter values. With `precomputed`, a None threshold gets its suggestion."""
        return resolve_attributes(self.parameters, self, precomputed)

    def list_active_parameters(self) -> tuple[Parameter, ...]:
        """Return the parameters that have an effect, given the values of the others."""
        return list_active(self.parameters, self.resolve_settings())

    def is_active(self, name: str) -> bool:
        """Return whether the parameter `name` is declared and has an effect."""
        return any(parameter.name == name for parameter in self.list_active_parameters())

    def accepts_k(self, k: int) -> bool:
        """Return whether `k` clusters can be requested with `with_k`."""
        return any(
            isinstance(parameter, Number)
            and parameter.name == K.name
            and parameter.low <= k <= parameter.high
            for parameter in self.parameters
        )

    def with_k(self, k: int) -> Self:
        """Return an unfitted copy that finds `k` clusters."""
        return clone(self).set_params(k=k)

    @property
    def distance_measure(self) -> str | None:
        """The key of the measure in use, or None for the Euclidean distance between `Points.vectors`."""
        return self.resolve_settings().get(MEASURE.name)

    @property
    def cache_key(self) -> Hashable:
        """The class and the parameter values, which together determine the result."""
        return type(self), tuple(self.resolve_settings().items())

    @abstractmethod
    def _cluster(self, points: Points, precomputed: Precomputed) -> Clustering:
        """Return the clustering of `points`, with labels in any order, given the result of `precompute`."""

    def _estimate_step_seconds(self, points: Points) -> float:
        """Return the longest time between two progress reports of `_cluster` on `points`."""
        return 0.0

    def _cluster_on_one_thread(self, points: Points, precomputed: Precomputed | None) -> Clustering:
        # BLAS and OpenMP threads synchronise at every iteration, which is very slow on a busy server.
        with one_blas_thread, get_thread_pools().limit(limits=1, user_api="openmp"):
            precomputed = self.precompute(points) if precomputed is None else precomputed
            return self._cluster(points, precomputed).relabel_by_size()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def select_initial_instances(points: Points, k: int, start: str, seed: int) -> Indices:
    """Return the indices of `k` distinct `points`: the first if `start` is "first", else drawn by `seed`."""
    if start == "first":
        return points.distinct_indices[:k]
    return np.random.default_rng(seed).choice(points.distinct_indices, k, replace=False)


def estimate_progress(n_iterations: int) -> float:
    """Return a progress fraction after `n_iterations`. The total is unknown, but usually below 30."""
    return n_iterations / (n_iterations + 10)
