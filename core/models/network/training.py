"""The two ways to train a network: online backpropagation, and scikit-learn's Adam."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
lazy from sklearn.neural_network import MLPClassifier, MLPRegressor

from core.backpropagation.online import draw_order_and_weights, train_on_rows
from core.data.encoding import FloatArray
from core.errors import InputError
from core.models.network.layers import Activation, Layer, Network
from core.progress import report_progress
from core.worker import run_cancellable

ADAM_LOSS_TOLERANCE = 1e-3  # Adam stops after more than ten consecutive epochs that improve the loss less
UPDATES_PER_REPORT = 50_000_000  # of single weights, between two progress reports
MIN_LEARNING_RATE = 1e-6

# Stopping at `epochs` is expected, and needs no warning.
warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")


@dataclass(frozen=True)
class TrainingPlan:
    """The layer `sizes`, from the inputs to the outputs, and the settings of a network's training."""

    sizes: tuple[int, ...]
    is_regression: bool
    epochs: int
    learning_rate: float
    momentum: float
    decay: bool
    seed: int


def count_weights(sizes: Sequence[int]) -> int:
    """Return the number of weights and biases in a network with these layer `sizes`."""
    return sum((source_count + 1) * unit_count for source_count, unit_count in pairwise(sizes))


def train_by_backpropagation(
    plan: TrainingPlan, inputs: FloatArray, targets: FloatArray, row_weights: FloatArray
) -> Network:
    """Train sigmoid units on `inputs` and `targets`, [row, output], in one shuffled order.

    As in Weka, training restarts at half the learning rate if the loss overflows.
    """
    order, draws = draw_order_and_weights(len(inputs), count_weights(plan.sizes), plan.seed)
    training_set, learning_rate = (inputs[order], targets[order], row_weights[order]), plan.learning_rate
    while learning_rate >= MIN_LEARNING_RATE:
        weights = _arrange_initial_weights(draws, plan.sizes)
        if (losses := _run_epochs(plan, training_set, weights, learning_rate)) is not None:
            blocks = _split_by_layer(weights, plan.sizes)
            activations: list[Activation] = ["sigmoid"] * len(blocks)
            activations[-1] = "linear" if plan.is_regression else "sigmoid"
            layers = map(
                Layer,
                (block[:, 1:].T for block in blocks),
                (block[:, 0] for block in blocks),
                activations,
                strict=True,
            )
            return Network(tuple(layers), losses, learning_rate)
        learning_rate /= 2
    raise InputError("The network's training diverges at every learning rate. Lower the momentum.")


def _run_epochs(
    plan: TrainingPlan,
    training_set: tuple[FloatArray, FloatArray, FloatArray],
    weights: FloatArray,
    learning_rate: float,
) -> FloatArray | None:
    """Update `weights` in place and return each epoch's mean loss, or None as soon as it is not finite."""
    inputs, targets, row_weights = training_set
    sizes, changes, losses = np.array(plan.sizes, np.int32), np.zeros_like(weights), np.zeros(plan.epochs)
    batch_size = max(UPDATES_PER_REPORT // len(weights), 1)
    for epoch in range(plan.epochs):
        rate = learning_rate / (epoch + 1) if plan.decay else learning_rate
        for start in range(0, len(inputs), batch_size):
            report_progress((epoch + start / len(inputs)) / plan.epochs)
            batch = slice(start, start + batch_size)
            losses[epoch] += train_on_rows(
                inputs[batch],
                targets[batch],
                row_weights[batch],
                sizes,
                weights,
                changes,
                rate,
                plan.momentum,
                plan.is_regression,
            )
        if not np.isfinite(losses[epoch]):
            return None
    return losses / row_weights.sum()


def _split_by_layer(weights: FloatArray, sizes: Sequence[int]) -> list[FloatArray]:
    """Return a view of `weights` for each layer, [unit, 1 + source], with the biases in column 0."""
    ends = [count_weights(sizes[: index + 1]) for index in range(1, len(sizes) - 1)]
    return [block.reshape(size, -1) for block, size in zip(np.split(weights, ends), sizes[1:], strict=True)]


def _arrange_initial_weights(draws: FloatArray, sizes: Sequence[int]) -> FloatArray:
    """Assign the random `draws` to the weights in the order that gives Weka's network for the same seed."""
    weights = np.empty_like(draws)
    *hidden, output = _split_by_layer(weights, sizes)
    destinations = [output[:, 0]]
    if hidden:
        destinations += [hidden[0][:, 0], *hidden[1:], hidden[0][:, 1:].T]
    start = 0
    for destination in (*destinations, output[:, 1:].T):
        destination[...] = draws[start : start + destination.size].reshape(destination.shape)
        start += destination.size
    return weights


def train_by_adam(
    plan: TrainingPlan, inputs: FloatArray, targets: Any, row_weights: FloatArray | None
) -> Network:
    """Train rectified linear units on `inputs`. `targets` holds each row's label or number.

    Two classes share one sigmoid output, which is the probability of the second.
    """
    model = (MLPRegressor if plan.is_regression else MLPClassifier)(
        hidden_layer_sizes=plan.sizes[1:-1],
        learning_rate_init=plan.learning_rate,
        max_iter=plan.epochs,
        tol=ADAM_LOSS_TOLERANCE,
    )
    epoch_seconds = 1e-9 * len(inputs) * (1500 + 30 * sum(plan.sizes) + 0.45 * count_weights(plan.sizes))
    model = run_cancellable(
        epoch_seconds, _fit_reporting_progress, model, plan.seed, inputs, targets, row_weights
    )
    output_activations: dict[str, Activation] = {
        "logistic": "sigmoid",
        "identity": "linear",
        "softmax": "softmax",
    }
    activations: list[Activation] = ["relu"] * len(model.coefs_)
    activations[-1] = output_activations[model.out_activation_]
    layers = map(Layer, model.coefs_, model.intercepts_, activations, strict=True)
    return Network(tuple(layers), np.array(model.loss_curve_), plan.learning_rate)


def _fit_reporting_progress(
    model: Any, seed: int, inputs: FloatArray, targets: Any, row_weights: FloatArray | None
) -> Any:
    """Fit `model`. The random state is created here, because pickling would discard its subclass."""
    model.set_params(random_state=_ReportingShuffler(seed, model.max_iter))
    return model.fit(inputs, targets, row_weights)


class _ReportingShuffler(np.random.RandomState):
    """Reports progress when scikit-learn's network, which has no callback, shuffles before each epoch."""

    def __init__(self, seed: int, max_epochs: int) -> None:
        super().__init__(seed)
        self._epoch, self._max_epochs = 0, max_epochs

    def shuffle(self, rows: Any) -> None:
        report_progress(self._epoch / self._max_epochs)
        self._epoch += 1
        super().shuffle(rows)
