"""Steps that suit a table, the most important first. None is chosen by its effect on a score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from core.data.checks import duplicate_rows
from core.data.target_detection import is_quantity
from core.prepare.categories import find_rare_categories
from core.prepare.columns import find_useless_columns
from core.prepare.context import Context

MAX_CODE_VALUES = 4  # an integer column with at most this many values may be nominal
MIN_RANGE_RATIO = 10  # of the widest range to the narrowest, for normalisation to be suggested


@dataclass(frozen=True)
class Suggestion:
    """The step `key` with its `settings`, and the identifier of the `reason` for suggesting it."""

    reason: str
    key: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    column: str = ""  # the column that the reason concerns
    count: int = 0  # of the rows, columns or values that the reason concerns


def suggest_steps(context: Context, source: pd.DataFrame) -> list[Suggestion]:
    """Return the suggestions for `context`.

    `source` also has the columns that are not in use, which can distinguish otherwise equal rows.
    """
    return [
        *_suggest_cleaning(context, source),
        *_suggest_transformation(context),
        *_suggest_reduction(context),
    ]


def _suggest_cleaning(context: Context, source: pd.DataFrame) -> Iterator[Suggestion]:
    X = context.X
    useless = find_useless_columns(X)
    if 0 < len(useless) < X.shape[1]:
        yield Suggestion("useless", "choose_columns", {"columns": useless}, useless[0], len(useless))
    missing_counts = X.drop(columns=list(useless)).isna().sum()
    if missing_counts.any():
        name, count = str(missing_counts.idxmax()), int(missing_counts.max())
        if count < len(X) / 2:
            yield Suggestion("incomplete_rows", "drop_missing", {"columns": (name,)}, name, count)
        yield Suggestion("missing_values", "fill_missing", count=int(missing_counts.sum()))
    duplicates = duplicate_rows(source)
    if duplicates.count and not duplicates.by_chance:
        yield Suggestion("duplicates", "duplicates", count=duplicates.count)


def _suggest_transformation(context: Context) -> Iterator[Suggestion]:
    numbers = context.table[list(context.columns("numeric"))]
    distinct = numbers.nunique()
    for name in distinct.index[distinct.between(3, MAX_CODE_VALUES)]:
        if not is_quantity(numbers[name]):
            yield Suggestion("codes", "group_categories", {"column": name}, name, int(distinct[name]))
            break
    measurements = numbers.loc[:, distinct > MAX_CODE_VALUES]
    if not measurements.columns.empty:
        name = str(measurements.columns[0])
        yield Suggestion("custom_cuts", "own_cuts", {"column": name}, name)
        ranges = measurements.max() - measurements.min()
        if ranges.max() > MIN_RANGE_RATIO * ranges.min():
            yield Suggestion("scales", "normalise", column=str(ranges.idxmax()))
        yield Suggestion("numbers", "discretise", count=numbers.shape[1])
    for name in context.columns("nominal"):
        if rare := find_rare_categories(context.table[name]):
            yield Suggestion("rare", "group_categories", {"column": name}, name, len(rare))
            break


def _suggest_reduction(context: Context) -> Iterator[Suggestion]:
    n_columns, n_numeric = len(context.columns()), len(context.columns("numeric"))
    if n_columns > 1 and context.has_classes:
        yield Suggestion("ranking", "select_columns", count=n_columns)
    if n_numeric > 2:
        yield Suggestion("components", "pca", count=n_numeric)
