"""Online backpropagation with momentum (Mitchell 1997, *Machine Learning*, table 4.2).

`sizes` holds the number of units in each layer, from the inputs to the outputs. The `weights` of all units
are concatenated in that order: a unit's bias, then one weight per unit of the previous layer.
"""

import numpy as np

from core.compiled import kernel, vector_kernel
from core.data.encoding import FloatArray, IntArray
from core.data.weka_shuffle import _MASK, _MULTIPLIER, _draw_integer, _shuffle

MAX_INITIAL_WEIGHT = 0.05


@kernel
def draw_order_and_weights(row_count: int, weight_count: int, seed: int) -> tuple[IntArray, FloatArray]:
    """Return a permutation of `row_count` rows and `weight_count` initial weights, from Java's generator."""
    order, weights = np.arange(row_count).astype(np.int32), np.empty(weight_count)
    state = _shuffle(order, (seed ^ _MULTIPLIER) & _MASK)
    for index in range(weight_count):
        state, high_bits = _draw_integer(state, 1 << 26)
        state, low_bits = _draw_integer(state, 1 << 27)
        uniform = ((high_bits << 27) + low_bits) / (1 << 53)
        weights[index] = uniform * 2 * MAX_INITIAL_WEIGHT - MAX_INITIAL_WEIGHT
    return order, weights


@vector_kernel
def train_on_rows(
    inputs: FloatArray,
    targets: FloatArray,
    row_weights: FloatArray,
    sizes: IntArray,
    weights: FloatArray,
    changes: FloatArray,
    learning_rate: float,
    momentum: float,
    has_linear_output: bool,
) -> float:
    """Update `weights` and their last `changes` after each row of `inputs`, towards that row of `targets`.

    Returns the sum of ½ Σ (target − output)², weighted by `row_weights`, as measured before each update.
    """
    last = len(sizes) - 1
    outputs = np.ones((len(sizes), sizes.max() + 1))  # [layer, 1 + unit]; column 0 is the bias input
    errors = np.zeros_like(outputs)
    loss = 0.0
    for row in range(len(inputs)):
        # Propagate the inputs forward.
        for unit in range(sizes[0]):
            outputs[0, unit + 1] = inputs[row, unit]
        start = np.uint64(0)  # unsigned indices need no wraparound check, which allows SIMD instructions
        for layer in range(1, last + 1):
            fan_in = np.uint64(sizes[layer - 1] + 1)
            for unit in range(1, sizes[layer] + 1):
                net_input = 0.0
                for source in range(fan_in):
                    net_input += weights[start + source] * outputs[layer - 1, source]
                is_linear = has_linear_output and layer == last
                outputs[layer, unit] = net_input if is_linear else 1 / (1 + np.exp(-net_input))
                errors[layer, unit] = 0.0
                start += fan_in

        for unit in range(1, sizes[last] + 1):
            errors[last, unit] = targets[row, unit - 1] - outputs[last, unit]
            loss += row_weights[row] * errors[last, unit] ** 2 / 2

        # Propagate the errors backward, through each weight as it was before its update.
        for layer in range(last, 0, -1):
            fan_in = np.uint64(sizes[layer - 1] + 1)
            for unit in range(sizes[layer], 0, -1):
                start -= fan_in
                output = outputs[layer, unit]
                slope = 1.0 if has_linear_output and layer == last else output * (1 - output)
                delta = errors[layer, unit] * slope
                if layer > 1:
                    for source in range(fan_in):
                        errors[layer - 1, source] += delta * weights[start + source]
                step = learning_rate * row_weights[row] * delta
                for source in range(fan_in):
                    change = step * outputs[layer - 1, source] + momentum * changes[start + source]
                    changes[start + source] = change
                    weights[start + source] += change
    return loss
