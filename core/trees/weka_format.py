"""Trees as text, in Weka's format."""

from collections.abc import Callable
from math import floor

import numpy as np

from core.formatting import format_decimal
from core.trees.conditions import Condition
from core.trees.labelled_tree import LabelledTree
from core.trees.structure import TOLERANCE


def format_condition(condition: Condition, format_number: Callable[[float], str] = format_decimal) -> str:
    """Return `condition` as text, with its numbers formatted by `format_number`."""
    if condition.relation in ("missing", "known"):
        return f"{condition.column} is {condition.relation}"
    if condition.is_interval:
        low, high = map(format_number, condition.value)
        lower, upper = ("<=", "<") if condition.is_strict else ("<", "<=")
        return f"{low} {lower} {condition.column} {upper} {high}"
    if condition.relation in ("in", "not in"):
        value = "{" + ", ".join(map(str, condition.value)) + "}"
    else:
        value = format_number(condition.value) if condition.is_numeric else str(condition.value)
    return f"{condition.column} {condition.relation} {value}"


def format_java_double(value: float) -> str:
    """Return `value` with all its digits, in scientific notation outside 0.001 to 10⁷, as Java prints it."""
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    return np.format_float_scientific(value, trim="0", exp_digits=1).upper().replace("+", "")


def format_leaf_weights(weight: float, errors: float = 0.0) -> str:
    """Return "(`weight`/`errors`)" to two decimals, omitting `errors` if it is zero."""
    weights = [weight, errors] if errors > TOLERANCE else [weight]
    return "(" + "/".join(str(floor(weight * 100 + 0.5) / 100) for weight in weights) + ")"


def format_tree(
    tree: LabelledTree, title: str, format_number: Callable[[float], str] = format_decimal
) -> str:
    """Return `tree` in J48's format under `title`, with thresholds formatted by `format_number`."""

    def format_leaf(node: int, is_empty: bool) -> str:
        if tree.target_range is not None:
            return f"{tree.get_mean(node):.6g} {format_leaf_weights(tree.get_weight(node))}"
        weights = (
            format_leaf_weights(0.0) if is_empty else format_leaf_weights(*tree.get_weight_and_errors(node))
        )
        return f"{tree.classes[tree.get_majority_class(node)]} {weights}"

    totals = f"Number of Leaves  : \t{tree.n_leaves}\n\nSize of the tree : \t{tree.size}"
    return (
        f"{title}\n------------------\n{format_body(tree, '|   ', format_leaf, format_number)}\n\n{totals}\n"
    )


def format_id3_tree(tree: LabelledTree) -> str:
    """Return `tree` in the format of Weka's Id3."""

    def format_leaf(node: int, is_empty: bool) -> str:
        return "null" if is_empty else str(tree.classes[tree.get_majority_class(node)])

    return f"Id3\n\n{format_body(tree, '|  ', format_leaf, format_decimal)}\n"


def format_body(
    tree: LabelledTree,
    indent: str,
    format_leaf: Callable[[int, bool], str],
    format_number: Callable[[float], str],
    separator: str = ": ",
) -> str:
    """Return a line for each branch of `tree`, with `indent` per level and `format_number` for thresholds.

    `separator` and `format_leaf(node, is_empty)` end a leaf's line. For an empty leaf, `node` is its parent.
    """
    if tree.is_leaf(0):
        return f"{separator}{format_leaf(0, False)}"
    lines = [""]
    # Iterative, since a tree can be deeper than Python's recursion limit.
    path = [(0, tree.get_branches(0, keep_negation=True))]
    while path:
        node, branches = path[-1]
        if (branch := next(branches, None)) is None:
            path.pop()
            continue
        line = indent * (len(path) - 1) + format_condition(branch, format_number)
        if branch.child is None:
            line += separator + format_leaf(node, True)
        elif tree.is_leaf(branch.child):
            line += separator + format_leaf(branch.child, False)
        else:
            path.append((branch.child, tree.get_branches(branch.child, keep_negation=True)))
        lines.append(line)
    return "\n".join(lines)
