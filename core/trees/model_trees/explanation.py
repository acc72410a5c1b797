"""The explanation of a model tree: a tree's, plus each node's equation and each prediction's smoothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.data.encoding import MISSING_CODE, EncodedTable
from core.trees.explaining.decision_path import DecisionPath
from core.trees.explaining.explanation import TreeExplanation
from core.trees.explaining.nodes import NodeExplanation
from core.trees.explaining.rules import Rule
from core.trees.growing.builder import TreeBuilder
from core.trees.impurity import ImpurityMeasure
from core.trees.model_trees.model_tree import LinearModel, ModelTree
from core.trees.model_trees.preprocessing import Preprocessor
from core.trees.pruning.log import PruningStep
from core.trees.structure import Tree


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelNodeExplanation(NodeExplanation):
    """A node's explanation, with its linear `model`."""

    model: LinearModel
    model_number: int | None  # at a leaf, the n of "LMn"
    smoothed_model: LinearModel | None  # at a leaf below the root, if the tree is smoothed


@dataclass(frozen=True)
class SmoothingStep:
    """One node above the leaf: `prediction` = (n × the previous one + k × `output`) / (n + k)."""

    node: int
    branch_weight: float  # n
    output: float  # of the node's own model
    prediction: float


@dataclass(frozen=True, eq=False)
class ModelTreePath(DecisionPath):
    """A decision path, with the calculation of its prediction."""

    model: LinearModel  # the leaf's, unsmoothed
    model_number: int
    term_values: tuple[float, ...]  # the instance's, for each term of `model`
    output: float  # of `model`
    smoothing: tuple[SmoothingStep, ...]  # from the leaf's parent to the root
    imputed: tuple[tuple[str, Hashable], ...]  # each missing attribute, and the mean or mode that replaced it


class ModelTreeExplanation(TreeExplanation):
    """The result of `M5P.explain()`. `preprocessor` transforms an instance for `tree`."""

    tree: ModelTree

    def __init__(
        self,
        tree: ModelTree,
        builder: TreeBuilder,
        grown: Tree,
        pruning_steps: Sequence[PruningStep],
        measure: ImpurityMeasure,
        encode: Callable[[Any], EncodedTable],
        preprocessor: Preprocessor,
    ) -> None:
        super().__init__(tree, builder, grown, pruning_steps, measure, encode)
        self._preprocessor = preprocessor

    def node(self, node: int) -> ModelNodeExplanation:
        tree, fields = self.tree, vars(super().node(node))
        is_smoothed = tree.is_smoothed and tree.is_leaf(node) and node > 0
        return ModelNodeExplanation(
            **fields,
            model=tree.get_model(node),
            model_number=tree.get_model_number(node) if tree.is_leaf(node) else None,
            smoothed_model=tree.get_model(node, True) if is_smoothed else None,
        )

    def rules(self) -> list[Rule]:
        """Return a rule for each leaf of `tree`. Its `answer` is the name of the leaf's model."""
        return [
            replace(rule, answer=f"LM{self.tree.get_model_number(rule.leaf)}") for rule in super().rules()
        ]

    def _trace_path(self, table: EncodedTable, unseen: tuple[str, ...]) -> ModelTreePath:
        instance = self._preprocessor.transform(table, table.get_all_rows())
        *inner_visits, leaf_visit = super()._trace_path(instance, unseen).visits
        levels = list(self.tree.iterate_levels(instance))
        values: dict[str, Any] = {}
        for index, column in enumerate(instance.columns):
            number = float(instance.get_code_values(index)[instance.cells.codes[index, 0]])
            values[column.name] = column.categories[int(number)] if column.categories else number
        model = self.tree.get_model(leaf_visit.node)
        return ModelTreePath(
            (*inner_visits, replace(leaf_visit, answer=levels[-1].predictions)),
            unseen,
            model,
            self.tree.get_model_number(leaf_visit.node),
            tuple(
                float(values[term.column] in term.categories) if term.categories else values[term.column]
                for term in model.terms
            ),
            float(levels[0].outputs[0]),
            tuple(
                SmoothingStep(
                    level.nodes.item(),
                    level.branch_weights.item(),
                    level.outputs.item(),
                    level.predictions.item(),
                )
                for level in levels[1:]
            ),
            tuple(
                item
                for item, code in zip(values.items(), table.cells.codes[:, 0], strict=True)
                if code == MISSING_CODE
            ),
        )
