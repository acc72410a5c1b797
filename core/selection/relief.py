"""ReliefF (Kononenko, 1994) and, for a numeric target, RReliefF (Robnik-Šikonja and Kononenko, 1997)."""

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import FloatArray, IntArray
from core.memory import FLOAT_BYTES, check_memory
from core.progress import iterate_batches
from core.selection.random_stream import draw_rows
from core.selection.training_data import TrainingData

MAX_DEFAULT_COMPARISONS = 1e9  # of attribute values: about a second
MIN_DEFAULT_SAMPLE_SIZE = 100
BATCH_COMPARISONS = 30_000_000


def get_default_sample_size(row_count: int, attribute_count: int) -> int:
    """Return `row_count`, or fewer if comparing all pairs of rows would exceed MAX_DEFAULT_COMPARISONS."""
    affordable = int(MAX_DEFAULT_COMPARISONS / max(row_count * attribute_count, 1))
    return min(row_count, max(affordable, MIN_DEFAULT_SAMPLE_SIZE))


def compute_relief_weights(
    data: TrainingData, neighbour_count: int, sample_size: int, seed: int, sigma: float | None = None
) -> FloatArray:
    """Return each attribute's weight, from the `neighbour_count` nearest rows of each class.

    `sample_size` rows are drawn with `seed`, unless that is all of them. With `sigma`, the influence of the
    neighbour of rank i is exp(-(i / sigma)²). Instance weights apply to the priors and to the sampled rows.
    """
    table, row_count = data.table, len(data.rows)
    check_memory(
        FLOAT_BYTES * row_count * data.attribute_count,
        f"ReliefF on {row_count:,} rows",
        "Take a sample of the instances, or use fewer attributes.",
    )
    values, missing_differences = (
        np.empty((data.attribute_count, row_count)),
        np.full(data.attribute_count, -1.0),
    )
    for index, column in enumerate(table.columns):
        numbers = table.numbers(index, data.rows)
        values[index] = numbers if column.is_nominal else _scale_to_unit_range(numbers)
        if column.categories is not None:
            missing_differences[index] = 1 - 1 / max(len(column.categories), 1)
    samples = np.arange(row_count) if sample_size >= row_count else draw_rows(row_count, sample_size, seed)
    ranks = np.arange(min(neighbour_count, row_count))
    influences = np.ones(len(ranks)) if sigma is None else np.exp(-((ranks / sigma) ** 2))
    priors = np.bincount(data.labels, data.weights) / data.weights.sum()
    targets = _scale_to_unit_range(data.target_values)
    sums = np.zeros((2, data.attribute_count + 1))
    for batch in iterate_batches(len(samples), BATCH_COMPARISONS // max(values.size, 1)):
        _accumulate_differences(
            values,
            missing_differences,
            data.labels,
            targets,
            data.weights,
            priors,
            samples[batch],
            influences,
            sums,
        )
    total = data.weights[samples].sum()
    if not data.is_numeric:
        return sums[0, :-1] / total
    attribute_sums, joint_sums, target_sum = -sums[0, :-1], sums[1, :-1], sums[1, -1]
    if not 0 < target_sum < total:
        return np.zeros(data.attribute_count)
    return joint_sums / target_sum - (attribute_sums - joint_sums) / (total - target_sum)


def _scale_to_unit_range(numbers: FloatArray) -> FloatArray:
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return (numbers - low) / (high - low or 1)


@kernel
def _accumulate_differences(
    values: FloatArray,
    missing_differences: FloatArray,
    labels: IntArray,
    targets: FloatArray,
    weights: FloatArray,
    priors: FloatArray,
    samples: np.ndarray,
    influences: FloatArray,
    sums: FloatArray,
) -> None:
    """Add the differences between `samples` and their neighbours to `sums`.

    `sums[0]` gets the misses' differences minus the hits'. `sums[1]` gets each difference multiplied by that
    of `targets`, and in its last entry the latter alone.
    """
    attribute_count, row_count = values.shape
    distances, neighbours = np.zeros(row_count), np.zeros((len(priors), len(influences)), np.int64)
    for sample in samples:
        for row in range(row_count):
            distances[row] = 0.0
        for attribute in range(attribute_count):
            column, missing_difference = values[attribute], missing_differences[attribute]
            value = column[sample]
            for row in range(row_count):
                distances[row] += _compute_difference(value, column[row], missing_difference)
        counts = _find_neighbours(distances, labels, sample, neighbours)
        for label in range(len(priors)):
            factor = -1.0 if label == labels[sample] else priors[label] / (1 - priors[labels[sample]])
            total_influence = 0.0
            for rank in range(counts[label]):
                total_influence += influences[rank]
            for rank in range(counts[label]):
                row, weight = neighbours[label, rank], weights[sample] * influences[rank] / total_influence
                target_difference = abs(targets[sample] - targets[row])
                sums[1, attribute_count] += weight * target_difference
                for attribute in range(attribute_count):
                    difference = weight * _compute_difference(
                        values[attribute, sample], values[attribute, row], missing_differences[attribute]
                    )
                    sums[0, attribute] += factor * difference
                    sums[1, attribute] += target_difference * difference


@inline_kernel
def _compute_difference(first: float, second: float, missing_difference: float) -> float:
    """Return a difference from 0 to 1. `missing_difference` is negative for a numeric attribute."""
    difference = abs(first - second)
    if missing_difference >= 0:
        return missing_difference if np.isnan(difference) else (1.0 if difference > 0 else 0.0)
    known = second if np.isnan(first) else first
    largest = 1.0 if np.isnan(known) else (1 - known if known < 0.5 else known)
    return largest if np.isnan(difference) else difference


@kernel
def _find_neighbours(
    distances: FloatArray, labels: IntArray, sample: int, neighbours: np.ndarray
) -> np.ndarray:
    """Fill `neighbours` [class, rank] with the rows nearest to `sample`, and return their count by class."""
    class_count, capacity = neighbours.shape
    counts, farthest = np.zeros(class_count, np.int64), np.zeros(class_count, np.int64)
    radii = np.zeros(class_count)
    for row in range(len(distances)):
        label = labels[row]
        if row == sample or (counts[label] == capacity and distances[row] >= radii[label]):
            continue
        neighbours[label, farthest[label] if counts[label] == capacity else counts[label]] = row
        counts[label], radii[label] = min(counts[label] + 1, capacity), -1.0
        for index in range(counts[label]):
            if distances[neighbours[label, index]] > radii[label]:
                farthest[label], radii[label] = index, distances[neighbours[label, index]]
    for label in range(class_count):  # a stable insertion sort by distance
        for end in range(1, counts[label]):
            row, index = neighbours[label, end], end
            while index > 0 and distances[neighbours[label, index - 1]] > distances[row]:
                neighbours[label, index] = neighbours[label, index - 1]
                index -= 1
            neighbours[label, index] = row
    return counts
