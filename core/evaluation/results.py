"""A model's predictions under a validation, pooled and by split."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from core.data.encoding import FloatArray, IntArray
from core.diagnostics import Diagnostic, sort_diagnostics
from core.evaluation.metrics import NumericScores, Scores
from core.evaluation.splits import Splits


@dataclass(frozen=True, eq=False, kw_only=True)
class _Context:
    """The fields of a result other than its predictions."""

    # For a table with copies, the same model's result on the other splits: Weka's, or the grouped ones.
    counterpart: Self | None = field(default=None, repr=False)
    diagnose: Callable[[], Iterable[Diagnostic]] = field(default=tuple, repr=False)

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """For a result of `cross_validate`, those of its data. They are computed on first access."""
        return sort_diagnostics(self.diagnose())


class _BySplit(_Context):
    splits: Splits
    losses: Any
    weights: FloatArray | None

    @property
    def weka_result(self) -> Self | None:
        """The result on Weka's splits, if this one is on splits that group duplicate rows."""
        return self.counterpart if self.splits.is_grouped else None

    def with_counterpart(self, counterpart: _BySplit) -> Self:
        """Return this result with `counterpart`, the same model's result on the other kind of splits."""
        assert isinstance(counterpart, type(self))
        return replace(self, counterpart=counterpart)

    def on_splits(self, is_grouped: bool) -> Self:
        """Return this result or its counterpart, whichever matches `is_grouped`. Without one, return this."""
        return self if self.splits.is_grouped == is_grouped else self._swapped

    @cached_property
    def _swapped(self) -> Self:
        if self.counterpart is None:
            return self
        return replace(self.counterpart, counterpart=replace(self, counterpart=None))

    @property
    def fold_of_row(self) -> IntArray | None:
        """In cross-validation, each row's fold, also for rows without a target."""
        return self.splits.fold_of_row

    @cached_property
    def loss_by_split(self) -> FloatArray:
        """Each split's error rate, or its mean absolute error. NaN for a split whose rows all weigh 0."""
        losses = self.losses if self.weights is None else self.losses * self.weights
        with np.errstate(invalid="ignore"):
            return np.bincount(self.splits.split_indices, losses) / np.bincount(
                self.splits.split_indices, self.weights
            )

    def _list_split_indices(self) -> list[np.ndarray]:
        return [self.splits.get_test_indices(split) for split in range(self.splits.n_splits)]


@dataclass(frozen=True, eq=False)
class Evaluation(Scores, _BySplit):
    """A classifier's pooled predictions on `splits`, with their metrics."""

    splits: Splits
    seconds: float  # to fit and predict concurrently, excluding preparation and compilation

    def by_split(self) -> list[Scores]:
        """Return the scores of each split's test rows."""
        return [self.select_rows(indices) for indices in self._list_split_indices()]


@dataclass(frozen=True, eq=False)
class NumericEvaluation(NumericScores, _BySplit):
    """A regressor's pooled predictions on `splits`, with their metrics."""

    splits: Splits
    seconds: float

    def by_split(self) -> list[NumericScores]:
        """Return the scores of each split's test rows."""
        return [self.select_rows(indices) for indices in self._list_split_indices()]


AnyEvaluation = Evaluation | NumericEvaluation
