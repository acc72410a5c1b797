"""Selection of a scikit-learn solver for logistic regression.

Newton's method needs few iterations, even on collinear columns. But an iteration is quadratic in the classes
and cubic in the coefficients, and reports no progress. L-BFGS needs many cheap iterations, and reports each.
"""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any

from scipy import sparse
from sklearn.callback import FitCallback
from sklearn.linear_model import LogisticRegression

from core.data.encoding import FloatArray, IntArray
from core.progress import report_progress
from core.worker import run_cancellable

MAX_NEWTON_COEFFICIENTS = 600
MAX_NEWTON_WORK = 2_500_000  # cells × pairs of classes; above this, L-BFGS is tried first
MAX_SPARSE_NEWTON_CELLS = 300_000  # a sparse step holds the GIL, which blocks other sessions
MAX_LBFGS_ITERATIONS = 150  # after these, Newton's method is used instead
TYPICAL_NEWTON_STEPS = 20

# For separable classes, scikit-learn falls back from Newton's method to L-BFGS. That needs no warning.
warnings.filterwarnings("ignore", "Line search of Newton solver|The inner solver of NewtonCholesky")


def fit_solver(
    matrix: Any,
    labels: IntArray,
    n_columns: int,
    n_classes: int,
    ridge: float,
    max_iterations: int,
    weights: FloatArray | None = None,
) -> LogisticRegression:
    """Fit `labels` on the design `matrix` with the faster solver, in at most `max_iterations`.

    `n_columns` counts the table's columns before encoding, and `n_classes` the classes in `labels`. `ridge`
    is Weka's penalty, and `weights` are instance weights.
    """
    settings = {"alpha": 2 * ridge, "max_iter": max_iterations, "tol": 1e-6}
    n_rows, n_terms = matrix.shape
    would_hold_gil = sparse.issparse(matrix) and matrix.nnz > MAX_SPARSE_NEWTON_CELLS
    if would_hold_gil or not is_newton_fast(n_rows * n_columns, n_terms, n_classes):
        max_steps = (
            MAX_LBFGS_ITERATIONS if n_terms * count_outputs(n_classes) <= MAX_NEWTON_COEFFICIENTS else inf
        )
        seconds = estimate_lbfgs_step_seconds(matrix, n_classes)
        with suppress(_IterationLimitError):
            return run_cancellable(seconds, _fit_by_lbfgs, settings, max_steps, matrix, labels, weights)
    solver, output_count = LogisticRegression(solver="newton-cholesky", **settings), count_outputs(n_classes)
    step_seconds = (
        1e-9 * matrix.size * output_count**2 * (5 + 0.03 * n_terms) + 2e-11 * (n_terms * output_count) ** 3
    )
    return run_cancellable(
        min(max_iterations, TYPICAL_NEWTON_STEPS) * step_seconds, solver.fit, matrix, labels, weights
    )


def estimate_lbfgs_step_seconds(matrix: Any, class_count: int) -> float:
    """Estimate the duration of one L-BFGS iteration on `matrix` with `class_count` classes."""
    row_count, term_count = matrix.shape
    return 1e-9 * (
        10 * matrix.size + count_outputs(class_count) * (2 * matrix.size + 50 * row_count + 1000 * term_count)
    )


def _fit_by_lbfgs(
    settings: dict[str, Any], max_steps: float, matrix: Any, labels: IntArray, weights: FloatArray | None
) -> LogisticRegression:
    solver = LogisticRegression(solver="lbfgs", **settings).set_callbacks(_ProgressCallback(max_steps))
    return solver.fit(matrix, labels, weights)


def count_outputs(n_classes: int) -> int:
    """Return the number of coefficient vectors for `n_classes` classes: a binary problem needs only one."""
    return n_classes if n_classes > 2 else 1


def is_newton_fast(n_cells: int, n_terms: int, n_classes: int) -> bool:
    """Return whether Newton's method is fast for a table of `n_cells`, `n_terms` and `n_classes`."""
    output_count = count_outputs(n_classes)
    return n_terms * output_count <= MAX_NEWTON_COEFFICIENTS and n_cells * output_count**2 <= MAX_NEWTON_WORK


class _IterationLimitError(Exception):
    pass


@dataclass
class _ProgressCallback(FitCallback):
    max_steps: float
    n_steps: int = 0

    def on_fit_task_begin(self, estimator: Any, context: Any) -> None:
        self.n_steps += 1
        report_progress(self.n_steps / (self.n_steps + 30))  # most fits take fewer than 100 steps
        if self.n_steps > self.max_steps:
            raise _IterationLimitError
