"""Cost-sensitive classification, by reweighting (Ting 2002) or by minimum expected cost (Elkan 2001)."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray, Target
from core.data.size import ProblemSize
from core.errors import InputError
from core.estimator import Classifier
from core.models.meta.cost_matrix import COSTS, CostMatrix, find_least_costly
from core.models.nested import ModelParameter, NestedModel
from core.parameters import SEED, Choice, Option

BASE = ModelParameter(
    name="base",
    label="Base classifier",
    help="The classifier that is made to take the costs into account.",
    default=NestedModel("J48"),
    flag="-W",
    is_primary=True,
)
METHOD = Choice(
    name="method",
    label="Apply the costs by",
    help="Reweighting changes what the classifier learns. Minimum expected cost changes only its decision.",
    default="reweight",
    options=(
        Option("reweight", "Reweighting the training instances"),
        Option("expected_cost", "Minimum expected cost", "-M"),
    ),
    is_primary=True,
)
RESAMPLING_SEED = replace(
    SEED,
    help="For a base classifier that takes no weights, the instances are resampled by weight.",
    flag="-S",
    active_when={METHOD.name: ("reweight",)},
)


class CostSensitiveClassifier(Classifier):
    """A base classifier that takes misclassification costs into account.

    Parameters
    ----------
    base : classifier, default=None
        Any of GlassMine's classifiers. None is `J48()`.
    costs : array-like of shape (n_classes, n_classes) or str, default=()
        The cost of each [actual, predicted] class, in declared order, such as `[[0, 1], [5, 0]]` or
        "[0 1; 5 0]". By default every error costs 1.
    method : {"reweight", "expected_cost"}, default="reweight"
        Whether training instances are weighted by the cost of misclassifying their class, or the class with
        the minimum expected cost is predicted, with probability 1.
    seed : int, default=1
        The seed for resampling, which replaces reweighting if `base` takes no weights.
    """

    parameters = (BASE, COSTS, METHOD, RESAMPLING_SEED)
    uses_weights = True

    def __init__(
        self,
        base: Any = None,
        costs: Any = (),
        method: str = METHOD.default,
        seed: int = RESAMPLING_SEED.default,
    ) -> None:
        self.base = base
        self.costs = costs
        self.method = method
        self.seed = seed

    @property
    def depends_on_row_order(self) -> bool:
        return bool(BASE.build(self.base).depends_on_row_order)

    def estimate_memory(self, size: ProblemSize) -> float:
        return float(BASE.build(self.base).estimate_memory(size))

    def _estimate_required_memory(self, size: ProblemSize) -> float:
        return float(BASE.build(self.base)._estimate_required_memory(size))

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self.costs_ = COSTS.validate(self.costs).to_array(len(self.class_names_))
        base = BASE.build(self.base)
        if self.method == "reweight" and np.ptp(factors := self._compute_weight_factors()) > 1e-12:
            weights = table.fill_weights(table.get_all_rows()) * factors[labels]
            if base.uses_weights:
                table = replace(table, weights=weights)
            else:
                probabilities = weights[rows] / weights[rows].sum()
                rows = np.random.default_rng(int(self.seed)).choice(rows, len(rows), p=probabilities)
                table = replace(table, weights=None)
        self.base_ = base.fit_rows(table, Target(self.class_names_, labels), rows)

    def _compute_weight_factors(self) -> FloatArray:
        """Return each class's summed costs of error, scaled so that the total weight is unchanged."""
        error_costs = (self.costs_ - np.diag(self.costs_)).sum(axis=1)  # as in Weka, by column
        if (error_costs < 0).any():
            raise InputError(
                "For reweighting, an error must cost no less than the diagonal entry of its column. "
                "Correct the cost matrix, or use the minimum expected cost."
            )
        if not (total_cost := error_costs @ self.class_weights_):
            return np.ones(len(error_costs))
        return error_costs * self.class_weights_.sum() / total_cost

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        proba = self.base_.proba_of_rows(table, rows)
        if self.method == "reweight":
            return proba
        return (find_least_costly(proba, self.costs_)[:, None] == np.arange(len(self.costs_))).astype(float)

    def compute_expected_costs(self, X: Any) -> FloatArray:
        """Return the expected cost of each prediction for `X`, [row, class], in declared order."""
        table = self.encode(X)
        return self.base_.proba_of_rows(table, table.get_all_rows()) @ self.costs_

    def to_text(self) -> str:
        is_reweighted = self.method == "reweight"
        method = (
            "reweighted training instances" if is_reweighted else "minimized expected misclassification cost"
        )
        return (
            f"CostSensitiveClassifier using {method}\n\n{BASE.format_value(self.base)}\n\n"
            f"Classifier Model\n{self.base_.to_text()}\n\n"
            f"Cost Matrix\n{CostMatrix(map(tuple, self.costs_.tolist())).to_text()}"
        )


def estimate_cost_sensitive(size: ProblemSize, model: CostSensitiveClassifier) -> float:
    """Estimate the seconds of one fold, which fits the base classifier once."""
    return BASE.estimate_runtime(model.base, size)
