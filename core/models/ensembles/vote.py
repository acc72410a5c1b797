"""Combining different models by a fixed rule (Kittler, Hatef, Duin and Matas 1998)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.ensembles.base import AnyTarget, Combination, EnsembleClassifier, EnsembleRegressor
from core.estimator import Classifier, find_most_probable
from core.models.ensembles.heterogeneous import HeterogeneousEnsemble, fit_models
from core.models.ensembles.parameters import MEMBERS, NUMERIC_MEMBERS
from core.models.ensembles.text import format_model_scheme, join_member_texts
from core.parameters import Choice, Option

_OPTIONS = {
    option.value: option
    for option in (
        Option("average", "Average", "-R AVG"),
        Option("product", "Product", "-R PROD"),
        Option("majority", "Majority Voting", "-R MAJ"),
        Option("minimum", "Minimum", "-R MIN"),
        Option("maximum", "Maximum", "-R MAX"),
        Option("median", "Median", "-R MED"),
    )
}
REDUCTIONS: dict[str, Callable[..., FloatArray]] = {
    "average": np.mean,
    "product": np.prod,
    "majority": np.sum,
    "minimum": np.min,
    "maximum": np.max,
    "median": np.median,
}
RULE = Choice(
    name="rule",
    label="Combination rule (-R)",
    help="How the members' predictions are combined.",
    default="average",
    options=tuple(_OPTIONS[rule] for rule in ("average", "product", "majority", "minimum", "maximum")),
    is_primary=True,
)
NUMERIC_RULE = replace(
    RULE, options=tuple(_OPTIONS[rule] for rule in ("average", "median", "minimum", "maximum"))
)


class _Vote(HeterogeneousEnsemble):
    def __init__(self, members: Any = None, rule: str = RULE.default) -> None:
        self.members = members
        self.rule = rule

    @property
    def depends_on_row_order(self) -> bool:
        return any(member.depends_on_row_order for member in self.create_members())

    def predict_outputs(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self._combine(self._stack_member_outputs(table, rows))[-1]

    def explain_combination(self, table: EncodedTable, row: int) -> Combination:
        outputs = self._stack_member_outputs(table, np.array([row], np.int32))
        terms, totals, result = self._combine(outputs)
        return Combination(outputs[:, 0], terms[:, 0], totals[0], result[0])

    def to_text(self) -> str:
        schemes = "".join(f"\t{format_model_scheme(member)}\n" for member in self.members_)
        return (
            f"Vote combines the probability distributions of these base learners:\n{schemes}"
            f"using the '{_OPTIONS[self.rule].label}' combination rule \n\n"
            f"All the models:\n\n{join_member_texts(self.members_)}"
        )

    def _fit_members(self, table: EncodedTable, target: AnyTarget, rows: IntArray) -> None:
        self.members_ = fit_models(self.create_members(), table, target, rows)

    def _combine(self, outputs: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the terms, the totals and the result for the members' `outputs`, [member, row, output]."""
        terms = outputs
        if self.rule == "majority":  # a member votes for each of its most probable classes
            terms = (outputs >= outputs.max(axis=2, keepdims=True) - 1e-12).astype(float)
        totals = REDUCTIONS[self.rule](terms, axis=0)
        if not isinstance(self, Classifier):
            return terms, totals, totals
        average = outputs.mean(axis=0)  # breaks a tied majority, and replaces totals that are all zero
        if self.rule == "majority":
            winners = find_most_probable(np.where(totals == totals.max(axis=1, keepdims=True), average, -1))
            return terms, totals, (winners[:, np.newaxis] == np.arange(totals.shape[1])).astype(float)
        scores = np.where(totals.any(axis=1, keepdims=True), totals, average)
        return terms, totals, scores / scores.sum(axis=1, keepdims=True)


class Vote(EnsembleClassifier, _Vote):
    """The class probabilities of several classifiers, combined by a fixed rule.

    Parameters
    ----------
    members : list of estimators, optional
        The classifiers (-B). By default, J48 and NaiveBayes.
    rule : {"average", "product", "majority", "minimum", "maximum"}, default="average"
        The combination rule (-R). The result is normalised.
    """

    parameters = (MEMBERS, RULE)
    members_parameter = MEMBERS


class VoteRegressor(EnsembleRegressor, _Vote):
    """The predictions of several regressors, combined by a fixed rule.

    Parameters
    ----------
    members : list of estimators, optional
        The regressors (-B). By default, LinearRegression and REPTreeRegressor.
    rule : {"average", "median", "minimum", "maximum"}, default="average"
        The combination rule (-R).
    """

    parameters = (NUMERIC_MEMBERS, NUMERIC_RULE)
    members_parameter = NUMERIC_MEMBERS
