"""Steps that select the rows that the study covers."""

import operator
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd

from core.data.encoding import is_numeric
from core.data.weka_shuffle import shuffle_rows
from core.parameters import SEED, WEKA_SEED, Number, Parameter, Requirement, Settings, Switch, make_choice
from core.prepare.base import RowStep
from core.prepare.context import Context
from core.prepare.dataframe_utils import assign_columns, to_text_categories
from core.prepare.parameters import Amount, Categories, Column, Columns, Text
from core.schemes import parse_positions
from core.worker import run_cancellable

SECOND_PREFIX = "second_"  # of the parameters of a filter's second condition


class DropMissing(RowStep):
    """Drops each row that has a missing value in any of `columns`."""

    parameters = (
        Columns(
            help="An instance is dropped if any of these is missing. By default, all attributes.",
            with_target=True,
        ),
    )

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        return context.table.dropna(subset=list(self.settings_.columns))


class DropDuplicates(RowStep):
    """Keeps the first of the rows that are equal in `columns`."""

    parameters = (
        Columns(
            help="Of instances that are equal in these, the first is kept. By default, all attributes.",
            with_target=True,
        ),
    )

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        keys = context.table[list(self.settings_.columns)]
        return context.table[~run_cancellable(3e-8 * keys.size, pd.DataFrame.duplicated, keys).to_numpy()]


def _is_numeric_column(name: str | None, context: Context) -> bool:
    return name in context.columns("numeric", with_target=True)


def _is_nominal_column(name: str | None, context: Context) -> bool:
    return not _is_numeric_column(name, context)


def _suggest_quantile(column_parameter: str, fraction: float, context: Context, settings: Settings) -> float:
    return float(np.nan_to_num(context.column(settings[column_parameter]).quantile(fraction)))


def _suggest_mode(column_parameter: str, context: Context, settings: Settings) -> tuple[str, ...]:
    return tuple(to_text_categories(context.column(settings[column_parameter])).mode()[:1])


def _declare_condition(
    prefix: str, label: str, active_when: Mapping[str, Requirement]
) -> tuple[Parameter, ...]:
    """Declare the parameters of one condition, with `prefix` before each name. `label` is its column's."""
    column = f"{prefix}column"
    when_numeric = {**active_when, column: _is_numeric_column}
    when_nominal = {**active_when, column: _is_nominal_column}
    return (
        Column(
            name=column,
            label=label,
            help="An instance in which it is missing does not meet the condition.",
            with_target=True,
            active_when=active_when,
        ),
        make_choice(
            f"{prefix}comparison",
            "Condition",
            "How an instance's value must compare with the number.",
            {
                "ge": "at least",
                "gt": "over",
                "le": "at most",
                "lt": "under",
                "eq": "equal to",
                "ne": "not equal to",
                "between": "between",
            },
            active_when=when_numeric,
        ),
        Amount(
            name=f"{prefix}number",
            label="Number",
            help="By default, the attribute's median.",
            active_when=when_numeric,
            suggest=partial(_suggest_quantile, column, 0.5),
        ),
        Amount(
            name=f"{prefix}upper_bound",
            label="Upper bound",
            help="Both bounds are included. By default, the attribute's maximum.",
            active_when={**when_numeric, f"{prefix}comparison": ("between",)},
            suggest=partial(_suggest_quantile, column, 1),
        ),
        make_choice(
            f"{prefix}match",
            "Condition",
            "Whether an instance's value must be among the selected values.",
            {"in": "one of", "not_in": "none of"},
            active_when=when_nominal,
        ),
        Categories(
            name=f"{prefix}categories",
            label="Values",
            help="By default, the mode.",
            column_parameter=column,
            active_when=when_nominal,
            suggest=partial(_suggest_mode, column),
        ),
    )


class FilterRows(RowStep):
    """Keeps the rows whose value in `column` meets a condition, or drops them if `action` is "drop".

    A numeric column is compared with `number` by `comparison`; "between" also takes `upper_bound`. A nominal
    one is tested against `categories` by `match`. A missing value meets no condition. With
    `has_second_condition`, a row must also meet the condition whose parameters start with "second_".
    """

    parameters = (
        *_declare_condition("", "Attribute", {}),
        make_choice(
            "action",
            "Matching instances",
            "Whether the instances that meet the condition are the ones that stay.",
            {"keep": "Keep", "drop": "Drop"},
        ),
        Switch(
            name="has_second_condition",
            label="Second condition",
            help="An instance matches only if it meets both conditions.",
            default=False,
        ),
        *_declare_condition(SECOND_PREFIX, "Second attribute", {"has_second_condition": (True,)}),
        Switch(
            name="drops_unused_values",
            label="Drop unused values",
            help="The attribute no longer declares the values that no instance has. Weka: modifyHeader (-H).",
            default=False,
            active_when={"column": _is_nominal_column},
        ),
    )
    reset_by: ClassVar = {
        prefix + name: f"{prefix}column"
        for prefix in ("", SECOND_PREFIX)
        for name in ("number", "upper_bound", "categories")
    }

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        matches = self._evaluate_condition(context.table, "")
        if self.settings_.has_second_condition:
            matches &= self._evaluate_condition(context.table, SECOND_PREFIX)
        table, name = context.table[matches == (self.settings_.action == "keep")], self.settings_.column
        if self.settings_.drops_unused_values and not is_numeric(table[name]):
            return assign_columns(table, {name: table[name].cat.remove_unused_categories()})
        return table

    def _evaluate_condition(self, table: pd.DataFrame, prefix: str) -> pd.Series:
        """Return whether each row of `table` meets the condition whose parameters start with `prefix`."""
        column, comparison, number, upper_bound, match, categories = (
            getattr(self.settings_, prefix + name)
            for name in ("column", "comparison", "number", "upper_bound", "match", "categories")
        )
        values = table[column]
        if not is_numeric(values):
            matches = to_text_categories(values).isin(categories) == (match == "in")
        elif comparison == "between":
            matches = values.between(number, upper_bound)
        else:
            matches = getattr(operator, comparison)(values, number)
        return matches & values.notna()


class SampleRows(RowStep):
    """Keeps a random `percent` of the rows, drawn with `seed`, and stratified if `method` says so.

    It samples without replacement, because a row drawn twice could be both trained on and tested.
    """

    parameters = (
        make_choice(
            "method",
            "Method",
            "A stratified sample keeps the class distribution.",
            {"plain": "Simple random", "stratified": "Stratified"},
        ),
        Number(
            name="percent",
            label="Sample size (%)",
            help="The percentage of instances to keep.",
            default=50,
            low=0.001,
            high=100,
        ),
        SEED,
    )

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        n_rows = len(context.table)
        stratified = self.settings_.method == "stratified"
        strata = context.classes().labels + 1 if stratified else np.zeros(n_rows, dtype=int)
        quotas = _allocate_quotas(np.bincount(strata), max(1, round(n_rows * self.settings_.percent / 100)))
        shuffled = np.random.default_rng(self.settings_.seed).permutation(n_rows)
        rank_in_stratum = pd.Series(shuffled).groupby(strata[shuffled]).cumcount().to_numpy()
        return context.table.iloc[np.sort(shuffled[rank_in_stratum < quotas[strata[shuffled]]])]


class ShuffleRows(RowStep):
    """Puts the rows in a random order, which is Weka's for the same `seed`."""

    parameters = (replace(WEKA_SEED, default=42),)

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        return context.table.take(shuffle_rows(len(context.table), self.settings_.seed))


class SliceRows(RowStep):
    """Drops the first `percent` of the rows or those at `positions`, or keeps only them, as `action` says."""

    parameters = (
        make_choice(
            "method",
            "Select",
            "The instances are taken in their present order. Shuffle first for a random selection.",
            {"percent": "The first instances", "range": "A range of instances"},
        ),
        Number(
            name="percent",
            label="Percentage",
            help="Of all instances. Weka: percentage (-P).",
            default=30,
            low=0,
            high=100,
            active_when={"method": ("percent",)},
        ),
        Text(
            name="positions",
            label="Positions",
            help="From 1, as in 1-10,15,20-last.",
            default="first",
            active_when={"method": ("range",)},
        ),
        make_choice(
            "action",
            "Selected instances",
            "Whether the selected instances are the ones that stay.",
            {"drop": "Drop", "keep": "Keep"},
        ),
    )

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        settings, is_selected = self.settings_, np.zeros(len(context.table), bool)
        if settings.method == "percent":
            is_selected[: int(len(is_selected) * settings.percent / 100 + 0.5)] = True
        else:
            is_selected[parse_positions(settings.positions, "A range", len(is_selected))] = True
        return context.table[is_selected == (settings.action == "keep")]


def _allocate_quotas(sizes: np.ndarray, total: int) -> np.ndarray:
    """Allocate `total` over `sizes` by largest remainder. scikit-learn's splitter rejects a class of one."""
    quotas, remainders = np.divmod(sizes * total, sizes.sum())
    quotas[np.argsort(-remainders, kind="stable")[: total - quotas.sum()]] += 1
    return quotas
