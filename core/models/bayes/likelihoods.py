"""Estimates of P(value | class): frequencies for categories and bins, normal densities for numeric values."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import erfc, log, pi, sqrt
from typing import Self

import numpy as np

from core.compiled import kernel
from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.models.contingency import SparseCounts, count_numbers
from core.prepare.binning import make_bin_labels
from core.prepare.mdl import find_mdl_cuts

DEFAULT_PRECISION = 0.01
MIN_LIKELIHOOD = 1e-75
MIN_LOG_LIKELIHOOD = log(MIN_LIKELIHOOD)
# For a narrower interval, in standard deviations, two terms of a series give the mean density to nine digits.
MAX_SERIES_WIDTH = 0.03


@dataclass(frozen=True)
class Frequencies:
    """A categorical distribution per class: (count + α) / (class total + α · categories). α is
    `pseudo_count`.
    """

    counts: FloatArray  # [category, class]
    pseudo_count: float

    def compute_totals(self) -> FloatArray:
        """Return each class's denominator: the sum of its smoothed counts."""
        return self.counts.sum(axis=0) + self.pseudo_count * len(self.counts)

    def compute_probabilities(self) -> FloatArray:
        """Return P(category | class), [category, class]."""
        return compute_smoothed_probabilities(
            self.counts, self.counts.sum(axis=0), len(self.counts), self.pseudo_count
        )

    def find_value_indices(self, values: FloatArray) -> np.ndarray:
        """Return the index in `counts` of each of the non-missing `values`."""
        return values.astype(np.intp)

    def get_value_names(self, column: Column) -> Sequence[Hashable]:
        """Return the name of each category or bin of `column`."""
        return column.categories or ()

    def compute_likelihoods(self, values: FloatArray) -> FloatArray:
        """Return P(value | class), [value, class], for the non-missing `values`."""
        return self.compute_probabilities()[self.find_value_indices(values)]

    def compute_log_likelihoods(self, values: FloatArray) -> FloatArray:
        """Return log P(value | class), [value, class], for the non-missing `values`."""
        return np.log(self.compute_likelihoods(values))

    def summarise(self, column: Column) -> list[tuple[object, FloatArray]]:
        """Return the labelled rows that Weka prints for `column`."""
        smoothed = zip(self.get_value_names(column), self.counts + self.pseudo_count, strict=True)
        return [*smoothed, ("[total]", self.compute_totals())]


@dataclass(frozen=True)
class Bins(Frequencies):
    """Frequencies of the intervals between `cuts`. A cut point belongs to the lower interval."""

    cuts: FloatArray = field(kw_only=True)

    @classmethod
    def fit(
        cls,
        table: EncodedTable,
        column: int,
        labels: IntArray,
        rows: IntArray,
        n_classes: int,
        pseudo_count: float,
    ) -> Self:
        """Discretise `column` by the MDL rule on `rows` of `table`, and count `labels` in each bin."""
        numbers, labels = table.numbers(column, rows), labels[rows]
        cuts, is_present = find_mdl_cuts(numbers, labels, weights=table.get_weights(rows)), ~np.isnan(numbers)
        cells = (np.searchsorted(cuts, numbers) * n_classes + labels)[is_present]
        counts = np.bincount(cells, table.get_weights(rows[is_present]), (len(cuts) + 1) * n_classes)
        return cls(counts.reshape(-1, n_classes).astype(float), pseudo_count, cuts=cuts)

    def find_value_indices(self, values: FloatArray) -> np.ndarray:
        return np.searchsorted(self.cuts, values)

    def get_value_names(self, column: Column) -> Sequence[Hashable]:
        return make_bin_labels(self.cuts)


@dataclass(frozen=True)
class NormalDensities:
    """A normal distribution per class. As in Weka, values are first rounded to a multiple of `precision`."""

    precision: float  # Weka's precision: the mean difference between adjacent distinct training values
    means: FloatArray
    deviations: FloatArray
    n_rows: FloatArray

    @classmethod
    def fit(cls, table: EncodedTable, column: int, labels: IntArray, rows: IntArray, n_classes: int) -> Self:
        """Estimate the mean and standard deviation of `column` per class, from `rows` of `table`."""
        sparse_counts = count_numbers(table, column, labels, rows, n_classes, sort=False)
        return cls(*_fit_normal_distributions(table.get_code_values(column), sparse_counts, n_classes))

    def compute_log_likelihoods(self, values: FloatArray) -> FloatArray:
        """Return the log of the mean density over each value's rounding interval, [value, class]."""
        return _compute_log_mean_densities(values, self.precision, self.means, self.deviations)

    def compute_density(self, values: FloatArray) -> FloatArray:
        """Return the normal density at `values`, [value, class], without rounding them."""
        z = (values[:, np.newaxis] - self.means) / self.deviations
        return np.exp(-z * z / 2) / (self.deviations * sqrt(2 * pi))

    def get_plot_points(self) -> FloatArray:
        """Return the values that a plot must sample to resolve even the narrowest density."""
        return (self.means + np.outer(np.linspace(-4, 4, 41), self.deviations))[:, self.n_rows > 0].ravel()

    def summarise(self, column: Column) -> list[tuple[object, FloatArray]]:
        """Return the labelled rows that Weka prints for `column`."""
        names = "mean", "std. dev.", "weight sum", "precision"
        statistics = self.means, self.deviations, self.n_rows, np.full_like(self.means, self.precision)
        return list(zip(names, statistics, strict=True))


def compute_smoothed_probabilities(
    counts: FloatArray, totals: FloatArray, n_categories: int, pseudo_count: float
) -> FloatArray:
    """Return (`counts` + `pseudo_count`) / (`compute_totals` + `pseudo_count` · `n_categories`).

    0/0 is replaced by its limit as the pseudo-count tends to 0, which is the uniform distribution.
    """
    totals = totals + pseudo_count * n_categories
    uniform = np.full(counts.shape, 1 / max(n_categories, 1))
    return np.divide(counts + pseudo_count, totals, out=uniform, where=totals > 0)


@kernel
def compute_precision(values: FloatArray, codes: np.ndarray) -> float:
    """Return Weka's precision: the mean difference between adjacent `values` that occur in `codes`.

    The differences are summed, because range / count can differ in the last bit and change the rounding.
    """
    is_present = np.zeros(len(values), np.bool_)
    for code in codes:
        is_present[code] = True
    present_values, n_present = np.empty(len(values)), 0
    for code, value in enumerate(values):
        present_values[n_present] = value
        n_present += is_present[code]
    total = 0.0
    for index in range(1, n_present):
        total += present_values[index] - present_values[index - 1]
    return total / (n_present - 1) if n_present > 1 else DEFAULT_PRECISION


@kernel
def _fit_normal_distributions(
    values: FloatArray, sparse_counts: SparseCounts, n_classes: int
) -> tuple[float, FloatArray, FloatArray, FloatArray]:
    """Return `(precision, means, deviations, n_rows)`. A deviation is at least `precision` / 6."""
    codes, labels, counts = sparse_counts
    precision = compute_precision(values, codes)
    rounded = np.rint(values / precision) * precision
    n_rows, totals, sum_of_squares = np.zeros(n_classes), np.zeros(n_classes), np.zeros(n_classes)
    for index, label in enumerate(labels):
        n_rows[label] += counts[index]
        totals[label] += counts[index] * rounded[codes[index]]
    divisors = np.where(n_rows > 0, n_rows, 1.0)
    means = totals / divisors
    for index, label in enumerate(labels):
        # In units of `precision`, so that the squares cannot overflow.
        sum_of_squares[label] += counts[index] * ((rounded[codes[index]] - means[label]) / precision) ** 2
    return precision, means, precision * np.maximum(np.sqrt(sum_of_squares / divisors), 1 / 6), n_rows


@kernel
def _compute_log_mean_densities(
    values: FloatArray, precision: float, means: FloatArray, deviations: FloatArray
) -> FloatArray:
    """Return the log of the mean normal density within `precision` / 2 of each rounded value.

    The mean is the interval's probability divided by its width. For a narrow interval of w standard
    deviations at z, the Taylor series density · (1 + w² · (z² − 1) / 24) avoids two calls of erfc.
    """
    log_likelihoods, rounded = np.empty((len(values), len(means))), np.rint(values / precision) * precision
    for label, deviation in enumerate(deviations):
        log_peak, width = -log(deviation * sqrt(2 * pi)), precision / deviation
        for index, value in enumerate(rounded):
            z = (value - means[label]) / deviation
            if width * (abs(z) + 1) < MAX_SERIES_WIDTH:
                log_density = log_peak - z * z / 2
                log_mean_density = log_density + width * width * (z * z - 1) * (1 / 24)
            else:
                log_mean_density = np.log(
                    compute_normal_mass(value - means[label], precision, deviation) / precision
                )
            log_likelihoods[index, label] = max(log_mean_density, MIN_LOG_LIKELIHOOD)
    return log_likelihoods


@kernel
def compute_normal_mass(distance: float, width: float, deviation: float) -> float:
    """Return the normal probability of an interval of `width`, centred at `distance` from the mean.

    `deviation` is the standard deviation.
    """
    scale = deviation * sqrt(2)
    distance = -abs(distance)  # the lower tail avoids cancellation between two values near 1
    return (erfc(-(distance + width / 2) / scale) - erfc(-(distance - width / 2) / scale)) / 2
