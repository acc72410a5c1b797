"""The decision threshold and the misclassification costs that the Setup's page settings specify."""

from dataclasses import dataclass

import numpy as np

from core.data.encoding import FloatArray, IntArray
from core.evaluation.binary_metrics import BinaryConfusion, apply_threshold, compute_cost_threshold
from core.evaluation.metrics import Scores
from core.models.meta.cost_matrix import COSTS, MAX_COST_CLASSES, CostMatrix, find_least_costly
from core.setup.page_settings import (
    COST_MATRIX,
    DECIDE_BY,
    FALSE_NEGATIVE_COST,
    FALSE_POSITIVE_COST,
    POSITIVE_CLASS,
    THRESHOLD,
)
from core.study.comparison import Comparison

COST_SENSITIVE_KIND = "CostSensitiveClassifier"


@dataclass(frozen=True)
class DecisionRule:
    """Predict the class with index `positive_label` where its probability is at least `threshold`."""

    positive_label: int
    threshold: float
    costs: tuple[float, float] | None = None  # of a false negative and a false positive, if in use

    def count_outcomes(self, result: Scores) -> BinaryConfusion:
        """Return the binary confusion counts of this rule on the probabilities of `result`."""
        is_predicted_positive = apply_threshold(result.proba[:, self.positive_label], self.threshold)
        return BinaryConfusion.from_masks(
            result.actual == self.positive_label, is_predicted_positive, result.weights
        )

    def predict_labels(self, proba: FloatArray) -> IntArray:
        """Return a class index for each row of `proba`: the positive one, or the most probable other."""
        others = np.where(np.arange(proba.shape[1]) == self.positive_label, -1, proba)
        is_predicted_positive = apply_threshold(proba[:, self.positive_label], self.threshold)
        return np.where(is_predicted_positive, self.positive_label, others.argmax(axis=1))


def get_positive_label(comparison: Comparison) -> int:
    """Return the index of the selected class of `comparison`, by default the rarest with test rows."""
    result, selected = (
        comparison.baseline.result.as_classification(),
        comparison.study.setup.get_setting(POSITIVE_CLASS),
    )
    if selected in (names := list(map(str, result.classes))):
        return names.index(selected)
    sizes = result.confusion.sum(axis=1).to_numpy()
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


def has_custom_threshold(comparison: Comparison) -> bool:
    """Return whether the Setup of `comparison` sets a threshold or misclassification costs."""
    setup = comparison.study.setup
    is_set = {"costs": True, "threshold": setup.has_setting(THRESHOLD)}.get(
        setup.get_setting(DECIDE_BY), False
    )
    return is_set and not comparison.study.is_numeric


def get_cost_matrix(comparison: Comparison) -> CostMatrix | None:
    """Return the costs by which `comparison` is scored, or None if it has none for its classes.

    They are the Threshold section's, or else those of the first cost-sensitive model. The costs of a false
    negative and a false positive fill the positive class's row and column.
    """
    setup, class_count = comparison.study.setup, len(comparison.study.classes)
    if not 0 < class_count <= MAX_COST_CLASSES:
        return None
    if setup.get_setting(DECIDE_BY) == "costs":
        costs, label = np.zeros((class_count, class_count)), get_positive_label(comparison)
        costs[label], costs[:, label] = map(setup.get_setting, (FALSE_NEGATIVE_COST, FALSE_POSITIVE_COST))
        costs[label, label] = 0
        return COSTS.validate(costs)
    candidates = [setup.get_setting(COST_MATRIX)] if setup.get_setting(DECIDE_BY) == "matrix" else []
    candidates += [
        item.value(COSTS.name) for item in comparison.models.values() if item.kind == COST_SENSITIVE_KIND
    ]
    return next((matrix for matrix in candidates if len(matrix) == class_count), None)


def decide_by_expected_cost(scores: Scores, costs: FloatArray) -> Scores:
    """Return `scores` with each prediction replaced by the class that has the least expected `costs`."""
    labels = find_least_costly(scores.proba, costs)
    return Scores(scores.classes, scores.actual, scores.proba, weights=scores.weights, labels=labels)


def get_decision_rule(comparison: Comparison) -> DecisionRule:
    """Return the rule that the Setup of `comparison` specifies."""
    setup, label = comparison.study.setup, get_positive_label(comparison)
    if setup.get_setting(DECIDE_BY) != "costs":
        return DecisionRule(label, setup.get_setting(THRESHOLD))
    false_negative_cost, false_positive_cost = map(
        setup.get_setting, (FALSE_NEGATIVE_COST, FALSE_POSITIVE_COST)
    )
    threshold = (
        compute_cost_threshold(false_negative_cost, false_positive_cost)
        if false_negative_cost or false_positive_cost
        else THRESHOLD.parameter.default
    )
    return DecisionRule(label, threshold, (false_negative_cost, false_positive_cost))
