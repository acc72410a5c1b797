"""The fitted machines of a support vector classifier: one for each pair of classes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy import sparse

from core.data.encoding import FloatArray, IntArray


@dataclass(frozen=True)
class Kernel:
    """exp(−`gamma` ‖x − y‖²) if `is_rbf`, and otherwise (x · y + `offset`) ^ `degree`."""

    is_rbf: bool
    gamma: float
    degree: int
    offset: float

    @property
    def is_linear(self) -> bool:
        """Whether a machine reduces to one weight per input."""
        return not self.is_rbf and self.degree == 1

    def compute_arguments(self, inputs: FloatArray, vectors: FloatArray) -> FloatArray:
        """Return the squared distances or the dot products, [row of `inputs`, row of `vectors`]."""
        products = inputs @ vectors.T
        if not self.is_rbf:
            return products
        squared_norms = np.square(inputs).sum(axis=1, keepdims=True) + np.square(vectors).sum(axis=1)
        return np.maximum(squared_norms - 2 * products, 0)

    def apply(self, arguments: FloatArray) -> FloatArray:
        """Return the kernel's values for the `arguments` from `compute_arguments`."""
        return np.exp(-self.gamma * arguments) if self.is_rbf else (arguments + self.offset) ** self.degree


@dataclass(frozen=True)
class DecisionSum:
    """One machine's decision value for one instance: `coefficients` · `factors` + `intercept`.

    A linear machine has a summand per input: its weight times its scaled value. Any other machine has one
    per support vector: αy times the kernel's value for `kernel_arguments`.
    """

    coefficients: FloatArray
    factors: FloatArray
    intercept: float
    value: float
    kernel_arguments: FloatArray | None = None
    rows: IntArray | None = None  # of the support vectors, in the training table


@dataclass(frozen=True)
class PairwiseMachines:
    """The machines, with their support vectors stored once. A positive decision is for the second class."""

    kernel: Kernel
    pairs: IntArray  # [machine, 2]: the labels of its classes, in ascending order
    vectors: FloatArray  # [vector, input]
    rows: IntArray  # [vector]: its row in the training table
    coefficients: sparse.csc_array  # [vector, machine]: αy, with y = 1 for the second class
    intercepts: FloatArray  # [machine]

    @classmethod
    def from_libsvm(cls, model: Any, kernel: Kernel, training_rows: IntArray) -> Self:
        """Unpack scikit-learn's SVC `model`, which was fitted with `kernel` on `training_rows`."""
        class_count = len(model.classes_)
        index_pairs = np.array(list(combinations(range(class_count), 2)))
        machine_of_pair = np.zeros((class_count, class_count), int)
        machine_of_pair[*index_pairs.T] = machine_of_pair[*index_pairs.T[::-1]] = range(len(index_pairs))
        # Row r of dual_coef_ holds a vector's coefficient against the r-th of the other classes.
        other_ranks, vector_indices = np.nonzero(model.dual_coef_)
        own_classes = np.repeat(range(class_count), model.n_support_)[vector_indices]
        machine_indices = machine_of_pair[own_classes, other_ranks + (other_ranks >= own_classes)]
        sign = 1 if class_count == 2 else -1  # with more classes, scikit-learn's positive class is the first
        coefficients = sparse.csc_array(
            (sign * model.dual_coef_[other_ranks, vector_indices], (vector_indices, machine_indices)),
            shape=(len(model.support_), len(index_pairs)),
        )
        pairs, rows = model.classes_[index_pairs], training_rows[model.support_]
        return cls(kernel, pairs, model.support_vectors_, rows, coefficients, sign * model.intercept_)

    @cached_property
    def weights(self) -> FloatArray:
        """The weights of linear machines, [input, machine]. The kernel's offset cancels, as Σ αy = 0."""
        return (self.coefficients.T @ self.vectors).T

    def find_machine(self, first_label: int, second_label: int) -> int:
        """Return the index of the machine for the classes `first_label` and `second_label`, in any order."""
        return int((self.pairs == sorted((first_label, second_label))).all(axis=1).argmax())

    def get_support(self, machine: int) -> tuple[IntArray, FloatArray]:
        """Return the indices in `vectors` of the support vectors of `machine`, and their coefficients."""
        span = slice(*self.coefficients.indptr[machine : machine + 2])
        return self.coefficients.indices[span], self.coefficients.data[span]

    def select(self, machine: int) -> PairwiseMachines:
        """Return only the machine at index `machine`, with its own support vectors."""
        indices, coefficients = self.get_support(machine)
        return PairwiseMachines(
            self.kernel,
            self.pairs[[machine]],
            self.vectors[indices],
            self.rows[indices],
            sparse.csc_array(coefficients[:, np.newaxis]),
            self.intercepts[[machine]],
        )

    def compute_decisions(self, inputs: FloatArray) -> FloatArray:
        """Return the decision values, [row, machine], of the scaled `inputs`."""
        if self.kernel.is_linear:
            return inputs @ self.weights + self.intercepts
        similarities = self.kernel.apply(self.kernel.compute_arguments(inputs, self.vectors))
        return similarities @ self.coefficients + self.intercepts

    def explain_decision(self, inputs: FloatArray, machine: int) -> DecisionSum:
        """Return the summands of the decision value of `machine` for one instance's scaled `inputs`."""
        intercept = float(self.intercepts[machine])
        value = float(self.compute_decisions(inputs[np.newaxis])[0, machine])
        if self.kernel.is_linear:
            return DecisionSum(self.weights[:, machine], inputs, intercept, value)
        indices, coefficients = self.get_support(machine)
        arguments = self.kernel.compute_arguments(inputs[np.newaxis], self.vectors[indices])[0]
        return DecisionSum(
            coefficients, self.kernel.apply(arguments), intercept, value, arguments, self.rows[indices]
        )
