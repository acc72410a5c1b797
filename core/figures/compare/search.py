"""A parameter search as a heat map of its inner cross-validation."""

import numpy as np
import plotly.graph_objects as go

from core.evaluation.metrics import AnyScores, NumericScores
from core.figures.style import create_axis, create_figure, escape_plotly
from core.formatting import format_list, format_number, format_percent
from core.models.meta.parameter_search import ParameterSearch

HEIGHT = 340
MAX_LABELLED_CELLS = 120
_COLOUR_SCALE = [[0, "#eef4fa"], [1, "#5aa6dc"]]  # dark text is legible on all of it, in either theme


def plot_search_heat_map(search: ParameterSearch, is_numeric: bool) -> go.Figure:
    """Plot the inner score of the fitted `search` over its first two parameters, and frame the best cell.

    A third parameter has its best value. The score is the RMSE if `is_numeric`, or else the accuracy.
    """
    best = [values.index(search.best_params_[parameter.name]) for parameter, values in search.axes_]
    errors = np.atleast_2d(search.errors_[:, :, best[2]].T if len(best) > 2 else search.errors_.T)
    axes = [
        create_axis(parameter.label)
        | {
            "tickvals": list(range(len(values))),
            "ticktext": [escape_plotly(parameter.format_value(value)) for value in values],
            "showgrid": False,
            "zeroline": False,
        }
        for parameter, values in search.axes_[:2]
    ]
    labels = [[_format_score(error, is_numeric) for error in line] for line in errors.tolist()]
    trace = {
        "type": "heatmap",
        "name": "Inner RMSE" if is_numeric else "Inner accuracy",
        "z": (errors if is_numeric else 1 - errors).tolist(),
        "text": labels,
        "texttemplate": "%{text}" if errors.size <= MAX_LABELLED_CELLS else "",
        "textfont": {"color": "#14202b"},
        "hovertemplate": "%{text}<extra></extra>",
        "colorscale": _COLOUR_SCALE,
        "reversescale": is_numeric,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    x, y = [*best, 0][:2]
    frame = {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    frame["line"] = {"color": "#d5480e", "width": 3}
    yaxis = axes[1] if len(axes) > 1 else {"visible": False}
    return create_figure([trace], HEIGHT, xaxis=axes[0], yaxis=yaxis, shapes=[frame], showlegend=False)


def describe_selection(search: ParameterSearch, is_numeric: bool) -> str:
    """Describe the combination that the fitted `search` selected. See `plot_search_heat_map`."""
    settings = [
        f"{item.label} = {item.format_value(search.best_params_[item.name])}" for item, _ in search.axes_
    ]
    return (
        f"On all training instances, {search.folds} inner folds select {format_list(settings, 3)}: "
        f"{'RMSE' if is_numeric else 'accuracy'} {_format_score(search.errors_.min(), is_numeric)}. "
        "That figure is optimistic, as it is the best of those tried."
    )


def describe_nested_score(scores: AnyScores, validation: str) -> str:
    """Describe the `scores` of a search that was repeated in each training set of the `validation`."""
    if isinstance(scores, NumericScores):
        score = f"RMSE {format_number(scores.root_mean_squared_error)}"
    else:
        score = f"accuracy {format_percent(scores.accuracy)}"
    return f"With the search repeated inside each training set: {score}, from {validation}."


def _format_score(error: float, is_numeric: bool) -> str:
    return format_number(error) if is_numeric else format_percent(1 - error)
