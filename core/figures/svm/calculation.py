"""A machine's weights, its decision value for one instance, and the machines' votes."""

from collections.abc import Hashable, Mapping, Sequence
from operator import mul
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.figures.markup import Html, join_html, row, swatch, table, tag
from core.figures.precision import add_all, find_digits, format_operands, get_tolerance
from core.figures.regression.terms import format_coefficient, format_term_name
from core.figures.scaled_terms import format_signed, render_scaling, to_minus_sign
from core.figures.style import get_class_colour
from core.formatting import (
    format_count,
    format_exact,
    format_fixed,
    format_number,
    format_probability,
    truncate,
)
from core.models.indicators import Term
from core.models.support_vectors.machines import DecisionSum, Kernel, PairwiseMachines

DECISION_DECIMALS = 4
MAX_SUMMANDS = 8
MAX_VOTE_CLASSES = 8


def render_weights(
    machines: PairwiseMachines,
    machine: int,
    terms: Sequence[Term],
    indices: Sequence[int],
    classes: Sequence[Hashable],
) -> Html:
    """Return the weights of the linear `machine` for the `terms` at `indices`, with a bar for each."""
    weights, colours = machines.weights[:, machine], list(map(get_class_colour, machines.pairs[machine]))
    max_weight, rows = np.abs(weights).max() or 1, []
    for index in indices:
        width, is_positive = 50 * abs(weights[index]) / max_weight, bool(weights[index] > 0)
        left = 50 if is_positive else 50 - width
        bar = tag("i", style=f"width:{width:.1f}%;margin-left:{left:.1f}%;background:{colours[is_positive]}")
        rows.append(
            row(format_term_name(terms[index]), format_signed(weights[index]), tag("div.gm-effect", bar))
        )
    rows.append(row("Intercept b", format_signed(machines.intercepts[machine]), "", classes=".gm-total"))
    first, second = (truncate(classes[label], 18) for label in machines.pairs[machine])
    return table(
        ["Scaled attribute", "Weight w", f"← {first} · {second} →"], rows, ".gm-weighted.gm-coefficients"
    )


def describe_weights(
    machines: PairwiseMachines, machine: int, terms: Sequence[Term], classes: Sequence[Hashable]
) -> str:
    """Return a headline that names the heaviest of `terms` in the linear `machine`."""
    weights, pair = machines.weights[:, machine], machines.pairs[machine]
    index = int(np.abs(weights).argmax())
    if not round(weights[index], DECISION_DECIMALS):
        return "Every weight is 0, so this machine gives every instance the same class."
    favoured, other = (truncate(classes[label]) for label in (pair[::-1] if weights[index] > 0 else pair))
    return (
        f"{format_term_name(terms[index])} has the largest weight, {format_coefficient(weights[index])}, "
        f"and favours {favoured} over {other}."
    )


def describe_decision(decision: DecisionSum, pair: Sequence[Hashable]) -> str:
    """Return a headline for `decision`, of the machine for the classes `pair`."""
    winner, loser = map(truncate, pair[::-1] if decision.value > 0 else pair)
    value = format_signed(decision.value)
    return f"The decision value is {value}, so this machine votes for {winner}, not {loser}."


def describe_formula(kernel: Kernel, pair: Sequence[Hashable]) -> str:
    """Return the formula of the decision value under `kernel`, and its meaning for the classes `pair`."""
    meaning = (
        f"Above 0 is {truncate(pair[1])}, and otherwise {truncate(pair[0])}. The margin is from −1 to +1."
    )
    if kernel.is_linear:
        return f"f(x) = w · x + b, on the scaled values x. {meaning}"
    argument = "‖v − x‖²" if kernel.is_rbf else "v · x"
    formula = _format_kernel(kernel, argument)
    return (
        f"f(x) = Σ αy K(v, x) + b over the support vectors v, with K = {formula} on scaled values. {meaning}"
    )


def render_decision(
    decision: DecisionSum, kernel: Kernel, terms: Sequence[Term], values: Mapping[str, Any], show_all: bool
) -> Html:
    """Return the summands of `decision` for `values`. Unless `show_all`, the smallest share one row."""
    products = decision.coefficients * decision.factors
    by_size = np.argsort(-np.abs(products), kind="stable")
    visible_count = len(products) if show_all or len(products) <= MAX_SUMMANDS else MAX_SUMMANDS - 1
    visible, others = by_size[:visible_count], by_size[visible_count:]
    addends = [*products[visible], products[others].sum(), decision.intercept]
    # The exact sum is rounded too, so the printed addends may move it by less than a unit in its last digit.
    decimals = find_digits(add_all, addends, 0.5 * 10.0**-DECISION_DECIMALS, DECISION_DECIMALS, format_fixed)
    rows = []
    for index in np.sort(visible) if decision.rows is None else visible:
        operands = float(decision.coefficients[index]), float(decision.factors[index])
        digits = find_digits(mul, operands, 0.5 * 10.0**-decimals)
        if decision.rows is None or decision.kernel_arguments is None:
            heading = format_term_name(terms[index])
            factor = render_scaling(terms[index], values, format_number(operands[1], digits))
        else:
            heading = f"Row {decision.rows[index] + 1:,}"
            factor = _render_kernel_value(kernel, float(decision.kernel_arguments[index]), digits)
        coefficient = to_minus_sign(format_number(operands[0], digits))
        rows.append(row(heading, factor, coefficient, format_signed(products[index], decimals)))
    if len(others):
        noun = "smaller term" if kernel.is_linear else "other support vector"
        rows.append(row(format_count(len(others), noun), "", "", format_signed(addends[-2], decimals)))
    rows.append(row("Intercept b", "", "", format_signed(decision.intercept, decimals)))
    rows.append(row("Decision value f(x)", "", "", format_signed(decision.value), classes=".gm-result"))
    header = (
        ["Attribute", "Scaled value x", "Weight w", "w × x"]
        if kernel.is_linear
        else ["Support vector", "K(v, x)", "αy", "αy × K"]
    )
    return table(header, rows, ".gm-weighted")


def render_votes(
    machines: PairwiseMachines, decisions: FloatArray, proba: FloatArray, classes: Sequence[Hashable]
) -> Html:
    """Return each class's margin over each other from `decisions`, its votes, and its probability `proba`."""
    advantages = np.zeros((len(classes), len(classes)))
    is_winner = np.zeros_like(advantages, bool)
    first, second = machines.pairs.T
    advantages[second, first], advantages[first, second] = decisions, -decisions
    is_winner[second, first], is_winner[first, second] = decisions > 0, decisions <= 0
    present = np.unique(machines.pairs)
    labels = np.sort(present[np.argsort(-proba[present], kind="stable")[:MAX_VOTE_CLASSES]])
    rows = [
        row(
            swatch(get_class_colour(label), truncate(classes[label], 22)),
            *(
                ""
                if other == label
                else tag(
                    "b" if is_winner[label, other] else "span.gm-muted",
                    format_signed(advantages[label, other], 2),
                )
                for other in labels
            ),
            is_winner[label].sum(),
            format_probability(proba[label]),
            classes=".gm-result" * bool(label == proba.argmax()),
        )
        for label in labels
    ]
    header = ["Class", *(f"vs {truncate(classes[label], 16)}" for label in labels), "Votes", "Probability"]
    return table(header, rows, ".gm-weighted")


def _render_kernel_value(kernel: Kernel, argument: float, digits: int) -> Html:
    def apply(value: float) -> float:
        return float(kernel.apply(np.array(value)))

    result = format_number(apply(argument), digits)
    (operand,) = format_operands(apply, [argument], get_tolerance(result))
    formula = to_minus_sign(_format_kernel(kernel, operand))
    return join_html([tag("span.gm-muted", f"{formula} = "), to_minus_sign(result)])


def _format_kernel(kernel: Kernel, argument: str) -> str:
    if kernel.is_rbf:
        return f"exp(−{format_exact(kernel.gamma)} × {argument})"
    return f"({argument}{' + 1' * bool(kernel.offset)})^{kernel.degree}"
