"""The scatter plot of rules, and the chart of a population's fitness."""

import plotly.graph_objects as go

from core.association.rule_generation import Rules
from core.data.encoding import FloatArray
from core.figures.point_thinning import thin_points
from core.figures.rules.listing import format_sides
from core.figures.style import NEUTRAL, create_axis, create_figure, escape_plotly, get_class_colour

MAX_POINTS = 600
LIFT_COLOURS = ["#9CC7EA", "#2B83C6", "#AA4499", "#E69F00"]  # visible in the light and the dark theme


def plot_rules(rules: Rules) -> go.Figure:
    """Plot confidence against support. Of overlapping `rules`, the one with the highest lift is drawn."""
    rules = rules.sort_by("lift")
    rules = rules[thin_points(rules.support, rules.confidence, max_points=MAX_POINTS)[::-1]]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": rules.support,
        "y": rules.confidence,
        "text": [
            "{}<br>→ {}".format(*map(escape_plotly, format_sides(rules, index, 30)))
            for index in range(len(rules))
        ],
        "hovertemplate": "%{text}<br>support %{x:.3~%}, confidence %{y:.1%}, "
        "lift %{marker.color:.2f}<extra></extra>",
        "marker": {
            "color": rules.lift,
            "colorscale": LIFT_COLOURS,
            "size": 12 if len(rules) < 200 else 7,
            "opacity": 0.85,
            "colorbar": {"title": {"text": "Lift"}, "thickness": 12},
        },
    }
    x_axis, y_axis = (create_axis(title, tickformat=".3~%") for title in ("Support", "Confidence"))
    return create_figure(
        [trace], 440, hovermode="closest", xaxis=x_axis, yaxis=y_axis, margin={"t": 16, "r": 110}
    )


def plot_fitness(fitness: FloatArray) -> go.Figure:
    """Plot `fitness`, which has the best and the mean value of each generation."""
    mode = "lines" if len(fitness) > 12 else "lines+markers"
    series = [("Best individual", get_class_colour(0)), ("Population mean", NEUTRAL)]
    traces = [
        {"type": "scatter", "mode": mode, "y": fitness[:, column], "name": name, "line": {"color": colour}}
        for column, (name, colour) in enumerate(series)
    ]
    return create_figure(
        traces, 210, hovermode="x", xaxis=create_axis("Generation"), yaxis=create_axis("Fitness")
    )
