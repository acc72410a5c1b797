"""An ensemble's cross-validated score, against its number of members or beside those of its members."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.figures.style import NEUTRAL, create_axis, create_figure, escape_plotly, get_model_colour
from core.formatting import format_count, format_number, format_percent, truncate
from core.study.ensembles import EnsembleScores


def format_score(score: float, is_numeric: bool) -> str:
    """Format `score`, which is an RMSE if `is_numeric` and otherwise an accuracy."""
    return format_number(score) if is_numeric else format_percent(score)


def describe_stages(scores: EnsembleScores, noun: str, is_numeric: bool) -> str:
    """Return the headline that compares all members in `scores` with an average one, called a `noun`."""
    combined, single = (
        format_score(score, is_numeric) for score in (scores.stages[-1], scores.members.mean())
    )
    start = f"Cross-validated {'RMSE' if is_numeric else 'accuracy'} is {combined}"
    if len(scores.members) == 1:
        return f"{start} with one {noun}."
    return f"{start} with {format_count(len(scores.members), noun)}, and {single} for an average one."


def describe_member_scores(scores: EnsembleScores, is_numeric: bool) -> str:
    """Return the headline that compares the ensemble in `scores` with its best member."""
    best = scores.members.min() if is_numeric else scores.members.max()
    combined_text, best_text = (format_score(score, is_numeric) for score in (scores.stages[-1], best))
    metric = "RMSE" if is_numeric else "accuracy"
    return f"Cross-validated {metric} is {combined_text} together, and {best_text} for the best member."


def plot_stages(scores: EnsembleScores, kind: str, is_numeric: bool) -> go.Figure:
    """Plot `scores` against the number of members, in the colour of the model `kind`."""
    style = ",.4~g" if is_numeric else ".1%"
    traces = [
        {
            "type": "scatter",
            "mode": mode,
            "name": name,
            "x": np.arange(1, len(values) + 1),
            "y": values,
            "line": {"color": colour, "width": 3},
            "marker": {"color": colour, "size": 8 if len(values) <= 30 else 5},
            "hovertemplate": f"{hover}: %{{y:{style}}}<extra></extra>",
        }
        for name, values, mode, colour, hover in (
            ("Member n alone", scores.members, "markers", NEUTRAL, "Member %{x}"),
            (
                "The first n members together",
                scores.stages,
                "lines+markers" if len(scores.stages) <= 30 else "lines",
                get_model_colour(kind),
                "Members 1 to %{x}",
            ),
        )
    ]
    return create_figure(
        traces,
        440,
        xaxis=create_axis("Number of members, n", **({"dtick": 1} if len(scores.stages) <= 12 else {})),
        yaxis=create_axis("Root mean squared error" if is_numeric else "Accuracy", tickformat=style),
    )


def plot_member_scores(
    scores: EnsembleScores, names: Sequence[str], kind: str, is_numeric: bool
) -> go.Figure:
    """Plot the `scores` of the members called `names`, and of their ensemble in the colour of `kind`."""
    values = [*scores.members.tolist(), float(scores.stages[-1])]
    positions, labels = list(range(len(values))), [*names[: len(scores.members)], "The ensemble"]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": positions,
        "text": [format_score(value, is_numeric) for value in values],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [NEUTRAL] * len(scores.members) + [get_model_colour(kind)]},
        "hoverinfo": "none",
    }
    ticks = {"tickvals": positions, "ticktext": [escape_plotly(truncate(label, 36)) for label in labels]}
    return create_figure(
        [bars],
        min(80 + 55 * len(values), 440),
        xaxis={"visible": False, "range": [0, 1.15 * max(values) or 1]},
        yaxis={**ticks, "autorange": "reversed", "showgrid": False, "zeroline": False},
    )
