"""Multinomial logistic regression with a ridge (le Cessie and van Houwelingen 1992)."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from core.concurrency import one_blas_thread
from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.errors import InputError
from core.estimator import Classifier
from core.formatting import format_table
from core.memory import FLOAT_BYTES
from core.models.indicators import SPARSE_CELL_BYTES, Indicators
from core.models.linear.equations import Equations, WeightedSum
from core.models.linear.logistic_solver import count_outputs, estimate_lbfgs_step_seconds, fit_solver
from core.models.linear.reference_ridge import refit_against_last_class
from core.models.linear.separation import Separation, find_separated_pairs, find_separating_categories
from core.parameters import Number
from core.worker import run_cancellable

RIDGE = Number(
    name="ridge",
    label="Ridge",
    help="A penalty on large coefficients. Raise it if the model fits its training instances too closely.",
    default=1e-8,
    low=0,
    high=1e12,
    slider_values=(1e-8, 1e-6, 1e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1000),
    flag="-R",
    is_primary=True,
)
MAX_ITERATIONS = Number(
    name="max_iterations",
    label="Maximum iterations",
    help="Stop the optimiser after this many steps; -1 lets it run until it converges.",
    default=-1,
    low=-1,
    high=1_000_000,
    is_integer=True,
    flag="-M",
)
FLOATS_PER_COEFFICIENT = 45  # L-BFGS keeps ten pairs of vectors, and SciPy its bounds and work arrays


class Logistic(Classifier):
    """Multinomial logistic regression: each class's log-odds are a weighted sum of the attributes.

    Parameters
    ----------
    ridge : float, default=1e-8
        The penalty on the squares of the standardised coefficients.
    max_iterations : int, default=-1
        The optimiser's iteration limit. -1 runs until convergence, or 1,000 iterations.
    """

    parameters = (RIDGE, MAX_ITERATIONS)
    min_cells_for_threads = 25_000
    uses_weights = True

    def __init__(self, ridge: float = RIDGE.default, max_iterations: int = MAX_ITERATIONS.default) -> None:
        self.ridge = ridge
        self.max_iterations = max_iterations

    def estimate_memory(self, size: ProblemSize) -> float:
        term_count = size.numeric + sum(min(count, size.rows) for count in size.category_counts)
        coefficient_count = term_count * count_outputs(size.classes)
        matrix_bytes = (SPARSE_CELL_BYTES + 2 * FLOAT_BYTES) * size.cells
        return matrix_bytes + FLOAT_BYTES * (
            FLOATS_PER_COEFFICIENT * coefficient_count + 4 * size.rows * size.classes
        )

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self.indicators_ = Indicators.fit(table, rows)
        class_counts = self.class_weights_
        present = np.flatnonzero(class_counts)
        self.weights_ = np.zeros((len(self.indicators_.terms), len(class_counts)))
        with np.errstate(divide="ignore"):
            self.intercepts_ = np.log(class_counts)
        matrix = self.indicators_.to_fastest_matrix(table, rows)
        if len(present) > 1 and self.indicators_.terms:
            # NumPy's and SciPy's BLAS thread pools contend for the cores on many small products.
            with one_blas_thread:
                coefficients = self._fit_coefficients(matrix, table, labels, rows, present)
            self.weights_[:, present], self.intercepts_[present] = coefficients[:-1], coefficients[-1]
        self.separation_ = Separation(
            find_separated_pairs(matrix @ self.weights_ + self.intercepts_, labels[rows], self.class_names_),
            find_separating_categories(table, labels, rows, self.class_names_),
        )

    def _fit_coefficients(
        self, matrix: Any, table: EncodedTable, labels: IntArray, rows: IntArray, present: np.ndarray
    ) -> FloatArray:
        """[term, class in `present`], with the intercepts as the last term.

        As in Weka, the ridge penalises coefficients against the last declared class. If that class has no
        rows, the optimum centres them on their mean, which for two classes halves the penalty.
        """
        has_reference, is_binary = self.class_weights_[-1] > 0, len(present) == 2
        ridge = self.ridge / 2 if is_binary and not has_reference else self.ridge
        max_iterations = 1000 if self.max_iterations < 0 else int(self.max_iterations)
        solver = fit_solver(
            matrix,
            labels[rows],
            len(table.columns),
            len(present),
            ridge,
            max_iterations,
            table.get_weights(rows),
        )
        coefficients = np.vstack([solver.coef_.T, solver.intercept_])
        if is_binary:  # only the second class has coefficients
            return np.pad(coefficients, ((0, 0), (1, 0)))
        if not has_reference:
            return coefficients
        indices, remaining_iterations = (
            np.searchsorted(present, labels[rows]),
            max_iterations - solver.n_iter_.max(),
        )
        return run_cancellable(
            estimate_lbfgs_step_seconds(matrix, len(present)),
            refit_against_last_class,
            matrix,
            indices,
            table.fill_weights(rows),
            coefficients,
            ridge,
            remaining_iterations,
        )

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return softmax(self.equations().compute_sums(table, rows), axis=1)

    def equations(self, reference: Hashable | None = None) -> Equations:
        """Return the log-odds against the class `reference`, by default the last one that has rows."""
        present = [
            name
            for name, intercept in zip(self.class_names_, self.intercepts_, strict=True)
            if intercept > -np.inf
        ]
        if reference is not None and reference not in present:
            raise InputError(f"reference must be a class that has training instances; got '{reference}'.")
        reference_index = self.class_names_.index(present[-1] if reference is None else reference)
        weights, intercepts = (
            self.weights_ - self.weights_[:, [reference_index]],
            self.intercepts_ - self.intercepts_[reference_index],
        )
        return Equations(self.class_names_, self.indicators_, weights, intercepts, reference=reference_index)

    def explain(self, case: pd.DataFrame, reference: Hashable | None = None) -> WeightedSum:
        """Explain the prediction for the first row of `case`, as log-odds against the class `reference`."""
        table = self.encode(case.iloc[:1])
        return self.equations(reference).explain_instance(
            table, self.proba_of_rows(table, table.get_all_rows())[0]
        )

    def to_text(self) -> str:
        equations = self.equations()
        labels = [label for label in range(len(self.class_names_)) if label != equations.reference]
        header = ["Variable", *(self.class_names_[label] for label in labels)]
        coefficient_text, odds_ratio_text = (
            format_table([header, *frame.iloc[:, labels].itertuples()])
            for frame in (equations.table(), equations.odds_ratios())
        )
        return (
            f"Logistic Regression with ridge parameter of {self.ridge:g}\n"
            f"Coefficients...\n{coefficient_text}\nOdds Ratios...\n{odds_ratio_text}"
        )
