"""One instance's forward pass, as arithmetic that can be redone from the printed numbers."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.figures.markup import Html, row, swatch, table, tag
from core.figures.network.labels import LabelledNetwork
from core.figures.precision import find_digits, format_operands, get_tolerance
from core.figures.scaled_terms import render_scaling, to_minus_sign
from core.figures.style import get_class_colour
from core.formatting import format_count, format_fixed, format_number, format_probability, truncate
from core.models.network.neural_network import NetworkExplanation

MAX_SOURCES = 16  # listed for one layer; the weakest of any more are summed in one row
MAX_CLASSES = 12
NET_DECIMALS = 4
OUTPUT_DIGITS = 4
_OUTPUT_FORMULAS = {
    "sigmoid": "Output = 1 / (1 + exp(−net))",
    "relu": "Output = max(0, net)",
    "softmax": "Output = exp(net) / Σ exp(net)",
    "linear": "Output = net",
}


def render_layer(
    labelled: LabelledNetwork,
    explanation: NetworkExplanation,
    layer_index: int,
    units: Sequence[int],
    values: Mapping[str, Any],
) -> Html:
    """Return the net inputs and outputs of `units` in layer `layer_index`, for the instance `values`."""
    layer, forward_pass = explanation.network.layers[layer_index], explanation.forward_pass
    inputs, weights = forward_pass.outputs[layer_index], layer.weights[:, units]
    net_inputs, outputs = (
        forward_pass.net_inputs[layer_index][units],
        forward_pass.outputs[layer_index + 1][units],
    )
    by_effect = np.argsort(-np.abs(inputs) * np.abs(weights).sum(axis=1), kind="stable")
    visible_count = len(inputs) if len(inputs) <= MAX_SOURCES else MAX_SOURCES - 1
    visible, others = np.sort(by_effect[:visible_count]), by_effect[visible_count:]
    constants = np.array([inputs[others] @ weights[others], layer.biases[units]])
    decimals = _count_operand_decimals(inputs[visible], weights[visible], constants)

    def format_cells(numbers: FloatArray) -> list[str]:
        return [to_minus_sign(format_fixed(number, decimals)) for number in numbers]

    rows = []
    for source in visible:
        text = format_fixed(inputs[source], decimals).rstrip("0").rstrip(".")
        value = (
            to_minus_sign(text) if layer_index else render_scaling(explanation.terms[source], values, text)
        )
        rows.append(
            row(truncate(labelled.names[layer_index][source], 34), value, *format_cells(weights[source]))
        )
    if len(others):
        rows.append(row(f"{format_count(len(others), 'other')}, summed", "1", *format_cells(constants[0])))
    rows.append(row("Bias", "1", *format_cells(constants[1])))
    results = (to_minus_sign(format_number(output, OUTPUT_DIGITS)) for output in outputs)
    nets = (to_minus_sign(format_fixed(net_input, NET_DECIMALS)) for net_input in net_inputs)
    rows.append(row("Net = Σ value × weight", "", *nets, classes=".gm-total"))
    rows.append(
        row(
            _OUTPUT_FORMULAS[layer.activation],
            "",
            *results,
            classes=".gm-result",
        )
    )
    unit_names = (truncate(labelled.names[layer_index + 1][unit], 16) for unit in units)
    return table(
        ["From", "Value" if layer_index else "Scaled value", *unit_names], rows, ".gm-layer.gm-forward"
    )


def render_probabilities(
    labelled: LabelledNetwork, explanation: NetworkExplanation, classes: Sequence[Hashable]
) -> Html:
    """Return how the outputs in `explanation` become the probabilities of `classes`."""
    outputs, proba = explanation.forward_pass.outputs[-1], explanation.prediction
    *numerators, total = (format_number(value, OUTPUT_DIGITS + 1) for value in (*outputs, outputs.sum()))
    texts = dict(zip(labelled.output_labels, numerators, strict=True))
    if len(outputs) == 1:  # the other class has the complement
        (complement,) = format_operands(lambda output: 1 - output, outputs, proba[proba > 0].min() * 5e-5)
        formulas = {int(label): f"1 − {complement}" for label in np.flatnonzero(proba)} | texts
        title = "From the output"
    else:
        formulas, title = (
            {label: f"{text} / {total}" for label, text in texts.items()},
            "Output / sum of outputs",
        )
    labels = sorted(sorted(formulas, key=lambda label: -proba[label])[:MAX_CLASSES])
    rows = [
        row(
            swatch(get_class_colour(label), classes[label]),
            to_minus_sign(formulas[label]),
            to_minus_sign(format_probability(proba[label])),
            classes=".gm-result" * bool(label == proba.argmax()),
        )
        for label in labels
    ]
    return table(["Class", title, "Probability"], rows, ".gm-layer.gm-narrow")


def render_unscaling(explanation: NetworkExplanation, centre: float, spread: float, target: Hashable) -> Html:
    """Return how the output in `explanation` becomes `target`, which was scaled by `centre` and `spread`."""
    result = format_number(explanation.prediction.item())
    operands = format_operands(
        lambda output, spread, centre: output * spread + centre,
        (explanation.forward_pass.outputs[-1].item(), spread, centre),
        get_tolerance(result),
        OUTPUT_DIGITS,
    )
    formula = to_minus_sign(" = {} × {} + {} = ".format(*operands))
    return tag("p.gm-equation", tag("b", truncate(target)), formula, tag("b", to_minus_sign(result)))


def describe_prediction(
    explanation: NetworkExplanation, classes: Sequence[Hashable], target: Hashable
) -> str:
    """Return a headline with the prediction in `explanation`: one of `classes`, or a value of `target`."""
    if not classes:
        return (
            f"The forward pass predicts {truncate(target)} = {format_number(explanation.prediction.item())}."
        )
    label = int(explanation.prediction.argmax())
    probability = format_probability(explanation.prediction[label])
    return f"The forward pass predicts {truncate(classes[label])}, with a probability of {probability}."


def _count_operand_decimals(inputs: FloatArray, weights: FloatArray, constants: FloatArray) -> int:
    """Return the decimals with which `inputs` @ `weights`, plus the rows of `constants`, is exact enough."""
    exact = inputs @ weights + constants.sum(axis=0)

    def compute_error(*operands: float) -> float:
        rounded_inputs, rest = np.split(np.array(operands), [len(inputs)])
        rounded_weights, rounded_constants = np.split(rest.reshape(-1, len(exact)), [len(inputs)])
        return float(np.abs(rounded_inputs @ rounded_weights + rounded_constants.sum(axis=0) - exact).max())

    operands = [*inputs, *weights.flat, *constants.flat]
    return find_digits(compute_error, operands, 0.5 * 10.0**-NET_DECIMALS, NET_DECIMALS, format_fixed)
