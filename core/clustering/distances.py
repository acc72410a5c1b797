"""Six distance measures, all built on the attribute differences that k-nearest neighbours uses.

A measure defines the terms that each attribute adds to one or more sums, and the distance from those sums.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.clustering.encoding import Points
from core.data.encoding import BoolArray, Column, FloatArray
from core.errors import InputError
from core.models.neighbours.distance import Space
from core.parameters import Choice, Option
from core.progress import report_progress

MAX_MATRIX_INSTANCES = 5_000  # a distance matrix of this size takes 200 MB

_ABSENCE_LABELS = {"0", "no", "n", "false", "absent", "negative", "none", "hayır", "yok"}


@dataclass(frozen=True)
class InstancePairs:
    """One instance paired with each of several others. The results are [other instance, attribute]."""

    space: Space
    origin: FloatArray  # [attribute]: the coordinate from which the cosine measures angles
    absence_values: FloatArray  # [attribute]: the coordinate that Jaccard does not count as an item, or NaN
    instance: FloatArray
    others: FloatArray

    def compute_differences(self) -> FloatArray:
        """Return each attribute's difference: absolute if it is numeric, and 0 or 1 if it is nominal."""
        return self.space.differences(self.instance, self.others)

    def find_non_missing(self) -> BoolArray:
        """Return whether each attribute has a value in both instances."""
        return ~np.isnan(self.instance + self.others)


Terms = tuple[FloatArray | BoolArray, ...]


@dataclass(frozen=True)
class DistanceMeasure:
    """A distance: `combine_sums` of the sums, over all attributes, of the arrays from `compute_terms`."""

    title: str
    compute_terms: Callable[[InstancePairs], Terms]
    combine_sums: Callable[..., FloatArray]
    skips_missing: bool = True  # if False, a missing value has the largest possible difference


def _compute_euclidean_terms(pairs: InstancePairs) -> Terms:
    return (pairs.compute_differences() ** 2,)


def _compute_manhattan_terms(pairs: InstancePairs) -> Terms:
    return (pairs.compute_differences(),)


def _compute_matching_terms(pairs: InstancePairs) -> Terms:
    non_missing = pairs.find_non_missing()
    return non_missing & (pairs.compute_differences() > 0), non_missing


def _compute_gower_terms(pairs: InstancePairs) -> Terms:
    """Return each difference as a fraction of the attribute's range (Gower 1971), and whether it counts."""
    non_missing, ranges = pairs.find_non_missing(), pairs.space.metric.spans
    return non_missing * pairs.compute_differences() / np.where(ranges > 0, ranges, 1), non_missing


def _compute_jaccard_terms(pairs: InstancePairs) -> Terms:
    """Return the sizes of the symmetric difference and of the union of the two instances' item sets."""
    non_missing = pairs.find_non_missing()
    in_first = non_missing & (pairs.instance != pairs.absence_values)
    in_second = non_missing & (pairs.others != pairs.absence_values)
    n_items = in_first.astype(float) + in_second
    in_both = in_first & (pairs.compute_differences() == 0)
    return n_items - 2 * in_both, n_items - in_both


def _compute_cosine_terms(pairs: InstancePairs) -> Terms:
    """Return the terms of a·b, a·a and b·b. Nominal attributes are one-hot encoded."""
    non_missing, is_nominal = pairs.find_non_missing(), pairs.space.metric.is_nominal
    a, b = (
        np.where(non_missing, np.where(is_nominal, 1, coordinates - pairs.origin), 0)
        for coordinates in (pairs.instance, pairs.others)
    )
    return a * b * ~(is_nominal & (pairs.compute_differences() > 0)), a * a, b * b


def _divide_by_count(total: FloatArray, count: FloatArray) -> FloatArray:
    return total / np.maximum(count, 1)


def _compute_cosine_distance(ab: FloatArray, aa: FloatArray, bb: FloatArray) -> FloatArray:
    """Return 1 − cosine. A zero vector is at distance 0 from another zero vector, and 1 from any other."""
    norms = np.sqrt(aa) * np.sqrt(bb)
    cosine = np.divide(ab, norms, out=(aa == bb).astype(float), where=norms > 0)
    return np.round(1 - cosine, 14).clip(0)


MEASURES = {
    "euclidean": DistanceMeasure("Euclidean", _compute_euclidean_terms, np.sqrt, skips_missing=False),
    "manhattan": DistanceMeasure("Manhattan", _compute_manhattan_terms, np.asarray, skips_missing=False),
    "cosine": DistanceMeasure("Cosine", _compute_cosine_terms, _compute_cosine_distance),
    "matching": DistanceMeasure("Simple matching", _compute_matching_terms, _divide_by_count),
    "jaccard": DistanceMeasure("Jaccard", _compute_jaccard_terms, _divide_by_count),
    "gower": DistanceMeasure("Gower", _compute_gower_terms, _divide_by_count),
}
MEASURE = Choice(
    name="measure",
    label="Distance measure",
    help="Gower suits mixed attributes with missing values, and Jaccard asymmetric binary attributes.",
    default="euclidean",
    options=tuple(Option(key, measure.title) for key, measure in MEASURES.items()),
)


@dataclass(frozen=True)
class DistanceExplanation:
    """The calculation of the distance between two instances, attribute by attribute."""

    measure: str
    columns: tuple[Column, ...]
    values: FloatArray  # [instance, attribute]: the original numbers, nominal codes, or NaN
    non_missing: BoolArray  # [attribute]: has a value in both instances
    ranges: FloatArray | None  # [attribute]: the divisor of a numeric difference; None if there is no scaling
    coordinates: FloatArray  # [instance, attribute]: relative to the cosine's origin
    differences: FloatArray  # [attribute]
    terms: FloatArray  # [sum, attribute]
    distance: float


def compute_distance_matrix(points: Points, measure: str = MEASURE.default) -> FloatArray:
    """Return the distances between all pairs of `points` under `measure`, a key of MEASURES."""
    if measure in points.cached_distances:
        return points.cached_distances[measure]
    check_matrix_size(len(points))
    definition, coordinates = MEASURES[MEASURE.validate(measure)], points.compute_coordinates()
    references, matrix = _compute_reference_coordinates(points), np.zeros((len(points), len(points)))
    for row in range(1, len(points)):
        if row % max(min(100, 2000 // coordinates.shape[1]), 1) == 0:
            report_progress((row / len(points)) ** 2)
        pairs = InstancePairs(points.space, *references, coordinates[row], coordinates[:row])
        matrix[row, :row] = matrix[:row, row] = _compute_distances(definition, pairs)
    return matrix


def explain_distance(
    points: Points, first: int, second: int, measure: str = MEASURE.default
) -> DistanceExplanation:
    """Explain the distance under `measure` between the `points` at the indices `first` and `second`."""
    pair, definition = points.select_instances(np.array([first, second])), MEASURES[MEASURE.validate(measure)]
    coordinates, table = pair.compute_coordinates(), points.table
    references = _compute_reference_coordinates(points)
    pairs = InstancePairs(points.space, *references, coordinates[0], coordinates[1:])
    return DistanceExplanation(
        measure=measure,
        columns=table.columns,
        values=np.column_stack([table.numbers(index, pair.rows) for index in range(len(table.columns))]),
        non_missing=pairs.find_non_missing()[0],
        ranges=_compute_ranges(points, measure),
        coordinates=coordinates - pairs.origin,
        differences=pairs.compute_differences()[0],
        terms=np.vstack(definition.compute_terms(pairs), dtype=float),
        distance=float(_compute_distances(definition, pairs)[0]),
    )


def check_matrix_size(n_instances: int) -> None:
    """Raise InputError if a distance matrix for `n_instances` would be too large."""
    if n_instances > MAX_MATRIX_INSTANCES:
        raise InputError(
            f"A distance matrix is limited to {MAX_MATRIX_INSTANCES:,} instances; got {n_instances:,}. "
            "Use a sample."
        )


def _compute_distances(measure: DistanceMeasure, pairs: InstancePairs) -> FloatArray:
    sums = (np.einsum("ij->i", terms, dtype=float) for terms in measure.compute_terms(pairs))
    distances = measure.combine_sums(*sums)
    if not measure.skips_missing:
        return distances
    # Instances with no non-missing attribute in common have no similarity.
    return np.where(pairs.find_non_missing().any(axis=1), distances, 1.0)


def _compute_ranges(points: Points, measure: str) -> FloatArray | None:
    space = points.space
    if measure in ("matching", "jaccard") or not (points.scaled or measure == "gower"):
        return None
    return np.where(np.isfinite(space.units), space.units * space.metric.spans, 0)


def _compute_reference_coordinates(points: Points) -> tuple[FloatArray, FloatArray]:
    """Return `InstancePairs.origin` and `InstancePairs.absence_values` for `points`."""
    space, columns = points.space, points.table.columns
    zeros = (0 - space.lows) / space.units
    # A constant attribute has the coordinate 0, whatever its value.
    absence_values = np.where((space.lows == 0) | np.isfinite(space.units), zeros, np.nan)
    for index in np.flatnonzero(space.metric.is_nominal):
        absence_values[index] = _find_absence_code(columns[index])
    return np.zeros(len(columns)) if points.scaled else zeros, absence_values


def _find_absence_code(column: Column) -> float:
    """Return the code of the negative value of a binary `column`, or NaN if it has none."""
    labels = [str(category).strip().lower() for category in column.categories or ()]
    negatives = {"f"} if set(labels) == {"t", "f"} else _ABSENCE_LABELS if len(labels) <= 2 else set()
    return next((code for code, label in enumerate(labels) if label in negatives), np.nan)
