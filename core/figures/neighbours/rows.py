"""A query's nearest training instances, with each attribute's contribution."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.figures.markup import Html, join_html, row, table, tag
from core.figures.precision import (
    add_all,
    find_digits,
    format_operands,
    format_scaled_difference,
    get_tolerance,
)
from core.figures.what_if.predictions import format_attribute_value, get_predicted_label, render_class_name
from core.formatting import (
    format_count,
    format_from_log,
    format_list,
    format_number,
    format_probability,
    truncate,
)
from core.models.neighbours.knn import Vote
from core.models.neighbours.kstar import Influence

Values = Mapping[str, Any]

MAX_UNSORTED_COLUMNS = 8  # attributes; of more, those that differ most come first
MAX_COLUMNS = 40
MAX_CLASS_ROWS = 4  # that sum up the rows which are not listed


def format_weight_percent(proportion: float) -> str:
    """Format `proportion` as a percentage with three significant digits."""
    return "under 0.001%" if 0 < proportion < 1e-5 else f"{format_number(100 * proportion, 3)}%"


def render_kstar_neighbours(explanation: Influence, query: Values, rows: Sequence[Values]) -> Html:
    """Return the highest-weighted instances in `explanation`, whose values are `rows`, beneath `query`."""
    digits = max(map(_find_factor_digits, explanation.log_factors))
    grid = _NeighbourGrid(
        query,
        rows,
        -explanation.log_factors,
        lambda cost: f"×{_format_factor(-cost, digits)}",
        lambda cost: 1 - np.exp(-cost),
    )
    table_rows = [
        tag(
            "tr",
            *_render_cells(
                f"Row {row_index + 1:,}",
                render_class_name(explanation.classes, label),
                format_weight_percent(proportion),
                _format_factor(logs.sum()),
            ),
            *grid.render_cells(rank),
        )
        for rank, (row_index, label, proportion, logs) in enumerate(
            zip(
                explanation.rows,
                explanation.labels,
                explanation.weight_fractions,
                explanation.log_factors,
                strict=True,
            )
        )
    ]
    if explanation.n_rows > len(rows):
        for labels in _group_classes(explanation.other_fractions):
            proportion = format_weight_percent(explanation.other_fractions[labels].sum())
            others = _render_cells(
                "The rest", _format_class_group(explanation.classes, labels), proportion, ""
            )
            table_rows.append(tag("tr.gm-muted", *others, tag("td", colspan=grid.width)))
    return grid.render_table(["Weight", "Product"], table_rows)


def render_knn_neighbours(explanation: Vote, query: Values, rows: Sequence[Values]) -> Html:
    """Return the nearest instances in `explanation`, whose values are `rows`, beneath `query`."""
    terms = explanation.terms[: len(rows)]
    root, max_term = 1 / explanation.space.metric.power, terms.max() or 1.0
    grid = _NeighbourGrid(
        query,
        rows,
        terms,
        lambda term: f"Δ {format_number(term**root, 2)}",
        lambda term: (term / max_term) ** root,
    )
    table_rows = []
    for rank in range(len(rows)):
        is_voter = rank < explanation.n_voters
        weight = format_number(explanation.weights[rank]) if is_voter else "none"
        label = render_class_name(explanation.classes, explanation.labels[rank])
        leading_cells = _render_cells(
            f"Row {explanation.rows[rank] + 1:,}", label, weight, format_number(explanation.distances[rank])
        )
        table_rows.append(tag("tr" if is_voter else "tr.gm-muted", *leading_cells, *grid.render_cells(rank)))
    rest = slice(len(rows), explanation.n_voters)
    for labels in _group_classes(np.bincount(explanation.labels[rest], minlength=len(explanation.classes))):
        is_member = np.isin(explanation.labels[rest], labels)
        others = _render_cells(
            f"{is_member.sum():,} more",
            _format_class_group(explanation.classes, labels),
            format_number(explanation.weights[rest][is_member].sum()),
            f"≤ {format_number(explanation.distances[rest][is_member].max())}",
        )
        table_rows.append(tag("tr", *others, tag("td", colspan=grid.width)))
    return grid.render_table(["Weight", "Distance"], table_rows)


def describe_vote_totals(explanation: Vote) -> str:
    """Describe each class's votes in `explanation`, and the calculation of the predicted probability."""
    totals = np.bincount(explanation.labels, explanation.weights, len(explanation.classes))
    predicted, pseudo_count = (
        get_predicted_label(explanation.proba),
        f"1/{format_number(1 / explanation.pseudo_count, 6)}",
    )
    ranked = [label for label in np.argsort(-totals, kind="stable").tolist() if totals[label]] or [predicted]
    digits = find_digits(
        lambda class_total, total: (
            (class_total + explanation.pseudo_count) / (total + len(totals) * explanation.pseudo_count)
        ),
        (totals[predicted], totals.sum()),
        get_tolerance(format_number(explanation.proba[predicted])),
    )
    votes = [
        f"{format_number(totals[label], digits)} for {truncate(explanation.classes[label])}"
        for label in ranked
    ]
    class_total, total = format_number(totals[predicted], digits), format_number(totals.sum(), digits)
    return (
        f"Votes: {format_list(votes, 6)}. Each class starts with {pseudo_count} of a vote, "
        f"so {truncate(explanation.classes[predicted])} gets ({class_total} + {pseudo_count}) / "
        f"({total} + {len(totals)} × {pseudo_count}) "
        f"= {format_probability(explanation.proba[predicted])}."
    )


def render_distance_terms(explanation: Vote, rank: int, query: Values, values: Values) -> Html:
    """Return the terms of the distance from `query` to neighbour `rank` (from 0), which has `values`."""
    power, terms = explanation.space.metric.power, explanation.terms[rank]
    visible_indices, distance = _select_columns(terms), format_number(explanation.distances[rank])
    # From the result backwards, each number gets the digits that the next one needs.
    (total,) = format_operands(lambda total: total ** (1 / power), [terms.sum()], get_tolerance(distance))
    addends = [*terms[visible_indices], np.delete(terms, visible_indices).sum()]
    *term_texts, others_text = format_operands(add_all, addends, get_tolerance(total))

    def render_term_row(heading: object, *cells: object, term: float) -> Html:
        bar = tag("div.gm-part", style=f"width:{term / terms.sum() if term else 0:.1%}")
        return row(heading, *cells, bar)

    table_rows = []
    for column_index, term_text in zip(visible_indices, term_texts, strict=True):
        name = explanation.columns[column_index].name
        (result,) = format_operands(
            lambda difference: difference**power,
            [explanation.differences[rank, column_index]],
            get_tolerance(term_text),
        )
        table_rows.append(
            render_term_row(
                _render_wrappable(name),
                format_attribute_value(query[name], 14),
                format_attribute_value(values[name], 14),
                _format_difference(explanation, column_index, query[name], values[name], result),
                term_text,
                term=terms[column_index],
            )
        )
    if n_others := len(terms) - len(visible_indices):
        table_rows.append(
            render_term_row(
                format_count(n_others, "more attribute"), "", "", "", others_text, term=addends[-1]
            )
        )
    table_rows.append(row("Sum", "", "", "", total, "", classes=".gm-total"))
    root = (
        "the sum itself" if power == 1 else f"√{total}" if power == 2 else f"{total} to the power 1/{power:g}"
    )
    table_rows.append(row("Distance", "", "", root, distance, "", classes=".gm-result"))
    if len(terms) > MAX_UNSORTED_COLUMNS:  # the table scrolls, and the result must stay in view
        table_rows = [table_rows[-1], table_rows[-2], *table_rows[:-2]]
    term_heading = "Term" if power == 1 else "Squared" if power == 2 else f"To the power {power:g}"
    header = ["Attribute", "Query", f"Row {explanation.rows[rank] + 1:,}", "Difference", term_heading, ""]
    return table(header, table_rows, ".gm-terms")


def _format_difference(
    explanation: Vote, column: int, query_value: Any, neighbour_value: Any, result: str
) -> str:
    unit = explanation.space.units[column]
    if query_value is None or neighbour_value is None:
        return f"missing, so the maximum: {result}"
    if explanation.columns[column].is_nominal:
        return f"{'same' if query_value == neighbour_value else 'differ'}: {result}"
    if np.isinf(unit):
        return f"constant attribute: {result}"
    first, second, divisor = format_scaled_difference(query_value, neighbour_value, unit, result)
    subtracted = f"({second})" if neighbour_value < 0 else second
    return f"|{first} − {subtracted}|{'' if unit == 1 else f' / {divisor}'} = {result}"


def _group_classes(sizes: np.ndarray) -> list[list[int]]:
    """Group the labels with `sizes` above 0, largest first: one per group, and the smallest together."""
    labels = [int(label) for label in np.argsort(-sizes, kind="stable") if sizes[label] > 0]
    groups = [[label] for label in labels[: MAX_CLASS_ROWS - 1]] + [labels[MAX_CLASS_ROWS - 1 :]]
    return [group for group in groups if group]


def _format_class_group(classes: Sequence[Hashable], labels: Sequence[int]) -> str:
    return render_class_name(classes, labels[0]) if len(labels) == 1 else f"{len(labels):,} other classes"


def _format_factor(logarithm: float, digits: int = 2) -> str:
    if logarithm > -9:
        return format_number(np.exp(logarithm), digits)
    return "0" if logarithm < -1e6 else format_from_log(logarithm, digits)


def _find_factor_digits(log_factors: FloatArray) -> int:
    """The digits that a row's factors need for their product to come out to two digits."""
    if log_factors.sum() < -1e6:
        return 2
    # Powers of ten do not affect the digits, and could underflow.
    mantissas, product = 10 ** (log_factors / np.log(10) % 1), 10 ** (log_factors.sum() / np.log(10) % 1)
    return find_digits(lambda *factors: np.log(factors).sum(), mantissas, 0.05 / product, min_digits=2)


def _render_wrappable(name: str) -> Html:
    """A long name may wrap after an underscore."""
    return join_html(
        part for word in re.split("(?<=_)", truncate(name, 32)) for part in (word, Html("<wbr>"))
    )


def _render_cells(heading: str, *cells: object) -> list[Html]:
    return [tag("th", heading, scope="row"), *(tag("td", cell) for cell in cells)]


def _select_columns(costs: FloatArray) -> list[int]:
    if len(costs) <= MAX_UNSORTED_COLUMNS:
        return list(range(len(costs)))
    return np.argsort(-costs, kind="stable")[:MAX_COLUMNS].tolist()


@dataclass
class _NeighbourGrid:
    """The neighbours' values beneath the query's.

    A cost is 0 for an exact match, and costs add along a row.
    """

    query: Values
    rows: Sequence[Values]
    costs: FloatArray  # [row, attribute]
    format_cost: Callable[[float], str]
    get_opacity: Callable[[float], float]

    def __post_init__(self) -> None:
        self.column_indices = _select_columns(self.costs.sum(axis=0))
        self.names = [list(self.query)[column_index] for column_index in self.column_indices]
        self.n_others = len(self.query) - len(self.column_indices)
        self.width = len(self.column_indices) + bool(self.n_others)

    def render_cells(self, rank: int) -> list[Html]:
        costs = self.costs[rank]
        pairs = [
            (format_attribute_value(self.rows[rank][name], 14), costs[column_index])
            for name, column_index in zip(self.names, self.column_indices, strict=True)
        ]
        if self.n_others:
            pairs.append(("…", np.delete(costs, self.column_indices).sum()))
        return [
            tag(
                "td",
                value,
                " ",
                tag("small", self.format_cost(cost)),
                style=f"background:rgb(213 94 0/{0.4 * self.get_opacity(cost):.2f})",
            )
            if cost > 0
            else tag("td", value)
            for value, cost in pairs
        ]

    def render_table(self, measures: list[str], table_rows: list[Html]) -> Html:
        others = [f"{self.n_others:,} more"] * bool(self.n_others)
        query_cells = [
            *(format_attribute_value(self.query[name], 14) for name in self.names),
            *("…" for _ in others),
        ]
        header = [
            "",
            "Class",
            *measures,
            *(tag("span", _render_wrappable(name), title=name) for name in self.names),
            *others,
        ]
        return table(
            header,
            [row("Query", "", "", "", *query_cells, classes=".gm-case"), *table_rows],
            ".gm-neighbour-table",
        )
