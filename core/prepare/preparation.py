"""An ordered list of steps, divided into those run before cross-validation and those fitted in each fold.

The steps before the first one that learns run once, and define the study. That step and those after it are
fitted on each training fold. A step that selects rows always runs once.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd
from sklearn.base import clone

from core.data.frames import convert_dates, to_frame
from core.data.weights import drop_weights
from core.errors import InputError
from core.prepare.base import RowStep, Step, Tables
from core.prepare.catalogue import get_step_kind
from core.prepare.context import Context, split_weights
from core.prepare.dataframe_utils import assign_columns, move_column_last, normalise_dtypes
from core.prepare.fold_pipeline import FoldSteps
from core.prepare.integration import Append
from core.prepare.stage import Stage, StepError, run_step
from core.prepare.word_vector import list_vectorised_columns

Steps = Sequence[Step | None]  # None stands for a step that is switched off


class Preparation:
    """Runs steps on a whole table. Raises StepError if one fails or is out of order.

    Parameters
    ----------
    steps : sequence of Step or None
        The unfitted steps, in order. None stands for a step that is switched off.
    table : DataFrame
        The attributes and the target.
    target : str or None
        The name of the target column.
    tables : mapping of str to DataFrame, optional
        The second tables that an append or a join can name.
    target_type : str
        Whether the target is nominal or numeric. "auto" infers it.
    unused : DataFrame, optional
        Further columns for the rows of `table`, which only a join may use, as its keys.

    Attributes
    ----------
    X, y : DataFrame, Series
        The study's rows, to be split into folds. X has the weight column, if the table has one.
    in_fold : FoldSteps or None
        The unfitted transformer for each fold, or None if no step learns.
    stages : tuple of Stage
        For each step, the table before and after it, fitted on all rows.
    result : Context
        The table after the last step, fitted on all rows. It is for display, never for testing.
    """

    def __init__(
        self,
        steps: Steps,
        table: pd.DataFrame,
        target: str | None,
        tables: Tables | None = None,
        *,
        target_type: str = "auto",
        unused: pd.DataFrame | None = None,
    ) -> None:
        table = to_frame(table)
        table, weights = split_weights(table if table.index.is_unique else table.reset_index(drop=True))
        classes = {name: table[name] for name in table.columns.intersection([target])}  # a date stays nominal
        table = normalise_dtypes(
            assign_columns(convert_dates(table), classes) if _has_dates(table) else table
        )
        if target is not None and target not in table:
            raise InputError(f"The table has no column '{target}'. Choose another target.")
        if len(table) == 0:
            raise InputError("The table has no rows. Add some, or open another.")
        self.stages: tuple[Stage, ...] = ()
        self.result = self._study = Context(
            table if target is None else move_column_last(table, target),
            target,
            dict(tables or {}),
            target_type=target_type,
            unused=None if unused is None else normalise_dtypes(drop_weights(unused)).set_axis(table.index),
            weights=weights,
        )
        self._in_fold: dict[int, Step] = {}
        for index, step in enumerate(steps):
            before = self.result
            fitted = None if step is None else self._add(index, step)
            self.stages += (Stage(fitted, before, self.result, in_fold=index in self._in_fold),)

        self.X = self._study.weighted_X
        start = replace(self._study, table=self._study.table.iloc[:0].copy(), weights=None)
        self.in_fold = FoldSteps(self._in_fold, start) if self._in_fold else None

    @cached_property
    def y(self) -> pd.Series:
        return self._study.y.rename(self.result.target)

    @property
    def text_columns(self) -> set[str]:
        """The attributes that a step converts to word vectors."""
        return list_vectorised_columns(stage.step for stage in self.stages)

    def _add(self, index: int, unfitted: Step) -> Step:
        step, before = clone(unfitted), self.result
        if step.chooses_rows and (blockers := self._find_row_step_blockers(step)):
            cause = "It selects the instances, which are fixed before the folds are made, but it comes after"
            raise self._make_order_error(index, step, blockers[0], cause, "learns inside each fold")
        try:
            if self._in_fold and isinstance(step, Append):
                self._append_before_split(step)
                return step
            after = run_step(step, before)
        except InputError as error:
            raise self._make_step_error(index, step, error) from error

        if not self._in_fold and not step.learns:
            self._study = after
        elif step.chooses_rows:
            self._select_rows_before_split(index, step, after)
        elif step.rewrites(before.target):
            self._change_target_before_split(index, step)
        else:
            self._in_fold[index] = step.copy_for_fold()
        self.result = after
        return step

    def _find_row_step_blockers(self, step: Step) -> list[int]:
        """The indices of the in-fold steps that this row step may not follow."""
        others = {
            index: other for index, other in self._in_fold.items() if not self._learns_categories(index)
        }
        if isinstance(step, Append):  # the new rows would have to skip any other step
            return [min(self._in_fold)] if others else []
        return [index for index in others if getattr(self.stages[index].step, "learns", False)]

    def _learns_categories(self, index: int) -> bool:
        return getattr(self.stages[index].step, "learns_categories", False)

    def _select_rows_before_split(self, index: int, step: Step, after: Context) -> None:
        """The study keeps the selected rows as they were before the in-fold steps."""
        table = self._study.table.loc[after.table.index]
        if self._study.target is not None:
            table = assign_columns(table, {self._study.target: after.y})
        self._study = replace(self._study, table=table, weights=after.weights)
        if not isinstance(step, RowStep):  # a join also adds columns
            self._in_fold[index] = step.copy_for_fold()

    def _append_before_split(self, step: Step) -> None:
        """Append to the study's rows, and learn the categories again from the longer table."""
        self._study = context = run_step(step, self._study)
        stages = list(self.stages)
        for index in self._in_fold:
            refitted = clone(stages[index].step)
            after = run_step(refitted, context)
            stages[index] = Stage(refitted, context, after, in_fold=True)
            self._in_fold[index], context = refitted.copy_for_fold(), after
        self.stages, self.result = tuple(stages), context

    def _change_target_before_split(self, index: int, step: Step) -> None:
        """Folds need the final classes. Changing them early is equivalent if no step has used them yet."""
        if supervised_indices := [
            step_index for step_index, other in self._in_fold.items() if other.uses_class
        ]:
            cause = "It changes the target, which is fixed before the folds are made, but it comes after"
            raise self._make_order_error(
                index, step, supervised_indices[0], cause, "learns from the old classes"
            )
        name = self.result.target
        if not hasattr(step.settings_, "column"):  # it changes other columns too
            cause = "It changes the target, which is fixed before the folds are made, but it comes after"
            raise self._make_order_error(index, step, min(self._in_fold), cause, "runs inside each fold")
        target_step = clone(step).set_params(**vars(step.settings_))
        table = self._study.table.copy(deep=False)
        table[self._study.target] = target_step.run(Context(self._study.y.to_frame(name), name)).y
        self._study = replace(self._study, table=table)

    def _make_order_error(self, index: int, step: Step, blocker: int, cause: str, reason: str) -> StepError:
        blocker_name = f"step {blocker + 1} ({get_step_kind(self._in_fold[blocker]).title})"
        error = self._make_step_error(
            index, step, f"{cause} {blocker_name}, which {reason}. Move it above step {blocker + 1}."
        )
        error.move_to = blocker
        return error

    def _make_step_error(self, index: int, step: Step, cause: object) -> StepError:
        error = StepError.at(index, step, self.result, cause)
        error.stages = self.stages
        return error


def _has_dates(table: pd.DataFrame) -> bool:
    return any(dtype.kind in "Mm" for dtype in table.dtypes.tolist())


def place_for(step: Step, steps: Steps) -> int:
    """Return the index at which to insert a new step.

    Parameters
    ----------
    step : Step
        The new step. It goes last, except that one that selects rows goes before any that learns.
    steps : sequence of Step or None
        The present list.
    """
    learning_indices = (index for index, other in enumerate(steps) if other is not None and other.learns)
    return next(learning_indices, len(steps)) if step.chooses_rows else len(steps)
