"""The explanation of one node: its rows, and its candidate splits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isnan

import numpy as np

from core.data.encoding import MISSING_CODE, FloatArray, IntArray
from core.trees.conditions import Condition, build_branch_conditions
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.splitter import Verdict
from core.trees.impurity import VARIANCE_EXPONENT, ImpurityMeasure, compute_weighted_impurity
from core.trees.labelled_tree import LabelledTree
from core.trees.partition import get_child_rows, partition_rows
from core.trees.pruning.log import PruningStep
from core.trees.structure import NODE, TEST_FIELDS, Records, Stop, Tree, add_class_weights
from core.trees.training_set import TrainingSet


@dataclass(frozen=True)
class Sharing:
    """A test above a node at which some of the node's rows had a missing value."""

    column: str
    n_rows: int
    known: float  # the weight of the rows whose value was not missing
    known_here: float  # and of those among them that took the branch towards the node


@dataclass(frozen=True, eq=False)
class Group:
    """A set of training rows. A weight is fractional if the row was split at a missing value."""

    rows: IntArray  # indices into the table that the model was fitted on
    weights: FloatArray
    weight: float
    impurity: float
    counts: FloatArray | None  # by class; None in a regression tree
    mean: float | None  # of the target, in a regression tree
    sharings: tuple[Sharing, ...] = ()  # why weights are fractions


@dataclass(frozen=True, eq=False)
class Rival:
    """One column's candidate split. It has no branches if the column could not partition the rows."""

    column: str
    verdict: Verdict
    scores: Mapping[str, float]  # those of the algorithm's scores that apply to this column
    branches: tuple[tuple[Condition, Group], ...]  # the rows whose value is not missing; none is empty
    unknown: Group | None
    known: Group | None = None  # the branches together, if some values are missing

    @property
    def is_winner(self) -> bool:
        return self.verdict <= Verdict.WON_ON_SPREAD


@dataclass(frozen=True, eq=False)
class NodeExplanation:
    """A node's rows, its candidate splits, and the decisions to stop or prune there."""

    conditions: tuple[Condition, ...]  # the branches from the root to here
    measure: ImpurityMeasure
    group: Group  # the rows that reach the node
    # The rows that it had while growing, if raising a subtree has changed them since.
    # `rivals` and `stop` then refer to these rows, not to `group`.
    chosen_on: Group | None
    rivals: tuple[Rival, ...]  # best first; none if growth stopped before any split was tried
    stop: Stop | None  # None at an internal node
    pruning: tuple[PruningStep, ...]  # what pruning decided here
    backfitted: FloatArray | None = None  # the counts that predict, if the pruning set was added to `group`
    prediction: FloatArray | None = None  # from `backfitted`: class probabilities, or the mean alone

    @property
    def winner(self) -> Rival | None:
        """The selected split. At a pruned or collapsed leaf, the split that was removed."""
        return next((rival for rival in self.rivals if rival.is_winner), None)


@dataclass(frozen=True, eq=False)
class NodeAnalyser:
    """Recomputes the rows and the candidate splits at the nodes of one model's trees."""

    builder: TreeBuilder
    labelled_tree: LabelledTree
    measure: ImpurityMeasure

    @property
    def training(self) -> TrainingSet:
        return self.builder.training

    def follow_path(self, tree: Tree, path: list[int]) -> Group:
        """Return the rows that reach the last node of `path`, which starts at the root of `tree`."""
        rows, weights, fractional_splits = self.training.rows, self.training.weights, []
        for node, child in pairwise(path):
            partition = partition_rows(self.training.cells, tree.nodes[node], tree.keys, rows, weights)
            if tree.nodes["branch"][child] not in partition.branches:  # only the pruning set reaches it
                return self._summarise_rows(rows[:0], weights[:0])
            child_index = int(np.searchsorted(partition.branches, tree.nodes["branch"][child]))
            starts = partition.starts
            if starts[-1] < len(rows):
                known, branch_weights = (
                    partition.weights[: starts[-1]],
                    partition.weights[starts[child_index] : starts[child_index + 1]],
                )
                fractional_splits.append(
                    (tree.nodes["column"][node], float(known.sum()), float(branch_weights.sum()))
                )
            rows, weights = get_child_rows(partition, child_index)
        sharings = (
            Sharing(self.labelled_tree.columns[column].name, n_rows, *known)
            for column, *known in fractional_splits
            if (n_rows := int(np.count_nonzero(self.training.cells.codes[column, rows] == MISSING_CODE)))
        )
        return replace(self._summarise_rows(rows, weights), sharings=tuple(sharings))

    def rivals(self, group: Group) -> tuple[Rival, ...]:
        """Return the candidate splits for the rows of `group`, best first."""
        candidates, keys = self.builder.score_candidates(group.rows, group.weights)
        tests = np.zeros(len(candidates), NODE)
        for name, _ in TEST_FIELDS:
            tests[name] = candidates[name]
        # Rounded, so that equal scores stay in column order whatever their rounding error.
        order = np.lexsort((-candidates["score"].round(12), candidates["verdict"]))
        return tuple(self._build_rival(candidates[column], tests[column], keys, group) for column in order)

    def _build_rival(self, candidate: np.void, test: np.void, keys: Records, group: Group) -> Rival:
        column, verdict = self.labelled_tree.columns[test["column"]], Verdict(candidate["verdict"])
        names = self.builder.criterion.score_names
        scores = {name: float(candidate[name]) for name in names if not isnan(candidate[name])}
        if not candidate["has_test"]:
            return Rival(column.name, verdict, scores, (), None)
        partition = partition_rows(self.training.cells, test, keys, group.rows, group.weights)
        branch_indices, _, starts, rows, weights = partition
        *subsets, missing = map(
            self._summarise_rows, np.split(rows, starts[1:]), np.split(weights, starts[1:]), strict=True
        )
        if self.builder.scores_missing_rows:
            subsets = [
                self._summarise_rows(*get_child_rows(partition, index)) for index in range(len(subsets))
            ]
        conditions = build_branch_conditions(column, test, keys)
        branches = tuple(
            (conditions[branch], subset) for branch, subset in zip(branch_indices, subsets, strict=True)
        )
        if self.builder.scores_missing_rows or not len(missing.rows):
            return Rival(column.name, verdict, scores, branches, None)
        known = self._summarise_rows(rows[: starts[-1]], weights[: starts[-1]])
        return Rival(column.name, verdict, scores, branches, missing, known)

    def _summarise_rows(self, rows: IntArray, weights: FloatArray) -> Group:
        training, weight = self.training, float(weights.sum())
        counts = np.zeros(training.n_classes)
        add_class_weights(counts, training.labels, rows, weights)
        if training.target_range is None:
            impurity = float(compute_weighted_impurity(counts, self.measure)) / (weight or 1)
            return Group(rows, weights, weight, impurity, counts, None)
        squares = weights @ np.square(training.labels[rows] - counts[1] / (weight or 1))
        variance = float(squares) / (weight or 1) * training.squared_range
        impurity = variance**VARIANCE_EXPONENT if self.measure == ImpurityMeasure.VARIANCE_ROOT else variance
        return Group(
            rows, weights, weight, impurity, None, float(self.labelled_tree.predict_from_counts(counts)[0])
        )
