"""A network's weights, in the layout of Weka's MultilayerPerceptron."""

from collections.abc import Sequence
from itertools import accumulate

from core.models.network.layers import Network

_NODE_KINDS = {"sigmoid": "Sigmoid", "linear": "Linear", "relu": "ReLU", "softmax": "Softmax"}


def number_nodes(network: Network) -> list[range]:
    """Return the node numbers of each layer of `network`. Weka numbers the output layer first."""
    *hidden_sizes, output_count = network.sizes[1:]
    starts = accumulate(hidden_sizes, initial=output_count)
    return [
        *(range(start, start + size) for start, size in zip(starts, hidden_sizes, strict=False)),
        range(output_count),
    ]


def format_network(network: Network, input_names: Sequence[str], output_names: Sequence[object]) -> str:
    """Return every node of `network` with its weights. Weka calls a node's bias its threshold."""
    nodes, lines = number_nodes(network), []
    sources = [
        [f"Attrib {name}" for name in input_names],
        *([f"Node {node}" for node in layer] for layer in nodes),
    ]
    last = len(network.layers) - 1
    for index in (last, *range(last)):
        layer = network.layers[index]
        for unit, node in enumerate(nodes[index]):
            lines += [f"{_NODE_KINDS[layer.activation]} Node {node}", "    Inputs    Weights"]
            weights = float(layer.biases[unit]), *layer.weights[:, unit].tolist()
            names = "Threshold", *sources[index]
            lines += [f"    {name}    {weight!r}" for name, weight in zip(names, weights, strict=True)]
    for node, name in enumerate(output_names):
        lines += [f"Class {name}", "    Input", f"    Node {node}"]
    return "\n".join(lines) + "\n"
