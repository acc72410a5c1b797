"""The splits that a user can choose at a node, and the one that J48 would choose."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.data.encoding import FloatArray
from core.trees.explaining.nodes import Group, NodeAnalyser, NodeExplanation, Rival
from core.trees.growing.builder import NO_DEPTH_LIMIT, TreeBuilder
from core.trees.growing.entropy import compute_entropy, compute_entropy_after_split, compute_gain
from core.trees.growing.gain_ratio import create_gain_ratio_criterion
from core.trees.impurity import ImpurityMeasure
from core.trees.labelled_tree import LabelledTree
from core.trees.manual.splits import SplitTest
from core.trees.parameters import MIN_LEAF
from core.trees.structure import TOLERANCE, Stop, find_parents
from core.trees.training_set import TrainingSet


@dataclass(frozen=True, eq=False)
class Candidate:
    """One attribute's best split at a node. `test` is None if the attribute has fewer than two values."""

    scored_split: Rival
    test: SplitTest | None
    gain: float  # the information gain, without C4.5's penalty for a threshold
    branch_counts: tuple[FloatArray, ...]  # the class weights on each non-empty branch

    @property
    def name(self) -> str:
        return self.scored_split.column


@dataclass(frozen=True, eq=False)
class NodeChoices:
    """A node's `candidates`, by descending gain, and J48's decision for the same instances."""

    candidates: tuple[Candidate, ...]
    j48: NodeExplanation
    j48_test: SplitTest | None  # None where J48 makes a leaf

    @property
    def group(self) -> Group:
        return self.j48.group


def list_node_choices(training: TrainingSet, tree: LabelledTree, node: int) -> NodeChoices:
    """Return the choices at `node` of `tree`, which was built on `training`."""

    def create_analyser(min_leaf: float) -> NodeAnalyser:
        builder = TreeBuilder(
            training, create_gain_ratio_criterion(training, min_leaf, False), NO_DEPTH_LIMIT
        )
        return NodeAnalyser(builder, tree, ImpurityMeasure.ENTROPY)

    parents, path = find_parents(tree.arrays.nodes), [node]
    while path[0]:
        path.insert(0, int(parents[path[0]]))
    j48_analyser = create_analyser(MIN_LEAF.default)
    group = j48_analyser.follow_path(tree.arrays, path)
    indices = {column.name: index for index, column in enumerate(tree.columns)}
    candidates = [
        _create_candidate(training, group, indices[rival.column], rival)
        for rival in create_analyser(1).rivals(group)  # the user may make leaves of one instance
    ]
    candidates.sort(
        key=lambda candidate: (not candidate.test, -round(candidate.gain, 12), indices[candidate.name])
    )

    stop: Stop | None = None
    if tree.get_weight_and_errors(node)[1] < TOLERANCE:
        stop = Stop.PURE
    elif group.weight < 2 * MIN_LEAF.default - TOLERANCE:
        stop = Stop.TOO_FEW_ROWS
    rivals = () if stop else j48_analyser.rivals(group)
    winner = next((rival for rival in rivals if rival.is_winner), None)
    conditions = tuple(
        next(branch for branch in tree.get_branches(parent) if branch.child == child)
        for parent, child in pairwise(path)
    )
    explanation = NodeExplanation(conditions, ImpurityMeasure.ENTROPY, group, None, rivals, stop, ())
    j48_test = SplitTest(indices[winner.column], winner.scores.get("observed_threshold")) if winner else None
    return NodeChoices(tuple(candidates), explanation, j48_test)


def _create_candidate(training: TrainingSet, group: Group, column: int, rival: Rival) -> Candidate:
    counts = tuple(branch.counts for _, branch in rival.branches if branch.counts is not None)
    gain = max(rival.scores.get("gain_before_penalty", rival.scores.get("gain", 0.0)), 0.0)
    if training.table.columns[column].is_nominal:
        return Candidate(rival, SplitTest(column) if counts else None, gain, counts)
    if counts:  # as in C4.5, the largest training value that does not exceed the midpoint
        values = training.table.numbers(column, training.rows)
        threshold = values[values <= rival.scores["midpoint"]].max()
        return Candidate(rival, SplitTest(column, float(threshold)), gain, counts)
    # C4.5 offers no threshold here, but a split without gain can prepare one below it, as on XOR.
    values = training.table.numbers(column, group.rows)
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2:
        return Candidate(rival, None, 0.0, ())
    threshold, labels = distinct[(len(distinct) - 1) // 2], training.labels[group.rows]
    sides = np.array(
        [
            np.bincount(labels[mask], group.weights[mask], training.n_classes)
            for mask in (values <= threshold, values > threshold)
        ]
    )
    entropies = compute_entropy(sides.sum(axis=0)), compute_entropy_after_split(sides)
    gain = max(compute_gain(*entropies, sides.sum() / group.weight), 0.0)
    return Candidate(rival, SplitTest(column, float(threshold)), gain, tuple(sides))
