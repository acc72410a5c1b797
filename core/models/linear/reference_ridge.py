"""Weka's ridge for three or more classes, which penalises the coefficients against a reference class.

scikit-learn penalises them against their mean. Its solution is therefore the starting point here.
"""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from core.data.encoding import FloatArray
from core.progress import report_progress

GRADIENT_TOLERANCE = 1e-6  # of the mean loss, as for scikit-learn's solvers


def refit_against_last_class(
    matrix: Any, labels: np.ndarray, weights: FloatArray, start: FloatArray, ridge: float, max_iterations: int
) -> FloatArray:
    """Minimise the weighted log loss + ridge × Σ coefficient², with the last class's coefficients at 0.

    `start` and the result are [term, class], with the intercepts as the last term. `labels` count from 0.
    """
    total_weight, rows = weights.sum(), np.arange(len(labels))
    relative = (start - start[:, -1:])[:, :-1]
    if max_iterations < 1 or 2 * ridge * np.abs(relative[:-1]).max() < GRADIENT_TOLERANCE * total_weight:
        return start  # With so small a ridge, both penalties have the same optimum within the tolerance.
    # Precondition, since the penalty's curvature can far exceed that of the unpenalised intercepts.
    scales = np.append(np.full(len(start) - 1, (1 + 8 * ridge / total_weight) ** -0.5), 1)[:, np.newaxis]

    def unpack_coefficients(variables: FloatArray) -> FloatArray:
        return np.pad(variables.reshape(relative.shape) * scales, ((0, 0), (0, 1)))

    def compute_loss_and_gradient(variables: FloatArray) -> tuple[float, FloatArray]:
        report_progress(1)
        coefficients = unpack_coefficients(variables)
        log_proba = log_softmax(matrix @ coefficients[:-1] + coefficients[-1], axis=1)
        loss = ridge * np.square(coefficients[:-1]).sum() - weights @ log_proba[rows, labels]
        residuals = np.exp(log_proba)
        residuals[rows, labels] -= 1
        residuals *= weights[:, np.newaxis]
        gradient = np.vstack([matrix.T @ residuals + 2 * ridge * coefficients[:-1], residuals.sum(axis=0)])
        return loss / total_weight, (gradient[:, :-1] * scales).ravel() / total_weight

    options = {"maxiter": max_iterations, "gtol": GRADIENT_TOLERANCE / 10, "ftol": 1e-14}
    optimum = minimize(
        compute_loss_and_gradient, (relative / scales).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return unpack_coefficients(optimum.x)
