"""The part of a preparation that is fitted on each training fold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import pandas as pd
from sklearn.base import clone

from core.data.encoding import Column, EncodedTable, encode_table
from core.data.frames import to_series
from core.data.retained_rows import select_targets
from core.data.weights import get_weights, insert_weights
from core.errors import InputError
from core.prepare.base import Step, TableTransformer, align_columns
from core.prepare.context import Context, MissingColumnError
from core.prepare.stage import StepError, run_step
from core.prepare.word_vector import WordVector


class FoldSteps(TableTransformer):
    """A transformer that runs `steps`, keyed by their index in the whole list.

    `start` is the first step's context, without rows. `fit_transform` returns the retained training rows, by
    their index, which resampling can repeat. `fit_resample` also returns their target. `transform` keeps
    every row.
    """

    def __init__(self, steps: Mapping[int, Step], start: Context) -> None:
        self.steps = steps
        self.start = start

    def __sklearn_clone__(self) -> Self:
        """Fitting changes neither argument, so no fold needs its own copy of the second tables."""
        return type(self)(self.steps, self.start)

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the steps on the training rows `X` and their target `y`."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any) -> pd.DataFrame:
        """Fit the steps on `X` and `y`, and return the retained rows of `X`, transformed."""
        return self._fit_frame(X, y, self._run)

    def fit_resample(self, X: Any, y: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
        """Call `fit_transform`, and return its rows with their target, which may have added noise."""
        training = self.fit_transform(X, y)
        return training, select_targets(training, y.loc[training.index])

    @property
    def ends_with_word_vector(self) -> bool:
        return bool(self.steps) and isinstance(self.steps[max(self.steps)], WordVector)

    def fit_encode(self, X: Any, y: pd.Series) -> tuple[pd.DataFrame, pd.Series, EncodedTable]:
        """Return the result of `fit_resample` before any final WordVector, and the encoded rows after it."""
        training = self._fit_frame(X, y, partial(self._run, defers_word_vector=True))
        targets = select_targets(training, y.loc[training.index])
        return training, targets, encode_deferred_rows(self.steps_, training)

    def _run(self, X: pd.DataFrame, y: Any, defers_word_vector: bool = False) -> Context:
        table = insert_weights(align_columns(X, self.start.input_dtypes), get_weights(X))
        start = Context.of(table, to_series(y).rename(self.start.target))
        context = replace(self.start, table=start.table, target=start.target, weights=start.weights)
        self.inputs_ = context.input_dtypes
        self.steps_, context = run_steps(
            self.steps, context, "On one fold's training set: ", defers_word_vector
        )
        return context

    def _get_changed_targets(self, output: Context) -> pd.Series | None:
        is_changed = any(step._get_changed_targets(output) is not None for step in self.steps_)
        return output.y if is_changed else None

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        for step in self.steps_:
            table = step.apply(table)
        return table


def run_steps(
    steps: Mapping[int, Step], context: Context, prefix: str = "", defers_word_vector: bool = False
) -> tuple[list[Step], Context]:
    """Fit copies of `steps` in order, starting on `context`. Return them, and the last one's output.

    A StepError gives the failing step's key in `steps`, and `prefix` before the cause. With
    `defers_word_vector`, a final WordVector is fitted but not applied: `encode_deferred_rows` applies it.
    """
    fitted = []
    for index, unfitted in steps.items():
        step = clone(unfitted)
        try:
            if defers_word_vector and index == max(steps) and isinstance(step, WordVector):
                step.fit_context(context)
            else:
                context = run_step(step, context)
        except InputError as error:
            if isinstance(error, MissingColumnError) and context.columns_vary:
                continue  # This fold's own selection left out the column that the step works on.
            raise StepError.at(index, step, context, f"{prefix}{error}") from error
        fitted.append(step)
        context = replace(context, columns_vary=context.columns_vary or step.chooses_columns)
        context = replace(context, categories_vary=context.categories_vary or step.learns_categories)
    return fitted, context


def encode_deferred_rows(
    steps: Sequence[Step], frame: pd.DataFrame, like: Sequence[Column] | None = None
) -> EncodedTable:
    """Encode `frame`, the output of the fitted `steps` except a final WordVector. See `encode_table`."""
    if steps and isinstance(last := steps[-1], WordVector):
        return last.encode(frame, like)
    return encode_table(frame, like)


def encode_prepared_rows(steps: Sequence[Step], frame: pd.DataFrame, like: Sequence[Column]) -> EncodedTable:
    """Apply the fitted `steps` to the test rows `frame`, and encode them with the training columns `like`."""
    for step in steps:
        if step is not steps[-1] or not isinstance(step, WordVector):
            frame = step.apply(frame)
    return encode_deferred_rows(steps, frame, like)
