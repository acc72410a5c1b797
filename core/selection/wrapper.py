"""Scoring a subset of attributes by a model's cross-validated result (Kohavi and John, 1997)."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray, NumericTarget, Target
from core.data.weka_shuffle import FoldOrder
from core.errors import InputError
from core.estimator import find_most_probable
from core.progress import iterate_cancellably
from core.selection.random_stream import continue_fold_order
from core.selection.search import Subset, toggle_attribute
from core.selection.training_data import TrainingData, project_table

MAX_REPETITIONS = 5


def sum_losses(
    outputs: FloatArray, table: EncodedTable, target: Target | NumericTarget, rows: IntArray
) -> float:
    """Return the weight of the `rows` that `outputs` misclassify, or the weighted sum of squared errors."""
    if isinstance(target, Target):
        losses = find_most_probable(outputs) != target.labels[rows]
    else:
        losses = (outputs - target.numbers[rows]) ** 2
    return float(table.fill_weights(rows) @ losses)


def convert_loss_to_merit(mean_loss: Any, is_numeric: bool) -> Any:
    """Return the accuracy for `mean_loss` or, if `is_numeric`, the negated root mean squared error."""
    return -np.sqrt(mean_loss) if is_numeric else 1 - mean_loss


class WrapperEvaluator:
    """The accuracy, or the negated RMSE, of `model` on subsets of `data`. `baseline` scores the empty subset.

    The cross-validation has `fold_count` folds from `seed`. It is repeated, up to MAX_REPETITIONS times,
    while the deviation exceeds the fraction `tolerance` of the mean error, unless that is negative.
    """

    def __init__(
        self, data: TrainingData, model: Any, baseline: Any, fold_count: int, seed: int, tolerance: float
    ) -> None:
        if len(data.rows) < 2:
            raise InputError("Cross-validating a subset needs at least 2 instances. Use more instances.")
        self._data, self._model, self._baseline, self._tolerance = data, model, baseline, tolerance
        labels = None if data.is_numeric else data.labels
        self._order = FoldOrder(len(data.rows), labels, min(fold_count, len(data.rows)), seed)
        self._repetitions: list[list[tuple[IntArray, IntArray]]] = []
        self._merits: dict[Subset, float] = {}

    def compute_merit(self, subset: Subset) -> float:
        if subset not in self._merits:
            table, merits = project_table(self._data.table, subset), list[float]()
            while self._needs_repetition(merits):
                merits.append(self._cross_validate(table, len(merits)))
            self._merits[subset] = float(np.mean(merits))
        return self._merits[subset]

    def compute_toggled_merits(self, subset: Subset, attributes: Sequence[int]) -> FloatArray:
        return np.array([self.compute_merit(toggle_attribute(subset, index)) for index in attributes])

    def _needs_repetition(self, merits: list[float]) -> bool:
        if len(merits) < (1 if self._tolerance < 0 else 2):
            return True
        mean_error = -np.mean(merits) if self._data.is_numeric else 1 - np.mean(merits)
        is_unstable = self._tolerance >= 0 and np.std(merits) > self._tolerance * mean_error
        return bool(is_unstable) and len(merits) < MAX_REPETITIONS

    def _cross_validate(self, table: EncodedTable, repetition: int) -> float:
        data, model = self._data, self._model if table.columns else self._baseline
        loss = 0.0
        for training_rows, test_rows in iterate_cancellably(self._get_folds(repetition)):
            fitted = copy(model).fit_rows(table, data.target, training_rows)
            predict = fitted.predict_rows if data.is_numeric else fitted.proba_of_rows
            loss += sum_losses(predict(table, test_rows), table, data.target, test_rows)
        return float(convert_loss_to_merit(loss / data.weights.sum(), data.is_numeric))

    def _get_folds(self, repetition: int) -> list[tuple[IntArray, IntArray]]:
        """Return the training and test rows of each fold. All subsets share them."""
        if repetition == len(self._repetitions):
            order = self._order = continue_fold_order(self._order) if repetition else self._order
            rows, folds = self._data.rows, []
            for fold in range(order.n_folds):
                training_rows = rows[order.order_training_rows(fold)]
                if not self._model.depends_on_row_order:
                    training_rows.sort()
                folds.append((training_rows, rows[order.get_test_rows(fold)]))
            self._repetitions.append(folds)
        return self._repetitions[repetition]
