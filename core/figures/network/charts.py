"""A network's loss by epoch, and a layer's weights as a shaded table."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.figures.markup import Html, row, table, tag
from core.figures.network.diagram import NEGATIVE_COLOUR, POSITIVE_COLOUR
from core.figures.network.labels import LabelledNetwork
from core.figures.scaled_terms import format_signed
from core.figures.style import create_axis, create_figure
from core.figures.what_if.axes import to_rgba
from core.formatting import format_count, format_number, truncate
from core.models.network.layers import Network

MAX_LOSS_POINTS = 1000
MAX_MARKED_EPOCHS = 30
MAX_SHADE_OPACITY = 0.65


def plot_losses(network: Network, loss_name: str) -> go.Figure:
    """Plot the training loss of `network` in each epoch. `loss_name` is the title of its axis."""
    epoch_count = len(network.losses)
    epochs = np.unique(np.linspace(1, epoch_count, min(epoch_count, MAX_LOSS_POINTS)).round().astype(int))
    trace = {
        "type": "scatter",
        "mode": "lines+markers" if epoch_count <= MAX_MARKED_EPOCHS else "lines",
        "x": epochs,
        "y": network.losses[epochs - 1],
        "line": {"color": POSITIVE_COLOUR, "width": 2.5},
        "fill": "tozeroy",
        "fillcolor": to_rgba(POSITIVE_COLOUR, 0.1),
        "hovertemplate": "Epoch %{x}: %{y:.4~g}<extra></extra>",
    }
    x_axis = create_axis("Epoch", **({"dtick": 1} if epoch_count <= 10 else {}))
    y_axis = create_axis(loss_name, rangemode="tozero")
    return create_figure([trace], 400, xaxis=x_axis, yaxis=y_axis, margin={"t": 12}, hovermode="x")


def describe_losses(network: Network) -> str:
    """Return a headline with the first and the last training loss of `network`."""
    first, last = (format_number(loss, 3) for loss in network.losses[[0, -1]])
    if len(network.losses) == 1:
        return f"The training loss in the only epoch is {first}."
    epochs = format_count(len(network.losses), "epoch")
    if network.losses[-1] < network.losses[0]:
        return f"The training loss falls from {first} to {last} in {epochs}."
    return f"The training loss does not fall: it goes from {first} to {last} in {epochs}."


def render_weight_table(
    labelled: LabelledNetwork, layer_index: int, sources: Sequence[int], units: Sequence[int]
) -> Html:
    """Return the weights from `sources` to `units` of the layer at `layer_index`, shaded by their size."""
    layer = labelled.network.layers[layer_index]
    source_names, unit_names = labelled.names[layer_index : layer_index + 2]
    max_weight = np.abs(layer.weights).max() or 1

    def render_cell(weight: float) -> Html:
        opacity = round(MAX_SHADE_OPACITY * abs(weight) / max_weight, 2)
        colour = to_rgba(POSITIVE_COLOUR if weight > 0 else NEGATIVE_COLOUR, opacity)
        return tag("td", format_signed(weight, 2), style=f"background:{colour}")

    rows = [
        tag(
            "tr",
            tag("th", truncate(source_names[source], 34), scope="row"),
            *map(render_cell, layer.weights[source, units]),
        )
        for source in sources
    ]
    rows.append(row("Bias", *(format_signed(bias, 2) for bias in layer.biases[units]), classes=".gm-total"))
    return table(["From", *(truncate(unit_names[unit], 16) for unit in units)], rows, ".gm-layer")


def describe_largest_weight(labelled: LabelledNetwork, layer_index: int) -> str:
    """Return a headline that names the largest weight into the layer at `layer_index` of `labelled`."""
    weights = labelled.network.layers[layer_index].weights
    source, unit = divmod(int(np.abs(weights).argmax()), weights.shape[1])
    return (
        f"The largest of this layer's {weights.size:,} weights is {format_signed(weights[source, unit], 2)}, "
        f"from {labelled.names[layer_index][source]} to {labelled.names[layer_index + 1][unit]}."
    )
