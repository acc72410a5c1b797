"""A fitted model tree: its equations, and its smoothed predictions.

Smoothing starts with the output p of the leaf's model. At each node above, whose model gives q,

    p = (n p + k q) / (n + k)

where n is the training weight of the branch below the node, and k is SMOOTHING_CONSTANT.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.progress import check_cancelled
from core.trees.labelled_tree import LabelledTree
from core.trees.model_trees.least_squares import NUMERIC
from core.trees.model_trees.node_models import NodeModels, evaluate_models
from core.trees.partition import compute_predictions
from core.trees.structure import find_parents, sum_over_subtrees

SMOOTHING_CONSTANT = 15


@dataclass(frozen=True)
class Term:
    """A `coefficient` times a numeric `column`, or times 1 if a nominal one is among `categories`, else 0."""

    column: str
    categories: tuple[Hashable, ...] | None
    coefficient: float


@dataclass(frozen=True)
class LinearModel:
    """The sum of `terms` and an `intercept`, in the target's units."""

    terms: tuple[Term, ...]
    intercept: float


class SmoothingLevel(NamedTuple):
    """One step towards the root, for the rows that have not reached it. Each array has an entry for each."""

    rows: IntArray
    nodes: IntArray
    branch_weights: FloatArray  # n; 0 at the leaves
    outputs: FloatArray  # q
    predictions: FloatArray  # p, after this step


@dataclass(frozen=True, kw_only=True)
class ModelTree(LabelledTree):
    """A regression tree with a linear model at each node. A node's `origin` is its index in `models`."""

    target_range: tuple[float, float]
    models: NodeModels
    is_smoothed: bool

    @cached_property
    def parents(self) -> IntArray:
        return find_parents(self.arrays.nodes)

    @cached_property
    def _leaves_before(self) -> IntArray:
        nodes = self.arrays.nodes
        leaf_counts = sum_over_subtrees(nodes, (nodes["n_children"] == 0).astype(float)[:, np.newaxis])[:, 0]
        leaves_before = np.zeros(len(nodes), np.int32)
        for node in np.flatnonzero(nodes["n_children"]):
            left = nodes["first_child"][node]
            leaves_before[left : left + 2] = leaves_before[node], leaves_before[node] + leaf_counts[left]
        return leaves_before

    def get_model_number(self, leaf: int) -> int:
        """Return the n of "LMn" at `leaf`: its position among the leaves, from 1."""
        return int(self._leaves_before[leaf]) + 1

    def get_model(self, node: int, is_smoothed: bool = False) -> LinearModel:
        """Return the model of `node`. If `is_smoothed`, it is combined with those above."""
        coefficients: dict[tuple[int, int], float] = {}
        intercept, (low, high) = 0.0, self.target_range
        for ancestor, fraction in self._list_model_fractions(node) if is_smoothed else [(node, 1.0)]:
            record = self.models.records[self.arrays.nodes["origin"][ancestor]]
            intercept += fraction * float(record["intercept"])
            for coefficient, column, cut in self.models.terms[
                record["first_term"] : record["end_term"]
            ].tolist():
                coefficients[column, cut] = coefficients.get((column, cut), 0.0) + fraction * coefficient
        terms = (
            Term(
                self.columns[column].name,
                None if cut == NUMERIC else (self.columns[column].categories or ())[cut + 1 :],
                coefficient * (high - low),
            )
            for (column, cut), coefficient in sorted(coefficients.items())
        )
        return LinearModel(tuple(terms), low + intercept * (high - low))

    def predict(self, table: EncodedTable) -> FloatArray:
        """Return the prediction for each row of `table`, which the model's Preprocessor has transformed."""
        predictions = np.empty(table.n_rows)
        for level in self.iterate_levels(table):
            predictions[level.rows] = level.predictions
        return predictions

    def iterate_levels(self, table: EncodedTable) -> Iterator[SmoothingLevel]:
        """Yield the outputs of the leaves for the rows of `table`, and then each step of smoothing."""
        tree, (low, high), rows = self.arrays, self.target_range, table.get_all_rows()
        indices = np.arange(len(tree.nodes), dtype=float)[:, np.newaxis]
        nodes = compute_predictions(tree, table.cells, rows, indices)[:, 0].astype(np.int32)
        node_weights, weights, predictions = tree.counts.sum(axis=1), np.zeros(len(rows)), np.zeros(len(rows))
        while len(rows):
            check_cancelled()
            outputs = low + (high - low) * evaluate_models(
                self.models, table.cells, rows, tree.nodes["origin"][nodes]
            )
            predictions = (weights * predictions + SMOOTHING_CONSTANT * outputs) / (
                weights + SMOOTHING_CONSTANT
            )
            yield SmoothingLevel(rows, nodes, weights, outputs, predictions)
            has_parent = (nodes > 0) & self.is_smoothed
            rows, predictions, weights = (
                rows[has_parent],
                predictions[has_parent],
                node_weights[nodes[has_parent]],
            )
            nodes = self.parents[nodes[has_parent]]

    def _list_model_fractions(self, node: int) -> list[tuple[int, float]]:
        """Return `node` and its ancestors, each with the weight that smoothing gives its model."""
        fractions = [(node, 1.0)]
        while node:
            retained = self.get_weight(node) / (self.get_weight(node) + SMOOTHING_CONSTANT)
            node = int(self.parents[node])
            fractions = [
                *((below, fraction * retained) for below, fraction in fractions),
                (node, 1 - retained),
            ]
        return fractions
