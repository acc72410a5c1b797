"""Fitting a model on each split's training rows, and predicting that split's test rows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from core.data.encoding import FloatArray, IntArray, NumericTarget, Target, encode_table
from core.data.size import ProblemSize
from core.data.weights import drop_weights
from core.errors import InputError
from core.estimator import Estimator, prepare_class_target, prepare_numeric_target
from core.evaluation.dataset import EncodedDataset
from core.evaluation.parallel import N_THREADS, run_concurrently
from core.evaluation.results import AnyEvaluation, Evaluation, NumericEvaluation
from core.evaluation.splits import Splits
from core.evaluation.timing import read_clock
from core.memory import get_budget_bytes
from core.prepare.base import align_columns
from core.prepare.fold_pipeline import FoldSteps, encode_prepared_rows

SplitCache = Callable[[Hashable, Callable[[], Any]], Any]

MAX_SEQUENTIAL_CELLS, MAX_SEQUENTIAL_SPLITS = 100_000, 20


def no_cache(_: Hashable, compute: Callable[[], Any]) -> Any:
    """A SplitCache that stores nothing: return `compute()`."""
    return compute()


@dataclass(frozen=True, eq=False)
class Fold:
    """The encoded training and test rows of one split."""

    training: EncodedDataset
    training_rows: IntArray
    testing: EncodedDataset
    testing_rows: IntArray
    source_index: pd.Index | None = None  # after steps, each training row's label in the unprepared table

    def without_frames(self) -> Fold:
        """Return a copy without the DataFrames, which is smaller to cache."""
        return replace(self, training=self.training.without_frame(), testing=self.testing.without_frame())


@dataclass(frozen=True, eq=False)
class SplitEvaluator:
    """Evaluates any model on the same `splits` of `training` and `testing`."""

    training: EncodedDataset
    testing: EncodedDataset  # the same as `training`, unless there is a test table
    splits: Splits
    steps: Any = None  # the preparation that each split must fit on its own training rows
    fold_cache: SplitCache = no_cache  # stores the prepared folds, which models share

    def count_threads(self, model: Any) -> int:
        """Return how many splits of `model` run concurrently. They share the memory budget."""
        table, thread_count = self.training.table, min(N_THREADS, self.splits.n_splits)
        if not isinstance(model, Estimator):
            return 1 if table.cell_count < getattr(model, "min_cells_for_threads", 0) else thread_count
        if table.cell_count < model.min_cells_for_threads:
            return 1
        class_count = len(self.training.target.classes) if isinstance(self.training.target, Target) else 1
        model.check_parameters()
        fit_bytes = model.estimate_memory(
            ProblemSize.from_table(table, class_count, ceil(self.splits.n_training))
        )
        return max(min(thread_count, int(get_budget_bytes() // max(fit_bytes, 1))), 1)

    def evaluate(self, model: Any, prediction_cache: SplitCache = no_cache) -> AnyEvaluation:
        """Return the pooled predictions of `model`.

        `prediction_cache` stores each finished split, so that a cancelled evaluation can resume.
        """
        splits, target = self.splits, self.testing.target
        class_shape = (len(target.classes),) if isinstance(target, Target) else ()
        outputs, seconds = np.empty((len(splits.rows), *class_shape)), np.empty(splits.n_splits)
        is_external = not isinstance(model, Estimator)
        labels = np.empty(len(splits.rows), np.int32) if is_external and class_shape else None

        def run_split(split: int) -> None:
            indices, compute = splits.get_test_indices(split), partial(self._predict_split, model, split)
            outputs[indices], split_labels, seconds[split] = prediction_cache(split, compute)
            if labels is not None:
                labels[indices] = split_labels

        if not is_external:
            self._prepare_ahead_if_small()
        run_concurrently(
            [partial(run_split, split) for split in range(splits.n_splits)], self.count_threads(model)
        )
        elapsed = float(seconds.sum() / self.count_threads(model))
        weights = self.testing.table.get_weights(splits.rows)
        if weights is not None and not weights.any():
            raise InputError(
                "The weight of every test instance is zero. Give some instances a positive weight."
            )
        if isinstance(target, Target):
            actual = target.labels[splits.rows]
            return Evaluation(
                target.classes, actual, outputs, splits, elapsed, weights=weights, labels=labels
            )
        return NumericEvaluation(target.numbers[splits.rows], outputs, splits, elapsed, weights=weights)

    def get_model_fold(self, model: Any, split: int) -> Fold:
        """Return the rows of `split`, in the form and the order that `model` needs."""
        fold = self.get_fold(split, needs_frames=not isinstance(model, Estimator))
        if isinstance(model, Estimator) and model.depends_on_row_order:
            return replace(fold, training_rows=self._order_training_rows(fold, split))
        return fold

    def _prepare_ahead_if_small(self) -> None:
        """Prepare a small table's folds sequentially: pandas holds the GIL, so threads are slower."""
        is_small = (
            self.training.table.cell_count <= MAX_SEQUENTIAL_CELLS
            and self.splits.n_splits <= MAX_SEQUENTIAL_SPLITS
        )
        if is_small and self.steps is not None and self.fold_cache is not no_cache:
            run_concurrently(
                [partial(self.get_fold, split) for split in range(self.splits.n_splits)], n_threads=1
            )

    def get_fold(self, split: int, needs_frames: bool = False) -> Fold:
        """Return the prepared rows of `split`. It has their DataFrames for certain only if `needs_frames`."""
        rows = self.splits.rows[self.splits.get_test_indices(split)]
        if self.steps is None:
            return Fold(self.training, self.splits.training_rows(split), self.testing, rows)
        if needs_frames:
            return self._prepare(split, rows)
        return self.fold_cache(split, lambda: self._prepare_encoded(split, rows).without_frames())

    def _predict_split(self, model: Any, split: int) -> tuple[FloatArray, IntArray | None, float]:
        fold = self.get_model_fold(model, split)
        start = read_clock()
        fitted = fold.training.fit(model, fold.training_rows)
        return *fold.testing.predict_rows(fitted, fold.testing_rows), read_clock() - start

    def _order_training_rows(self, fold: Fold, split: int) -> IntArray:
        """Return the training rows of `fold` in Weka's order. Steps may have dropped or repeated some."""
        ordered = self.splits.order_training_rows(split)
        if fold.source_index is None:
            return ordered
        ranks = self.training.X.index[ordered].get_indexer(fold.source_index[fold.training_rows])
        return fold.training_rows[np.argsort(ranks, kind="stable")]

    def _prepare_encoded(self, split: int, rows: IntArray) -> Fold:
        """As `_prepare`, but final word vectors go straight into sparse tables, and not into the frames."""
        if not (isinstance(self.steps, FoldSteps) and self.steps.ends_with_word_vector):
            return self._prepare(split, rows)
        training_rows, steps = self.splits.training_rows(split), clone(self.steps)
        X, y, table = steps.fit_encode(
            self.training.select_weighted_rows(training_rows), self.training.y(training_rows)
        )
        is_numeric = isinstance(self.training.target, NumericTarget)
        target = prepare_numeric_target(X, y) if is_numeric else prepare_class_target(X, y)
        test_X = self.testing.X.iloc[rows]
        test_table = encode_prepared_rows(steps.steps_, align_columns(test_X, steps.inputs_), table.columns)
        return Fold(
            EncodedDataset(X, table, target),
            target.get_labelled_rows(),
            EncodedDataset(test_X, test_table, target),
            test_table.get_all_rows(),
            X.index,
        )

    def _prepare(self, split: int, rows: IntArray) -> Fold:
        training_rows, steps = self.splits.training_rows(split), clone(self.steps)
        y = self.training.y(training_rows)
        training_X, y = steps.fit_resample(self.training.select_weighted_rows(training_rows), y)
        training = EncodedDataset.from_data(training_X, y, isinstance(self.training.target, NumericTarget))
        test_frame = drop_weights(steps.transform(self.testing.X.iloc[rows]))
        test_table = encode_table(test_frame, like=training.table.columns)
        return Fold(
            replace(training, has_numbered_classes=self.training.has_numbered_classes),
            training.target.get_labelled_rows(),
            EncodedDataset(test_frame, test_table, training.target),
            test_table.get_all_rows(),
            training_X.index,
        )
