"""Aligning a test set or new instances with the training table. Columns and values match by name."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from core.data.dates import list_date_columns, split_date
from core.data.encoding import MISSING_CODE, is_numeric
from core.data.matching import MergedValue, list_merged_values, match_names, match_values
from core.errors import InputError
from core.prepare.dataframe_utils import assign_columns, normalise_dtypes
from core.prepare.integration import Join
from core.prepare.preparation import Preparation


@dataclass(frozen=True)
class UnseenValue:
    """A `value` of `column` that the training table lacks, and the number of rows that have it."""

    column: Hashable
    value: Hashable
    n_rows: int


@dataclass(frozen=True)
class MatchedInstances:
    """New instances in the columns and categories of a reference table."""

    table: pd.DataFrame  # the reference's columns; an unseen value is an extra category
    unseen: tuple[UnseenValue, ...]
    merged: tuple[MergedValue, ...]
    unused: pd.DataFrame  # the input columns that the reference lacks
    actual: pd.Series | None  # the unconverted target, if the input has it

    def to_reference_types(self, reference: pd.DataFrame) -> pd.DataFrame:
        """Return `table` in the dtypes of `reference`, with unseen values as missing."""
        columns = {
            name: values
            if values.dtype == reference[name].dtype
            else convert_like(
                reference[name], values.mask(values.isin(self._list_unseen(name))).to_numpy(object)
            )
            for name, values in self.table.items()
        }
        return pd.DataFrame(columns, self.table.index, copy=False)

    def _list_unseen(self, column: Hashable) -> list[Hashable]:
        return [entry.value for entry in self.unseen if entry.column == column]


def match_instances(
    instances: pd.DataFrame, reference: pd.DataFrame, target: Hashable | None = None
) -> MatchedInstances:
    """Match the columns and values of `instances` to `reference`, and extract `target` if present."""
    if len(instances) == 0:
        raise InputError("The file has no rows. Add at least one.")
    sources = _map_column_names(instances, list(reference.columns), target)
    columns, unseen, merged = {}, [], []
    for name, reference_values in reference.items():
        columns[name], unseen_values, merged_values = _match_column(
            instances[sources[name]], reference_values
        )
        unseen += unseen_values
        merged += merged_values
    unused = instances.drop(columns=list(sources.values()))
    actual = instances[sources[target]] if target in sources else None
    table = pd.DataFrame(columns, instances.index, copy=False)
    return MatchedInstances(table, tuple(unseen), tuple(merged), unused, actual)


def apply_preparation(
    matched: MatchedInstances, target: pd.Series, preparation: Preparation
) -> tuple[pd.DataFrame, tuple[MergedValue, ...]]:
    """Apply the fitted `preparation` to `matched`. Return every row, and every inexact match.

    `target` is the training table's, before the steps. No step that learns sees these rows' target.
    """
    actual = pd.Series(np.nan, matched.table.index) if matched.actual is None else matched.actual
    table = expand_dates(matched.table)
    classes, _, merged_classes = _match_column(actual, target)
    table = normalise_dtypes(assign_columns(table, {str(target.name): classes}))
    for stage in preparation.stages:
        step, name = stage.step, stage.before.target
        if step is None:
            continue
        if step.learns and getattr(step.settings_, "column", None) != name:
            table = pd.concat([step.transform(table), table[name]], axis=1)
        elif isinstance(step, Join):
            sources = _map_column_names(matched.unused, list(step.unused_keys_), None)
            keys = {key: matched.unused[source] for key, source in sources.items()}
            table = step.apply(table, normalise_dtypes(pd.DataFrame(keys, table.index)))
        else:
            table = step.apply(table)
    return table, (*matched.merged, *merged_classes)


def list_unused_keys(preparation: Preparation) -> list[str]:
    """Return the columns that new rows need for a join in `preparation`, but that no model uses."""
    joins = (stage.step for stage in preparation.stages if isinstance(stage.step, Join))
    return list(dict.fromkeys(key for join in joins for key in join.unused_keys_))


def expand_dates(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with each date column replaced by its year, month and weekday."""
    return reduce(split_date, list_date_columns(table), table)


def _match_column(
    values: pd.Series, reference: pd.Series
) -> tuple[Any, list[UnseenValue], list[MergedValue]]:
    """Return `values` in the type of `reference`, the unseen values, and the inexact matches."""
    if is_numeric(reference) and is_numeric(values):
        return values.to_numpy(float, na_value=np.nan), [], []
    if is_numeric(reference) or reference.dtype.kind == "M":
        return convert_like(reference, values.to_numpy(object)), [], []
    names = pd.Categorical(reference).categories.tolist()
    spelled, unseen, merged = respell_values(values, names, reference.name)
    return pd.Categorical(spelled, [*names, *(entry.value for entry in unseen)]), unseen, merged


def _map_column_names(
    instances: pd.DataFrame, required: list[Hashable], target: Hashable | None
) -> dict[Hashable, Hashable]:
    """Map each `required` column, and `target` if present, to its name in `instances`."""
    if instances.columns.has_duplicates:
        raise InputError(
            f"Two columns are named '{instances.columns[instances.columns.duplicated()][0]}'. Rename one."
        )
    matches = match_names(instances.columns.tolist(), required if target is None else [*required, target])
    sources = {required_name: name for name, required_name in matches.items()}
    for name in required:
        if name not in sources:
            unmatched = [str(other) for other in instances if other not in sources.values()]
            suggestions = get_close_matches(str(name), unmatched, 1)
            advice = (
                f"If '{suggestions[0]}' is meant, rename it."
                if suggestions
                else "Add it, even if it is empty."
            )
            raise InputError(f"The file has no column '{name}', which the model needs. {advice}")
    return sources


def respell_values(
    values: pd.Series, names: Sequence[Hashable], column: Hashable
) -> tuple[pd.Series, list[UnseenValue], list[MergedValue]]:
    """Return `values` of `column` as `names` spells them, the unseen values, and the inexact matches.

    A value that matches none of `names` is unchanged.
    """
    codes, distinct = pd.factorize(values)
    distinct, counts = distinct.tolist(), np.bincount(codes[codes != MISSING_CODE])
    indices = match_values(distinct, names)
    matches = list(zip(distinct, indices, counts, strict=True))
    spelled = np.array(
        [*(value if index == MISSING_CODE else names[index] for value, index, _ in matches), np.nan], object
    )
    unseen = [
        UnseenValue(column, value, int(count)) for value, index, count in matches if index == MISSING_CODE
    ]
    merged = list_merged_values(column, distinct, names, indices)
    return pd.Series(spelled[codes], values.index, dtype=object), unseen, merged


def convert_like(column: pd.Series, values: Any) -> Any:
    """Return an array of `values` in the dtype of `column`. An unseen category becomes missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes_by_category = {category: code for code, category in enumerate(column.dtype.categories.tolist())}
        codes = [codes_by_category.get(value, MISSING_CODE) for value in values]
        return pd.Categorical.from_codes(codes, dtype=column.dtype, validate=False)
    if is_numeric(column) and all(isinstance(value, float | None) for value in values):
        return np.array(values, float)
    values = pd.Series(values, dtype=object)
    if not is_numeric(column):
        try:
            return values.astype(
                object if column.dtype == bool and values.isna().any() else column.dtype
            ).array
        except TypeError, ValueError:
            raise InputError(
                f"Column '{column.name}' has a cell that is no date or time. Correct it."
            ) from None
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    if (is_text := numbers.isna() & values.notna()).any():
        raise InputError(
            f"'{column.name}' holds numbers in the training table, but '{values[is_text].iloc[0]}' in row "
            f"{is_text.argmax() + 1:,}. Correct that cell, or leave it empty."
        )
    return numbers.to_numpy()
