"""A network drawn as units and weighted connections."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.data.encoding import FloatArray
from core.figures.network.labels import LabelledNetwork
from core.figures.scaled_terms import format_signed, to_minus_sign
from core.figures.style import NEUTRAL, create_figure, escape_plotly, get_class_colour
from core.figures.what_if.axes import to_rgba
from core.formatting import format_count, format_fixed, format_list, format_number, truncate
from core.models.network.layers import ForwardPass, Network

Trace = dict[str, Any]

NEGATIVE_COLOUR, POSITIVE_COLOUR = "#D9604C", "#7A6FCB"  # neither is among the first classes' colours
MAX_UNITS = 10  # drawn in each layer
MAX_LABELLED_WEIGHTS = 18  # between two layers; with more, the numbers would overlap
WIDTH_STEPS = 6
UNIT_SIZE = 34  # pixels
MAX_LABEL_OFFSET = 0.35  # of a connection's length
_FILL_COLOUR, _TEXT_COLOUR = "#F1F3F6", "#14181D"  # of units and weight labels, in both themes


def plot_network(
    labelled: LabelledNetwork, forward_pass: ForwardPass | None = None, height: int = 450
) -> go.Figure:
    """Plot the most strongly connected units of `labelled`, with their weights or `forward_pass` outputs."""
    network = labelled.network
    visible = select_visible_units(network)
    max_count = max(map(len, visible))
    # Small layers are spread wider than the largest one, up to the same height.
    heights = [
        np.linspace(1, -1, len(units)) * min(1, 1.5 * (len(units) - 1) / max(max_count - 1, 1))
        for units in visible
    ]
    blocks = [
        layer.weights[np.ix_(visible[index], visible[index + 1])]
        for index, layer in enumerate(network.layers)
    ]
    traces = _create_connections(blocks, heights)
    annotations: list[Trace] = []
    for index, (units, y) in enumerate(zip(visible, heights, strict=True)):
        if index:
            points = _locate_weights(index, heights[index - 1], y)
            traces.append(_create_weight_tooltips(labelled, visible, index, blocks[index - 1], points))
            if forward_pass is None and blocks[index - 1].size <= MAX_LABELLED_WEIGHTS:
                annotations += map(_create_weight_label, blocks[index - 1].flat, points, strict=True)
        traces.append(_create_units(labelled, index, units, y, forward_pass))
        size = network.sizes[index]
        title = labelled.get_layer_title(index) + f" ({len(units)} of {size:,})" * (len(units) < size)
        annotations.append(
            {"x": index, "y": 1, "yref": "paper", "yanchor": "bottom", "text": f"<b>{title}</b>"}
        )
    margin = {"t": 26, "b": 30}
    for side, index, direction in ("l", 0, -1), ("r", len(visible) - 1, 1):
        names = [truncate(labelled.names[index][unit], 26 if side == "l" else 18) for unit in visible[index]]
        margin[side] = 20 + round(7.2 * max(map(len, names)))
        placement = {
            "x": index,
            "xanchor": "right" if side == "l" else "left",
            "xshift": direction * (UNIT_SIZE // 2 + 5),
        }
        annotations += [
            placement | {"y": y, "text": escape_plotly(name)}
            for name, y in zip(names, heights[index], strict=True)
        ]
    y_limit = 1 / (1 - (UNIT_SIZE + 14) / (height - margin["t"] - margin["b"]))
    return create_figure(
        traces,
        height,
        xaxis={"visible": False, "range": [-0.05, len(visible) - 0.95]},
        yaxis={"visible": False, "range": [-y_limit, y_limit]},
        annotations=[annotation | {"showarrow": False} for annotation in annotations],
        margin=margin,
        legend={
            "y": 0,
            "yanchor": "top",
            "x": 0.5,
            "xanchor": "center",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        hovermode="closest",
    )


def select_visible_units(network: Network) -> list[np.ndarray]:
    """Return the indices of at most `MAX_UNITS` units in each layer of `network`, the inputs included.

    They have the largest sum of absolute outgoing weights, or incoming ones in the output layer.
    """
    strengths = [np.abs(layer.weights).sum(axis=1) for layer in network.layers]
    strengths.append(np.abs(network.layers[-1].weights).sum(axis=0))
    return [np.sort(np.argsort(-strength, kind="stable")[:MAX_UNITS]) for strength in strengths]


def describe_network(network: Network) -> str:
    """Return a headline with the layer sizes of `network`."""
    input_count, *hidden_sizes, output_count = network.sizes
    inputs, outputs = format_count(input_count, "input"), format_count(output_count, "output")
    if not hidden_sizes:
        return f"The network connects {inputs} straight to {outputs}."
    if len(hidden_sizes) == 1:
        units = format_count(hidden_sizes[0], "hidden unit")
        return f"The network connects {inputs} to {outputs} through {units}."
    sizes = format_list(list(map(str, hidden_sizes)), len(hidden_sizes))
    return f"The network connects {inputs} to {outputs} through hidden layers of {sizes} units."


def _create_connections(blocks: Sequence[FloatArray], heights: Sequence[FloatArray]) -> list[Trace]:
    """Return one trace for each sign and width, thinnest first, since a trace has a single line style."""
    weights = np.concatenate([block.ravel() for block in blocks])
    segments = np.array(
        [
            [(index, heights[index][source]), (index + 1, heights[index + 1][unit]), (np.nan, np.nan)]
            for index, block in enumerate(blocks)
            for source, unit in np.ndindex(block.shape)
        ],
        np.float32,
    )
    steps = np.ceil(WIDTH_STEPS * (np.abs(weights) / (np.abs(weights).max() or 1)))
    traces = []
    for step in range(1, WIDTH_STEPS + 1):
        for name, colour, sign in (
            ("positive weight", POSITIVE_COLOUR, 1),
            ("negative weight", NEGATIVE_COLOUR, -1),
        ):
            x, y = segments[(steps == step) & (np.sign(weights) == sign)].reshape(-1, 2).T
            line = {"color": to_rgba(colour, 0.2 + 0.1 * step), "width": 0.9 * step}
            is_in_legend = step == WIDTH_STEPS  # an empty trace would have no legend entry
            traces.append(
                {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "name": name, "line": line}
                | {"x": np.append(x, np.nan), "y": np.append(y, np.nan), "showlegend": is_in_legend}
            )
    return traces


def _locate_weights(index: int, source_heights: FloatArray, unit_heights: FloatArray) -> FloatArray:
    """Return a point on each connection into layer `index`, near the larger layer, where none coincide."""
    is_near_source = len(source_heights) >= len(unit_heights)
    larger, smaller = (source_heights, unit_heights) if is_near_source else (unit_heights, source_heights)
    offset = MAX_LABEL_OFFSET
    if len(smaller) > 1:  # at this offset, the points are evenly spaced
        spacing = larger[0] - larger[1]
        offset = min(offset, spacing / (spacing + len(smaller) * (smaller[0] - smaller[1])))
    position = offset if is_near_source else 1 - offset
    y = (1 - position) * source_heights[:, np.newaxis] + position * unit_heights
    return np.column_stack([np.full(y.size, index - 1 + position), y.ravel()])


def _create_weight_tooltips(
    labelled: LabelledNetwork,
    visible: Sequence[np.ndarray],
    index: int,
    weights: FloatArray,
    points: FloatArray,
) -> Trace:
    """Return a tooltip at each of `points`, for the `weights` into the `visible` units of layer `index`."""
    sources, units = visible[index - 1 : index + 1]
    source_names, unit_names = labelled.names[index - 1 : index + 1]
    tooltips = [
        escape_plotly(f"{source_names[sources[source]]} → {unit_names[units[unit]]}: {format_signed(weight)}")
        for (source, unit), weight in np.ndenumerate(weights)
    ]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "opacity": 0,
        "x": points[:, 0],
        "y": points[:, 1],
        "showlegend": False,
    }
    return trace | {
        "hovertext": tooltips,
        "hoverinfo": "text",
        "hoverlabel": {"bgcolor": _FILL_COLOUR, "font": {"color": _TEXT_COLOUR}},
    }


def _create_weight_label(weight: float, point: FloatArray) -> Trace:
    return {
        "x": point[0],
        "y": point[1],
        "text": format_signed(weight, 2),
        "font": {"size": 12, "color": _TEXT_COLOUR},
        "bgcolor": _FILL_COLOUR,
        "bordercolor": POSITIVE_COLOUR if weight > 0 else NEGATIVE_COLOUR,
    }


def _create_units(
    labelled: LabelledNetwork, index: int, units: np.ndarray, y: FloatArray, forward_pass: ForwardPass | None
) -> Trace:
    """Return the `units` of layer `index`. Each shows its output in `forward_pass`, or else its number."""
    names, is_output = [labelled.names[index][unit] for unit in units], index == len(labelled.names) - 1
    colours = ["#6B7480" if index else NEUTRAL] * len(units)
    if is_output and labelled.output_labels:
        colours = [get_class_colour(labelled.output_labels[unit]) for unit in units]
    tooltips = names
    if index:
        biases = labelled.network.layers[index - 1].biases[units]
        tooltips = [f"{name}: bias {format_signed(bias)}" for name, bias in zip(names, biases, strict=True)]
    if forward_pass is None:
        text = (
            [str(unit) for unit in units]
            if is_output
            else [name.removeprefix("Node ") if index else "" for name in names]
        )
    else:
        outputs = forward_pass.outputs[index][units]
        text = [
            to_minus_sign(format_fixed(value, 2) if abs(value) < 10 else format_number(value, 2))
            for value in outputs
        ]
        tooltips = [
            f"{tooltip}; output {format_signed(value)}"
            for tooltip, value in zip(tooltips, outputs, strict=True)
        ]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": np.full(len(units), index),
        "y": y,
        "text": text,
        "textfont": {"size": 12, "color": _TEXT_COLOUR},
        "marker": {
            "size": UNIT_SIZE if index or forward_pass else UNIT_SIZE // 2,
            "color": _FILL_COLOUR,
            "opacity": 1,
            "line": {"color": colours, "width": 4 if is_output else 2},
        },
        "hovertext": list(map(escape_plotly, tooltips)),
        "hoverinfo": "text",
        "showlegend": False,
        "cliponaxis": False,
    }
