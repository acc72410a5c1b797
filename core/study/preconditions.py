"""Preconditions of a study. Each error carries Setups that would satisfy the precondition."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

import pandas as pd

from core.data.encoding import is_numeric
from core.data.target_detection import MAX_CLASS_COUNT, fits_both_types, is_quantity
from core.data.weights import WEIGHT_COLUMN
from core.errors import InputError
from core.setup import Setup, StepSetup


class RecoverableInputError(InputError):
    """An InputError with `fixes`: alternative Setups, by a label that describes each."""

    def __init__(self, message: str, fixes: Mapping[str, Setup]) -> None:
        super().__init__(message)
        self.fixes = fixes


def create_basket_error(title: str, fixes: Mapping[str, Setup]) -> RecoverableInputError:
    """Return the error, with `fixes`, for a request that needs a table of the baskets named `title`."""
    return RecoverableInputError(
        f"{title} holds transactions, which have no attributes and nothing to predict. "
        "Mine them on the Association rules page, or choose a table.",
        fixes,
    )


def raise_missing_target(setup: Setup, suggested_target: str) -> NoReturn:
    """Raise the error for a `setup` without a target, with `suggested_target` as the fix."""
    raise RecoverableInputError(
        "This needs a target, and none is chosen. Clusters and association rules work without one.",
        {f"Predict {suggested_target}": setup.with_target(setup.target)},
    )


def check_target(setup: Setup, X: pd.DataFrame, y: pd.Series, source: pd.DataFrame) -> None:
    """Raise unless `X` has a column and `y` is a learnable target.

    The fixes modify `setup`, and may select another column of `source`.
    """
    if X.columns.empty:
        fixes = {"Use the default attributes": replace(setup, left_out=None)} if setup.left_out else {}
        raise RecoverableInputError(
            "There is no attribute to predict from. Use at least one besides the target.", fixes
        )
    n_classes = y.nunique()
    if n_classes == 0:
        cause = f"'{y.name}' is missing in every instance, so there is nothing to learn."
    elif n_classes == 1:
        cause = f"Every instance has the same '{y.name}', so there is nothing to tell apart."
    elif not is_numeric(y) and len(y.cat.categories) > MAX_CLASS_COUNT:
        cause = f"'{y.name}' has {len(y.cat.categories):,} classes, and the limit is {MAX_CLASS_COUNT}."
    else:
        return
    raise RecoverableInputError(
        f"{cause} Choose another target.", _suggest_other_target(setup, source, str(y.name), False)
    )


def check_model(setup: Setup, table: pd.DataFrame, is_numeric: bool, title: str, is_regressor: bool) -> None:
    """Raise unless the type of the last column of `table` (`is_numeric`) matches `is_regressor`.

    `title` names the model in the message, and the fixes modify `setup`.
    """
    if is_numeric == is_regressor:
        return
    name = str(table.columns[-1])
    fixes = _suggest_other_target(setup, table, name, is_regressor)
    if is_regressor and table[name].dtype == float:
        raise RecoverableInputError(
            f"{title} predicts numbers, and '{name}' is treated as classes. Treat it as a number "
            "(target type numeric), or choose another target.",
            {f"Treat {name} as a number": replace(setup, target_type="numeric"), **fixes},
        )
    if is_regressor:
        raise RecoverableInputError(
            f"{title} predicts numbers, and '{name}' holds classes. Choose a numeric target.", fixes
        )
    advice = "Group them into ranges"
    if fits_both_types(table[name]):
        advice = "Treat them as classes (target type nominal), group them into ranges"
        fixes = {f"Treat {name} as classes": replace(setup, target_type="nominal"), **fixes}
    tertiles = table[name].quantile([1 / 3, 2 / 3], interpolation="lower")
    cuts = sorted({*tertiles} - {table[name].max()}) or [table[name].min()]
    binning_step = StepSetup("own_cuts", (("column", name), ("cuts", tuple(cuts))))
    raise RecoverableInputError(
        f"{title} predicts classes, and '{name}' holds {table[name].nunique():,} different numbers. "
        f"{advice}, or choose another target.",
        {
            f"Group {name} into {len(cuts) + 1} ranges": replace(setup, steps=(*setup.steps, binning_step)),
            **fixes,
        },
    )


def check_folds(setup: Setup, folds: int, n_rows: int) -> None:
    """Raise if `folds` exceeds `n_rows`, the number of labelled rows. The fix modifies `setup`."""
    if folds > n_rows:
        message = f"{n_rows:,} instances cannot fill {folds:,} folds. Use {n_rows:,} folds or fewer."
        raise RecoverableInputError(message, {f"Use {n_rows:,} folds": replace(setup, folds=n_rows)})


def _suggest_other_target(
    setup: Setup, table: pd.DataFrame, current: str, needs_numeric: bool
) -> dict[str, Setup]:
    for name in reversed(table.columns.drop([current, WEIGHT_COLUMN], errors="ignore")):
        values = table[name]
        if is_quantity(values) == needs_numeric and (needs_numeric or 2 <= values.nunique() <= 10):
            return {f"Predict {name} instead": setup.with_target(name)}
    return {}
