"""The support vector machine (Cortes and Vapnik 1995), trained by libsvm's variant of SMO (Platt 1998)."""

import warnings
from math import inf
from typing import Any

import numpy as np
from scipy.special import expit
lazy from sklearn.svm import SVC

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.errors import InputError
from core.estimator import Classifier, predict_in_batches
from core.memory import FLOAT_BYTES
from core.models.scaled_inputs import ScaledInputs
from core.models.support_vectors import probabilities as probability_rules
from core.models.support_vectors.machines import DecisionSum, Kernel, PairwiseMachines
from core.models.support_vectors.parameters import (
    COST,
    DEGREE,
    GAMMA,
    KERNEL,
    LOWER_ORDER,
    PROBABILITIES,
    SCALING,
    TOLERANCE,
)
from core.models.support_vectors.weka_text import format_machines
from core.progress import iterate_cancellably
from core.worker import MAX_UNINTERRUPTED_SECONDS, run_cancellable

KERNEL_CACHE_MB = 200
ITERATION_SECONDS_PER_ROW = 6e-9
MAX_TRAINING_ROWS = 100_000  # beyond this, one fit takes hours and libsvm reports no progress
MAX_BATCH_CELLS = 1_000_000

# A fit that reaches its limit of iterations is repeated without one.
warnings.filterwarnings("ignore", "Solver terminated early")


class SVM(Classifier):
    """A maximum-margin machine for each pair of classes. `from_weka("SMO")` returns one with Weka's defaults.

    Parameters
    ----------
    kernel : {"polynomial", "rbf"}, default="polynomial"
        The kernel function.
    cost : float, default=1
        The penalty C on margin violations.
    degree : int, default=1
        The exponent of the polynomial kernel.
    gamma : float, default=1
        The coefficient of the RBF kernel.
    lower_order : bool, default=False
        Whether the polynomial kernel adds 1 to the dot product.
    scaling : {"range", "standard", "none"}, default="range"
        Scale each input to [0, 1], or to mean 0 and variance 1, or not at all.
    probabilities : {"softmax", "votes", "logistic"}, default="softmax"
        An uncalibrated softmax of the decision values, each class's share of the machines' votes, or
        logistic curves that are fitted to the decision values of the training set.
    tolerance : float, default=0.001
        The stopping tolerance of the optimiser.
    """

    parameters = (KERNEL, COST, DEGREE, GAMMA, LOWER_ORDER, SCALING, PROBABILITIES, TOLERANCE)
    min_cells_for_threads = 4_000
    uses_weights = True

    def __init__(
        self,
        kernel: str = KERNEL.default,
        cost: float = COST.default,
        degree: int = DEGREE.default,
        gamma: float = GAMMA.default,
        lower_order: bool = LOWER_ORDER.default,
        scaling: Any = SCALING.default,
        probabilities: str = PROBABILITIES.default,
        tolerance: float = TOLERANCE.default,
    ) -> None:
        self.kernel = kernel
        self.cost = cost
        self.degree = degree
        self.gamma = gamma
        self.lower_order = lower_order
        self.scaling = scaling
        self.probabilities = probabilities
        self.tolerance = tolerance

    def estimate_memory(self, size: ProblemSize) -> float:
        """Every row may be a support vector, which libsvm and scikit-learn each copy."""
        kernel_cache_bytes = min(4 * size.rows**2, KERNEL_CACHE_MB << 20)
        row_bytes = FLOAT_BYTES * (3 * size.terms + size.columns + 8 * size.classes)
        return kernel_cache_bytes + size.rows * row_bytes + FLOAT_BYTES * size.classes**2 * size.terms / 2

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        if len(rows) > MAX_TRAINING_ROWS:
            raise InputError(
                f"An SVM takes at most {MAX_TRAINING_ROWS:,} training instances, not {len(rows):,}, "
                "because its time grows with their square. Take a sample of the instances, or use Logistic."
            )
        self.inputs_ = ScaledInputs.fit(table, rows, self.scaling, imputes=True)
        self.machines_: PairwiseMachines | None = None  # None if there is nothing to learn
        self.logistic_curves_: FloatArray | None = None  # [machine, 2]: the slope and the intercept
        inputs = self.inputs_.full_matrix(table, rows)
        if np.count_nonzero(self.class_weights_) < 2 or (inputs == inputs[0]).all():
            return
        kernel = Kernel(self.kernel == "rbf", float(self.gamma), int(self.degree), float(self.lower_order))
        try:
            model = self._run_libsvm(kernel, inputs, labels[rows], table.get_weights(rows))
        except ValueError as error:
            if "finite" not in str(error):
                raise
            raise InputError(
                "The kernel's values overflow. Scale the attributes, or lower the degree."
            ) from None
        self.machines_ = PairwiseMachines.from_libsvm(model, kernel, rows)
        if self.probabilities == "logistic":
            self.logistic_curves_ = self._fit_logistic_curves(
                self.machines_, inputs, labels[rows], table.fill_weights(rows)
            )

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        if (machines := self.machines_) is None:
            return np.tile(self.class_weights_ / self.class_weights_.sum(), (len(rows), 1))

        def predict_batch(batch: IntArray) -> FloatArray:
            return self._convert_decisions(
                machines.compute_decisions(self.inputs_.full_matrix(table, batch)), machines.pairs
            )

        return predict_in_batches(predict_batch, rows, _get_batch_size(machines))

    def compute_decisions(self, X: Any) -> FloatArray:
        """Return the decision values of `X`, [row, machine], in the order of `machines_.pairs`."""
        table = self.encode(X)
        if (machines := self.machines_) is None:
            return np.empty((table.n_rows, 0))
        inputs = self.inputs_.full_matrix(table, table.get_all_rows())
        return predict_in_batches(machines.compute_decisions, inputs, _get_batch_size(machines))

    def explain_decision(self, X: Any, machine: int = 0) -> DecisionSum | None:
        """Return how the machine at index `machine` decides on the first row of `X`, if any was fitted."""
        table = self.encode(X)
        inputs = self.inputs_.full_matrix(table, table.get_all_rows()[:1])[0]
        return None if self.machines_ is None else self.machines_.explain_decision(inputs, machine)

    def to_text(self) -> str:
        if self.machines_ is None:
            return "No machine: the training instances do not vary, so the prediction is constant.\n"
        names = [term.name for term in self.inputs_.terms]
        return format_machines(self.machines_, names, self.class_names_, self.scaling, self.logistic_curves_)

    def _run_libsvm(
        self, kernel: Kernel, inputs: FloatArray, labels: IntArray, weights: FloatArray | None
    ) -> Any:
        """libsvm cannot be interrupted, and no formula predicts its iterations, even on a small table.

        So a small fit is first tried in this process with a limit on them, and repeated in a worker past it.
        """
        model = SVC(
            C=self.cost,
            kernel="rbf" if kernel.is_rbf else "linear" if kernel.is_linear else "poly",
            degree=kernel.degree,
            gamma=kernel.gamma if kernel.is_rbf else 1.0,
            coef0=kernel.offset,
            tol=self.tolerance,
            cache_size=KERNEL_CACHE_MB,
        )
        kernel_seconds = 1e-9 * (20 + 0.3 * inputs.shape[1])
        if len(labels) ** 2 * kernel_seconds <= MAX_UNINTERRUPTED_SECONDS:
            # The limit applies to each pair of classes, and a row is in a pair with every other class.
            other_class_count = np.count_nonzero(self.class_weights_) - 1
            iteration_seconds = other_class_count * ITERATION_SECONDS_PER_ROW * (len(labels) + 20)
            model.set_params(max_iter=int(MAX_UNINTERRUPTED_SECONDS / iteration_seconds) + 1)
            if model.fit(inputs, labels, weights).fit_status_ == 0:
                return model
        return run_cancellable(inf, model.set_params(max_iter=-1).fit, inputs, labels, weights)

    @staticmethod
    def _fit_logistic_curves(
        machines: PairwiseMachines, inputs: FloatArray, labels: IntArray, weights: FloatArray
    ) -> FloatArray:
        curves = []
        for machine, pair in enumerate(iterate_cancellably(machines.pairs)):
            rows, single = np.flatnonzero(np.isin(labels, pair)), machines.select(machine)
            values = predict_in_batches(single.compute_decisions, inputs[rows], _get_batch_size(single))
            curves.append(
                probability_rules.fit_logistic_curve(values[:, 0], labels[rows] == pair[1], weights[rows])
            )
        return np.array(curves)

    def _convert_decisions(self, decisions: FloatArray, pairs: IntArray) -> FloatArray:
        if self.logistic_curves_ is not None:
            slopes, intercepts = self.logistic_curves_.T
            return probability_rules.couple_pairwise(
                expit(slopes * decisions + intercepts), pairs, self.class_weights_
            )
        if self.probabilities == "votes":
            return probability_rules.compute_vote_shares(decisions, pairs, len(self.class_names_))
        return probability_rules.compute_softmax(decisions, pairs, len(self.class_names_))


def _get_batch_size(machines: PairwiseMachines) -> int:
    vector_count = 0 if machines.kernel.is_linear else len(machines.vectors)
    return MAX_BATCH_CELLS // (vector_count + machines.vectors.shape[1] + len(machines.pairs))
