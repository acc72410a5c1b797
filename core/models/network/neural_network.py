"""The multilayer perceptron (Rumelhart, Hinton and Williams 1986), for a class or a numeric target."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import MAX_CATEGORIES, ProblemSize
from core.estimator import Classifier, Estimator, Regressor, predict_in_batches
from core.memory import FLOAT_BYTES
from core.models.indicators import Indicators, Term
from core.models.network.layers import ForwardPass, Network
from core.models.network.parameters import (
    DECAY,
    EPOCHS,
    HIDDEN,
    LEARNING_RATE,
    MOMENTUM,
    SEED,
    SOLVER,
    resolve_hidden_sizes,
)
from core.models.network.training import (
    TrainingPlan,
    count_weights,
    train_by_adam,
    train_by_backpropagation,
)
from core.models.network.weka_text import format_network
from core.models.scaled_inputs import ScaledInputs

MAX_BATCH_UNITS = 1_000_000  # rows times units, in one batch of predictions


@dataclass(frozen=True)
class NetworkExplanation:
    """One instance's `forward_pass` through `network`, from the scaled `terms` to the `prediction`."""

    network: Network
    terms: tuple[Term, ...]
    forward_pass: ForwardPass
    prediction: FloatArray  # the probabilities in the order of `class_names_`, or the one predicted number


class BaseNetwork(Estimator):
    """The parameters, training and forward pass that the classifier and the regressor share."""

    parameters = (HIDDEN, EPOCHS, LEARNING_RATE, SEED, SOLVER, MOMENTUM, DECAY)
    uses_weights = True
    network_: Network | None  # None if there is nothing to learn

    def __init__(
        self,
        hidden: int | str = HIDDEN.default,
        epochs: int = EPOCHS.default,
        learning_rate: float = LEARNING_RATE.default,
        seed: int = SEED.default,
        solver: str = SOLVER.default,
        momentum: float = MOMENTUM.default,
        decay: bool = DECAY.default,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.seed = seed
        self.solver = solver
        self.momentum = momentum
        self.decay = decay

    @property
    def min_cells_for_threads(self) -> float:  # type: ignore[override]
        """Adam holds the GIL, and the backpropagation kernel releases it."""
        return np.inf if self.solver == "adam" else 500

    @property
    def depends_on_row_order(self) -> bool:
        return self.solver != "adam"

    def get_layer_sizes(self, input_count: int, output_count: int) -> tuple[int, ...]:
        """Return the size of every layer, given `input_count` and `output_count`."""
        return input_count, *resolve_hidden_sizes(self.hidden, input_count, output_count), output_count

    def estimate_memory(self, size: ProblemSize) -> float:
        """The inputs and targets with their shuffled copies, and the optimiser's state per weight."""
        weight_count = count_weights(self.get_layer_sizes(size.terms, size.classes))
        return FLOAT_BYTES * (8 * weight_count + 2 * size.rows * (size.terms + size.classes + size.columns))

    def explain(self, X: Any) -> NetworkExplanation | None:
        """Return the forward pass of the first row of `X`, or None if no network could be trained."""
        table = self.encode(X)
        if self.network_ is None:
            return None
        forward_pass = self.network_.propagate(self.inputs_.full_matrix(table, table.get_all_rows()[:1])[0])
        prediction = self._convert_outputs(forward_pass.outputs[-1][np.newaxis])[0]
        return NetworkExplanation(self.network_, self.inputs_.terms, forward_pass, prediction)

    @abstractmethod
    def _convert_outputs(self, outputs: FloatArray) -> FloatArray:
        """Return the predictions, [row, class or target], for the output layer's `outputs`, [row, unit]."""

    def _fit_inputs(self, table: EncodedTable, rows: IntArray) -> None:
        self.inputs_: Indicators | ScaledInputs = (
            Indicators.fit(table, rows, "numbers", MAX_CATEGORIES)
            if self.solver == "adam"
            else ScaledInputs.fit(table, rows, "symmetric", imputes=False)
        )

    def _plan_training(self, output_count: int) -> TrainingPlan:
        return TrainingPlan(
            self.get_layer_sizes(len(self.inputs_.terms), output_count),
            isinstance(self, Regressor),
            int(self.epochs),
            float(self.learning_rate),
            float(self.momentum),
            bool(self.decay),
            int(self.seed),
        )

    def _predict(self, network: Network, table: EncodedTable, rows: IntArray) -> FloatArray:
        def predict_batch(batch: IntArray) -> FloatArray:
            return self._convert_outputs(
                network.propagate(self.inputs_.full_matrix(table, batch)).outputs[-1]
            )

        return predict_in_batches(predict_batch, rows, MAX_BATCH_UNITS // sum(network.sizes))

    def _format_network(self, output_names: list[Any]) -> str:
        if self.network_ is None:
            return "No network: the training instances do not vary, so the prediction is constant.\n"
        return format_network(self.network_, [term.name for term in self.inputs_.terms], output_names)


class NeuralNetwork(BaseNetwork, Classifier):
    """A multilayer perceptron. `from_weka("MultilayerPerceptron")` returns one with Weka's defaults.

    Parameters
    ----------
    hidden : int or str, default=16
        The units of one hidden layer, 0 for no layer, or several layers as in "5,3". A layer can also be "i"
        (as many as the inputs), "o" (the outputs), "t" (their total) or "a" (their average).
    epochs : int, default=100
        The number of passes over the training set. Adam can stop sooner.
    learning_rate : float, default=0.01
        The step size.
    seed : int, default=1
        The seed of the initial weights and of the order of the rows.
    solver : {"adam", "backpropagation"}, default="adam"
        Rectified linear units trained in batches, or Weka's sigmoid units, updated after every row.
    momentum : float, default=0.2
        For backpropagation, the fraction of a weight's last change that is added to its next.
    decay : bool, default=False
        For backpropagation, whether the learning rate is divided by the number of the epoch.
    """

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._fit_inputs(table, rows)
        self.network_, self.output_labels_ = None, np.flatnonzero(self.class_weights_)
        if len(self.output_labels_) < 2 or not self.inputs_.terms:
            return
        inputs = self.inputs_.full_matrix(table, rows)
        if self.solver == "adam":
            plan = self._plan_training(len(self.output_labels_))
            self.network_ = train_by_adam(plan, inputs, labels[rows], table.get_weights(rows))
        else:
            self.output_labels_ = np.arange(len(self.class_names_))
            targets = (labels[rows, np.newaxis] == self.output_labels_).astype(float)
            plan = self._plan_training(len(self.output_labels_))
            self.network_ = train_by_backpropagation(plan, inputs, targets, table.fill_weights(rows))

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        if self.network_ is None:
            return np.tile(self.class_weights_ / self.class_weights_.sum(), (len(rows), 1))
        return self._predict(self.network_, table, rows)

    def get_unit_labels(self) -> list[int]:
        """Return the index in `class_names_` of each output unit. A single unit is the second class's."""
        return self.output_labels_[-self.network_.sizes[-1] :].tolist() if self.network_ else []

    def to_text(self) -> str:
        return self._format_network([self.class_names_[label] for label in self.get_unit_labels()])

    def _convert_outputs(self, outputs: FloatArray) -> FloatArray:
        """Return the probabilities: each of `outputs` over their sum, or class proportions if all are 0."""
        proba = np.zeros((len(outputs), len(self.class_names_)))
        proba[:, self.output_labels_] = (
            np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs
        )
        proba[~(proba.sum(axis=1) > 0)] = self.class_weights_
        return proba / proba.sum(axis=1, keepdims=True)

    def _smooths_empty_classes(self) -> bool:
        return self.solver != "adam"


class NeuralNetworkRegressor(BaseNetwork, Regressor):
    """A multilayer perceptron with one linear output unit, which learns the target scaled to [−1, 1].

    Parameters
    ----------
    hidden, epochs, learning_rate, seed, solver, momentum, decay
        As for `NeuralNetwork`.
    """

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        self._fit_inputs(table, rows)
        values, self.network_ = numbers[rows], None
        low, high = float(values.min()), float(values.max())
        self.target_centre_, self.target_spread_ = low / 2 + high / 2, high / 2 - low / 2
        if not (self.target_spread_ and self.inputs_.terms):
            self.target_centre_ = float(np.average(values, weights=table.get_weights(rows)))
            return
        plan, inputs = self._plan_training(1), self.inputs_.full_matrix(table, rows)
        targets = (values - self.target_centre_) / self.target_spread_
        if self.solver == "adam":
            self.network_ = train_by_adam(plan, inputs, targets, table.get_weights(rows))
        else:
            self.network_ = train_by_backpropagation(
                plan, inputs, targets.reshape(-1, 1), table.fill_weights(rows)
            )

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        if self.network_ is None:
            return np.full(len(rows), self.target_centre_)
        return self._predict(self.network_, table, rows)[:, 0]

    def to_text(self) -> str:
        return self._format_network([""])

    def _convert_outputs(self, outputs: FloatArray) -> FloatArray:
        return outputs * self.target_spread_ + self.target_centre_
