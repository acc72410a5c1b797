"""A Naive Bayes calculation with mistakes, in the layout of the correct one."""

from core.figures.bayes.cells import (
    format_condition,
    render_class_heading,
    render_probability,
    render_value_cell,
)
from core.figures.markup import Html, fraction, join_html, row, table
from core.formatting import format_number, format_quantity
from core.lessons.mistakes import CountRatio, MistakenCalculation


def render_attempt_table(attempt: MistakenCalculation) -> Html:
    explanation, labels = attempt.breakdown, sorted(attempt.shares)
    names = ["Prior", *(f"× {format_condition(factor)}" for factor in explanation.factors)]
    rows = [
        row(name, *(_render_ratio(attempt.shares[label][factor_index]) for label in labels))
        for factor_index, name in enumerate(names)
    ]
    products = (render_value_cell(format_number(attempt.product(label))) for label in labels)
    header = ["", *(render_value_cell(render_class_heading(explanation, label)) for label in labels)]
    return table(header, [*rows, row("= Product", *products, classes=".gm-result")], ".gm-calculation")


def _render_ratio(ratio: CountRatio) -> Html:
    return join_html(
        [
            "1 − " * ratio.is_complement,
            fraction(format_quantity(ratio.count), format_quantity(ratio.total)),
            render_probability(ratio.value),
        ]
    )
