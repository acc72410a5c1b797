"""P(value | class) as a Gaussian kernel density estimate (John and Langley 1995)."""

from dataclasses import dataclass
from math import pi, sqrt
from typing import Self

import numpy as np

from core.compiled import kernel, vector_kernel
from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.models.bayes.likelihoods import MIN_LIKELIHOOD, compute_normal_mass, compute_precision
from core.models.contingency import count_numbers
from core.models.fast_math import fast_exp_negative

RESOLUTION = 1 / 32  # in bandwidths: closer values share a kernel, and a narrower interval is a point
CUTOFF_BANDWIDTHS = 6  # bandwidths beyond the nearest kernel; farther ones add under 1e-7 of it


@dataclass(frozen=True)
class KernelDensities:
    """A kernel density estimate per class, whose bandwidth (`deviations`) is its range / √(row count)."""

    precision: float
    centres: tuple[FloatArray, ...]  # [class][kernel], ascending
    weights: tuple[FloatArray, ...]  # [class][kernel], summing to 1
    deviations: FloatArray
    n_rows: FloatArray

    @classmethod
    def fit(cls, table: EncodedTable, column: int, labels: IntArray, rows: IntArray, n_classes: int) -> Self:
        """Centre a kernel on each value of `column` in `rows` of `table`, for the row's class in `labels`."""
        codes, pair_labels, counts = count_numbers(table, column, labels, rows, n_classes)
        precision = compute_precision(table.get_code_values(column), codes)
        rounded = np.rint(table.get_code_values(column)[codes] / precision) * precision
        class_masks = (pair_labels == label for label in range(n_classes))
        centres, weights, deviations = zip(
            *(_fit_kernels(rounded[mask], counts[mask], precision) for mask in class_masks), strict=True
        )
        n_rows = np.bincount(pair_labels, counts, n_classes).astype(float)
        return cls(precision, centres, weights, np.array(deviations), n_rows)

    def compute_log_likelihoods(self, values: FloatArray) -> FloatArray:
        """Return the log of the mean density over each value's rounding interval, [value, class]."""
        densities = self._compute_densities(np.rint(values / self.precision) * self.precision, self.precision)
        return np.log(np.maximum(densities, MIN_LIKELIHOOD))

    def compute_density(self, values: FloatArray) -> FloatArray:
        """Return the density at `values`, [value, class], without rounding them."""
        return self._compute_densities(values, 0.0)

    def get_plot_points(self) -> FloatArray:
        """Return the values that a plot must sample to resolve even the narrowest kernel."""
        points = [np.empty(0)]
        for label in np.flatnonzero(self.n_rows):
            spacing = self.deviations[label] / 3
            points.append(
                np.unique(np.rint(self.centres[label] / spacing)[:, np.newaxis] + range(-10, 11)) * spacing
            )
        return np.concatenate(points)

    def summarise(self, column: Column) -> list[tuple[object, FloatArray]]:
        """Return the labelled rows that Weka prints for `column`."""
        n_kernels = np.array([float(len(centres)) for centres in self.centres])
        names = "[# kernels]", "[std. dev]", "[precision]"
        return list(
            zip(names, (n_kernels, self.deviations, np.full_like(n_kernels, self.precision)), strict=True)
        )

    def _compute_densities(self, values: FloatArray, width: float) -> FloatArray:
        class_kernels = zip(self.centres, self.weights, self.deviations, strict=True)
        return np.column_stack(
            [_compute_mean_densities(values, width, *parameters) for parameters in class_kernels]
        )


def _fit_kernels(
    values: FloatArray, counts: FloatArray, precision: float
) -> tuple[FloatArray, FloatArray, float]:
    """Return one class's `(centres, weights, bandwidth)`, merging kernels that nearly coincide."""
    if not len(counts):  # as in `NormalDensities`, a class without values is centred at 0
        return np.zeros(1), np.ones(1), precision / 6
    bandwidth = max((values[-1] - values[0]) / sqrt(counts.sum()), precision / 6)
    groups = np.floor((values - values[0]) / (RESOLUTION * bandwidth))
    group_starts = np.flatnonzero(np.diff(groups, prepend=-1))
    weights = np.add.reduceat(counts, group_starts)
    return np.add.reduceat(values * counts, group_starts) / weights, weights / weights.sum(), bandwidth


@kernel
def _compute_mean_densities(
    values: FloatArray, width: float, centres: FloatArray, weights: FloatArray, bandwidth: float
) -> FloatArray:
    """Return the mean density over an interval of `width` around each of `values`."""
    densities = np.zeros(len(values))
    for index, value in enumerate(values):
        upper_index = min(np.searchsorted(centres, value), len(centres) - 1)
        min_distance = min(abs(centres[upper_index] - value), abs(centres[max(upper_index - 1, 0)] - value))
        radius = min_distance + width + CUTOFF_BANDWIDTHS * bandwidth
        start, end = np.searchsorted(centres, value - radius), np.searchsorted(centres, value + radius)
        if width > RESOLUTION * bandwidth:
            for kernel_index in range(start, end):
                densities[index] += (
                    weights[kernel_index]
                    * compute_normal_mass(value - centres[kernel_index], width, bandwidth)
                    / width
                )
        else:
            densities[index] = _compute_point_density(
                value, centres[start:end], weights[start:end], bandwidth
            )
    return densities


@vector_kernel
def _compute_point_density(value: float, centres: FloatArray, weights: FloatArray, bandwidth: float) -> float:
    total, scale = 0.0, 1 / bandwidth
    for kernel_index in range(len(centres)):
        total += weights[kernel_index] * fast_exp_negative(((value - centres[kernel_index]) * scale) ** 2 / 2)
    return total / (bandwidth * sqrt(2 * pi))
