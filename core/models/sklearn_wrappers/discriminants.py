"""Linear and quadratic discriminant analysis: each class is a multivariate normal distribution."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from core.data.encoding import FloatArray, IntArray
from core.data.size import ProblemSize
from core.memory import FLOAT_BYTES
from core.models.sklearn_wrappers.adapter import ScikitClassifier
from core.parameters import Number
from core.worker import run_cancellable

RIDGE = Number(
    name="ridge",
    label="Ridge",
    help="Added to every variance, so that an attribute constant within a class does not decide alone.",
    default=1e-6,
    low=1e-9,
    high=1e6,
    slider_values=(1e-6, 1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 10),
    flag="-R",
    is_primary=True,
)
QUADRATIC_RIDGE = replace(RIDGE, default=0.01)  # an indicator is often constant within a class


@dataclass
class RidgedCovariance:
    """A scikit-learn covariance estimator that adds `ridge` to the diagonal, to make it invertible."""

    ridge: float

    def fit(self, matrix: FloatArray) -> None:
        """Set `covariance_` from the rows of `matrix`."""
        centred = matrix - matrix.mean(axis=0)
        self.covariance_ = centred.T @ centred / len(matrix) + self.ridge * np.eye(matrix.shape[1])


class LDA(ScikitClassifier):
    """Linear discriminant analysis: all classes share one covariance matrix (Fisher 1936).

    Parameters
    ----------
    ridge : float, default=1e-6
        Added to every variance.
    """

    parameters = (RIDGE,)
    uses_weights = False

    def __init__(self, ridge: float = RIDGE.default) -> None:
        self.ridge = ridge

    def estimate_memory(self, size: ProblemSize) -> float:
        return super().estimate_memory(size) + FLOAT_BYTES * size.terms * (2 * size.rows + 6 * size.terms)

    def _fit(self, matrix: Any, labels: IntArray, weights: FloatArray | None) -> Any:
        model = LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=RidgedCovariance(self.ridge))
        return _fit_with_singleton_classes(model, matrix, labels)


class QDA(ScikitClassifier):
    """Quadratic discriminant analysis: each class has its own covariance matrix.

    Parameters
    ----------
    ridge : float, default=0.01
        Added to every variance.
    """

    parameters = (QUADRATIC_RIDGE,)
    uses_weights = False

    def __init__(self, ridge: float = QUADRATIC_RIDGE.default) -> None:
        self.ridge = ridge

    def estimate_memory(self, size: ProblemSize) -> float:
        float_count = size.terms * (2 * size.rows + (6 + size.classes) * size.terms)
        return super().estimate_memory(size) + FLOAT_BYTES * float_count

    def _estimate_prediction_seconds(self) -> float:
        term_count = len(self.indicators_.terms)
        return 1e-9 * len(self.class_names_) * (50 + term_count * (5 + 0.1 * term_count))

    def _fit(self, matrix: Any, labels: IntArray, weights: FloatArray | None) -> Any:
        covariance = RidgedCovariance(self.ridge)
        model = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=covariance, tol=0.0)
        return _fit_with_singleton_classes(model, matrix, labels)


def _fit_with_singleton_classes(model: Any, matrix: FloatArray, labels: IntArray) -> Any:
    """Fit `model`, duplicating the row of any single-row class, which scikit-learn would reject.

    That changes no mean, variance or prior.
    """
    counts = np.bincount(labels)
    model.set_params(priors=counts[counts > 0] / len(labels))
    if (is_singleton := counts[labels] == 1).any():
        matrix, labels = np.vstack([matrix, matrix[is_singleton]]), np.append(labels, labels[is_singleton])
    term_count = matrix.shape[1]
    solve_count = np.count_nonzero(counts) if isinstance(model, QuadraticDiscriminantAnalysis) else 2
    covariance_seconds = matrix.size * (2e-8 + 5e-11 * term_count) + 2e-8 * len(counts) * term_count**2
    return run_cancellable(
        covariance_seconds + 3e-10 * solve_count * term_count**3, model.fit, matrix, labels
    )
