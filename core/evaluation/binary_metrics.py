"""The confusion counts of one class against the rest, and their metrics. 0/0 is NaN."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from core.data.encoding import BoolArray, FloatArray
from core.data.weights import round_counts


@dataclass(frozen=True, eq=False)
class BinaryConfusion:
    """The four cells of a binary confusion matrix. Each is a number, or an array with one for each class."""

    true_positives: Any
    false_positives: Any
    false_negatives: Any
    true_negatives: Any

    @classmethod
    def from_masks(
        cls, is_positive: BoolArray, is_predicted_positive: BoolArray, weights: FloatArray | None = None
    ) -> Self:
        """Count the rows by `is_positive` and `is_predicted_positive`, with optional instance `weights`."""
        counts = round_counts(np.bincount(2 * is_positive + is_predicted_positive, weights, 4))
        true_negatives, false_positives, false_negatives, true_positives = counts.tolist()
        return cls(true_positives, false_positives, false_negatives, true_negatives)

    @property
    def accuracy(self) -> Any:
        correct = self.true_positives + self.true_negatives
        return _divide(correct, correct + self.false_positives + self.false_negatives)

    @property
    def precision(self) -> Any:
        return _divide(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> Any:
        return _divide(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> Any:
        return _divide(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def false_positive_rate(self) -> Any:
        return _divide(self.false_positives, self.true_negatives + self.false_positives)

    @property
    def f_measure(self) -> Any:
        """The harmonic mean of precision and recall. NaN if either is."""
        twice = 2 * self.true_positives
        value = _divide(twice, twice + self.false_positives + self.false_negatives)
        return np.where(np.isnan(self.precision + self.recall), np.nan, value)[()]

    @property
    def mcc(self) -> Any:
        """The Matthews correlation coefficient."""
        tp, fp, fn, tn = (np.asarray(count, float) for count in vars(self).values())
        return _divide(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))

    @property
    def chance_agreement(self) -> Any:
        """The expected accuracy of random predictions with the same marginal counts."""
        tp, fp, fn, tn = (np.asarray(count, float) for count in vars(self).values())
        return _divide((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp), (tp + fp + fn + tn) ** 2)

    @property
    def kappa(self) -> Any:
        return _divide(self.accuracy - self.chance_agreement, 1 - self.chance_agreement)

    def compute_cost(self, false_negative_cost: float, false_positive_cost: float) -> Any:
        """Return the total cost, given the `false_negative_cost` and the `false_positive_cost` of one row."""
        return false_negative_cost * self.false_negatives + false_positive_cost * self.false_positives


def apply_threshold(probabilities: FloatArray, threshold: float) -> BoolArray:
    """Return which `probabilities` are at least `threshold`, allowing for rounding error."""
    return probabilities >= threshold - 1e-12


def compute_cost_threshold(false_negative_cost: float, false_positive_cost: float) -> float:
    """Return the probability at which both predictions have equal expected cost (Elkan, 2001).

    It depends on `false_negative_cost` and `false_positive_cost` alone, and not on any test row.
    """
    return false_positive_cost / (false_positive_cost + false_negative_cost)


def _divide(numerator: Any, denominator: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.divide(numerator, denominator)
