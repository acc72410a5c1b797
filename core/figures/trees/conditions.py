"""Formatting the conditions on a tree's branches."""

from collections.abc import Iterable
from math import isclose

from core.formatting import format_set, truncate
from core.trees.conditions import Condition

_SIGNS = {"<=": "≤", ">": ">", "<": "<", ">=": "≥"}


def format_outcome(condition: Condition, max_values: int = 3) -> str:
    """Format `condition` without its attribute, as in "≤ 30", "not male" or "in {S, Q}".

    At most `max_values` nominal values are listed.
    """
    if condition.relation in ("missing", "known"):
        return condition.relation
    if condition.is_interval:
        low, high = map(_format_threshold, condition.value)
        return f"≥ {low}, < {high}" if condition.is_strict else f"> {low}, ≤ {high}"
    if condition.is_numeric:
        return f"{_SIGNS[condition.relation]} {_format_threshold(condition.value)}"
    names = [truncate(category, 40) for category in condition.categories]
    categories = names[0] if len(names) == 1 else f"in {format_set(names, max_values)}"
    return f"not {categories}" if condition.is_negated else categories


def format_condition(condition: Condition, max_values: int = 6) -> str:
    """Format `condition` with its attribute, listing at most `max_values` nominal values."""
    column = truncate(condition.column)
    if condition.is_interval:
        low, high = map(_format_threshold, condition.value)
        return f"{low} ≤ {column} < {high}" if condition.is_strict else f"{low} < {column} ≤ {high}"
    return f"{column} {'' if condition.is_numeric else 'is '}{format_outcome(condition, max_values)}"


def format_conjunction(conditions: Iterable[Condition]) -> str:
    """Format `conditions`, joined by "and"."""
    return " and ".join(map(format_condition, conditions))


def _format_threshold(value: float) -> str:
    """Format `value` exactly if it has at most 10 significant digits. Otherwise round it, as for QUEST."""
    if isclose(float(text := f"{value:.10g}"), value, rel_tol=1e-14):
        return text
    return f"{value:.4g}" if abs(value) < 10 else f"{value:.3f}"
