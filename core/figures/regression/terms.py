"""An equation's terms, as tables and as a formula."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.data.encoding import BoolArray
from core.figures.markup import Html, join_html, row, table, tag
from core.figures.precision import add_all, find_digits, format_operands, get_tolerance, parse_number
from core.formatting import format_exact, format_fixed, format_from_log, format_number, truncate
from core.models.indicators import Term
from core.models.linear.equations import Equations, WeightedSum

MAX_TERM_ROWS = 8
MAX_FORMULA_TERMS = 12


def format_term_name(term: Term) -> str:
    """Return the attribute name of `term`, with its nominal value if it is an indicator."""
    name, categories = truncate(term.column.name), term.column.categories
    return (
        name if term.category is None or not categories else f"{name} = {truncate(categories[term.category])}"
    )


def format_coefficient(value: float) -> str:
    """Format `value` with four decimals as in Weka, unless it is very small or large."""
    text = f"{value:,.4f}" if 1e-4 <= abs(value) < 1000 else format_number(value)
    return text.replace("-", "−")


def format_odds_ratio(logarithm: float) -> str:
    """Format exp(`logarithm`), which can overflow a float when the classes are separable."""
    return (
        format_coefficient(float(np.exp(logarithm))) if abs(logarithm) < 6.9 else format_from_log(logarithm)
    )


def format_total(explanation: WeightedSum, output: int) -> str:
    """Format the weighted sum for `output`. Log-odds always have four decimals, on which the odds depend."""
    total = float(explanation.totals[output])
    if explanation.equations.reference is not None:
        return format_fixed(total, 4).replace("-", "−")
    return format_coefficient(_drop_rounding_error(explanation, output))


def format_prediction(explanation: WeightedSum) -> str:
    """Format the numeric prediction in `explanation`."""
    return format_number(_drop_rounding_error(explanation, 0))


def _drop_rounding_error(explanation: WeightedSum, output: int) -> float:
    """The weighted sum, or 0 if its terms cancel to within floating-point error."""
    total = float(explanation.totals[output])
    return total if abs(total) > 1e-13 * np.abs(explanation.contributions[:, output]).sum() else 0.0


def render_term_rows(
    explanation: WeightedSum, output: int, values: dict[str, object], show_all: bool
) -> list[Html]:
    """Return table rows for the intercept and each attribute's contribution to `output`.

    `values` is the instance, by attribute name. Unless `show_all`, the smallest contributions are summed.
    """
    terms, coefficients = explanation.equations.terms, explanation.equations.coefficients[:, output]
    contributions = explanation.contributions[:, output]
    index_by_column: dict[str, int] = {}
    for index, term in enumerate(terms):  # of an attribute's indicators, one at most is 1
        if term.column.name not in index_by_column or explanation.values[index]:
            index_by_column[term.column.name] = index
    visible_indices, others = list(index_by_column.values()), []
    if not show_all and len(visible_indices) > MAX_TERM_ROWS:
        by_size = sorted(visible_indices, key=lambda index: -abs(contributions[index]))
        visible_indices, others = sorted(by_size[: MAX_TERM_ROWS - 1]), by_size[MAX_TERM_ROWS - 1 :]

    addends = [
        explanation.equations.intercepts[output],
        *contributions[visible_indices],
        contributions[others].sum(),
    ]
    total = format_total(explanation, output)
    min_decimals = max(2, -int(parse_number(total).as_tuple().exponent))
    tolerance = 2 * get_tolerance(total, is_fixed_point=True)
    n_decimals = find_digits(add_all, addends, tolerance, min_decimals, format_fixed)

    def format_addend(value: float) -> str:
        text = format_fixed(value, n_decimals)
        return "+" * bool(parse_number(text) > 0) + text.replace("-", "−")

    rows = [row("Intercept", "", format_addend(addends[0]))]
    for index in visible_indices:
        term, value = terms[index], explanation.values[index]
        name = truncate(term.column.name, 20)
        product = _format_product(value, coefficients[index], n_decimals, explanation.is_imputed[index])
        if term.category is not None and value:
            name = format_term_name(term)
        elif term.category is not None:
            name += "" if explanation.is_imputed[index] else f" = {truncate(values[term.column.name], 20)}"
            product = tag("span.gm-muted", "reference value")
        imputation_note = f" missing: the {'mean' if term.category is None else 'mode'}" * bool(
            explanation.is_imputed[index]
        )
        rows.append(
            row(
                join_html([name, tag("small.gm-muted", imputation_note)]),
                product,
                format_addend(contributions[index]),
            )
        )
    if others:
        rows.append(row(f"{len(others):,} smaller terms", "", format_addend(addends[-1])))
    return rows


def _format_product(value: float, coefficient: float, n_decimals: int, is_imputed: bool) -> str:
    """The two factors, with the digits that give their product to `n_decimals` decimals."""

    def multiply(value: float, coefficient: float) -> float:
        return round(value * coefficient, n_decimals)

    factor = format_exact(value)
    if is_imputed:
        (factor,) = format_operands(partial(multiply, coefficient), [value], 0, min_digits=6)
    formatter = format_fixed if abs(coefficient) >= 1e-4 else format_number
    (text,) = format_operands(partial(multiply, float(parse_number(factor))), [coefficient], 0, 4, formatter)
    return f"{factor} × {text}".replace("-", "−")


def render_term_table(rows: Sequence[Html]) -> Html:
    """Return `rows` from `render_term_rows` as a table."""
    return table(["", "Value × coefficient", "Contribution"], rows, ".gm-weighted")


def render_coefficient_table(
    equations: Equations,
    output: int,
    indices: Sequence[int],
    colours: tuple[str, str],
    support: BoolArray | None = None,
) -> Html:
    """Return the coefficients of the terms at `indices` for `output`, with bars for standardised effects.

    `colours` are for negative and positive bars. Terms that are False in `support` were dropped.
    """
    has_odds = equations.reference is not None
    coefficients, weights = equations.coefficients[:, output], equations.weights[:, output]
    max_weight, rows = np.abs(weights).max(initial=0) or 1, []
    for index in indices:
        width, is_positive = 50 * abs(weights[index]) / max_weight, bool(weights[index] > 0)
        left = 50 if is_positive else 50 - width
        style = f"width:{width:.1f}%;margin-left:{left:.1f}%;background:{colours[is_positive]}"
        is_dropped = support is not None and not support[index]
        cells = [tag("span.gm-muted", "dropped") if is_dropped else format_coefficient(coefficients[index])]
        cells += [format_odds_ratio(coefficients[index])] * has_odds
        rows.append(
            row(format_term_name(equations.terms[index]), *cells, tag("div.gm-effect", tag("i", style=style)))
        )
    rows.append(row("Intercept", format_coefficient(equations.intercepts[output]), *[""] * (1 + has_odds)))
    header = ["Term", "Coefficient", *["Odds ratio"] * has_odds, "Effect of one standard deviation"]
    return table(header, rows, ".gm-weighted.gm-coefficients")


def render_equation(equations: Equations, target: str) -> Html:
    """Return the linear equation of `target`, with its `MAX_FORMULA_TERMS` strongest terms."""
    coefficients = equations.coefficients[:, 0]
    by_strength = np.argsort(-np.abs(equations.weights[:, 0]), kind="stable")[
        : np.count_nonzero(coefficients)
    ]
    parts = [join_html([tag("b", truncate(target)), f" = {format_coefficient(equations.intercepts[0])}"])]
    for index in sorted(by_strength[:MAX_FORMULA_TERMS]):
        term, sign = equations.terms[index], "+" if coefficients[index] > 0 else "−"
        name = format_term_name(term) if term.category is None else f"[{format_term_name(term)}]"
        parts.append(join_html([f"{sign} {format_coefficient(abs(coefficients[index]))} × ", tag("b", name)]))
    if len(by_strength) > MAX_FORMULA_TERMS:
        parts.append(join_html([f"+ {len(by_strength) - MAX_FORMULA_TERMS:,} weaker terms"]))
    return tag("p.gm-equation", *(tag("span", part) for part in parts))
