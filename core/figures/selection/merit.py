"""The calculation of CFS's merit."""

from itertools import combinations

import numpy as np

from core.figures.markup import Html, fraction, table, tag
from core.figures.precision import find_digits
from core.figures.selection.labels import Numbers, build_attribute_label, format_names
from core.formatting import format_count, format_fixed, format_number, truncate
from core.selection.cfs import MeritExplanation
from core.selection.selector import Selection

MAX_MATRIX_SIZE = 12  # attributes
MAX_NAMED_COLUMNS = 5  # a larger matrix has numbers as its headings
MAX_LISTED_TERMS = 21
DECIMALS = 4


def describe_merit(selection: Selection) -> str:
    """Return the headline for the merit of the subset that the search of `selection` found."""
    explanation = _get_explanation(selection)
    if not explanation.subset:
        return "No attribute correlates with the target, so the best subset is empty and its merit is 0."
    names = format_names([selection.names[index] for index in explanation.subset])
    return f"The best subset, {names}, has a merit of {format_fixed(explanation.merit, DECIMALS)}."


def build_merit_calculation(selection: Selection, numbers: Numbers) -> Html:
    """Return the correlations of the best subset, and the sums and the quotient that give its merit."""
    explanation = _get_explanation(selection)
    if not (size := len(explanation.subset)):
        return Html()
    scales, pairs = (
        explanation.scales,
        list(combinations(range(size), 2)) if size <= MAX_MATRIX_SIZE else [],
    )
    totals = explanation.relevance, float(scales @ scales), explanation.redundancy
    digits = 1 + find_digits(lambda a, b, c: a / np.sqrt(b + 2 * c), totals, 10**-DECIMALS / 4)
    relevance, variance, redundancy = (format_number(total, digits) for total in totals)

    def format_term(correlation: float, *indices: int) -> str:
        factors = [scales[index] for index in indices] * selection.is_numeric
        return " × ".join(format_number(value, digits) for value in (*factors, correlation))

    target_terms = [format_term(value, index) for index, value in enumerate(explanation.target_correlations)]
    pair_terms = [format_term(explanation.correlations[pair], *pair) for pair in pairs]
    variance_terms = [f"{format_number(scale, digits)}²" for scale in scales] * selection.is_numeric
    pair_count = format_count(size * (size - 1) // 2, "pair")
    quotient = fraction(relevance, f"√({variance} + 2 × {redundancy})")
    return tag(
        "div.gm-merit",
        _build_sum("Relevance, with the target", target_terms, relevance),
        _build_sum(f"Redundancy, over {pair_count}", pair_terms, redundancy),
        _build_sum("Variances" if selection.is_numeric else "Attributes", variance_terms, variance),
        tag(
            "p",
            tag("b", "Merit"),
            " = ",
            quotient,
            " = ",
            tag("b", format_fixed(explanation.merit, DECIMALS)),
        ),
        _build_matrix(selection, numbers, digits),
    )


def describe_correlations(selection: Selection) -> str:
    """Return the note that defines the correlations in the calculation for `selection`."""
    if selection.is_numeric:
        measure = (
            "Correlation is Pearson's |r|, and each is multiplied by its attributes' standard deviations."
        )
    else:
        measure = "Correlation is symmetrical uncertainty, after numeric attributes are discretised by MDL."
    note = f"{measure} As in Weka, a correlation of 0 between two attributes counts as 1."
    if len(_get_explanation(selection).subset) > MAX_MATRIX_SIZE:
        return f"{note} The table has the first {MAX_MATRIX_SIZE} attributes."
    return note


def _get_explanation(selection: Selection) -> MeritExplanation:
    assert selection.explanation is not None
    return selection.explanation


def _build_sum(title: str, terms: list[str], total: str) -> Html:
    is_listed = 0 < len(terms) <= MAX_LISTED_TERMS and terms != [total]
    return tag(
        "p", tag("span.gm-muted", f"{title}: "), f"{' + '.join(terms)} = " * is_listed, tag("b", total)
    )


def _build_matrix(selection: Selection, numbers: Numbers, digits: int) -> Html:
    """Return each attribute's correlation with the target and with the attributes above it."""
    explanation = _get_explanation(selection)
    names = [selection.names[index] for index in explanation.subset[:MAX_MATRIX_SIZE]]

    def build_cell(value: float) -> Html:
        return tag("td", format_number(value, digits), style=f"--shade:{0.5 * value:.2f}")

    rows = [
        tag(
            "tr",
            tag("th", build_attribute_label(name, numbers), scope="row"),
            *[tag("td", format_number(explanation.scales[index], digits))] * selection.is_numeric,
            build_cell(explanation.target_correlations[index]),
            *map(build_cell, explanation.correlations[index, :index]),
            *[tag("td")] * (len(names) - 1 - index),
        )
        for index, name in enumerate(names)
    ]
    header = [*["Std. dev."] * selection.is_numeric, "With the target"]
    header += [
        f"With {truncate(name, 14) if len(names) <= MAX_NAMED_COLUMNS else numbers.get(name, name)}"
        for name in names[:-1]
    ]
    return table(["Attribute", *header], rows, ".gm-selection")
