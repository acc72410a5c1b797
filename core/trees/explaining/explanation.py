"""The explanation of a fitted tree, with the same interface for every algorithm."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, EncodedTable, IntArray
from core.errors import InputError
from core.trees.conditions import build_branch_conditions
from core.trees.explaining.decision_path import DecisionPath, trace_instance
from core.trees.explaining.nodes import Group, NodeAnalyser, NodeExplanation
from core.trees.explaining.rules import Rule, extract_leaf_rules
from core.trees.explaining.snapshots import Frame, SplitStep, list_split_steps, replay_steps
from core.trees.growing.builder import TreeBuilder
from core.trees.impurity import ImpurityMeasure, compute_training_costs
from core.trees.labelled_tree import LabelledTree
from core.trees.pruning.log import PruningStep
from core.trees.structure import NO_NODE, TOLERANCE, Stop, Tree, compute_split_reductions, find_parents


class TreeExplanation:
    """The result of a tree model's `explain()`.

    `tree` is the final tree, and `grown` the tree before pruning. Each numbers its own nodes.
    """

    def __init__(
        self,
        tree: LabelledTree,
        builder: TreeBuilder,
        grown: Tree,
        pruning_steps: Sequence[PruningStep],
        measure: ImpurityMeasure,
        encode: Callable[[Any], EncodedTable],
    ) -> None:
        self.tree = tree
        self.grown = LabelledTree(grown, tree.columns, tree.classes, tree.target_range, tree.laplace)
        self.measure = measure
        self.split_steps = tuple(list_split_steps(grown))
        self.pruning_steps = tuple(pruning_steps)
        self.steps: tuple[SplitStep | PruningStep, ...] = self.split_steps + self.pruning_steps
        self._growth = builder
        self._node_analyser = NodeAnalyser(builder, tree, measure)
        self._encode = encode

    @property
    def origins(self) -> IntArray:
        """For each node of `tree`, its index in `grown`; NO_NODE for a leaf that raising has added."""
        return self.tree.arrays.nodes["origin"]

    def node(self, node: int) -> NodeExplanation:
        """Explain the node with the index `node` in `tree`."""
        return self._explain_node(self.tree, node)

    def grown_node(self, node: int) -> NodeExplanation:
        """Explain the node with the index `node` in `grown`."""
        return self._explain_node(self.grown, node)

    def frame(self, n_steps: int) -> Frame:
        """Return the tree after the first `n_steps` of `steps`: 0 gives the root alone."""
        if not 0 <= n_steps <= len(self.steps):
            raise InputError(f"n_steps must be from 0 to {len(self.steps):,}; got {n_steps}.")
        return replay_steps(self.steps[:n_steps], self.grown, self._growth.training)

    def path(self, case: Any) -> DecisionPath:
        """Return the decision path through `tree` of `case`, a table with one row."""
        table = self._encode(case)
        if table.n_rows != 1:
            raise InputError(f"case must be a table with one row; got {table.n_rows:,} rows.")
        missing_columns = [
            column.name
            for column, code in zip(table.columns, table.cells.codes, strict=True)
            if code == MISSING_CODE
        ]
        provided = pd.DataFrame(case).rename(columns=str).iloc[0].dropna()
        return self._trace_path(table, tuple(name for name in missing_columns if name in provided))

    def rules(self) -> list[Rule]:
        """Return a rule for each non-empty leaf of `tree`."""
        return extract_leaf_rules(self.tree)

    def importance(self) -> pd.Series:
        """Return each column's fraction of the total impurity reduction; all 0 if there is no split."""
        tree, columns = self.tree.arrays, self.tree.columns
        if self.tree.growing_counts is not None:
            tree = tree._replace(counts=self.tree.growing_counts)
        reductions = compute_split_reductions(
            tree.nodes, compute_training_costs(tree, self._growth.training, self.measure)
        )
        totals = np.bincount(tree.nodes["column"], np.maximum(reductions, 0), len(columns))
        return pd.Series(totals / (totals.sum() or 1), [column.name for column in columns], name="importance")

    def _trace_path(self, table: EncodedTable, unseen: tuple[str, ...]) -> DecisionPath:
        return DecisionPath(trace_instance(self.tree, table), unseen)

    def _explain_node(self, labelled_tree: LabelledTree, node: int) -> NodeExplanation:
        tree, grown = labelled_tree.arrays, self.grown.arrays
        if not 0 <= node < len(tree.nodes):
            raise InputError(f"node must be from 0 to {len(tree.nodes) - 1:,}; got {node}.")
        path, origin = _find_path_to(tree, node), int(tree.nodes["origin"][node])
        group = grown_group = self._node_analyser.follow_path(tree, path)
        has_candidates = False
        if origin != NO_NODE:
            if len(grown_path := _find_path_to(grown, origin)) > len(path):  # raising removed an ancestor
                grown_group = self._node_analyser.follow_path(grown, grown_path)
            has_candidates = self._has_candidates(origin, grown_group)
        conditions = tuple(
            build_branch_conditions(labelled_tree.columns[test["column"]], test, tree.keys)[child["branch"]]
            for test, child in pairwise(tree.nodes[path])
        )
        is_backfitted = labelled_tree.growing_counts is not None
        return NodeExplanation(
            conditions=conditions,
            measure=self.measure,
            group=group,
            chosen_on=None if _have_same_rows(group, grown_group) else grown_group,
            rivals=self._node_analyser.rivals(grown_group) if has_candidates else (),
            stop=Stop(tree.nodes["stop"][node]) if labelled_tree.is_leaf(node) else None,
            pruning=tuple(step for step in self.pruning_steps if origin in (step.node, step.raised)),
            backfitted=tree.counts[node] if is_backfitted else None,
            prediction=labelled_tree.predict_from_counts(tree.counts[node]) if is_backfitted else None,
        )

    def _has_candidates(self, origin: int, group: Group) -> bool:
        stop = self.grown.arrays.nodes["stop"][origin]
        if stop == Stop.TOO_FEW_ROWS:  # either for the node, or for the branches of every split tried
            return group.weight > 2 * self._growth.criterion.min_leaf - TOLERANCE
        return stop not in (Stop.PURE, Stop.DEPTH_LIMIT, Stop.LOW_VARIANCE)


def _find_path_to(tree: Tree, node: int) -> list[int]:
    parents, path = find_parents(tree.nodes), [int(node)]
    while path[-1]:
        path.append(int(parents[path[-1]]))
    return path[::-1]


def _have_same_rows(first: Group, second: Group) -> bool:
    """Raising can only add rows to a node or change their weights, so count and weight suffice."""
    return len(first.rows) == len(second.rows) and abs(first.weight - second.weight) < TOLERANCE
