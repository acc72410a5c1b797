"""A fitted tree with its column names, categories and class names, for printing and drawing."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.encoding import Column, FloatArray
from core.trees.conditions import Condition, build_branch_conditions
from core.trees.impurity import compute_class_proportions
from core.trees.structure import MISSING_BRANCH, SplitKind, Tree, find_majority_class, sum_over_subtrees


@dataclass(frozen=True)
class Branch(Condition):
    """An outcome of a test, and the node that it leads to."""

    child: int | None  # None if no training row took this branch


@dataclass(frozen=True)
class LabelledTree:
    """A tree's `arrays`, with the `columns` and `classes` that their indices refer to."""

    arrays: Tree
    columns: tuple[Column, ...]
    classes: tuple[Hashable, ...]  # empty in a regression tree
    target_range: tuple[float, float] | None = None  # a regression tree's minimum and maximum training target
    laplace: float = 0.0  # the count that is added to every class before a prediction
    # After backfitting: the counts without the pruning set. They divide a row that has a missing value.
    growing_counts: FloatArray | None = None

    def is_leaf(self, node: int) -> bool:
        """Return whether `node` has no children."""
        return not self.arrays.nodes["n_children"][node]

    def get_counts(self, node: int) -> FloatArray:
        """Return the training weight of each class at `node`."""
        return self.arrays.counts[node]

    def get_majority_class(self, node: int) -> int:
        """Return the index of the majority class at `node`."""
        return int(find_majority_class(self.get_counts(node)))

    def get_weight(self, node: int) -> float:
        """Return the training weight at `node`."""
        return float(self.get_counts(node).sum())

    def get_mean(self, node: int) -> float:
        """Return a regression tree's prediction at `node`."""
        return float(self.predict_from_counts(self.get_counts(node))[0])

    def predict_from_counts(self, counts: FloatArray) -> FloatArray:
        """Convert `counts`, along the last axis, to class probabilities, or for regression to the mean."""
        proportions = compute_class_proportions(counts + self.laplace)
        return (
            proportions if self.target_range is None else proportions @ np.array(self.target_range)[:, None]
        )

    def get_weight_and_errors(self, node: int) -> tuple[float, float]:
        """Return the training weight at `node`, and the weight outside its majority class."""
        weight = self.get_weight(node)
        return weight, weight - float(self.get_counts(node)[self.get_majority_class(node)])

    def get_children(self, node: int) -> range:
        """Return the indices of the children of `node`."""
        test = self.arrays.nodes[node]
        return range(test["first_child"], test["first_child"] + test["n_children"])

    def get_fallback_node(self, node: int) -> int:
        """Return the node that predicts for an empty branch of `node`: itself, or its MISSING_BRANCH."""
        nodes, last_child = self.arrays.nodes, self.get_children(node)[-1]
        has_missing_child = (
            nodes["kind"][node] == SplitKind.THREE_WAY and nodes["branch"][last_child] == MISSING_BRANCH
        )
        return last_child if has_missing_child else node

    def get_branches(self, node: int, keep_negation: bool = False) -> Iterator[Branch]:
        """Yield every branch of the internal `node`, including the empty ones.

        With `keep_negation`, a default branch stays a negation, as Weka prints it.
        """
        test = self.arrays.nodes[node]
        child_by_branch = {
            int(self.arrays.nodes["branch"][child]): child for child in self.get_children(node)
        }
        conditions = build_branch_conditions(
            self.columns[test["column"]], test, self.arrays.keys, keep_negation
        )
        for branch, condition in enumerate(conditions):
            yield Branch(condition.column, condition.relation, condition.value, child_by_branch.get(branch))

    @property
    def size(self) -> int:
        """The number of nodes, empty leaves included, as Weka counts them."""
        return 1 + int(self._count_branches().sum())

    @property
    def n_leaves(self) -> int:
        return self.size - int(np.count_nonzero(self.arrays.nodes["n_children"]))

    @property
    def has_fractions(self) -> bool:
        weights = self.arrays.counts.sum(axis=1)
        return bool((np.abs(weights - weights.round()) >= 0.005).any())

    @cached_property
    def leaves_below(self) -> FloatArray:
        """The number of leaves in each node's subtree, empty leaves included."""
        extra_leaves = np.maximum(self._count_branches() - 1.0, 0)
        return 1 + sum_over_subtrees(self.arrays.nodes, extra_leaves[:, np.newaxis])[:, 0]

    def _count_branches(self) -> np.ndarray:
        nodes = self.arrays.nodes
        n_categories = np.array([len(column.categories or ()) for column in self.columns])[nodes["column"]]
        n_bins = np.maximum(nodes["n_keys"], 1) + 1
        n_groups = np.where(nodes["n_keys"] > 0, nodes["n_children"], n_categories)
        n_branches = np.where((n_categories > 0) & (nodes["kind"] != SplitKind.ORDINAL), n_groups, n_bins)
        return np.where(nodes["kind"] == SplitKind.THREE_WAY, 3, n_branches) * (nodes["n_children"] > 0)
