"""The normal density as textbooks calculate it."""

from dataclasses import dataclass
from math import log, pi
from typing import Self

import numpy as np

from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.models.bayes.likelihoods import MIN_LOG_LIKELIHOOD, NormalDensities, compute_precision
from core.models.contingency import count_numbers


@dataclass(frozen=True)
class TextbookDensities(NormalDensities):
    """Values are not rounded, the variance divides by n − 1, and the likelihood is the density itself.

    `precision` is used only for a class of zero variance, whose deviation becomes `precision` / 6.
    """

    @classmethod
    def fit(cls, table: EncodedTable, column: int, labels: IntArray, rows: IntArray, n_classes: int) -> Self:
        codes, pair_labels, counts = count_numbers(table, column, labels, rows, n_classes, sort=False)
        values = table.get_code_values(column)
        precision, numbers = compute_precision(values, codes), values[codes]
        row_counts = np.bincount(pair_labels, counts, n_classes)
        divisors = np.where(row_counts > 0, row_counts, 1)
        means = np.bincount(pair_labels, counts * numbers, n_classes) / divisors
        # In units of `precision`, so that the squares cannot overflow.
        sum_of_squares = np.bincount(
            pair_labels, counts * ((numbers - means[pair_labels]) / precision) ** 2, n_classes
        )
        deviations = precision * np.sqrt(sum_of_squares / np.where(row_counts > 1, row_counts - 1, divisors))
        has_variance = deviations > 1e-13 * np.abs(means)  # a smaller deviation is rounding error
        return cls(precision, means, np.where(has_variance, deviations, precision / 6), row_counts)

    def compute_log_likelihoods(self, values: FloatArray) -> FloatArray:
        z_scores = (values[:, np.newaxis] - self.means) / self.deviations
        with np.errstate(over="ignore"):
            log_densities = -(z_scores**2) / 2 - np.log(self.deviations) - log(2 * pi) / 2
        return np.maximum(log_densities, MIN_LOG_LIKELIHOOD)

    def summarise(self, column: Column) -> list[tuple[object, FloatArray]]:
        return [(name, values) for name, values in super().summarise(column) if name != "precision"]
