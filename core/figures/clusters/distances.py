"""A distance matrix, and the calculation of one of its entries, as HTML tables."""

from collections.abc import Callable, Sequence
from operator import mul
from typing import Any

import numpy as np

from core.clustering.distances import MEASURES, DistanceExplanation
from core.data.encoding import Column, FloatArray
from core.figures.clusters.tables import build_tinted_cell
from core.figures.markup import Html, fraction, join_html, row, table, tag
from core.figures.precision import (
    add_all,
    find_digits,
    format_operands,
    format_scaled_difference,
    get_tolerance,
)
from core.formatting import format_exact, format_number, truncate

_SUM_HEADINGS = {
    "euclidean": ("Squared",),
    "manhattan": ("Difference",),
    "cosine": ("a × b", "a²", "b²"),
    "matching": ("Differs", "Counts"),
    "jaccard": ("In one only", "In either"),
    "gower": ("Difference", "Counts"),
}


def build_matrix_table(distances: FloatArray, row_numbers: Sequence[int], pair: tuple[int, int]) -> Html:
    """Return the lower triangle of `distances`, labelled by `row_numbers`, with `pair` outlined."""
    max_distance = distances.max() or 1
    rows = []
    for index, number in enumerate(row_numbers):
        cells = (
            build_tinted_cell(
                f"{distance:.2f}" if max_distance < 100 else format_number(distance, 3),
                0.5 * (1 - distance / max_distance) * (other != number),
                ".gm-paired" * ({number, other} == set(pair)),
            )
            for other, distance in zip(row_numbers, distances[index, : index + 1], strict=False)
        )
        rows.append(tag("tr", tag("th", number, scope="row"), *cells))
    return tag("div.gm-tall", table(["", *row_numbers], rows, ".gm-distances"))


def build_calculation_table(pair: DistanceExplanation, row_numbers: tuple[int, int]) -> Html:
    """Return the calculation of the distance of `pair`, whose two instances have `row_numbers`."""
    skipped = ~pair.non_missing & MEASURES[pair.measure].skips_missing
    sums = pair.terms.sum(axis=1)
    # Precision is chosen from the result backwards, so that each printed step can be recomputed.
    combine: Callable[..., Any] = (
        _compute_cosine if pair.measure == "cosine" else MEASURES[pair.measure].combine_sums
    )
    totals = format_operands(combine, sums, get_tolerance(format_number(pair.distance)))
    term_texts = [
        format_operands(add_all, terms, get_tolerance(total))
        for terms, total in zip(pair.terms, totals, strict=True)
    ]
    header = [f"No. {number}" for number in row_numbers]
    has_ranges = pair.ranges is not None and not all(column.is_nominal for column in pair.columns)
    if pair.measure == "cosine":
        header = [f"{name}: no. {number}" for name, number in zip("ab", row_numbers, strict=True)]
    elif has_ranges:
        header.append("Range")
    header += ["Difference"] * (pair.measure == "euclidean")
    cell_rows = [
        [*_format_inputs(pair, index, texts, has_ranges), *(["–"] * len(texts) if skipped[index] else texts)]
        for index, texts in enumerate(zip(*term_texts, strict=True))
    ]
    sum_cells = [*[""] * len(header), *totals]
    header += _SUM_HEADINGS[pair.measure]
    rows = [
        row(
            tag("span", truncate(column.name, 18), title=column.name),
            *cells,
            classes=".gm-muted" * bool(is_skipped),
        )
        for column, cells, is_skipped in zip(pair.columns, cell_rows, skipped, strict=True)
    ]
    calculation = table(
        ["Attribute", *header], [*rows, row("Sum", *sum_cells, classes=".gm-total")], ".gm-pair"
    )
    return tag("div.gm-tall", tag("p.gm-formula", _build_formula(pair, sums, totals)), calculation)


def _compute_cosine(product: float, first: float, second: float) -> float:
    """Return the cosine unclipped, so that rounding error on either side of 1 is detected."""
    return product / np.sqrt(first) / np.sqrt(second)


def _format_inputs(
    pair: DistanceExplanation, index: int, terms: Sequence[str], has_ranges: bool
) -> list[str]:
    """Return the cells of the attribute at `index` that lead from its two values to its printed `terms`."""
    column, difference = pair.columns[index], terms[0]
    cells = [_format_value(column, value) for value in pair.values[:, index]]
    is_computed = not column.is_nominal and pair.non_missing[index]
    if pair.measure == "cosine":
        if is_computed:
            products = (mul, lambda a, _: a * a, lambda _, b: b * b)
            digits = max(
                find_digits(product, pair.coordinates[:, index], get_tolerance(term), 4 if has_ranges else 6)
                for product, term in zip(products, terms, strict=True)
            )
            return [format_number(value, digits) for value in pair.coordinates[:, index]]
        return cells
    if pair.measure == "euclidean":
        (difference,) = format_operands(np.square, [pair.differences[index]], get_tolerance(terms[0]))
    divisor = 1.0 if pair.ranges is None else pair.ranges[index]
    range_text = "" if column.is_nominal else format_number(divisor)
    if is_computed and pair.measure in ("matching", "jaccard"):  # unequal values must not look equal
        if cells[0] == cells[1]:
            cells = list(map(format_exact, pair.values[:, index])) if pair.differences[index] else cells
    elif is_computed and divisor:
        first, second = pair.values[:, index]
        *cells, range_text = format_scaled_difference(first, second, divisor, difference)
    return cells + [range_text] * has_ranges + [difference] * (pair.measure == "euclidean")


def _build_formula(pair: DistanceExplanation, sums: FloatArray, totals: Sequence[str]) -> Html:
    result, (first, *others) = tag("b", format_number(pair.distance)), totals
    if pair.measure == "manhattan":
        return join_html(["distance = sum of the differences = ", result])
    if pair.measure == "euclidean":
        return join_html([f"distance = √{first} = ", result])
    if not sums[1:].all():
        cause = "The denominator is 0" if pair.non_missing.any() else "No attribute has both values"
        return join_html([f"{cause}, so the distance is taken as ", result, "."])
    if pair.measure == "cosine":
        return join_html(["distance = 1 − ", fraction(first, f"√{others[0]} × √{others[1]}"), " = ", result])
    return join_html(["distance = ", fraction(first, others[0]), " = ", result])


def _format_value(column: Column, value: float) -> str:
    if np.isnan(value):
        return "missing"
    return (
        format_number(value, 6) if column.categories is None else truncate(column.categories[int(value)], 14)
    )
