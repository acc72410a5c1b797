"""A model tree as text, in the format of Weka's M5P."""

from core.formatting import format_half_up
from core.trees.model_trees.model_tree import LinearModel, ModelTree


def format_model_tree(tree: ModelTree, is_pruned: bool, has_terms: bool, root_deviation: float) -> str:
    """Return `tree`, titled by `is_pruned` and `has_terms`, and its equations.

    A leaf's RMSE is printed as a percentage of `root_deviation`, the standard deviation of all labels.
    """
    leaves = []

    def format_leaf(node: int) -> str:
        leaves.append(node)
        error = tree.models.records["model_rmse"][tree.arrays.nodes["origin"][node]]
        percentage = f"/{format_half_up(100 * error / root_deviation, 3)}%" if root_deviation else ""
        return f"LM{len(leaves)} ({format_half_up(tree.get_weight(node), 2)}{percentage})"

    lines = [f"M5 {'pruned' if is_pruned else 'unpruned'} {'model' if has_terms else 'regression'} tree:"]
    lines += ["(using smoothed linear models)"] * tree.is_smoothed
    lines.append(format_leaf(0) if tree.is_leaf(0) else "")
    pending = [(child, 0) for child in reversed(tree.get_children(0))]
    while pending:
        node, depth = pending.pop()
        leaf_text = format_leaf(node) if tree.is_leaf(node) else ""
        lines.append(f"{'|   ' * depth}{_format_branch(tree, node)} : {leaf_text}")
        pending += [(child, depth + 1) for child in reversed(tree.get_children(node))]
    for number, leaf in enumerate(leaves, 1):
        lines.append(
            f"\nLM num: {number}\nclass = {_format_equation(tree.get_model(leaf, tree.is_smoothed))}"
        )
    return "\n".join([*lines, f"\nNumber of Rules : {len(leaves)}"])


def _format_branch(tree: ModelTree, node: int) -> str:
    """Format the condition that leads to `node`. A nominal test reads as one on its 0/1 indicator."""
    test = tree.arrays.nodes[tree.parents[node]]
    column, threshold = tree.columns[test["column"]], float(test["threshold"])
    name = column.name
    if column.categories:
        name, threshold = _format_indicator(name, column.categories[int(threshold) + 1 :]), 0.5
    return f"{name} {'> ' if tree.arrays.nodes['branch'][node] else '<='} {format_half_up(threshold, 3)}"


def _format_equation(model: LinearModel) -> str:
    lines = [""]
    for term in model.terms:
        sign = "-" * (term.coefficient < 0) if len(lines) == 1 else "- " if term.coefficient < 0 else "+ "
        name = _format_indicator(term.column, term.categories) if term.categories else term.column
        lines.append(f"{sign}{format_half_up(abs(term.coefficient), 4)} * {name} ")
    lines.append(f"{'-' if model.intercept < 0 else '+'} {format_half_up(abs(model.intercept), 4)}")
    return "\n\t".join(lines)


def _format_indicator(name: str, categories: tuple[object, ...]) -> str:
    return f"{name}={','.join(map(str, categories))}"
