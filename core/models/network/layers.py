"""A trained network and its forward pass, whichever algorithm trained it."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from scipy.special import expit, softmax

from core.data.encoding import FloatArray

Activation = Literal["sigmoid", "relu", "softmax", "linear"]
_ACTIVATIONS = {
    "sigmoid": expit,
    "relu": partial(np.maximum, 0),
    "softmax": partial(softmax, axis=-1),
    "linear": np.asarray,
}


@dataclass(frozen=True)
class Layer:
    """The units of one hidden or output layer."""

    weights: FloatArray  # [source, unit]
    biases: FloatArray  # [unit]
    activation: Activation


@dataclass(frozen=True)
class ForwardPass:
    """Each layer's net inputs and outputs. `outputs[i]` feeds layer i, so `outputs[0]` is the inputs."""

    net_inputs: tuple[FloatArray, ...]
    outputs: tuple[FloatArray, ...]


@dataclass(frozen=True)
class Network:
    """The hidden and output `layers`, and the record of their training."""

    layers: tuple[Layer, ...]
    losses: FloatArray  # [epoch]: the mean per training instance
    learning_rate: float  # lower than the requested one if training diverged and was restarted

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then of each layer's units."""
        return len(self.layers[0].weights), *(len(layer.biases) for layer in self.layers)

    def propagate(self, inputs: FloatArray) -> ForwardPass:
        """Return the forward pass of `inputs`: one instance's, or a matrix with a row per instance."""
        net_inputs, outputs = [], [inputs]
        for layer in self.layers:
            net_inputs.append(outputs[-1] @ layer.weights + layer.biases)
            outputs.append(activate(layer.activation, net_inputs[-1]))
        return ForwardPass(tuple(net_inputs), tuple(outputs))


def activate(activation: Activation, net_inputs: FloatArray) -> FloatArray:
    """Return the outputs of a layer with this `activation` for its `net_inputs`."""
    return _ACTIVATIONS[activation](net_inputs)
