"""The splits that a user has chosen, and the tree that they give on a training set.

Splits refer to attributes and values by name. A split that does not apply to a training set is skipped with
its subtree, and applies again when the data changes back.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import NamedTuple

import numpy as np

from core.data.encoding import Column
from core.trees.labelled_tree import LabelledTree
from core.trees.partition import get_child_rows, partition_rows
from core.trees.structure import KEY, NO_BRANCH, NODE, Tree, add_class_weights
from core.trees.training_set import TrainingSet

Route = tuple[Hashable, ...]
"""The branches from the root to a node: a nominal value's name, or 0 and 1 for the sides of a threshold."""

Splits = Mapping[Route, str]
"""The test at each split node, as `format_test` writes it."""

SplitRecord = tuple[int, Hashable, str]
"""A split's depth, the branch that leads to it (0 at the root), and its test."""

_THRESHOLD_SEPARATOR = " <= "


class SplitTest(NamedTuple):
    """A test on the attribute at index `column`. A nominal attribute has no `threshold`."""

    column: int
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class ManualTree:
    """The `tree` that some splits give, each node's entry of `routes`, and the `tests` that applied."""

    tree: LabelledTree
    routes: tuple[Route, ...]
    tests: Mapping[int, SplitTest]  # by node


def format_test(columns: tuple[Column, ...], test: SplitTest) -> str:
    """Return `test` on one of `columns` as text, such as "outlook" or "age <= 9.5"."""
    name = columns[test.column].name
    return name if test.threshold is None else f"{name}{_THRESHOLD_SEPARATOR}{float(test.threshold)!r}"


def parse_test(columns: tuple[Column, ...], text: str) -> SplitTest | None:
    """Reverse `format_test`. Return None if `columns` has no attribute of the name and type in `text`."""
    indices = {(column.name, column.is_nominal): index for index, column in enumerate(columns)}
    if (text, True) in indices:
        return SplitTest(indices[text, True])
    name, _, number = text.rpartition(_THRESHOLD_SEPARATOR)
    try:
        test = SplitTest(indices[name, False], threshold := float(number))
    except KeyError, ValueError:
        return None
    return test if isfinite(threshold) else None


def encode_splits(splits: Splits) -> tuple[SplitRecord, ...]:
    """Return `splits` as records in depth-first order."""
    routes = sorted(splits, key=lambda route: tuple(map(repr, route)))
    return tuple((len(route), route[-1] if route else 0, splits[route]) for route in routes)


def decode_splits(records: Iterable[SplitRecord]) -> dict[Route, str]:
    """Reverse `encode_splits`. A record that has no parent, or that repeats a route, is skipped."""
    splits: dict[Route, str] = {}
    previous_route: Route = ()
    for depth, branch, test in records:
        route = (*previous_route[: depth - 1], branch) if depth else ()
        if len(route) == depth and route not in splits and (not route or route[:-1] in splits):
            splits[route], previous_route = test, route
    return splits


def prune_splits(splits: Splits, route: Route) -> dict[Route, str]:
    """Return `splits` without the one at `route` and those below it."""
    return {other: test for other, test in splits.items() if other[: len(route)] != route}


def set_split(splits: Splits, route: Route, columns: tuple[Column, ...], test: SplitTest) -> dict[Route, str]:
    """Return `splits` with `test` at `route`. The subtree stays only if the attribute is unchanged."""
    previous = parse_test(columns, splits[route]) if route in splits else None
    keeps_subtree = previous is not None and previous.column == test.column
    return {**(splits if keeps_subtree else prune_splits(splits, route)), route: format_test(columns, test)}


def build_manual_tree(training: TrainingSet, classes: tuple[Hashable, ...], splits: Splits) -> ManualTree:
    """Apply `splits` to `training`, whose labels index `classes`. Missing values are divided, as in C4.5."""
    columns, keys = training.table.columns, np.zeros(0, KEY)
    routes: list[Route] = [()]
    records, counts, tests = [_create_leaf(0, 0)], [], {}
    pending = {0: (training.rows, training.weights)}
    for node, route in enumerate(routes):  # breadth first, as `routes` grows
        rows, weights = pending.pop(node)
        counts.append(np.zeros(len(classes)))
        add_class_weights(counts[node], training.labels, rows, weights)
        if route not in splits or (test := parse_test(columns, splits[route])) is None:
            continue
        record = records[node]
        record["column"], record["threshold"] = test.column, test.threshold or 0.0
        partition = partition_rows(training.cells, record, keys, rows, weights)
        if not len(partition.branches):  # every value is missing
            continue
        tests[node], categories = test, columns[test.column].categories
        record["first_child"], record["n_children"] = len(routes), len(partition.branches)
        for child_index, branch in enumerate(partition.branches.tolist()):
            pending[len(routes)] = get_child_rows(partition, child_index)
            records.append(_create_leaf(len(routes), branch))
            routes.append((*route, branch if categories is None else str(categories[branch])))
    tree = Tree(np.array(records, NODE), np.array(counts), keys)
    return ManualTree(LabelledTree(tree, columns, classes), tuple(routes), tests)


def _create_leaf(node: int, branch: int) -> np.void:
    record = np.zeros(1, NODE)[0]
    record["branch"], record["origin"], record["default_branch"] = branch, node, NO_BRANCH
    return record
