"""Plots before and after a step, side by side: one attribute's histogram, or a scatter plot of two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.data.encoding import MISSING_CODE, Target, is_numeric
from core.data.histogram import Histogram, compute_histogram
from core.figures.distributions import get_context_classes, plot_distribution
from core.figures.markup import Html, join_html, tag
from core.figures.style import NEUTRAL, create_figure, escape_plotly, get_class_colour
from core.formatting import format_count, truncate
from core.prepare.stage import Stage

HEIGHT = 250
MAX_POINTS = 1_000


@dataclass(frozen=True)
class Panel:
    """The Plotly `traces` and axes of one side of a plot."""

    traces: Sequence[dict[str, Any]]
    xaxis: dict[str, Any]
    yaxis: dict[str, Any]


def draw_histograms(stage: Stage, old: str, new: str, cuts: Sequence[float] = ()) -> Html:
    """Draw the column `old` before `stage`, with its `cuts` marked, and the column `new` after it.

    The two share their bins if they have a common scale, so that differences are visible.
    """
    columns = stage.before.table[old], stage.after.table[new]
    targets = get_stage_classes(stage)
    if old == new and _have_common_scale(*columns):
        distributions = _count_on_shared_bins(columns, targets)
    else:
        distributions = [compute_histogram(*side) for side in zip(columns, targets, strict=True)]
    if any(values.hasnans for values in columns):
        distributions = [
            _append_missing_bar(*side) for side in zip(distributions, columns, targets, strict=True)
        ]
    is_same_scale = distributions[0].labels == distributions[1].labels
    max_count = (
        max(histogram.counts.sum(axis=1).max(initial=0) for histogram in distributions)
        if is_same_scale
        else 0
    )
    before = plot_distribution(distributions[0], old, targets[0].classes, cuts, max_count)
    after = plot_distribution(distributions[1], new, targets[0].classes, (), max_count)
    sides = zip(_build_titles(stage), (before, after), strict=True)
    return tag("div.gm-sides", *(tag("div", title, chart) for title, chart in sides))


def draw_scatter_plots(stage: Stage, old: Sequence[str], new: Sequence[str]) -> go.Figure:
    """Plot the (x, y) columns `old` before `stage`, and `new` after it. With no y, it is the row number."""
    rows = np.random.default_rng(0).permutation(len(stage.after.table))[:MAX_POINTS]
    target, _ = get_stage_classes(stage)
    before = _build_scatter_panel(stage.before.table[list(old)].iloc[rows], target, rows)
    after = _build_scatter_panel(stage.after.table[list(new)].iloc[rows], target, rows)
    return _join_panels(stage, before, replace(after, yaxis={"matches": "y"}) if old == new else after)


def get_stage_classes(stage: Stage) -> tuple[Target, Target]:
    """Return the classes before and after `stage` in one encoding, so that their colours agree."""
    if stage.step and stage.step.is_training_only:  # it may add rows and change classes
        sides = replace(stage.before, table=pd.concat([stage.before.table, stage.after.table]))
        target, row_count = get_context_classes(sides), len(stage.before.table)
        return replace(target, labels=target.labels[:row_count]), replace(
            target, labels=target.labels[row_count:]
        )
    context = stage.before if stage.change.rows_removed else stage.after
    target, index = get_context_classes(context), context.table.index
    before, after = (
        target.labels[index.get_indexer(side.table.index)] for side in (stage.before, stage.after)
    )
    return Target(target.classes, before), Target(target.classes, after)


def _have_common_scale(old: pd.Series, new: pd.Series) -> bool:
    if not (is_numeric(old) and is_numeric(new)):
        return False
    if len(old) != len(new):
        return True
    return bool(old.min() <= new.min() <= new.max() <= old.max() and old.std() < 2 * new.std())


def _count_on_shared_bins(columns: Sequence[pd.Series], targets: Sequence[Target]) -> list[Histogram]:
    """Count both sides in one histogram, by giving the second side class codes of its own."""
    width = len(targets[0].classes) + 1
    labels = np.concatenate([target.labels % width + side * width for side, target in enumerate(targets)])
    combined = compute_histogram(pd.concat(columns), Target(tuple(range(2 * width)), labels))
    return [replace(combined, counts=combined.counts[:, start : start + width]) for start in (0, width)]


def _append_missing_bar(histogram: Histogram, values: pd.Series, target: Target) -> Histogram:
    width = histogram.counts.shape[1]
    missing_counts = np.bincount(target.labels[values.isna()] % width, minlength=width)
    spacer_count = 2 if histogram.edges else 0  # empty bars, which separate it from the numeric bins
    counts = np.vstack([histogram.counts, np.zeros((spacer_count, width), int), missing_counts])
    return replace(histogram, labels=(*histogram.labels, *[""] * spacer_count, "missing"), counts=counts)


def _build_titles(stage: Stage) -> list[Html]:
    """The titles use only markup that Plotly reads too."""
    sides = {"Before:": stage.before, "After:": stage.after}
    return [
        join_html([tag("b", side), " ", format_count(len(context.table), "instance")])
        for side, context in sides.items()
    ]


def _build_scatter_panel(table: pd.DataFrame, target: Target, rows: np.ndarray) -> Panel:
    x = table.iloc[:, 0].to_numpy()
    y = table.iloc[:, 1].to_numpy() if table.shape[1] > 1 else rows + 1
    labels = target.labels[rows]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": x[labels == label],
            "y": y[labels == label],
            "name": "no class" if label == MISSING_CODE else escape_plotly(target.classes[label]),
            "marker": {
                "color": NEUTRAL if label == MISSING_CODE else get_class_colour(label),
                "size": 5,
                "opacity": 0.7,
            },
        }
        for label in np.unique(labels)
    ]
    axes = [{"title": {"text": escape_plotly(truncate(name))}} for name in [*table.columns, "instance"]]
    return Panel(traces, axes[0], axes[1])


def _join_panels(stage: Stage, before: Panel, after: Panel) -> go.Figure:
    traces = [*before.traces, *(trace | {"xaxis": "x2", "yaxis": "y2"} for trace in after.traces)]
    title_position = {"y": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    titles = zip(_build_titles(stage), (0, 0.55), strict=True)
    return create_figure(
        traces,
        HEIGHT,
        showlegend=False,
        annotations=[{"text": title, "x": x, "showarrow": False, **title_position} for title, x in titles],
        xaxis=before.xaxis | {"domain": [0, 0.45]},
        yaxis=before.yaxis,
        xaxis2=after.xaxis | {"domain": [0.55, 1], "anchor": "y2"},
        yaxis2=after.yaxis | {"anchor": "x2"},
    )
