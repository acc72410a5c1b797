"""The metrics of a set of predictions. An undefined metric, such as 0/0, is NaN."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from core.data.encoding import BoolArray, FloatArray, IntArray
from core.data.weights import round_counts
from core.estimator import find_most_probable
from core.evaluation.binary_metrics import BinaryConfusion


@dataclass(frozen=True, eq=False)
class _WeightedRows:
    """As in Weka, every count and mean is over the rows' instance weights."""

    weights: FloatArray | None = field(default=None, kw_only=True)  # [scored row]; None if all are 1

    @property
    def n_rows(self) -> float:
        raise NotImplementedError

    @property
    def losses(self) -> np.ndarray:
        raise NotImplementedError

    @property
    def mean_loss(self) -> float:
        """The error rate, or the mean absolute error."""
        return self.average(self.losses)

    def average(self, values: np.ndarray) -> float:
        """Return the weighted mean of `values`, which has one element for each scored row."""
        if self.weights is None:
            return float(values.mean())
        return _divide(self.weights @ values, self.weights.sum())

    def count(self, mask: np.ndarray) -> float:
        """Return the total weight of the scored rows that `mask` selects."""
        return int(np.count_nonzero(mask)) if self.weights is None else _to_count(self.weights[mask].sum())

    def _select_weights(self, indices: np.ndarray) -> FloatArray | None:
        return None if self.weights is None else self.weights[indices]


@dataclass(frozen=True, eq=False)
class Scores(_WeightedRows):
    """The metrics of predicted probabilities `proba` against the `actual` class indices."""

    classes: tuple[Hashable, ...]
    actual: IntArray  # each scored row's class, as its index in `classes`
    proba: FloatArray  # [scored row, class]
    labels: IntArray | None = field(
        default=None, kw_only=True
    )  # the predictions, if `proba` does not imply them

    def as_classification(self) -> Self:
        """Return these scores. On `AnyScores`, this narrows the type, or raises TypeError."""
        return self

    def as_regression(self) -> NoReturn:
        raise TypeError("These are the scores of a classifier, not of a regressor.")

    @cached_property
    def predicted(self) -> np.ndarray:
        """The predicted class index of each scored row."""
        return find_most_probable(self.proba) if self.labels is None else self.labels

    @cached_property
    def _counts(self) -> np.ndarray:
        size = len(self.classes)
        counts = np.bincount(self.actual * size + self.predicted, self.weights, size * size)
        return round_counts(counts).reshape(size, size)

    @property
    def confusion(self) -> pd.DataFrame:
        """The confusion matrix, with actual classes as rows and predicted classes as columns."""
        rows, columns = pd.Index(self.classes, name="actual"), pd.Index(self.classes, name="predicted")
        return pd.DataFrame(self._counts, index=rows, columns=columns)

    @property
    def n_rows(self) -> float:
        """The number of scored instances, which is their total weight."""
        return _to_count(self._counts.sum())

    @property
    def n_actual(self) -> np.ndarray:
        """The number of instances of each class."""
        return round_counts(self._counts.sum(axis=1))

    @property
    def n_predicted(self) -> np.ndarray:
        """The number of instances that are predicted as each class."""
        return round_counts(self._counts.sum(axis=0))

    @property
    def n_correct(self) -> float:
        return _to_count(np.trace(self._counts))

    @property
    def accuracy(self) -> float:
        return _divide(np.trace(self._counts), self._counts.sum())

    @property
    def primary_metric(self) -> float:
        """The accuracy."""
        return self.accuracy

    @property
    def error_rate(self) -> float:
        return 1 - self.accuracy

    @property
    def chance_agreement(self) -> float:
        """The expected accuracy of a random permutation of the predictions."""
        return _divide(self.n_predicted @ self.n_actual.astype(float), float(self._counts.sum()) ** 2)

    @property
    def kappa(self) -> float:
        """Cohen's kappa: (accuracy - chance agreement) / (1 - chance agreement)."""
        chance_agreement = self.chance_agreement
        return (self.accuracy - chance_agreement) / (1 - chance_agreement) if chance_agreement < 1 else np.nan

    @property
    def mean_absolute_error(self) -> float:
        return self._probability_errors[0]

    @property
    def root_mean_squared_error(self) -> float:
        return self._probability_errors[1]

    @cached_property
    def losses(self) -> BoolArray:
        """Whether each scored row is misclassified."""
        return self.predicted != self.actual

    def compute_total_cost(self, costs: FloatArray) -> float:
        """Return the sum of the predictions' `costs`, [actual class, predicted class]."""
        return float((self._counts * costs).sum())

    def select_rows(self, indices: np.ndarray) -> Scores:
        """Return the scores of the rows at `indices`."""
        weights, labels = self._select_weights(indices), None if self.labels is None else self.labels[indices]
        return Scores(self.classes, self.actual[indices], self.proba[indices], weights=weights, labels=labels)

    @cached_property
    def outcomes(self) -> BinaryConfusion:
        """The confusion counts of each class against the rest."""
        true_positives, actual, predicted = np.diag(self._counts), self.n_actual, self.n_predicted
        return BinaryConfusion(
            true_positives,
            predicted - true_positives,
            actual - true_positives,
            actual.sum() - actual - predicted + true_positives,
        )

    def per_class(self, metric: str) -> FloatArray:
        """Return `metric` for each class: a property of BinaryConfusion, "roc_area" or "prc_area"."""
        if metric == "roc_area":
            return self._roc_areas
        return self._prc_areas if metric == "prc_area" else getattr(self.outcomes, metric)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each class's instance count, precision, recall, F-measure and ROC area."""
        metrics = {name: self.per_class(name) for name in ("precision", "recall", "f_measure", "roc_area")}
        index = pd.Index(self.classes, name="class")
        return pd.DataFrame({"rows": self.n_actual, **metrics}, index=index)

    @property
    def precision(self) -> float:
        return self.average_over_classes("precision")

    @property
    def recall(self) -> float:
        return self.average_over_classes("recall")

    @property
    def f_measure(self) -> float:
        return self.average_over_classes("f_measure")

    @property
    def roc_area(self) -> float:
        return self.average_over_classes("roc_area")

    def average_over_classes(self, metric: str) -> float:
        """Return the mean of `metric`, weighted by class size. As in Weka, one NaN class makes it NaN."""
        rows = self.n_actual
        return _divide((self.per_class(metric) * rows)[rows > 0].sum(), rows.sum())

    @cached_property
    def _roc_areas(self) -> FloatArray:
        return np.array(
            [
                compute_roc_area(scores, self.actual == label, self.weights)
                for label, scores in enumerate(self.proba.T)
            ]
        )

    @cached_property
    def _prc_areas(self) -> FloatArray:
        return np.array(
            [
                compute_prc_area(scores, self.actual == label, self.weights)
                for label, scores in enumerate(self.proba.T)
            ]
        )

    @cached_property
    def _probability_errors(self) -> tuple[float, float]:
        residuals = self.proba.copy()
        residuals[np.arange(len(residuals)), self.actual] -= 1
        np.abs(residuals, out=residuals)  # in place, as it is large for many rows and classes
        absolute = self.average(np.einsum("ij->i", residuals))
        squared = self.average(np.einsum("ij,ij->i", residuals, residuals))
        return absolute / len(self.classes), float(np.sqrt(squared / len(self.classes)))


@dataclass(frozen=True, eq=False)
class NumericScores(_WeightedRows):
    """The metrics of `predicted` numbers against the `actual` ones."""

    actual: FloatArray
    predicted: FloatArray

    def as_classification(self) -> NoReturn:
        raise TypeError("These are the scores of a regressor, not of a classifier.")

    def as_regression(self) -> Self:
        """Return these scores. On `AnyScores`, this narrows the type, or raises TypeError."""
        return self

    @property
    def n_rows(self) -> float:
        """The number of scored instances, which is their total weight."""
        return len(self.actual) if self.weights is None else _to_count(self.weights.sum())

    @property
    def losses(self) -> FloatArray:
        """The absolute error of each scored row."""
        return np.abs(self.predicted - self.actual)

    def select_rows(self, indices: np.ndarray) -> NumericScores:
        """Return the scores of the rows at `indices`."""
        return NumericScores(
            self.actual[indices], self.predicted[indices], weights=self._select_weights(indices)
        )

    @property
    def mean_absolute_error(self) -> float:
        return self.mean_loss

    @property
    def primary_metric(self) -> float:
        """The mean absolute error."""
        return self.mean_loss

    @property
    def root_mean_squared_error(self) -> float:
        return float(np.sqrt(self.average(np.square(self.predicted - self.actual))))

    @property
    def correlation(self) -> float:
        """Pearson's correlation between the predicted and the actual values."""
        if not (np.ptp(self.actual) and np.ptp(self.predicted)):
            return np.nan
        covariances = self.covariances
        return float(np.clip(_divide(covariances[0, 1], np.sqrt(np.diag(covariances)).prod()), -1, 1))

    @property
    def covariances(self) -> FloatArray:
        """The population covariance matrix of the predicted and the actual values."""
        centred = [values - self.average(values) for values in (self.predicted, self.actual)]
        return np.array([[self.average(first * second) for second in centred] for first in centred])


AnyScores = Scores | NumericScores


def compute_roc_area(scores: FloatArray, is_positive: BoolArray, weights: FloatArray | None = None) -> float:
    """Return the area under the ROC curve of `scores` for the rows that `is_positive` marks.

    It is the probability that a positive row outscores a negative one, with a tie counting half. `weights`
    are optional instance weights.
    """
    if weights is not None:
        has_both = weights[is_positive].any() and weights[~is_positive].any()
        return float(roc_auc_score(is_positive, scores, sample_weight=weights)) if has_both else np.nan
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    if not (len(positives) and len(negatives)):
        return np.nan
    rank_sums = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(rank_sums.sum() / (2 * len(positives) * len(negatives)))


def compute_prc_area(scores: FloatArray, is_positive: BoolArray, weights: FloatArray | None = None) -> float:
    """Return the average precision of `scores` for the mask `is_positive`, with optional `weights`."""
    if not (is_positive if weights is None else weights[is_positive]).any():
        return np.nan
    return float(average_precision_score(is_positive, scores, sample_weight=weights))


def compute_relative_error(metric: str, scores: AnyScores, baseline: AnyScores) -> float:
    """Return the error `metric` of `scores` divided by that of `baseline`, as Weka defines it."""
    return (
        getattr(scores, metric) / baseline_error if (baseline_error := getattr(baseline, metric)) else np.nan
    )


def _divide(numerator: Any, denominator: Any) -> float:
    return float(numerator / denominator) if denominator else np.nan


def _to_count(weight: Any) -> int | float:
    return round_counts(np.array([weight])).item()
