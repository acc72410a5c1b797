"""Log-odds and probabilities, and their comparison with multi-response linear regression."""

from collections.abc import Hashable, Sequence
from math import ceil

import numpy as np
import plotly.graph_objects as go
from scipy.special import expit

from core.data.encoding import FloatArray
from core.figures.markup import Html, row, swatch, table, tag
from core.figures.precision import format_normalisation, parse_number
from core.figures.regression.terms import format_coefficient
from core.figures.regression.traces import create_line_trace, create_scatter_trace, sample_indices
from core.figures.style import NEUTRAL, create_axis, create_figure, get_class_colour, get_model_colour
from core.formatting import format_fixed, format_probability, format_set, truncate
from core.models.linear.equations import WeightedSum
from core.models.linear.separation import Separation

MAX_CLASSES = 6
INVALID_COLOUR = "#D5480E"


def format_logistic_probability(value: float) -> str:
    """Format `value`, never as 0 or 1: the logistic function reaches them only by rounding."""
    return "under 0.0001" if value < 1e-4 else format_probability(min(value, 1 - 1e-12))


def render_logistic_curve(log_odds: float, label: int, name: str, title_suffix: str) -> Html:
    """Return the logistic function with `log_odds` marked, for class `label` named `name`.

    It is an HTML clip path, which renders faster than a chart. `title_suffix` follows the title.
    """
    axis_limit, probability = max(5, ceil(1.2 * abs(log_odds))), float(expit(log_odds))
    x_values = np.union1d(
        np.linspace(-axis_limit, axis_limit, 21), np.linspace(-6, 6, 49).clip(-axis_limit, axis_limit)
    )
    curve = np.array([50 + 50 * x_values / axis_limit, 100 - 100 * expit(x_values)])
    dx, dy = np.gradient(curve, axis=1)
    normal_offsets = 0.5 * np.array([-dy, dx]) / np.hypot(dx, dy)
    outline = np.hstack([curve + normal_offsets, (curve - normal_offsets)[:, ::-1]])
    polygon = ",".join(f"{x:.2f}% {y:.2f}%" for x, y in outline.T)
    x_percent = 50 + 50 * log_odds / axis_limit
    marker_style = f"width:{x_percent:.2f}%;height:{100 * probability:.2f}%;color:{get_class_colour(label)}"
    value = tag("b.gm-upper" if probability > 0.5 else "b", format_logistic_probability(probability))
    plot = tag(
        "div.gm-s-plot",
        tag("div.gm-s-line", style=f"clip-path:polygon({polygon})"),
        tag("div.gm-s-case", tag("i"), value, style=marker_style),
        *(tag("small", tick, style=f"bottom:{tick:.0%}") for tick in (0, 0.5, 1)),
    )
    ticks = tag("div.gm-ticks", *(tag("span", tick) for tick in (f"−{axis_limit:,}", 0, f"+{axis_limit:,}")))
    titles = tag("p", f"Probability of {name}{title_suffix}"), tag("p", f"Log-odds of {name}")
    alt = (
        f"The logistic function maps log-odds of {format_coefficient(log_odds)} to a probability of "
        f"{format_logistic_probability(probability)}."
    )
    return tag("div.gm-s-curve", titles[0], plot, ticks, titles[1], role="img", aria_label=alt)


def select_top_classes(scores: FloatArray) -> list[int]:
    """Return the labels of the `MAX_CLASSES` highest `scores`, in declared order."""
    return sorted(np.argsort(-scores, kind="stable")[:MAX_CLASSES].tolist())


def render_softmax_table(explanation: WeightedSum) -> Html:
    """Return each class's odds in `explanation`, normalised by their sum."""
    classes, totals = explanation.equations.outputs, explanation.totals
    labels = [label for label in select_top_classes(explanation.predictions) if np.isfinite(totals[label])]
    odds, total = format_normalisation(totals, labels)
    rows = [
        row(
            swatch(get_class_colour(label), classes[label]),
            # An absolute error in the log-odds is a relative error in the odds.
            format_fixed(totals[label], max(4, len(parse_number(text).as_tuple().digits))).replace("-", "−"),
            text,
            format_logistic_probability(explanation.predictions[label]),
        )
        for label, text in zip(labels, odds, strict=True)
    ]
    rows.append(row(f"All {np.isfinite(totals).sum()} classes", "", total, "1", classes=".gm-total"))
    return table(["", "Log-odds", "Odds", "Probability: odds ÷ their sum"], rows, ".gm-weighted")


def describe_separation(separation: Separation) -> str:
    """Describe the perfect or partial `separation`, and its effect on the coefficients."""
    if separation.pairs:
        (first, second), n_more = separation.pairs[0], len(separation.pairs) - 1
        more = f", and likewise {n_more:,} more pair{'s' * (n_more > 1)}" if n_more else ""
        cause = f"a linear boundary separates {truncate(first)} from {truncate(second)}{more}"
        effect = "A steeper curve always fits better, so only the ridge keeps the coefficients finite."
        return f"Perfect separation: {cause}. {effect}"
    separated = separation.categories[0]
    names = [truncate(name) for name in separated.absent]
    absent = names[0] if len(names) == 1 else f"in {format_set(names, 3)}"
    cause = f"no instance with {truncate(separated.column.name)} = {truncate(separated.category)} is {absent}"
    return f"Partial separation: {cause}. Only the ridge keeps such a value's coefficient finite."


def is_outside_unit_interval(outputs: FloatArray) -> np.ndarray:
    """Return which `outputs` lie outside 0 to 1, with a tolerance for rounding and the ridge."""
    return (outputs < -1e-6) | (outputs > 1 + 1e-6)


def plot_linear_against_logistic(
    outputs: FloatArray, logistic: FloatArray, instance_outputs: tuple[float, float], name: str
) -> go.Figure:
    """Plot linear `outputs` and `logistic` probabilities of class `name` against the linear outputs.

    `instance_outputs` holds both for the selected instance.
    """
    indices = sample_indices(outputs)
    x, outside = outputs[indices], is_outside_unit_interval(outputs[indices])
    low, high = min(x.min(), instance_outputs[0], 0) - 0.1, max(x.max(), instance_outputs[0], 1) + 0.1
    instance_marker = {
        "size": 16,
        "symbol": "circle-open",
        "color": get_class_colour(0),
        "line": {"width": 3},
    }
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "fillcolor": INVALID_COLOUR, "opacity": 0.09}
    return create_figure(
        [
            create_line_trace([low, high], [low, high], NEUTRAL, width=3)
            | {"name": "Linear", "showlegend": True},
            create_scatter_trace(x, logistic[indices], get_model_colour("Logistic"), "Logistic"),
            create_scatter_trace(x[outside], x[outside], INVALID_COLOUR, "Outside 0 to 1", symbol="x"),
            {
                "x": [instance_outputs[0]] * 2,
                "y": list(instance_outputs),
                "mode": "markers",
                "marker": instance_marker,
                "name": "This instance",
            },
        ],
        330,
        xaxis=create_axis("Output of linear regression"),
        yaxis=create_axis(f"“Probability” of {name}", range=[low, high]),
        shapes=[band | {"y0": y0, "y1": y1, "line": {"width": 0}} for y0, y1 in ((low, 0), (1, high))],
    )


def render_output_table(classes: Sequence[Hashable], linear: WeightedSum, logistic: FloatArray) -> Html:
    """Return one instance's `linear` outputs and `logistic` probabilities for the top `classes`."""
    rows = [
        row(
            swatch(get_class_colour(label), classes[label]),
            format_coefficient(linear.totals[label])
            + " (invalid)" * bool(is_outside_unit_interval(linear.totals)[label]),
            format_probability(linear.predictions[label]),
            format_logistic_probability(logistic[label]),
        )
        for label in select_top_classes(linear.totals)
    ]
    return table(["This instance", "Linear", "Clipped at 0 and normalised", "Logistic"], rows, ".gm-weighted")
