"""k-means as Weka's SimpleKMeans runs it: its initial instances, and modes for nominal attributes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.clustering.base import SCALED, K
from core.clustering.encoding import Points
from core.clustering.kmeans import LloydClusterer, LloydState
from core.compiled import kernel
from core.data.encoding import BoolArray, FloatArray, IntArray
from core.data.weka_shuffle import shuffle_rows
from core.parameters import WEKA_SEED, Choice, Number, Option

DISTANCE = Choice(
    name="distance",
    label="Distance function",
    help="With the Manhattan distance, a centroid holds medians. Weka: distanceFunction (-A).",
    default="euclidean",
    options=(
        Option("euclidean", "Euclidean", "-A weka.core.EuclideanDistance"),
        Option("manhattan", "Manhattan", "-A weka.core.ManhattanDistance"),
    ),
)
MAX_ITERATIONS = Number(
    name="max_iterations",
    label="Maximum iterations",
    help="The centroids are updated at most this many times. Weka: maxIterations (-I).",
    default=500,
    low=1,
    high=1_000_000,
    is_integer=True,
    flag="-I",
)


@dataclass(frozen=True)
class ImputedInstances:
    """Instances in their original units. A missing value is replaced by the attribute's mean or mode."""

    values: FloatArray  # [instance, attribute]: numbers and nominal codes
    is_nominal: BoolArray  # [attribute]
    lows: FloatArray  # [attribute]: a distance compares (value − low) / span
    spans: FloatArray
    is_manhattan: bool

    @classmethod
    def from_points(cls, points: Points, is_manhattan: bool) -> Self:
        """Impute `points`, for the Manhattan distance if `is_manhattan` and otherwise the Euclidean."""
        table, is_nominal = points.table, np.array([column.is_nominal for column in points.table.columns])
        values = np.empty((len(points), len(is_nominal)))
        for index in range(len(is_nominal)):
            column = table.numbers(index, points.rows)
            is_missing = np.isnan(column)
            if is_missing.any():
                present = np.zeros(1) if is_missing.all() else column[~is_missing]
                groups = np.zeros(len(present), np.int32)
                fill = _compute_modes if is_nominal[index] else _compute_means
                column = np.where(is_missing, fill(present, groups, 1), column)
            values[:, index] = column
        is_scaled, spans = ~is_nominal & points.scaled, np.ptp(values, axis=0)
        lows, spans = np.where(is_scaled, values.min(axis=0), 0), np.where(is_scaled & (spans > 0), spans, 1)
        return cls(values, is_nominal, lows, spans, is_manhattan)

    def scale_values(self, values: FloatArray) -> FloatArray:
        """Return `values`, [instance, attribute], in the units of the distance."""
        return (values - self.lows) / self.spans

    def select_initial_centroids(self, k: int, seed: int) -> FloatArray:
        """Return the first `k` distinct instances that Java's generator draws with `seed`."""
        order = shuffle_rows(len(self.values), seed)[::-1]
        for size in 20 * k, len(order):
            first_indices = np.unique(self.values[order[:size]], axis=0, return_index=True)[1]
            if len(first_indices) >= k:
                break
        return self.values[order[np.sort(first_indices)[:k]]]

    def compute_centroids(self, labels: IntArray, k: int) -> FloatArray:
        """Return the centroid of each of the `k` clusters in `labels`. That of an empty cluster is NaN."""
        compute_numeric = _compute_medians if self.is_manhattan else _compute_means
        centroids = np.empty((k, len(self.is_nominal)))
        for index, is_nominal in enumerate(self.is_nominal):
            compute = _compute_modes if is_nominal else compute_numeric
            centroids[:, index] = compute(self.values[:, index], labels, k)
        centroids[np.bincount(labels, minlength=k) == 0] = np.nan
        return centroids


class SimpleKMeans(LloydClusterer):
    """k-means with the results of Weka's SimpleKMeans. An empty cluster is dropped.

    Parameters
    ----------
    k : int, default=2
        The number of clusters, from 1 to 20.
    seed : int, default=10
        The seed that selects the initial instances.
    distance : {"euclidean", "manhattan"}, default="euclidean"
        A centroid holds modes, and means for "euclidean" or medians for "manhattan".
    max_iterations : int, default=500
        The maximum number of centroid updates.
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range.
    """

    parameters = (
        replace(K, default=2),
        replace(WEKA_SEED, default=10, flag="-S", is_primary=True),
        DISTANCE,
        MAX_ITERATIONS,
        SCALED,
    )

    def __init__(
        self,
        k: int = 2,
        seed: int = 10,
        distance: str = "euclidean",
        max_iterations: int = 500,
        scaled: bool = True,
    ) -> None:
        self.k = k
        self.seed = seed
        self.distance = distance
        self.max_iterations = max_iterations
        self.scaled = scaled

    @property
    def distance_measure(self) -> str | None:
        return "manhattan" if self.distance == "manhattan" else None

    def impute_points(self, points: Points) -> ImputedInstances:
        """Return `points` as `generate_raw_states` takes them."""
        return ImputedInstances.from_points(points, self.distance == "manhattan")

    def generate_raw_states(self, instances: ImputedInstances) -> Iterator[LloydState]:
        """Yield the initial state and each later one, with centroids in the units of `instances`."""
        scaled = instances.scale_values(instances.values)
        centroids = instances.select_initial_centroids(self.k, self.seed)
        while True:
            labels, error = _assign_instances(
                scaled, instances.scale_values(centroids), instances.is_nominal, instances.is_manhattan
            )
            yield LloydState(centroids, labels, error)
            centroids = instances.compute_centroids(labels, len(centroids))

    def _generate_states(self, points: Points) -> Iterator[LloydState]:
        index_by_name = {column.name: index for index, column in enumerate(points.table.columns)}
        columns = [index_by_name[term.column.name] for term in points.terms]
        categories = np.array([-1 if term.category is None else term.category for term in points.terms])
        centres = np.array([term.centre for term in points.terms])
        for state in self.generate_raw_states(self.impute_points(points)):
            values = state.centroids[:, columns]
            values = np.where((categories < 0) | np.isnan(values), values, values == categories)
            yield state._replace(centroids=(values - centres) / points.units)

    def _estimate_step_seconds(self, points: Points) -> float:
        return 1e-9 * len(points) * len(points.table.columns) * (25 + 2 * self.k)


def _compute_means(values: FloatArray, labels: IntArray, k: int) -> FloatArray:
    return np.bincount(labels, values, k) / np.maximum(np.bincount(labels, minlength=k), 1)


def _compute_medians(values: FloatArray, labels: IntArray, k: int) -> FloatArray:
    groups = (values[labels == label] for label in range(k))
    return np.array([np.median(group) if len(group) else np.nan for group in groups])


def _compute_modes(codes: FloatArray, labels: IntArray, k: int) -> FloatArray:
    """A tie goes to the lowest code."""
    indices = codes.astype(np.int64)
    code_count = indices.max() + 1
    counts = np.bincount(labels * code_count + indices, minlength=k * code_count)
    return counts.reshape(k, code_count).argmax(axis=1).astype(float)


@kernel
def _assign_instances(
    values: FloatArray, centroids: FloatArray, is_nominal: BoolArray, is_manhattan: bool
) -> tuple[IntArray, float]:
    """Return the nearest of `centroids` for each row of `values`, and the total error.

    Terms are added in attribute order and the root is taken, so that ties are those of Weka.
    """
    labels, total_error = np.zeros(len(values), np.int32), 0.0
    for row in range(len(values)):
        min_distance = min_error = np.inf
        for label in range(len(centroids)):
            if np.isnan(centroids[label, 0]):
                continue
            error = 0.0
            for column in range(values.shape[1]):
                difference = abs(values[row, column] - centroids[label, column])
                difference = min(difference, 1.0) if is_nominal[column] else difference
                error += difference if is_manhattan else difference * difference
            distance = error if is_manhattan else np.sqrt(error)
            if distance < min_distance:
                labels[row], min_distance, min_error = label, distance, error
        total_error += min_error
    return labels, total_error
