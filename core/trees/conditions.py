"""The outcomes of a test, as conditions on a column's names and values."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from math import inf, nextafter
from typing import Any

import numpy as np

from core.data.encoding import Column
from core.trees.structure import NO_BRANCH, Records, SplitKind


@dataclass(frozen=True)
class Condition:
    """A condition such as age <= 30: a `column`, a `relation` and a `value`.

    "=" and "!=" take a category, "in" and "not in" a tuple of categories, "<=" and ">" a number, and
    "between" a pair: the interval (low, high]. "<", ">=" and "from", the interval [low, high), are their
    counterparts that put a threshold itself on the upper side. "missing" and "known" take None.
    """

    column: str
    relation: str
    value: Any

    @property
    def is_numeric(self) -> bool:
        return self.relation in ("<=", ">", "between") or self.is_strict

    @property
    def is_strict(self) -> bool:
        return self.relation in ("<", ">=", "from")

    @property
    def is_interval(self) -> bool:
        return self.relation in ("between", "from")

    @property
    def is_negated(self) -> bool:
        return self.relation in ("!=", "not in")

    @property
    def bounds(self) -> tuple[float, float]:
        if self.is_interval:
            return self.value
        return (-inf, self.value) if self.relation in ("<=", "<") else (self.value, inf)

    @property
    def categories(self) -> tuple[Hashable, ...]:
        return self.value if self.relation in ("in", "not in") else (self.value,)


def build_branch_conditions(
    column: Column, test: np.void, all_keys: Records, keep_negation: bool = False
) -> list[Condition]:
    """Return the condition for each branch of `test` on `column`. `all_keys` holds the tree's keys.

    The default branch lists its categories if that is no longer than the negation: "male" for "not female".
    With `keep_negation` it stays negated, as Weka prints it.
    """
    if test["kind"] == SplitKind.STRICT:
        bounds = pairwise([-inf, nextafter(test["threshold"], inf), inf])
        return [build_interval_condition(column.name, low, high, is_strict=True) for low, high in bounds]
    if test["kind"] == SplitKind.ORDINAL and column.categories:
        cut = int(test["threshold"]) + 1
        return [
            _build_set_condition(column.name, part)
            for part in (column.categories[:cut], column.categories[cut:])
        ]
    conditions = _build_plain_conditions(column, test, all_keys, keep_negation)
    if test["kind"] == SplitKind.THREE_WAY:
        conditions.append(Condition(column.name, "missing", None))
    return conditions


def _build_plain_conditions(
    column: Column, test: np.void, all_keys: Records, keep_negation: bool
) -> list[Condition]:
    keys = all_keys[test["first_key"] : test["first_key"] + test["n_keys"]].tolist()
    if column.categories is None:
        thresholds = [value for value, _ in keys] or [float(test["threshold"])]
        return [
            build_interval_condition(column.name, low, high)
            for low, high in pairwise([-inf, *thresholds, inf])
        ]
    if not keys:
        return [Condition(column.name, "=", category) for category in column.categories]
    groups: dict[int, list[Hashable]] = {}
    for code, branch in keys:
        groups.setdefault(branch, []).append(column.categories[int(code)])
    conditions = [_build_set_condition(column.name, tuple(groups[branch])) for branch in sorted(groups)]
    if test["default_branch"] == NO_BRANCH:
        return conditions
    listed_categories = set(conditions[0].categories)
    if keep_negation or not 0 < len(column.categories) - len(listed_categories) <= len(listed_categories):
        return [*conditions, _build_set_condition(column.name, conditions[0].categories, is_negated=True)]
    return [
        *conditions,
        _build_set_condition(
            column.name,
            tuple(category for category in column.categories if category not in listed_categories),
        ),
    ]


def intersect_conditions(first: Condition, second: Condition) -> Condition:
    """Return the conjunction of `first` and `second`, which test the same column."""
    if first.is_numeric:
        lows, highs = zip(first.bounds, second.bounds, strict=True)
        return build_interval_condition(first.column, max(lows), min(highs), first.is_strict)
    if first.is_negated and second.is_negated:
        return _build_set_condition(
            first.column, tuple(dict.fromkeys(first.categories + second.categories)), True
        )
    positive, other = (second, first) if first.is_negated else (first, second)
    listed_categories = set(other.categories)
    return _build_set_condition(
        first.column,
        tuple(
            category
            for category in positive.categories
            if (category in listed_categories) != other.is_negated
        ),
    )


def build_interval_condition(column: str, low: float, high: float, is_strict: bool = False) -> Condition:
    """Return the condition `low` < `column` <= `high`, or if `is_strict`, `low` <= `column` < `high`.

    One of the bounds may be infinite.
    """
    below, above, interval = ("<", ">=", "from") if is_strict else ("<=", ">", "between")
    if low == -inf:
        return Condition(column, below, high)
    return Condition(column, above, low) if high == inf else Condition(column, interval, (low, high))


def _build_set_condition(
    column: str, categories: tuple[Hashable, ...], is_negated: bool = False
) -> Condition:
    if len(categories) == 1:
        return Condition(column, "!=" if is_negated else "=", categories[0])
    return Condition(column, "not in" if is_negated else "in", categories)
