"""The names of a network's inputs, units and layers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from core.figures.regression.terms import format_term_name
from core.formatting import truncate
from core.models.network.layers import Network
from core.models.network.neural_network import BaseNetwork, NeuralNetwork
from core.models.network.weka_text import number_nodes


@dataclass(frozen=True)
class LabelledNetwork:
    """A `network` with the `names` of its inputs and of each layer's units. Nodes have Weka's numbers."""

    network: Network
    names: tuple[Sequence[str], ...]
    output_labels: Sequence[int]  # each output unit's class index; empty for a numeric target

    @classmethod
    def from_model(cls, model: BaseNetwork, network: Network, target: Hashable) -> Self:
        """Name the `network` of the fitted `model`. A regressor's output is named after `target`."""
        labels, outputs = [], [truncate(target)]
        if isinstance(model, NeuralNetwork):
            labels = model.get_unit_labels()
            outputs = [truncate(model.class_names_[label]) for label in labels]
        hidden = ([f"Node {node}" for node in nodes] for nodes in number_nodes(network)[:-1])
        return cls(network, (list(map(format_term_name, model.inputs_.terms)), *hidden, outputs), labels)

    def get_layer_title(self, index: int) -> str:
        """Return the title of the layer at `index` in `names`."""
        if index in (0, len(self.names) - 1):
            return "Output layer" if index else "Inputs"
        return "Hidden layer" if len(self.names) == 3 else f"Hidden layer {index}"
