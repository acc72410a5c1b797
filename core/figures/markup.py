"""HTML builders. Every string is escaped unless it is already `Html`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from core.figures.style import get_class_colour
from core.formatting import truncate

STYLE = "".join(sheet.read_text(encoding="utf-8") for sheet in sorted(Path(__file__).parent.rglob("*.css")))


class Html(str):
    """Markup that needs no further escaping."""


def tag(name: str, *content: object, **attributes: object) -> Html:
    """Return the element `name` with `content` and `attributes`.

    `name` may include classes, as in "td.muted". In an attribute's name, _ becomes -. None omits the
    attribute.
    """
    name, *classes = name.split(".")
    all_attributes = {"class": " ".join(classes) or None, **attributes}
    attribute_text = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in all_attributes.items()
        if value is not None
    )
    return Html(f"<{name}{attribute_text}>{join_html(content)}</{name}>")


def join_html(parts: Iterable[object]) -> Html:
    """Concatenate `parts`, escaping each that is not `Html`."""
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def table(header: Sequence[object], rows: Iterable[Html], classes: str = "") -> Html:
    """Return a scrollable table of `header` cells and `rows`. `classes` is a suffix such as ".gm-tight"."""
    head = tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in header)))
    return tag("div.gm-scroll", tag(f"table.gm-table{classes}", head, tag("tbody", *rows)))


def row(heading: object, *cells: object, classes: str = "") -> Html:
    """Return a table row of a `heading` and `cells`. `classes` is a suffix such as ".gm-result"."""
    return tag(f"tr{classes}", tag("th", heading, scope="row"), *(tag("td", cell) for cell in cells))


def swatch(colour: str, text: object) -> Html:
    """Return a legend entry: a sample of `colour`, and `text` truncated."""
    return tag("span.gm-key", tag("i", style=f"background:{colour}"), truncate(text, 40))


def model_swatch(colours: Mapping[str, str], name: str) -> Html:
    """Return a legend entry for `name` in `colours`. It is not truncated, as it ends with the settings."""
    return tag("span.gm-key.gm-model", tag("i", style=f"background:{colours[name]}"), name)


def build_class_legend(classes: Sequence[Hashable], title: str = "", max_classes: int = 14) -> Html:
    """Return a legend of the first `max_classes` of `classes`, after `title`."""
    keys = [swatch(get_class_colour(label), name) for label, name in enumerate(classes[:max_classes])]
    more = f"and {len(classes) - max_classes} more" if len(classes) > max_classes else ""
    return tag("div.gm-legend", tag("span.gm-muted", title) if title else "", *keys, more)


def fraction(numerator: object, denominator: object) -> Html:
    """Return `numerator` over `denominator`, with a slash for screen readers."""
    return tag(
        "span.gm-fraction", tag("span", numerator), tag("span.gm-unseen", "/"), tag("span", denominator)
    )
