"""One round of boosting: the instance weights, and the calculation of the error and the vote weight."""

from math import log

import numpy as np
import plotly.graph_objects as go

from core.ensembles.boosting import ERROR_TOLERANCE, BoostedEnsemble
from core.figures.markup import Html, fraction, join_html, tag
from core.figures.precision import format_operands, get_tolerance
from core.figures.style import NEUTRAL, create_axis, create_figure, get_class_colour
from core.formatting import format_count, format_number, format_percent

MAX_POINTS = 1000


def describe_round(ensemble: BoostedEnsemble, index: int) -> str:
    """Return the headline for the round at `index` of `ensemble`."""
    boosting_round = ensemble.rounds_[index]
    error = format_percent(boosting_round.error)
    if boosting_round.factor is None:
        return f"The first member's error is {error}, so boosting stops at once."
    return (
        f"Round {index + 1} of {len(ensemble.rounds_):,} has a weighted error of {error}, "
        f"so its vote weight is {format_number(boosting_round.vote, 3)}."
    )


def describe_stopping(ensemble: BoostedEnsemble) -> str:
    """Return why `ensemble` has fewer rounds than its limit, or an empty string."""
    if (error := ensemble.stopping_error_) is None:
        return ""
    number = len(ensemble.rounds_) + (ensemble.rounds_[0].factor is not None)
    if error < ERROR_TOLERANCE:
        return f"Boosting stopped in round {number}, whose member makes no error, so no weight would change."
    limit = ensemble.class_multiplier_ / (ensemble.class_multiplier_ + 1)
    return (
        f"Boosting stopped in round {number}, whose error of {format_percent(error)} "
        f"is not below {format_percent(limit)}."
    )


def plot_weights(ensemble: BoostedEnsemble, index: int) -> go.Figure:
    """Plot each instance's weight in the round at `index` of `ensemble`, marking the misclassified ones."""
    boosting_round, weights = ensemble.rounds_[index], ensemble.rounds_[index].weights
    visible = np.unique(np.linspace(0, len(weights) - 1, min(len(weights), MAX_POINTS)).round().astype(int))
    size = 12 if len(visible) <= 50 else 8 if len(visible) <= 300 else 6
    traces = []
    for name, is_misclassified, colour, symbol in (
        ("Correctly classified", False, NEUTRAL, "circle"),
        ("Misclassified", True, get_class_colour(5), "x"),
    ):
        indices = visible[boosting_round.is_misclassified[visible] == is_misclassified]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": ensemble.training_rows_[indices] + 1,
                "y": weights[indices],
                "marker": {"color": colour, "symbol": symbol, "size": size},
                "hovertemplate": "Row %{x:,}: weight %{y:.4~g}<extra></extra>",
            }
        )
    # One range for all rounds, so that a weight's change shows as a movement.
    extremes = [bound(other.weights[visible]) for other in ensemble.rounds_ for bound in (np.min, np.max)]
    low, high = np.log10(np.maximum([min(extremes), max(extremes)], 1e-6 * max(extremes)))
    sample = f" ({len(visible):,} of {len(weights):,})" * (len(visible) < len(weights))
    return create_figure(
        traces,
        290,
        showlegend=True,
        xaxis=create_axis(f"Row{sample}", showgrid=False, zeroline=False),
        yaxis=create_axis(
            "Weight",
            type="log",
            range=[low - 0.15, high + 0.15],
            tickformat="~g",
            dtick="D2" if high - low < 2 else 1,
        ),
    )


def explain_round(ensemble: BoostedEnsemble, index: int) -> Html:
    """Return the calculation of the error, the vote weight and the update at round `index` of `ensemble`."""
    boosting_round, multiplier = ensemble.rounds_[index], ensemble.class_multiplier_
    weights, is_misclassified = boosting_round.weights, boosting_round.is_misclassified
    error, vote = format_number(boosting_round.error), format_number(boosting_round.vote)
    if boosting_round.factor is not None:
        (error,) = format_operands(
            lambda value: log(multiplier * (1 - value) / value),
            [boosting_round.error],
            get_tolerance(vote) / 2,
        )
    sums = format_operands(
        np.divide, [float(weights @ is_misclassified), weights.sum()], get_tolerance(error)
    )
    misclassified = format_count(int(is_misclassified.sum()), "misclassified instance")
    lines = [
        [
            "Error e = ",
            fraction(f"weight of {misclassified}", "total weight"),
            " = ",
            fraction(*sums),
            " = ",
            tag("b", error),
        ]
    ]
    if boosting_round.factor is not None:
        symbolic, numeric = ("", "") if multiplier == 1 else (" + ln(classes − 1)", f" + ln {multiplier}")
        lines.append(
            [
                *(
                    "Vote weight = ln " if multiplier == 1 else "Vote weight (SAMME) = ln ",
                    fraction("1 − e", "e"),
                    symbolic,
                ),
                *(" = ln ", fraction(f"1 − {error}", error), numeric, " = ", tag("b", vote)),
            ]
        )
        factor, times = boosting_round.factor, "" if multiplier == 1 else f"{multiplier} × "
        scale = 1 / (1 + (factor - 1) * boosting_round.error)
        lines.append(
            [
                f"Next round: multiply the misclassified weights by {times}",
                fraction("1 − e", "e"),
                f" = {format_number(factor)}, then all by {format_number(scale)}.",
            ]
        )
    return join_html(tag("p.gm-sum", *line) for line in lines)
