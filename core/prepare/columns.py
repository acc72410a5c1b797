"""Steps that rename, select, derive and merge columns."""

import operator
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from core.data.checks import identifier_columns
from core.data.encoding import is_numeric
from core.errors import InputError
from core.parameters import Settings, make_choice
from core.prepare.base import Step
from core.prepare.context import Context, MissingColumnError
from core.prepare.dataframe_utils import (
    assign_columns,
    build_nominal_column,
    make_unique_name,
    mask_non_finite,
    to_text_categories,
)
from core.prepare.parameters import Column, ColumnNames, Columns, Text, select_default_column

OPERATOR_SYMBOLS = {"add": "+", "sub": "−", "mul": "×", "truediv": "÷"}
NEW_NAME = Text(name="name", label="Name", help="By default, one that says how it was derived.")


def _suggest_spaced_names(context: Context, settings: Settings) -> tuple[tuple[str, str], ...]:
    """Suggest replacing underscores with spaces, wherever the new name is unique."""
    spaced = {old: old.replace("_", " ").strip() for old in context.table}
    name_counts = Counter([*spaced.values(), *context.table, ""])
    return tuple((old, new) for old, new in spaced.items() if name_counts[new] == 1)


class RenameColumns(Step):
    """Renames columns by the (old, new) pairs in `names`."""

    parameters = (
        ColumnNames(
            name="names",
            label="New names",
            help="By default, underscores become spaces.",
            suggest=_suggest_spaced_names,
        ),
    )

    def _learn(self, context: Context) -> None:
        names = context.table.rename(columns=self.get_renamed_columns()).columns
        if names.has_duplicates:
            raise InputError(
                f"Two attributes would be named '{names[names.duplicated()][0]}'. Change one name."
            )

    def get_renamed_columns(self) -> Mapping[str, str]:
        return {old: new for old, new in self.settings_.names if old != new}

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.rename(columns=self.get_renamed_columns())


def _suggest_columns(context: Context, settings: Settings) -> tuple[str, ...]:
    """Suggest the selection that removes identifiers and constants."""
    useless, is_dropping = set(find_useless_columns(context.X)), settings["method"] == "drop"
    return tuple(name for name in context.columns() if (name in useless) == is_dropping)


class ChooseColumns(Step):
    """Drops `columns`, or keeps only them, as `method` says. The target is always kept."""

    parameters = (
        make_choice(
            "method",
            "Action",
            "Kept attributes come in the order in which you pick them. The target always stays.",
            {"drop": "Drop these attributes", "keep": "Keep only these attributes"},
        ),
        Columns(
            help="By default, constant attributes and identifiers are dropped.",
            with_target=True,
            suggest=_suggest_columns,
        ),
    )

    def _learn(self, context: Context) -> None:
        selected = self.settings_.columns
        if self.settings_.method == "keep":
            self.retained_ = list(dict.fromkeys([*selected, context.target]))
        elif context.target in selected:
            raise InputError(f"'{context.target}' is the target. Keep it, or choose another target first.")
        else:
            self.retained_ = list(context.table.columns.drop(list(selected)))

    def _locate_target(self, before: Context, output: pd.DataFrame) -> int | None:
        if self.settings_.method == "drop":
            return super()._locate_target(before, output)
        return None if self.retained_[-1] == before.target else self.retained_.index(before.target)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[[name for name in self.retained_ if name in table]]


def find_useless_columns(X: pd.DataFrame) -> tuple[str, ...]:
    """Return the names of the identifier columns and the constant columns of `X`."""
    identifiers = {identifier.column for identifier in identifier_columns(X)}
    return tuple(name for name in X if name in identifiers or X[name].nunique(dropna=False) < 2)


def _suggest_right_operand(context: Context, settings: Settings) -> str:
    """Suggest a numeric attribute other than the left operand, if there is one."""
    if len(context.columns("numeric")) == 1:
        return settings["left"]
    return select_default_column(context, "numeric", excluded=settings["left"])


def _suggest_derived_name(context: Context, settings: Settings) -> str:
    name = f"{settings['left']} {OPERATOR_SYMBOLS[settings['method']]} {settings['right']}"
    return make_unique_name(name, context.table.columns)


class NewColumn(Step):
    """Adds the column `name`: the arithmetic operation `method` on the columns `left` and `right`."""

    parameters = (
        Column(
            name="left",
            label="First attribute",
            help="The target is not offered, as that would be target leakage.",
            kind="numeric",
        ),
        make_choice("method", "Operation", "Division by zero gives a missing value.", OPERATOR_SYMBOLS),
        Column(
            name="right",
            label="Second attribute",
            help="It may be the first again.",
            kind="numeric",
            suggest=_suggest_right_operand,
        ),
        replace(NEW_NAME, suggest=_suggest_derived_name),
    )

    def _learn(self, context: Context) -> None:
        context.check_new_name(self.settings_.name)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        settings = self.settings_
        result = getattr(operator, settings.method)(table[settings.left], table[settings.right])
        return assign_columns(table, {settings.name: mask_non_finite(result)})


def _suggest_columns_to_merge(context: Context, settings: Settings) -> tuple[str, ...]:
    candidates = context.columns("numeric" if settings["method"] in ("sum", "mean") else "any")
    return tuple(sorted(candidates, key=lambda name: context.table[name].nunique())[:2])


def _suggest_merged_name(context: Context, settings: Settings) -> str:
    return make_unique_name(" & ".join(settings["columns"]), context.table.columns)


class MergeColumns(Step):
    """Replaces `columns` with one column, `name`, combined by `method`.

    A missing value in any input gives a missing value, except with the method "first".
    """

    parameters = (
        make_choice(
            "method",
            "Merge into",
            "A sum or a mean needs numeric attributes.",
            {
                "combination": "A nominal value for each combination",
                "sum": "Their sum",
                "mean": "Their mean",
                "first": "The first value that is not missing",
            },
        ),
        Columns(
            help="By default, the two suitable attributes with the fewest distinct values.",
            suggest=_suggest_columns_to_merge,
        ),
        replace(NEW_NAME, suggest=_suggest_merged_name),
    )

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        nominal = [name for name in settings.columns if not is_numeric(context.table[name])]
        if len(settings.columns) < 2:
            raise MissingColumnError("Merging needs at least two suitable attributes. Choose more.")
        if nominal and settings.method in ("sum", "mean"):
            raise InputError(f"'{nominal[0]}' is nominal, so it has no {settings.method}. Leave it out.")
        context.check_new_name(settings.name, replacing=settings.columns)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        parts = table[list(self.settings_.columns)]
        return assign_columns(table.drop(columns=parts.columns), {self.settings_.name: self._merge(parts)})

    def _merge(self, parts: pd.DataFrame) -> pd.Series:
        method = self.settings_.method
        if method in ("sum", "mean"):
            return mask_non_finite(parts.agg(method, axis=1, skipna=False))
        if method == "first" and all(is_numeric(values) for _, values in parts.items()):
            return parts.bfill(axis=1).iloc[:, 0]
        text, *others = (to_text_categories(values).astype(str) for _, values in parts.items())
        for other in others:
            text = text.fillna(other) if method == "first" else text + " & " + other
        codes, names = pd.factorize(text)
        return build_nominal_column(codes, names, parts.index)
