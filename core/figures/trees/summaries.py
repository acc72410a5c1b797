"""Summaries of a whole tree: its rules, attribute importance and the overfitting curve."""

from collections.abc import Hashable, Sequence

import pandas as pd
import plotly.graph_objects as go

from core.figures.markup import Html, row, swatch, table, tag
from core.figures.style import NEUTRAL, create_figure, escape_plotly, get_class_colour, get_model_colour
from core.figures.trees.conditions import format_conjunction
from core.formatting import format_number, format_percent, format_quantity, truncate
from core.study.tree_analysis import TreeScore
from core.trees.explaining.rules import Rule

MAX_RULES = 200
MAX_BARS = 15


def build_rule_table(rules: Sequence[Rule], classes: Sequence[Hashable]) -> Html:
    """Return a table of `rules` with coverage and accuracy. `classes` is empty for a numeric target."""
    rows = []
    for index, rule in enumerate(rules[:MAX_RULES]):
        premise = format_conjunction(rule.conditions) or ("otherwise" if index else "always")
        if rule.accuracy is None:
            cells: list[object] = [
                format_number(rule.answer) if isinstance(rule.answer, float) else rule.answer,
                format_quantity(rule.weight),
                format_percent(rule.coverage),
            ]
        else:
            consequent = swatch(get_class_colour(classes.index(rule.answer)), rule.answer)
            cells = [
                consequent,
                format_quantity(rule.weight),
                format_percent(rule.coverage),
                format_percent(rule.accuracy),
            ]
        rows.append(row(premise, *cells))
    if len(rules) > MAX_RULES:
        rows.append(
            row(tag("span.gm-muted", f"and {len(rules) - MAX_RULES:,} more, which are in Weka's text"))
        )
    return table(
        ["If", "Then", "Instances", "Coverage", *["Accuracy"] * bool(classes)],
        rows,
        ".gm-tight.gm-tree-rules",
    )


def plot_importance(importance: pd.Series, kind: str) -> go.Figure:
    """Plot the highest values of `importance`, indexed by attribute, in the colour of the model `kind`."""
    top = importance.sort_values(ascending=False, kind="stable").head(MAX_BARS)
    positions = list(range(len(top)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": top.tolist(),
        "y": positions,
        "text": [format_percent(fraction) if fraction else "not used" for fraction in top],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": get_model_colour(kind)},
        "hoverinfo": "none",
    }
    names = {"tickvals": positions, "ticktext": [escape_plotly(truncate(name)) for name in top.index]}
    return create_figure(
        [bars],
        60 + 29 * len(top),
        xaxis={"visible": False, "range": [0, 1.22 * top.max() or 1]},
        yaxis={**names, "autorange": "reversed", "showgrid": False, "zeroline": False},
    )


def plot_overfitting(
    points: Sequence[TreeScore], current: TreeScore, kind: str, is_numeric: bool, size_unit: str = "leaves"
) -> go.Figure:
    """Plot the training and cross-validated scores of `points` against their size, in `size_unit`.

    `current` is circled, and the model `kind` sets the colour. Scores are RMSE if `is_numeric`, otherwise
    accuracy.
    """
    points = sorted(points, key=lambda point: point.n_leaves)
    style = ",.4~g" if is_numeric else ".1%"
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": [point.n_leaves for point in points],
            "y": [getattr(point, score) for point in points],
            "customdata": [point.setting for point in points],
            "line": {"color": colour, "width": 3, "dash": dash},
            "marker": {"size": 9},
            "hovertemplate": f"%{{customdata}}: %{{x:,}} {size_unit}, %{{y:{style}}}",
        }
        for name, score, colour, dash in (
            ("Training set", "training_score", NEUTRAL, "dot"),
            ("Cross-validation", "validation_score", get_model_colour(kind), "solid"),
        )
    ]
    current_marker = {
        "type": "scatter",
        "mode": "markers",
        "name": "Your settings",
        "x": [current.n_leaves] * 2,
        "y": [current.training_score, current.validation_score],
        "marker": {"size": 20, "symbol": "circle-open", "color": get_class_colour(5), "line": {"width": 3}},
        "hoverinfo": "skip",
    }
    is_wide = points[-1].n_leaves > 30 * points[0].n_leaves
    return create_figure(
        [*lines, current_marker],
        470,
        xaxis={
            "title": {"text": size_unit.capitalize()},
            **({"type": "log", "dtick": "D2"} if is_wide else {}),
        },
        yaxis={
            "title": {"text": "Root mean squared error" if is_numeric else "Accuracy"},
            "tickformat": style,
        },
    )
