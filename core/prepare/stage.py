"""One step's effect on the whole table, for display."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.data.encoding import is_numeric
from core.errors import InputError
from core.prepare.base import Step
from core.prepare.catalogue import get_step_kind
from core.prepare.context import Context
from core.prepare.dataframe_utils import Values, assign_columns, expand_sparse_columns, get_arrays
from core.progress import check_cancelled


@dataclass(frozen=True)
class Change:
    """The differences between a step's input and output tables."""

    cells: int  # whose value changed, among the retained rows and columns
    rows_removed: int
    rows_added: int
    columns_changed: tuple[str, ...]
    columns_removed: tuple[str, ...]
    columns_added: tuple[str, ...]
    columns_renamed: tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class Stage:
    """A `step` fitted on all rows, with the contexts `before` and `after` it."""

    step: Step | None  # fitted on all rows; None if it is switched off
    before: Context
    after: Context
    in_fold: bool  # otherwise it runs once, before the split

    @cached_property
    def change(self) -> Change:
        renamed = self.step.get_renamed_columns() if self.step else {}
        old, new = self.before.table.rename(columns=renamed), self.after.table
        rows, columns = old.index.intersection(new.index), old.columns.intersection(new.columns, sort=False)
        before, after = (get_arrays(table.reindex(rows), columns.tolist()) for table in (old, new))
        cells = {name: _count_changed_cells(before[name], after[name]) for name in before}
        return Change(
            cells=sum(cells.values()),
            rows_removed=len(old) - len(rows),
            rows_added=len(new) - len(rows),
            columns_changed=tuple(name for name, count in cells.items() if count),
            columns_removed=tuple(old.columns.drop(columns)),
            columns_added=tuple(new.columns.drop(columns)),
            columns_renamed=tuple(renamed.items()),
        )


class StepError(InputError):
    """A step cannot run. A page can still show the preceding stages, and the step's controls."""

    place: int  # the step's index in the list
    context: Context  # the step's input
    stages: tuple[Stage, ...] = ()
    move_to: int | None = None  # the index at which it would be allowed, if the order is the cause

    @classmethod
    def at(cls, index: int, step: Step, context: Context, cause: object) -> StepError:
        """Create the error for the `step` at `index`, which failed on `context` because of `cause`."""
        error = cls(f"Step {index + 1} ({get_step_kind(step).title}): {cause}")
        error.place, error.context = index, context
        return error


def run_step(step: Step, context: Context) -> Context:
    """Fit and apply `step` to `context`. Raises InputError if no model could use the result."""
    check_cancelled()
    if (expanded := expand_sparse_columns(context.table)) is not context.table:
        context = replace(context, table=expanded)
    after = step.run(context)
    if len(after.table) == 0:
        raise InputError("It leaves no instances. Loosen it, or remove it.")
    if context.columns() and not after.columns():
        raise InputError("It leaves no attribute to predict from. Keep at least one.")
    if step.chooses_rows and after.target is not None and not is_numeric(after.y):
        # A class that the study no longer covers would still get a share of every probability.
        removed_classes = {*context.y.dropna().unique()} - {*after.y.dropna().unique()}
        y = after.y.cat.set_categories(
            [name for name in after.y.cat.categories if name not in removed_classes]
        )
        return replace(after, table=assign_columns(after.table, {after.target: y}))
    return after


def _count_changed_cells(old: Values, new: Values) -> int:
    is_present = pd.notna(old) | pd.notna(new)
    if isinstance(old, pd.Categorical) and isinstance(new, pd.Categorical):
        old = old.set_categories(new.categories, ordered=new.ordered)
    return int(np.count_nonzero(is_present & (old != new) if type(old) is type(new) else is_present))
