"""DecisionStump: a tree with one test (Iba and Langley 1992). `growing/impurity_reduction.py` selects it."""

from typing import ClassVar

import numpy as np
from sklearn.utils import Tags

from core.data.size import ProblemSize
from core.memory import FLOAT_BYTES
from core.trees.base import TreeClassifier, TreeModel, TreeRegressor
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.impurity_reduction import ThreeWaySplit
from core.trees.growing.splitter import Verdict
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import MAX_DEPTH, Sweep
from core.trees.partition import get_child_rows, partition_rows
from core.trees.structure import NODE, TEST_FIELDS, Stop, Tree, add_class_weights
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_condition, format_java_double


class StumpBuilder(TreeBuilder):
    """Splits the root, even if it is pure, and nothing else."""

    min_values: ClassVar[int] = 1  # whether a value is missing can be the only information in a column

    def build_tree(self) -> Tree:
        training = self.training
        candidates, keys = self.score_candidates(training.rows, training.weights)
        nodes, counts = np.zeros(4, NODE), np.zeros((4, training.n_classes))
        root, child_count = nodes[0], 0
        root["stop"] = Stop.NO_COLUMN_LEFT
        add_class_weights(counts[0], training.labels, training.rows, training.weights)
        split = candidates[candidates["verdict"].argmin()]
        keys = keys[split["first_key"] : split["first_key"] + split["n_keys"]].copy()
        if split["verdict"] == Verdict.WON.value:
            for name, _ in TEST_FIELDS:
                root[name] = split[name]
            root["first_key"] = root["stop"] = 0
            partition = partition_rows(training.cells, root, keys, training.rows, training.weights)
            root["first_child"], root["n_children"] = 1, (child_count := len(partition.branches))
            for index, branch in enumerate(partition.branches):
                leaf = nodes[1 + index]
                leaf["branch"], leaf["origin"], leaf["stop"] = branch, 1 + index, Stop.DEPTH_LIMIT
                add_class_weights(counts[1 + index], training.labels, *get_child_rows(partition, index))
        return Tree(nodes[: 1 + child_count], counts[: 1 + child_count], keys)


class Stump(TreeModel):
    """One test with three branches: a category or the values up to a threshold, the rest, and missing."""

    uses_weights = True
    min_cells_for_threads = 50_000
    sweep = Sweep(MAX_DEPTH, ())  # no parameter changes its size

    def estimate_memory(self, size: ProblemSize) -> float:
        value_count = max(size.category_counts, default=0) + max(size.numbers, default=0)
        return FLOAT_BYTES * (12 * size.rows + value_count * (size.classes + 4) + 2 * sum(size.numbers))

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        criterion = ThreeWaySplit(training.target_range is not None, training.squared_range)
        return StumpBuilder(training, criterion, max_depth=1)

    def _list_outcomes(self) -> list[tuple[str, int]]:
        """Return the text of each branch, and the node that predicts for it."""
        if self.tree_.is_leaf(0):
            return [("any instance", 0)]
        branches = list(self.tree_.get_branches(0, keep_negation=True))
        fallback = self.tree_.get_fallback_node(0)
        return [
            (format_condition(branch, format_java_double), branch.child or fallback) for branch in branches
        ]


class DecisionStump(TreeClassifier, Stump):
    """The one test with the highest information gain. Missing values have a branch of their own."""

    measure = ImpurityMeasure.ENTROPY

    def to_text(self) -> str:
        tree, outcomes = self.tree_, self._list_outcomes()
        lines = ["Decision Stump\n\nClassifications\n"]
        lines += [f"{text} : {tree.classes[tree.get_majority_class(node)]}" for text, node in outcomes]
        lines.append("\nClass distributions\n")
        for text, node in outcomes:
            probabilities = map(format_java_double, tree.predict_from_counts(tree.get_counts(node)))
            lines += [text, *("".join(f"{cell}\t" for cell in row) for row in (tree.classes, probabilities))]
        return "\n".join(lines) + "\n"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class DecisionStumpRegressor(TreeRegressor, Stump):
    """The one test with the lowest squared error. Missing values have a branch of their own."""

    def to_text(self) -> str:
        # Scaling the target to labels and back leaves rounding error in the last two digits.
        means = ((text, float(f"{self.tree_.get_mean(node):.14g}")) for text, node in self._list_outcomes())
        lines = (f"{text} : {format_java_double(mean)}\n" for text, mean in means)
        return "Decision Stump\n\nClassifications\n\n" + "".join(lines)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
