"""Distributions of attributes by class, as HTML: a small card or a full-size chart."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, Target, encode_target, is_numeric
from core.data.histogram import Histogram
from core.data.target_detection import is_quantity
from core.data.weights import WEIGHT_COLUMN
from core.explore.attributes import MAX_CLASSES
from core.figures.markup import Html, join_html, tag
from core.figures.style import NEUTRAL, get_class_colour
from core.formatting import format_count, format_list, format_quantity, truncate
from core.prepare.context import Context
from core.prepare.dataframe_utils import to_text_categories

CARDS_PER_PAGE = 40
MAX_LABELLED_BARS = 7


def encode_display_classes(y: pd.Series, target_type: str = "auto") -> Target:
    """Encode the target `y` under `target_type`. A numeric or many-valued one gets no classes."""
    if is_quantity(y, target_type) or y.nunique() > MAX_CLASSES:
        return create_classless_target(len(y))
    return encode_target(to_text_categories(y) if is_numeric(y) else y)


def get_context_classes(context: Context) -> Target:
    """Return `encode_display_classes` for the target of `context`, or no classes if it has none."""
    if context.target is None:
        return create_classless_target(len(context.table))
    return encode_display_classes(context.y, context.target_type)


def get_target_role(y: pd.Series, target_type: str) -> str:
    """Return the term for the target `y` under `target_type`: "class", or "target" if it is numeric."""
    return "target" if is_quantity(y, target_type) else "class"


def create_classless_target(row_count: int) -> Target:
    """Return a target of `row_count` instances whose class is missing."""
    return Target((), np.full(row_count, MISSING_CODE, np.int32))


def plot_distribution(
    histogram: Histogram,
    name: str,
    classes: Sequence[Hashable],
    cuts: Sequence[float] = (),
    min_axis_count: int = 0,
) -> Html:
    """Plot `histogram` of the attribute `name`, stacked by `classes`.

    Numeric bins are vertical bars, with a line at each of `cuts`. Nominal values are horizontal bars. The
    count axis extends to at least `min_axis_count`.
    """
    totals = histogram.counts.sum(axis=1)
    max_total = totals.max(initial=1)
    parts = []
    for label, counts, total in zip(histogram.labels, histogram.counts, totals, strict=True):
        size, title = f"{total / max(min_axis_count, max_total):.1%}", _describe_bar(label, counts, classes)
        if histogram.edges:
            count = tag(
                "small" if total == max_total else f"small.gm-{'long' if max_total > 999 else 'short'}",
                format_quantity(total),
            )
            parts.append(
                tag("div", _build_stacked_bar(counts, f"height:{size}", title), count if total else "")
            )
        else:
            bar = tag(
                "div",
                _build_stacked_bar(counts, f"width:{size}", title),
                tag("small", format_quantity(total)),
            )
            parts += [tag("span", truncate(label, 50)), bar]
    shape, description = (
        "div.gm-vertical-bars" if histogram.edges else "div.gm-horizontal-bars",
        _describe_distribution(histogram, classes),
    )
    bars = tag(
        shape,
        *parts,
        *_build_threshold_lines(histogram, cuts),
        role="img",
        aria_label=f"{name}. {description}",
    )
    rest = f" (and {format_count(histogram.n_omitted, 'rarer value')})" if histogram.n_omitted else ""
    caption = tag("p.gm-muted", f"Instances by {truncate(name, 60)}{rest}")
    return tag("div.gm-spread", bars, _build_axis(histogram), caption)


def _build_threshold_lines(histogram: Histogram, cuts: Sequence[float]) -> list[Html]:
    if not (histogram.edges and len(cuts)):
        return []
    edges = np.array(histogram.edges, float)
    inside = [threshold for threshold in cuts if edges[0] <= threshold <= edges[-1]]
    positions = np.interp(inside, edges, range(len(edges))) / len(histogram.labels)
    return [tag("u", style=f"left:{position:.1%}") for position in positions]


def _build_axis(histogram: Histogram) -> Html:
    """Return tick labels for some bin edges of `histogram`, and for a final bar of missing values."""
    if not histogram.edges:
        return Html()
    n_bars, stride = (
        len(histogram.labels),
        1 + len(histogram.edges) // (3 if len(histogram.edges[-1]) > 6 else 6),
    )
    ticks: dict[float, str] = dict(list(enumerate(histogram.edges))[::stride])
    if n_bars >= len(histogram.edges):
        ticks = {position: text for position, text in ticks.items() if position < len(histogram.edges) - 2}
        ticks[n_bars - 0.5] = histogram.labels[-1]
    return tag(
        "div.gm-axis",
        *(tag("span", text, style=f"left:{index / n_bars:.1%}") for index, text in ticks.items()),
    )


def build_attribute_card(values: pd.Series, body: Histogram | str, role: str = "") -> Html:
    """Return the card of the attribute `values`.

    `body` is its distribution, or the reason why it is not in use. `role` is "class" or "target" for the
    attribute to predict, and otherwise empty.
    """
    missing = values.isna().mean()
    missing_text = (
        "none missing" if not missing else "under 1% missing" if missing < 0.01 else f"{missing:.0%} missing"
    )
    title = tag("b", values.name, tag("span.gm-muted", role and f" · {role}"), title=values.name)
    heading = join_html([title, tag("small.gm-muted", f"{_describe_type(values)} · {missing_text}")])
    if isinstance(body, str):
        status = "Not an attribute. " if values.name == WEIGHT_COLUMN else "Not in use. "
        return tag("div.gm-card.gm-off", heading, tag("p", tag("b", status), body))
    return tag(
        "div.gm-card" + ".gm-target" * bool(role), heading, _build_small_bars(body), _build_ticks(body)
    )


def _describe_type(values: pd.Series) -> str:
    if is_numeric(values):
        return "numeric"
    if values.dtype.kind == "M":
        return "date"
    return f"nominal ({len(values.cat.categories):,})"


def _build_small_bars(histogram: Histogram) -> Html:
    totals = histogram.counts.sum(axis=1)
    bars = (
        _build_stacked_bar(
            counts, f"height:{total / totals.max(initial=1):.0%}", _describe_bar(label, counts)
        )
        for label, counts, total in zip(histogram.labels, histogram.counts, totals, strict=True)
    )
    return tag("div.gm-bars", *bars, role="img", aria_label=_describe_distribution(histogram))


def _build_stacked_bar(counts: np.ndarray, style: str, title: str) -> Html:
    """Return a bar stacked by class. The last of `counts` is for instances with a missing class."""
    colours = [*map(get_class_colour, range(len(counts) - 1)), NEUTRAL]
    parts = (
        tag("i", style=f"flex:{counts[index]};background:{colours[index]}")
        for index in np.flatnonzero(counts)
    )
    return tag("div.gm-stack", *parts, style=style, title=title)


def _describe_bar(label: str, counts: np.ndarray, classes: Sequence[Hashable] = ()) -> str:
    class_counts = [
        f"{format_quantity(count)} {name}" for count, name in zip(counts, classes, strict=False) if count
    ]
    return f"{label}: {format_count(counts.sum(), 'instance')}" + f" ({format_list(class_counts, 6)})" * bool(
        class_counts
    )


def _describe_distribution(histogram: Histogram, classes: Sequence[Hashable] = ()) -> str:
    bars = zip(histogram.labels, histogram.counts, strict=True)
    filled = [_describe_bar(label, counts, classes) for label, counts in bars if counts.any()]
    return "; ".join(filled) or "No instance has a value."


def _build_ticks(histogram: Histogram) -> Html:
    if not histogram.edges and len(histogram.labels) <= MAX_LABELLED_BARS:
        return tag("div.gm-ticks.gm-each", *(tag("span", label) for label in histogram.labels))
    ends = histogram.extent or histogram.labels
    return tag("div.gm-ticks", tag("span", ends[0]), tag("span", ends[-1]))
