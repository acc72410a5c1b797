"""The checks of a table with a target, as diagnostics."""

from collections.abc import Iterator
from math import isclose

import numpy as np
import pandas as pd

from core.data.checks import LeakyColumn, giveaway_columns, identifier_columns, rare_classes
from core.data.dependencies import Dependency, find_attribute_dependencies, find_target_dependency
from core.data.duplicates import Duplicates, group_equal_rows
from core.data.matching import format_value
from core.diagnostics import Diagnostic
from core.formatting import format_count, format_quoted

MAX_SUSPECT_CLASS_SIZE = 3  # a rare class of up to this many rows may be a typing mistake
MAX_SUSPECT_CLASS_FRACTION = 0.005
MAX_MISTAKE_FRACTION = 0.05  # of the rows, in all such classes together


def diagnose_table(
    table: pd.DataFrame, target: str, is_numeric: bool, copies: Duplicates | None
) -> Iterator[Diagnostic]:
    """Yield the diagnostics of `table`, which holds the attributes in use and the column `target`.

    `is_numeric` says whether the target is numeric. `copies` is the result of `find_copies` for the rows.
    """
    yield from diagnose_leakage(table, target, copies)
    if not is_numeric:
        yield from _diagnose_rare_classes(table, target)
    yield from [describe_copies(copies, table.index)] if copies else _diagnose_equal_rows(table)
    attributes = table.drop(columns=target)
    for identifier in identifier_columns(attributes):
        name = identifier.column
        message = (
            f"{format_quoted([name])} looks like an identifier ({identifier.distinct:,} different values in "
            f"{format_count(identifier.known, 'instance')}), but is used as an attribute. A model can only "
            f"memorise it."
        )
        yield Diagnostic("identifier", "warning", message, (name,))
    if missing_count := int(table[target].isna().sum()):
        message = (
            f"Rows with no {format_quoted([target])} are neither trained on nor scored: "
            f"{missing_count:,} of {len(table):,}."
        )
        severity_is_warning = missing_count > len(table) / 2
        yield Diagnostic("missing_target", "warning" if severity_is_warning else "info", message, (target,))
    for dependency in find_attribute_dependencies(_drop_copies(attributes, copies)):
        message = f"An attribute is redundant: {_format_formula(dependency)}."
        yield Diagnostic("redundant_attribute", "hint", message, (dependency.column,), detail=dependency)


def diagnose_leakage(table: pd.DataFrame, target: str, copies: Duplicates | None) -> Iterator[Diagnostic]:
    """Yield a warning for each way in which the columns of `table` leak `target`.

    `copies` are dropped first, because among them any high-cardinality column predicts the target.
    """
    table = _drop_copies(table, copies)
    leaky_columns = giveaway_columns(table, target)
    dependency = find_target_dependency(table, target)
    explained = {leaky_column.column for leaky_column in leaky_columns if leaky_column.reason != "aftermath"}
    if dependency and explained.isdisjoint(dependency.determinants):
        message = _describe_dependency(dependency)
        yield Diagnostic("leakage", "warning", message, dependency.determinants, detail=dependency)
    for leaky_column in leaky_columns:
        message = _describe_leaky_column(leaky_column, target)
        yield Diagnostic("leakage", "warning", message, (leaky_column.column,), detail=leaky_column)


def describe_copies(copies: Duplicates, index: pd.Index) -> Diagnostic:
    """Return the warning about `copies`. An integer row `index` gives the original row numbers."""
    first = int(copies.rows[0])
    row_number = int(index[first] if index.is_unique and index.dtype.kind == "i" else first) + 1
    apart_from = f", apart from {format_quoted(copies.ignored_columns)}" if copies.ignored_columns else ""
    predicate = "is a copy of an earlier one" if copies.count == 1 else "are copies of earlier ones"
    message = (
        f"{copies.count:,} of {len(index):,} instances {predicate}{apart_from} "
        f"(first: row {row_number:,}). "
        "A model that is tested on copies of its training instances scores too high."
    )
    return Diagnostic("duplicates", "warning", message, detail=copies)


def _drop_copies(table: pd.DataFrame, copies: Duplicates | None) -> pd.DataFrame:
    return table if copies is None else table.iloc[np.delete(np.arange(len(table)), copies.rows)]


def _diagnose_equal_rows(table: pd.DataFrame) -> Iterator[Diagnostic]:
    groups = group_equal_rows((values for _, values in table.items()), len(table))
    if count := len(table) - int(groups.max()) - 1:
        message = (
            f"{count:,} of {len(table):,} instances {'equals' if count == 1 else 'equal'} an earlier one. "
            "That is too few to inflate a score, or no more than chance explains."
        )
        yield Diagnostic("equal_rows", "hint", message)


def _diagnose_rare_classes(table: pd.DataFrame, target: str) -> Iterator[Diagnostic]:
    rare = rare_classes(table, target)
    if len(rare) == table[target].nunique():
        return
    suspects = [
        rare_class
        for rare_class in rare
        if rare_class.count <= MAX_SUSPECT_CLASS_SIZE or rare_class.share < MAX_SUSPECT_CLASS_FRACTION
    ]
    if classes := suspects or rare:
        sizes = [
            f"{format_quoted([format_value(rare_class.label)])} "
            f"({format_count(rare_class.count, 'instance')})"
            for rare_class in classes[:4]
        ]
        listing = ", ".join(sizes) + (f" and {len(classes) - 4:,} more" if len(classes) > 4 else "")
        # If many rows are in rare classes, the target is fine-grained, and dropping them is no fix.
        mistakes = (
            suspects if sum(rare_class.share for rare_class in suspects) <= MAX_MISTAKE_FRACTION else []
        )
        problem = "to learn or to test" if suspects else "to be in each of ten test folds"
        problem += ", and perhaps a mistake" * bool(mistakes)
        message = f"Too rare {problem}: {listing} in {format_quoted([target])}."
        yield Diagnostic(
            "rare_classes", "warning" if suspects else "hint", message, (target,), detail=mistakes
        )


def _describe_leaky_column(leaky_column: LeakyColumn, target: str) -> str:
    name = format_quoted([leaky_column.column])
    if leaky_column.certain:
        return f"Target leakage: {name} is {format_quoted([target])} under other labels."
    return (
        f"Possible target leakage: {name} alone gets {leaky_column.accuracy:.1%} of "
        f"{format_quoted([target])} right. "
        "Leave it out if it is only known afterwards."
    )


def _describe_dependency(dependency: Dependency) -> str:
    target, names = format_quoted([dependency.column]), format_quoted(dependency.determinants)
    if dependency.form in ("linear", "product"):
        return f"Target leakage: {_format_formula(dependency)}. A model only has to rediscover this formula."
    rule = "a weighted sum of" if dependency.form == "threshold" else "the values of"
    return (
        f"Possible target leakage: {target} follows from {rule} {names}. "
        "Leave them out if the target was derived from them."
    )


def _format_formula(dependency: Dependency) -> str:
    """Coefficients are rounded to three digits. The sign is = only if that loses nothing."""
    numbers = [*dependency.coefficients, dependency.constant]
    rounded = [float(f"{number:.3g}") for number in numbers]
    is_exact = all(isclose(*pair, rel_tol=1e-7) for pair in zip(numbers, rounded, strict=True))
    *coefficients, constant = rounded
    terms = list(zip(coefficients, (format_quoted([name]) for name in dependency.determinants), strict=True))
    if dependency.form == "product":
        parts = [f"{constant:g}"]
        for power, name in sorted(terms, key=lambda term: term[0] < 0):
            parts += ["/" if power < 0 else "×", name if abs(power) == 1 else f"{name}^{abs(power):g}"]
        expression = " ".join(parts).removeprefix("1 × ")
    else:
        parts = []
        for factor, name in sorted(terms, key=lambda term: term[0] < 0):
            parts += ["−" if factor < 0 else "+", name if abs(factor) == 1 else f"{abs(factor):g} × {name}"]
        if constant:
            parts += ["−" if constant < 0 else "+", f"{abs(constant):g}"]
        expression = parts[0].strip("+") + " ".join(parts[1:])
    return f"{format_quoted([dependency.column])} {'=' if is_exact else '≈'} {expression}"
