"""The content of each drawn node: its branch condition, title, class distribution and counts."""

from dataclasses import dataclass

from core.data.encoding import IntArray
from core.figures.style import get_class_colour
from core.figures.trees.collapsing import VisibleNode
from core.figures.trees.conditions import format_outcome
from core.formatting import format_count, format_number, format_quantity, truncate
from core.trees.explaining.snapshots import State
from core.trees.labelled_tree import LabelledTree
from core.trees.model_trees.model_tree import ModelTree

_EMPTY_BAR_COLOUR = "#c9ced6"


@dataclass(frozen=True)
class NodeLabel:
    """What one node displays."""

    condition: str  # of the branch that leads to it; empty at the root
    title: str  # the attribute that it tests, or its prediction
    captions: tuple[str, ...]
    bar: tuple[tuple[str, float], ...] = ()  # each segment's colour, and its fraction of the width
    colour: str | None = None  # of a leaf with instances
    is_collapsed: bool = False  # whether it hides a subtree


@dataclass(frozen=True)
class NodeLabeller:
    """Labels the nodes of `tree`. `states` gives each node's `State` during pruning.

    A name is truncated to `max_name_length` characters, and a set to `max_values` nominal values.
    """

    tree: LabelledTree
    states: IntArray | None = None
    max_name_length: int = 48
    max_values: int = 3

    def create_label(self, visible_node: VisibleNode) -> NodeLabel:
        """Return the label of `visible_node`, which depends on whether its children are visible."""
        tree, node = self.tree, visible_node.node
        if visible_node.others:
            children = (branch.child for branch in visible_node.others if branch.child is not None)
            weight = sum(map(tree.get_weight, children))
            captions = format_count(len(visible_node.others), "value"), _format_size(weight)
            return NodeLabel("others", "", captions, is_collapsed=weight > 0)
        condition = format_outcome(visible_node.branch, self.max_values) if visible_node.branch else ""
        if node is None:
            return NodeLabel(
                condition,
                self._format_prediction(tree.get_fallback_node(visible_node.parent_node or 0)),
                ("n = 0",),
            )
        size, bar = _format_size(tree.get_weight(node)), self._compute_bar(node)
        if tree.is_leaf(node) or (self.states is not None and self.states[node] == State.LEAF):
            prediction = self._format_prediction(node)
            if tree.target_range:
                return NodeLabel(condition, prediction, (size,), bar, get_class_colour(0))
            errors = format_count(tree.get_weight_and_errors(node)[1], "error")
            colour = get_class_colour(tree.get_majority_class(node))
            return NodeLabel(condition, prediction, (size, errors), bar, colour)
        title = truncate(tree.columns[tree.arrays.nodes["column"][node]].name, self.max_name_length) + "?"
        if not visible_node.children:
            leaves = format_count(tree.leaves_below[node], "leaf", "leaves")
            return NodeLabel(condition, title, (size, f"+{leaves}"), bar, is_collapsed=True)
        mean = (f"mean {format_number(tree.get_mean(node))}",) if tree.target_range else ()
        return NodeLabel(condition, title, (size, *mean), bar)

    def is_pruned(self, visible_node: VisibleNode) -> bool:
        """Return whether pruning has removed `visible_node`, according to `states`."""
        if self.states is None:
            return False
        if visible_node.node is None:
            return bool(self.states[visible_node.parent_node] != State.SPLIT)
        return self.states[visible_node.node] in (State.CUT, State.BYPASSED)

    def _format_prediction(self, node: int) -> str:
        if isinstance(self.tree, ModelTree):
            return f"LM{self.tree.get_model_number(node)}"
        if self.tree.target_range:
            return format_number(self.tree.get_mean(node))
        return truncate(self.tree.classes[self.tree.get_majority_class(node)], self.max_name_length)

    def _compute_bar(self, node: int) -> tuple[tuple[str, float], ...]:
        """Return the class distribution at `node`, or the position of its mean in the target's range."""
        counts = self.tree.get_counts(node).tolist()
        total = sum(counts) or 1
        if self.tree.target_range:
            return (get_class_colour(0), counts[1] / total), (_EMPTY_BAR_COLOUR, counts[0] / total)
        return tuple((get_class_colour(label), count / total) for label, count in enumerate(counts) if count)


def _format_size(weight: float) -> str:
    """Format a node's total instance `weight`. The word "instances" would widen every node."""
    return f"n = {format_quantity(weight)}"
