"""The colours, legend and axes that the charts of an exploration share."""

from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, FloatArray
from core.explore.attributes import JITTER, Attribute
from core.figures.markup import Html, swatch, tag
from core.figures.style import NEUTRAL, create_axis, get_class_colour
from core.figures.what_if.axes import create_axis_layout
from core.formatting import truncate

_ORDERED_COLOURS = ("#6A51B8", "#2B8FBF", "#4FB86A", "#E6B000")  # by rising lightness, as in viridis
MAX_LEGEND_ENTRIES = 20
AXIS_MARGIN = 0.05  # of an attribute's range


def get_group_colour(groups: Attribute, label: int) -> str:
    """Return the colour of the category `label` of `groups`: a class, or a bin of a numeric target."""
    if not groups.categories:
        return get_class_colour(0)
    if label == MISSING_CODE or (groups.has_other_category and label == len(groups.categories) - 1):
        return NEUTRAL
    return _ORDERED_COLOURS[label] if groups.is_binned else get_class_colour(label)


def get_group_name(groups: Attribute, label: int) -> str:
    """Return the name of the category `label` of `groups`."""
    if not groups.categories:
        return "All instances"
    return "missing" if label == MISSING_CODE else groups.categories[label]


def build_group_legend(groups: Attribute, *extra_entries: Html) -> Html:
    """Return the legend of the categories of `groups` that occur, followed by `extra_entries`."""
    if not groups.categories:
        return tag("div.gm-legend")
    present = np.flatnonzero(np.bincount(groups.codes - MISSING_CODE)) + MISSING_CODE
    labels = sorted(present.tolist(), key=lambda label: label == MISSING_CODE)
    entries = [swatch(get_group_colour(groups, label), get_group_name(groups, label)) for label in labels]
    if len(entries) > MAX_LEGEND_ENTRIES:
        entries[MAX_LEGEND_ENTRIES:] = [tag("span", f"and {len(entries) - MAX_LEGEND_ENTRIES} more")]
    title = tag("span.gm-muted", f"{truncate(groups.name)}:")
    return tag("div.gm-legend" + ".gm-dense" * (len(entries) > 8), title, *entries, *extra_entries)


def build_group_counts(groups: Attribute, max_entries: int = 4) -> Html:
    """Return the row counts of the `max_entries` most frequent categories of `groups`."""
    if not groups.categories:
        return Html()
    labels, counts = np.unique_counts(groups.codes)
    entries = [
        swatch(
            get_group_colour(groups, labels[index]),
            f"{truncate(get_group_name(groups, labels[index]), 16)}: {counts[index]:,}",
        )
        for index in np.argsort(-counts, kind="stable")[:max_entries]
    ]
    return tag("div.gm-legend.gm-dense", *entries, "…" * (len(labels) > max_entries))


def compute_positions(attribute: Attribute, seed: int) -> FloatArray:
    """Return the axis coordinates of `attribute`. Discrete values get random jitter from `seed`."""
    if not attribute.is_discrete:
        return attribute.values
    return attribute.values + np.random.default_rng(seed).uniform(-JITTER, JITTER, len(attribute.values))


def compute_axis_range(attribute: Attribute) -> tuple[float, float]:
    """Return the range of an axis that shows every value of `attribute`."""
    low, high = attribute.extent
    margin = 0.5 if attribute.is_discrete else AXIS_MARGIN * (high - low) or 1
    return low - margin, high + margin


def build_axis(attribute: Attribute) -> dict[str, Any]:
    """Return the Plotly axis of `attribute`."""
    if attribute.categories:
        layout = create_axis_layout(pd.Index(attribute.categories, name=attribute.name), False, 20, 16)
        return layout | {"range": compute_axis_range(attribute), "showgrid": False}
    axis_type = "date" if attribute.is_date else "linear"
    return create_axis(
        truncate(attribute.name, 40),
        type=axis_type,
        range=compute_axis_range(attribute),
        zeroline=False,
        showgrid=not attribute.is_discrete,
        dtick=1 if attribute.is_discrete else None,
    )
