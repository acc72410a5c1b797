"""The scaling of an instance's values into a model's inputs, as printed arithmetic."""

from collections.abc import Mapping
from math import isinf
from typing import Any

from core.figures.markup import Html, join_html, tag
from core.figures.precision import format_operands, get_tolerance
from core.formatting import format_exact, format_fixed
from core.models.indicators import Term


def to_minus_sign(text: str) -> str:
    """Return the formatted number `text` with a typographic minus sign."""
    return text.replace("-", "−")


def format_signed(value: float, decimals: int = 4) -> str:
    """Format `value` with `decimals` decimals and an explicit sign."""
    return "+" * bool(round(value, decimals) > 0) + to_minus_sign(format_fixed(value, decimals))


def render_scaling(term: Term, values: Mapping[str, Any], result: str) -> Html:
    """Return how `term` turns the instance `values` into the formatted scaled value `result`."""
    value = values[term.column.name]
    if value is None:
        prefix = "missing: "
    elif term.category is not None and term.column.categories:
        prefix = "true: " if value == term.column.categories[term.category] else "false: "
    elif isinf(term.spread):
        prefix = "constant: "
    elif (term.centre, term.spread) == (0, 1):
        prefix = ""
    else:
        centre, spread = format_operands(
            lambda centre, spread: (value - centre) / spread,
            (term.centre, term.spread),
            get_tolerance(result),
        )
        subtraction = f"+ {centre[1:]}" if centre.startswith("-") else f"− {centre}"
        prefix = to_minus_sign(f"({format_exact(value)} {subtraction}) / {spread} = ")
    return join_html([tag("span.gm-muted", prefix), to_minus_sign(result)])
