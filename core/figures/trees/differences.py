"""Where two trees of the same data differ."""

from typing import NamedTuple

import numpy as np

from core.figures.trees.conditions import format_conjunction
from core.formatting import format_number, truncate
from core.trees.conditions import Condition
from core.trees.labelled_tree import Branch, LabelledTree


class Difference(NamedTuple):
    """Two nodes that the same tests lead to, and that split or predict differently."""

    first_node: int
    second_node: int
    conditions: tuple[Condition, ...]  # from the root, as the first tree states them


def find_differences(first: LabelledTree, second: LabelledTree) -> list[Difference]:
    """Return the topmost nodes at which `first` and `second` differ, by descending training weight.

    Two splits on one attribute are equal if they divide the training instances alike, so "≤ 9" can equal
    "≤ 9.5", and the order of branches does not matter.
    """
    differences, pending = [], [Difference(0, 0, ())]
    while pending:
        pair = pending.pop()
        if first.is_leaf(pair.first_node) and second.is_leaf(pair.second_node):
            if _describe_node(first, pair.first_node) != _describe_node(second, pair.second_node):
                differences.append(pair)
        elif children := _match_children(first, second, pair):
            pending += children
        else:
            differences.append(pair)
    return sorted(differences, key=lambda pair: (-first.get_weight(pair.first_node), pair.first_node))


def describe_differences(first: LabelledTree, second: LabelledTree, differences: list[Difference]) -> str:
    """Return a sentence on the largest of the `differences` between `first` and `second`."""
    if not differences:
        return "The two trees divide the training instances alike, and predict alike."
    first_node, second_node, conditions = differences[0]
    location = f"Where {format_conjunction(conditions)}" if conditions else "At the root"
    actions = _describe_node(first, first_node), _describe_node(second, second_node)
    if actions[0] == actions[1]:
        return f"{location}, each tree {actions[0]}, but into other branches."
    return f"{location}, the first tree {actions[0]} and the second {actions[1]}."


def _describe_node(tree: LabelledTree, node: int) -> str:
    if not tree.is_leaf(node):
        return f"splits on {truncate(tree.columns[tree.arrays.nodes['column'][node]].name)}"
    if tree.target_range:
        return f"predicts {format_number(tree.get_mean(node))}"
    return f"predicts {truncate(tree.classes[tree.get_majority_class(node)])}"


def _match_children(first: LabelledTree, second: LabelledTree, pair: Difference) -> list[Difference]:
    """Return the corresponding children of the nodes of `pair`, or an empty list if their splits differ."""
    first_branches, second_branches = _list_branches(first, pair[0]), _list_branches(second, pair[1])
    if len(first_branches) != len(second_branches):
        return []
    unmatched = {(branch.column, branch.relation, branch.value): child for branch, child in second_branches}
    matches = []
    for branch, child in first_branches:
        key = branch.column, branch.relation, branch.value
        if key not in unmatched:
            equivalents = (
                other_key
                for other_key, other_child in unmatched.items()
                if _conditions_overlap(branch, Condition(*other_key))
                and np.allclose(first.get_counts(child), second.get_counts(other_child))
            )
            if (equivalent := next(equivalents, None)) is None:
                return []
            key = equivalent
        matches.append(Difference(child, unmatched.pop(key), (*pair.conditions, branch)))
    return matches


def _list_branches(tree: LabelledTree, node: int) -> list[tuple[Branch, int]]:
    branches = () if tree.is_leaf(node) else tree.get_branches(node)
    return [(branch, branch.child) for branch in branches if branch.child is not None]


def _conditions_overlap(first: Condition, second: Condition) -> bool:
    """Return whether `first` and `second` test the same attribute, and some value can satisfy both."""
    if first.column != second.column:
        return False
    if first.is_numeric:
        return max(first.bounds[0], second.bounds[0]) < min(first.bounds[1], second.bounds[1])
    return first.is_negated or second.is_negated or not {*first.categories}.isdisjoint(second.categories)
