"""Attributes with Weka's numbers, and scores drawn as bars."""

from collections.abc import Mapping, Sequence

from core.figures.markup import Html, join_html, tag
from core.formatting import format_list, format_number, format_percent, truncate

SELECTED_COLOUR = "#7A6FCB"

type Numbers = Mapping[str, int]  # Weka's number of each attribute, by name


def build_attribute_label(name: str, numbers: Numbers) -> Html:
    """Return `name` after its number in `numbers`."""
    number = tag("span.gm-attribute-number", numbers.get(name, ""))
    return join_html([number, tag("span", truncate(name, 26), title=name)])


def build_score_bar(
    text: str, fraction: float, is_selected: bool, note: str = "", is_wide: bool = False
) -> Html:
    """Return `text` and `note` on a bar that fills `fraction` of the cell."""
    classes = ".gm-selected" * is_selected + ".gm-wide" * is_wide
    style = f"--length:{100 * min(max(fraction, 0), 1):.0f}%"
    return tag(f"div.gm-score{classes}", tag("span", text), tag("small", note), style=style)


def format_names(names: Sequence[str], max_items: int = 5) -> str:
    """Return the first `max_items` of `names` as a list in a sentence."""
    return format_list([truncate(name) for name in names], max_items) or "no attribute"


def format_model_score(score: float, is_numeric: bool) -> str:
    """Format an accuracy or, if `is_numeric`, a root mean squared error of either sign."""
    return format_number(abs(score)) if is_numeric else format_percent(score)
