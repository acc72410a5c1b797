"""A tree as if-then rules, one for each non-empty leaf."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from core.data.encoding import FloatArray
from core.trees.conditions import Condition, intersect_conditions
from core.trees.labelled_tree import LabelledTree
from core.trees.structure import NO_NODE, find_majority_class


@dataclass(frozen=True, eq=False)
class Rule:
    """A conjunction of `conditions`, its prediction, and its statistics on the training rows."""

    conditions: tuple[Condition, ...]  # in a leaf's rule, at most one for each column
    answer: Hashable  # a class, or in a regression tree the mean
    weight: float  # of the training rows that it covers
    coverage: float  # `weight` as a fraction of the total training weight
    accuracy: float | None  # on those rows; None in a regression tree
    counts: FloatArray | None  # by class
    leaf: int = NO_NODE  # the leaf that it comes from
    # For each condition, the fraction of an instance with a missing value that passes. Empty if none does.
    missing_fractions: tuple[float, ...] = ()

    @classmethod
    def from_counts(
        cls,
        conditions: tuple[Condition, ...],
        counts: FloatArray,
        classes: Sequence[Hashable],
        total_weight: float,
        leaf: int = NO_NODE,
        missing_fractions: tuple[float, ...] = (),
    ) -> Self:
        """Return a rule for the majority of `counts`, the weights of `classes`, out of `total_weight`."""
        label, weight = int(find_majority_class(counts)), float(counts.sum())
        accuracy = float(counts[label]) / (weight or 1)
        return cls(
            conditions,
            classes[label],
            weight,
            weight / total_weight,
            accuracy,
            counts,
            leaf,
            missing_fractions,
        )

    @property
    def errors(self) -> float:
        """The weight of the training rows that it covers and misclassifies."""
        return self.weight * (1 - (self.accuracy or 0))


def extract_leaf_rules(tree: LabelledTree) -> list[Rule]:
    """Return the rules of `tree`, in the order of its printed leaves."""
    rules, total_weight = [], tree.get_weight(0)
    pending: list[tuple[int, dict[str, Condition]]] = [(0, {})]
    while pending:
        node, path_conditions = pending.pop()
        if tree.is_leaf(node):
            rules.append(_build_rule(tree, node, tuple(path_conditions.values()), total_weight))
            continue
        for branch in reversed(list(tree.get_branches(node))):
            if branch.child is not None:
                pending.append((branch.child, merge_condition(path_conditions, branch)))
    return rules


def merge_condition(by_column: dict[str, Condition], condition: Condition) -> dict[str, Condition]:
    """Return `by_column` with `condition` intersected with any existing condition on its column."""
    existing = by_column.get(condition.column)
    merged = (
        intersect_conditions(existing, condition)
        if existing
        else Condition(condition.column, condition.relation, condition.value)
    )
    return by_column | {condition.column: merged}


def _build_rule(
    tree: LabelledTree, leaf: int, conditions: tuple[Condition, ...], total_weight: float
) -> Rule:
    weight, counts = tree.get_weight(leaf), tree.get_counts(leaf)
    if tree.target_range is not None:
        return Rule(conditions, tree.get_mean(leaf), weight, weight / total_weight, None, None, leaf)
    return Rule.from_counts(conditions, counts, tree.classes, total_weight, leaf)
