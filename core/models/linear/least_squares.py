"""Least squares by the normal equations, whose size is independent of the number of rows."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import linalg, sparse

from core.data.encoding import BoolArray, EncodedTable, FloatArray, IntArray
from core.data.size import MAX_CATEGORIES, ProblemSize
from core.memory import FLOAT_BYTES
from core.models.indicators import Indicators
from core.progress import iterate_batches, report_progress
from core.worker import run_cancellable

MAX_TERMS = 2000  # term selection takes cubic time
MAX_BATCH_CELLS = 2_000_000
MIN_RIDGE = 1e-9  # per row, during term selection: collinear terms would make the matrix singular


def estimate_least_squares_memory(size: ProblemSize) -> float:
    """Return the peak bytes of a least squares fit on a table of this `size`."""
    batch_cells = min(size.rows * (size.terms + size.classes), 10 * MAX_BATCH_CELLS)
    return size.rows * size.classes + FLOAT_BYTES * (5 * min(size.terms, MAX_TERMS) ** 2 + batch_cells)


@dataclass(frozen=True)
class LeastSquares:
    """Cross products of the centred terms and targets, which suffice to fit any subset of the terms."""

    indicators: Indicators
    total_weight: float
    sample_size: float  # the total weight, or the number of rows if that is larger
    products: FloatArray  # [term, term]
    target_products: FloatArray  # [term, target]
    target_squares: FloatArray
    term_means: FloatArray
    target_means: FloatArray
    ridge: float

    @classmethod
    def from_table(
        cls, table: EncodedTable, rows: IntArray, targets: FloatArray | BoolArray, ridge: float
    ) -> Self:
        """Accumulate the products over `rows` of `table`, for `targets`, [row, target], and a `ridge`."""
        indicators = Indicators.fit(table, rows, "all", MAX_CATEGORIES, drop_first=True)
        indicators.check_term_count(MAX_TERMS)
        weights = table.get_weights(rows)
        total_weight = len(rows) if weights is None else float(weights.sum())
        n_terms, target_means = len(indicators.terms), np.average(targets, axis=0, weights=weights)
        products, target_products = np.zeros((n_terms, n_terms)), np.zeros((n_terms, len(target_means)))
        means, squares = np.zeros(n_terms), np.zeros(len(target_means))
        for batch in iterate_batches(len(rows), MAX_BATCH_CELLS // (len(table.columns) + len(target_means))):
            matrix, centred = indicators.to_fastest_matrix(table, rows[batch]), targets[batch] - target_means
            weighted = matrix if weights is None else sparse.diags_array(weights[batch]) @ matrix
            batch_products = weighted.T @ matrix
            products += (
                batch_products.toarray() if isinstance(batch_products, sparse.sparray) else batch_products
            )
            target_products += weighted.T @ centred
            means += weighted.sum(axis=0) / total_weight
            squares += table.fill_weights(rows[batch]) @ np.square(centred)
        products -= total_weight * np.outer(means, means)
        sizes = total_weight, max(total_weight, len(rows))
        return cls(indicators, *sizes, products, target_products, squares, means, target_means, ridge)

    def solve(self, selected: np.ndarray | None = None) -> tuple[FloatArray, FloatArray]:
        """Return the weights, [term, target], and intercepts for the `selected` term indices, by default all.

        Collinear terms share their weight.
        """
        selected = np.arange(len(self.products)) if selected is None else selected
        weights = np.zeros(self.target_products.shape)
        if len(selected):
            eigenvalues, eigenvectors = run_cancellable(
                3e-10 * len(selected) ** 3,
                partial(linalg.eigh, driver="evd"),
                self.products[np.ix_(selected, selected)],
            )
            is_spanned = eigenvalues > 1e-12 * eigenvalues[-1]  # smaller eigenvalues are rounding error
            eigenvalues, eigenvectors = eigenvalues[is_spanned, np.newaxis], eigenvectors[:, is_spanned]
            weights[selected] = eigenvectors @ (
                eigenvectors.T @ self.target_products[selected] / (eigenvalues + self.ridge)
            )
        return weights, self.target_means - self.term_means @ weights

    def select_terms(self) -> np.ndarray:
        """Return the term indices that M5 selects: it drops the smallest weight while the AIC improves."""
        selected = np.arange(len(self.products))
        degrees_of_freedom = self.sample_size - len(selected) - 1
        if degrees_of_freedom <= 0 or not len(selected):  # the noise cannot be estimated
            return selected
        ridge = max(self.ridge, MIN_RIDGE * self.total_weight)
        inverse = linalg.inv(self.products + ridge * np.eye(len(selected)), assume_a="pos")
        weights = inverse @ self.target_products[:, 0]
        error = self._compute_squared_error(weights)
        noise_variance = max(error, 1e-9 * self.target_squares[0]) / degrees_of_freedom
        while len(selected):
            report_progress(1 - len(selected) / len(self.products))
            weakest = selected[np.abs(weights[selected]).argmin()]
            # A rank-one update gives the fit without that term, so no system is solved again.
            shift = inverse[weakest] / inverse[weakest, weakest]
            weights -= weights[weakest] * shift
            inverse -= np.outer(shift, inverse[weakest])
            if (
                self._compute_squared_error(weights) - error >= 2 * noise_variance
            ):  # AIC's penalty is 2 per term
                break
            selected, error = selected[selected != weakest], self._compute_squared_error(weights)
        return selected

    def _compute_squared_error(self, weights: FloatArray) -> float:
        explained = weights @ (2 * self.target_products[:, 0] - self.products @ weights)
        return float(self.target_squares[0] - explained)
