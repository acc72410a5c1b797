"""Selection inside cross-validation: how often each attribute is chosen, and the score by the number kept."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from core.figures.markup import Html, row, table
from core.figures.selection.labels import (
    SELECTED_COLOUR,
    Numbers,
    build_attribute_label,
    build_score_bar,
    format_model_score,
    format_names,
)
from core.figures.style import NEUTRAL, create_axis, create_figure
from core.formatting import format_count
from core.selection.selector import Selection
from core.study.attribute_selection import MAX_CURVE_POINTS, SelectionCurve


def count_selections(selections: Sequence[Selection], count: int | None) -> list[tuple[str, int]]:
    """Return each attribute's number of `selections`, highest first. A ranking selects its top `count`."""
    counts = Counter(dict.fromkeys(selections[0].names, 0))
    for selection in selections:
        indices = selection.indices if count is None else selection.ranking[:count]
        counts.update(selection.names[index] for index in indices)
    return counts.most_common()


def describe_frequencies(counts: Sequence[tuple[str, int]], fold_count: int) -> str:
    """Return the headline for `counts`, from `count_selections` on `fold_count` folds."""
    stable = [name for name, count in counts if count == fold_count]
    if not stable:
        return f"No attribute is selected in all {fold_count:,} folds."
    unstable_count = sum(0 < count < fold_count for _, count in counts)
    others = f"Selected in only some: {unstable_count:,} more." if unstable_count else "The folds agree."
    return f"Selected in all {fold_count:,} folds: {format_names(stable)}. {others}"


def build_frequency_table(counts: Sequence[tuple[str, int]], fold_count: int, numbers: Numbers) -> Html:
    """Return a bar for each of `counts`, out of `fold_count` folds."""
    rows = (
        row(
            build_attribute_label(name, numbers),
            build_score_bar(
                f"{count:,} of {fold_count:,}",
                count / fold_count,
                count == fold_count,
                is_wide=True,
            ),
        )
        for name, count in counts
    )
    return table(["Attribute", "Folds that select it"], rows, ".gm-selection")


def describe_curve(curve: SelectionCurve) -> str:
    """Return the headline for `curve`."""
    best, full = (
        format_model_score(curve.scores[index], curve.is_numeric) for index in (curve.best_index, -1)
    )
    claim = "RMSE is lowest" if curve.is_numeric else "accuracy is highest"
    if (count := curve.counts[curve.best_index]) == curve.counts[-1]:
        return f"Cross-validated {claim} with no attribute left out: {full}."
    return (
        f"Cross-validated {claim} with {format_count(count, 'attribute')}: {best}, "
        f"against {full} with all {curve.counts[-1]:,}."
    )


def draw_curve(curve: SelectionCurve, count: int) -> go.Figure:
    """Return the score by the number of attributes, with a line at `count` and one at the score with all."""
    is_logarithmic = curve.counts[-1] > 2 * MAX_CURVE_POINTS
    traces: list[dict[str, Any]] = [
        {
            "name": "Top attributes of each fold",
            "x": curve.counts,
            "y": curve.scores,
            "mode": "lines+markers",
            "line": {"color": SELECTED_COLOUR, "width": 3},
            "marker": {"size": 8},
            "hovertemplate": f"%{{x}} kept: %{{y:{'.4g' if curve.is_numeric else '.1%'}}}<extra></extra>",
        },
        {
            "name": "All attributes",
            "x": [1, curve.counts[-1]],
            "y": [curve.scores[-1]] * 2,
            "mode": "lines",
            "line": {"color": NEUTRAL, "dash": "dash"},
            "hoverinfo": "skip",
        },
    ]
    scale = {"type": "log"} if is_logarithmic else {"dtick": 1 + (curve.counts[-1] > MAX_CURVE_POINTS)}
    marker = {"x0": count, "x1": count, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return create_figure(
        [trace | {"type": "scatter"} for trace in traces],
        height=400,
        xaxis=create_axis("Attributes kept", showgrid=False, **scale),
        yaxis=create_axis("RMSE") if curve.is_numeric else create_axis("Accuracy", tickformat=".1~%"),
        shapes=[{"type": "line", "line": {"color": "rgba(136,136,136,0.3)", "width": 10}, **marker}],
    )
