"""Combining the table with a second one, whose column names and values are matched to its own."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from core.data.encoding import MISSING_CODE, is_numeric
from core.data.matching import (
    MergedValue,
    fold_name,
    format_value,
    list_merged_values,
    match_names,
    match_values,
)
from core.data.weights import drop_weights, get_weights
from core.errors import InputError
from core.parameters import Settings, Switch, make_choice
from core.prepare.base import RowStep, Step
from core.prepare.context import Context
from core.prepare.dataframe_utils import (
    assign_columns,
    build_nominal_column,
    make_unique_name,
    normalise_dtypes,
    to_text_categories,
)
from core.prepare.join_keys import find_unique_key, match_rows, suggest_keys
from core.prepare.parameters import Columns, SecondTable
from core.progress import iterate_cancellably
from core.worker import run_cancellable

SECOND_TABLE = SecondTable(name="table", label="Second table", help="Its columns are matched by name.")
MATCHING = make_choice(
    "matching",
    "Match values",
    "In any spelling, the second file is read as the first was, and Yes matches yes, and 001 matches 1.",
    {"similar": "In any spelling", "exact": "Only if identical"},
)


class NoJoinKeyError(InputError):
    """No shared column is safe as a default key."""


@dataclass(frozen=True, kw_only=True)
class Keys(Columns):
    """Columns that need not be in use, since identifiers usually are not."""

    def list_options(self, context: Context, settings: Settings) -> tuple[str, ...]:
        return (*context.unused_columns, *context.columns())

    def validate_against(
        self, value: tuple[str, ...], context: Context, settings: Settings
    ) -> tuple[str, ...]:
        in_use = tuple(name for name in value if name not in context.unused_columns)
        valid_keys = {*context.unused_columns, *super().validate_against(in_use, context, settings)}
        return tuple(name for name in value if name in valid_keys)


class Append(RowStep):
    """Appends the rows of the second `table`, matching columns by name and values by `matching`.

    `add_columns` also adds the columns that only it has. `repeats` says what to do with rows that are already
    present.
    """

    parameters = (
        SECOND_TABLE,
        Switch(
            name="add_columns",
            label="Add its other attributes",
            help="They are missing in this table's instances.",
            default=False,
        ),
        make_choice(
            "repeats",
            "Duplicate instances",
            "An instance that is in the table twice can be both trained on and tested.",
            {"check": "Add them, unless the tables overlap", "skip": "Skip them", "add": "Add them"},
        ),
        MATCHING,
    )

    def run(self, context: Context) -> Context:
        """Also extend the columns that are not in use, which a later join may need."""
        after = super().run(context)
        if context.unused is None:
            return after
        first = context.unused.reindex(context.table.index)
        second = _get_second_table(context, self.settings_.table).reindex(columns=first.columns)
        columns = {}
        for name, values in first.items():
            is_mixed = is_numeric(values) and not is_numeric(second[name])
            columns[name] = _concatenate_columns(
                to_text_categories(values) if is_mixed else values, second[name]
            )
        return replace(after, unused=pd.DataFrame(columns, _extend_index(first.index, len(second))))

    def _learn(self, context: Context) -> None:
        second = _get_second_table(context, self.settings_.table)
        if self.settings_.matching != "exact":
            second = second.drop(columns=list(context.unused_columns), errors="ignore")
        names = context.table.columns.union(second.columns, sort=False)
        self.matches_ = pd.DataFrame(
            {"in this table": names.isin(context.table.columns), "in the second": names.isin(second.columns)},
            index=names,
        )
        self.added_ = second.iloc[:0].drop(columns=context.table.columns, errors="ignore")

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        added = self.added_.reindex(table.index) if self.settings_.add_columns else {}
        return assign_columns(table, dict(added.items()))

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        first = self.apply(context.table)
        second = _get_second_table(context, self.settings_.table).reindex(columns=first.columns)
        self.merged_: list[MergedValue] = []
        if self.settings_.matching != "exact":
            nominal = context.columns("nominal", with_target=True)
            second = assign_columns(
                second,
                {name: self._respell(second[name], first[name]) for name in iterate_cancellably(nominal)},
            )
        index = _extend_index(first.index, len(second))
        combined = pd.DataFrame(
            {name: _concatenate_columns(first[name], second[name]) for name in iterate_cancellably(first)},
            index=index,
        )
        if self.settings_.repeats == "add":
            return combined
        row_ids = run_cancellable(8e-8 * combined.size, _compute_row_ids, combined[list(context.table)])
        old, is_repeat = (
            row_ids.iloc[: len(first)],
            row_ids.iloc[len(first) :].isin(row_ids.iloc[: len(first)]),
        )
        if self.settings_.repeats == "skip":
            return combined.drop(index=is_repeat.index[is_repeat])
        # Different people can have equal rows, so allow for how often that happens within the first table.
        if is_repeat.sum() >= 10 and is_repeat.mean() > 0.2 + 2 * old.duplicated(keep=False).mean():
            raise InputError(
                f"{is_repeat.sum():,} of the {len(second):,} rows to add are already here, "
                "so a model would be tested on its training data. Choose to skip them, or to add them anyway."
            )
        return combined

    def working(self) -> pd.DataFrame:
        return self.matches_

    def _select_weights(self, context: Context, output: pd.DataFrame) -> pd.Series | None:
        """The rows of a table without weights have weight 1."""
        second = context.tables[self.settings_.table]
        parts = [(context.weight_array, len(context.table)), (get_weights(second), len(second))]
        if all(weights is None for weights, _ in parts):
            return None
        stacked = np.concatenate([np.ones(count) if weights is None else weights for weights, count in parts])
        return pd.Series(stacked, _extend_index(context.table.index, len(second))).loc[output.index]

    def _respell(self, values: pd.Series, first_values: pd.Series) -> pd.Series:
        """`values` as the first table spells them. Records each change in `merged_`."""
        second = to_text_categories(values).array
        categories, first_categories = (
            second.categories.tolist(),
            to_text_categories(first_values).cat.categories.tolist(),
        )
        indices = run_cancellable(
            3e-6 * (len(categories) + len(first_categories)), match_values, categories, first_categories
        )
        self.merged_ += list_merged_values(values.name, categories, first_categories, indices)
        names = [
            category if index == MISSING_CODE else first_categories[index]
            for category, index in zip(categories, indices, strict=True)
        ]
        return build_nominal_column(second.codes, names, values.index)


def _suggest_keys(context: Context, settings: Settings) -> tuple[str, ...]:
    """Suggest join keys by the rule that `default_key` names. The result is empty if none is safe."""
    if settings["table"] not in context.tables:
        return ()
    second = _get_second_table(context, settings["table"])
    first = context.get_with_unused(list_shared_columns(context, settings["table"]))
    if settings["default_key"] == "unique":
        return find_unique_key(first.drop(columns=list(context.unused_columns), errors="ignore"), second)
    return suggest_keys(first, second)


class Join(Step):
    """Adds to each row the columns of the one row in the second `table` that has the same `keys`.

    `method` keeps or drops unmatched rows, and `matching` says how values are compared. `default_key` is the
    rule that chooses blank `keys`.
    """

    parameters = (
        SECOND_TABLE,
        Keys(
            name="keys",
            label="Join key",
            help="By default, an identifier that both tables have. It need not be in use as an attribute.",
            suggest=_suggest_keys,
        ),
        make_choice(
            "method",
            "Unmatched instances",
            "If kept, they have missing values for the new attributes.",
            {"keep": "Keep them", "drop": "Drop them"},
        ),
        MATCHING,
        make_choice(
            "default_key",
            "Default key",
            "A column that is no identifier can give rows the data of unrelated rows.",
            {"identifier": "An identifier", "unique": "Any unique column in use"},
            active_when={"default_key": ("unique",)},  # offered only where a stored setup has changed it
        ),
    )
    reset_by: ClassVar = {"keys": "table"}
    method: str

    @property
    def chooses_rows(self) -> bool:
        return self.method == "drop"

    def copy_for_fold(self) -> Self:
        """Every fold joins on the key that was chosen for the whole table."""
        return super().copy_for_fold().set_params(keys=self.settings_.keys)

    def _learn(self, context: Context) -> None:
        name, keys = self.settings_.table, list(self.settings_.keys)
        second = _get_second_table(context, name)
        if not keys:
            raise NoJoinKeyError(
                f"'{name}' shares no identifier with this table, and another column could give rows the "
                "data of unrelated rows. Give the key the same name in both tables, or choose the columns "
                "to match by."
            )
        if absent := [key for key in keys if key not in second]:
            raise InputError(
                f"'{name}' has no column '{absent[0]}'. Give the key the same name in both tables."
            )
        # A second copy of the target would be target leakage, and a column that is not in use stays so.
        excluded = {fold_name(target) for target in (context.target, *context.former_targets) if target}
        if not self._is_exact:
            excluded.update(map(fold_name, context.unused_columns))
        second = second[[column for column in second if column in keys or fold_name(column) not in excluded]]
        second = second.dropna(subset=keys).reset_index(drop=True)
        if second.duplicated(keys).any():
            second = second.drop_duplicates(ignore_index=True)
        if len(repeats := second[second.duplicated(keys)]):
            repeated = ", ".join(format_value(repeats[key].iloc[0]) for key in keys)
            raise InputError(
                f"'{name}' has several rows for {', '.join(keys)} = {repeated}, and a repeated row could be "
                "both trained on and tested. Match by more columns, or keep one of those rows."
            )
        self.second_keys_, second = second[keys], second.drop(columns=keys)
        taken = {*context.table.columns, *second.columns}
        new_names = {
            old: make_unique_name(f"{old} ({name})", taken) for old in second if old in context.table
        }
        self.lookup_ = second.rename(columns=new_names)
        self.unused_keys_ = [key for key in keys if key in context.unused_columns]
        self.unused_ = None if context.unused is None else context.unused[self.unused_keys_]
        first_keys = context.get_with_unused(keys)
        rows = match_rows(first_keys, self.second_keys_, keys, self._is_exact)
        self.matched_ = rows != MISSING_CODE
        self.merged_ = _list_merged_keys(
            first_keys[self.matched_], self.second_keys_.iloc[rows[self.matched_]]
        )

    def apply(self, table: pd.DataFrame, unused: pd.DataFrame | None = None) -> pd.DataFrame:
        """For rows that are not the study's own, `unused` must hold the columns named in `unused_keys_`."""
        keys = self.settings_.keys
        first_keys = Context(table, unused=self.unused_ if unused is None else unused).get_with_unused(keys)
        rows = match_rows(first_keys, self.second_keys_, keys, self._is_exact)
        return assign_columns(table, dict(self.lookup_.reindex(rows).set_axis(table.index).items()))

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        return self.apply(context.table[self.matched_] if self.chooses_rows else context.table)

    def working(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"instances": [self.matched_.sum(), (~self.matched_).sum()]}, index=["matched", "not matched"]
        )

    @property
    def _is_exact(self) -> bool:
        return self.settings_.matching == "exact"


def list_shared_columns(context: Context, table_name: str) -> list[str]:
    """Return the attributes of `context`, in use or not, that the second table `table_name` has too."""
    second = _get_second_table(context, table_name)
    return [name for name in (*context.unused_columns, *context.columns()) if name in second]


def _get_second_table(context: Context, name: str) -> pd.DataFrame:
    """The second table, with its columns spelled as in the first."""
    second = normalise_dtypes(drop_weights(context.tables[name]))
    matches = match_names(second.columns.tolist(), [*context.dtypes, *context.unused_columns])
    if not matches:
        raise InputError(
            f"'{name}' shares no column name with this table. Rename the columns so that they match."
        )
    return second.rename(columns=matches)


def _list_merged_keys(first_keys: pd.DataFrame, second_keys: pd.DataFrame) -> list[MergedValue]:
    """The keys that are spelled differently in two tables whose rows correspond by position."""
    merged = []
    for name, values in first_keys.items():
        if not (is_numeric(values) and is_numeric(second_keys[name])):
            is_new = ~values.duplicated().to_numpy()
            second, first = second_keys[name][is_new].tolist(), values[is_new].tolist()
            merged += list_merged_values(name, second, first, np.arange(len(first), dtype=np.int32))
    return merged


def _compute_row_ids(table: pd.DataFrame) -> pd.Series:
    return table.groupby(list(table), dropna=False, observed=True, sort=False).ngroup()


def _extend_index(index: pd.Index, row_count: int) -> pd.Index:
    start = index.max() + 1 if pd.api.types.is_integer_dtype(index) else 0
    return index.append(pd.RangeIndex(start, start + row_count))


def _concatenate_columns(top: pd.Series, bottom: pd.Series) -> Any:
    if not is_numeric(top) or (top.isna().all() and not is_numeric(bottom)):
        return union_categoricals([to_text_categories(top), to_text_categories(bottom)])
    numbers = bottom if is_numeric(bottom) else pd.to_numeric(bottom.astype(object), errors="coerce")
    if len(non_numeric := bottom[numbers.isna() & bottom.notna()]):
        raise InputError(
            f"'{top.name}' holds numbers here, but '{non_numeric.iloc[0]}' in the second table. "
            "Correct that cell, or make this attribute nominal first."
        )
    return np.concatenate([top, numbers])
