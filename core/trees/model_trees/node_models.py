"""A linear model for every node of a grown tree, and M5's pruning (Quinlan 1992; Wang and Witten 1997).

for each node, children first:
    fit a linear model on the attributes that its subtree tests; at a leaf, that is the mean
    estimated error = training RMSE × (n + 2 v) / (n − v), for n instances and v parameters
    if the model's estimated error is no higher than the subtree's: make the node a leaf
"""

from typing import NamedTuple

import numpy as np

from core.compiled import kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.trees.cancellation import is_cancelled
from core.trees.model_trees.least_squares import NUMERIC, TERM, fit_linear_model, get_term_value
from core.trees.structure import Records, SplitKind, get_children

MAX_ERROR_FACTOR = 10.0  # for a model with at least as many parameters as instances
NEGLIGIBLE_ERROR = 1e-5  # as a fraction of the root's standard deviation

NODE_MODEL = np.dtype(
    [
        ("intercept", np.float64),
        ("first_term", np.int64),
        ("end_term", np.int64),
        ("weight", np.float64),
        ("model_rmse", np.float64),
        ("model_parameters", np.float64),
        ("as_leaf", np.float64),
        ("subtree_rmse", np.float64),
        ("subtree_parameters", np.float64),
        ("as_subtree", np.float64),
        ("is_pruned", np.bool_),
    ],
    align=True,
)


class NodeModels(NamedTuple):
    """The linear models of the nodes of a grown tree. They predict labels, which run from 0 to 1."""

    records: Records  # NODE_MODEL
    terms: Records  # TERM


@kernel
def fit_node_models(
    nodes: Records,
    cells: Cells,
    labels: FloatArray,
    root_rows: IntArray,
    root_weights: FloatArray,
    root_deviation: float,
    has_terms: bool,
) -> NodeModels:
    """Run the module's pseudocode on `root_rows` of `cells`. Without `has_terms`, every model is a mean."""
    rows, weights, starts, ends = _sort_rows_by_node(nodes, cells, root_rows, root_weights)
    records, terms, term_count = np.zeros(len(nodes), NODE_MODEL), np.zeros(64, TERM), 0
    is_tested, cells_read = np.zeros(len(cells.values) + 1, np.bool_), 0
    for node in range(len(nodes) - 1, -1, -1):  # children come after their parents
        record, start, end = records[node], starts[node], ends[node]
        node_terms = _list_tested_terms(nodes, node, cells, is_tested) if has_terms else terms[:0]
        cost = (end - start) * len(cells.codes) + len(node_terms) ** 3
        if is_cancelled(cells_read, cost):
            break
        cells_read += cost

        intercept, error = fit_linear_model(node_terms, cells, labels, rows[start:end], weights[start:end])
        if term_count + len(node_terms) > len(terms):
            terms, previous = np.zeros(2 * (term_count + len(node_terms)), TERM), terms
            for index in range(term_count):
                terms[index] = previous[index]
        record["intercept"], record["first_term"] = intercept, term_count
        for index in range(len(node_terms)):
            if node_terms[index]["coefficient"] != 0:
                terms[term_count] = node_terms[index]
                term_count += 1
        record["end_term"], record["weight"] = term_count, weights[start:end].sum()
        record["model_rmse"] = np.sqrt(error / record["weight"])
        record["model_parameters"] = 1 + term_count - record["first_term"]
        _compare_model_and_subtree(nodes, records, node, NEGLIGIBLE_ERROR * root_deviation)
    return NodeModels(records, terms[:term_count])


@kernel
def evaluate_models(models: NodeModels, cells: Cells, rows: IntArray, nodes: IntArray) -> FloatArray:
    """Return, for each of `rows` of `cells`, the output of the model at its entry in `nodes`."""
    outputs = np.empty(len(rows))
    for index in range(len(rows)):
        record = models.records[nodes[index]]
        outputs[index] = record["intercept"]
        for term in range(record["first_term"], record["end_term"]):
            outputs[index] += models.terms[term]["coefficient"] * get_term_value(
                models.terms[term], cells, rows[index]
            )
    return outputs


@kernel
def _compare_model_and_subtree(nodes: Records, records: Records, node: int, negligible_error: float) -> None:
    record, squared_error, parameter_count = records[node], 0.0, 1.0
    for child in get_children(nodes, node):
        other = records[child]
        is_leaf = other["is_pruned"] or not nodes[child]["n_children"]
        squared_error += other["weight"] * (other["model_rmse"] if is_leaf else other["subtree_rmse"]) ** 2
        parameter_count += other["model_parameters"] if is_leaf else other["subtree_parameters"]
    record["subtree_rmse"], record["subtree_parameters"] = (
        np.sqrt(squared_error / record["weight"]),
        parameter_count,
    )
    record["as_leaf"] = record["model_rmse"] * compute_error_factor(
        record["weight"], record["model_parameters"]
    )
    record["as_subtree"] = record["subtree_rmse"] * compute_error_factor(record["weight"], parameter_count)
    record["is_pruned"] = record["as_leaf"] <= max(record["as_subtree"], negligible_error)


@kernel
def compute_error_factor(weight: float, parameter_count: float) -> float:
    """Return (n + 2 v) / (n − v) for n = `weight` and v = `parameter_count`."""
    if weight <= parameter_count:
        return MAX_ERROR_FACTOR
    return (weight + 2 * parameter_count) / (weight - parameter_count)


@kernel
def _sort_rows_by_node(
    nodes: Records, cells: Cells, root_rows: IntArray, root_weights: FloatArray
) -> tuple[IntArray, FloatArray, IntArray, IntArray]:
    """Return the rows and weights in an order in which each node's are contiguous, and each start and end."""
    rows, weights = root_rows.copy(), root_weights.copy()
    starts, ends = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    ends[0] = len(rows)
    for node in range(len(nodes)):
        if nodes[node]["n_children"]:
            column, left, middle = nodes[node]["column"], nodes[node]["first_child"], starts[node]
            for index in range(starts[node], ends[node]):
                if (
                    cells.values[cells.starts[column] + cells.codes[column, rows[index]]]
                    <= nodes[node]["threshold"]
                ):
                    rows[index], rows[middle] = rows[middle], rows[index]
                    weights[index], weights[middle] = weights[middle], weights[index]
                    middle += 1
            starts[left], ends[left], starts[left + 1], ends[left + 1] = (
                starts[node],
                middle,
                middle,
                ends[node],
            )
    return rows, weights, starts, ends


@kernel
def _list_tested_terms(nodes: Records, root: int, cells: Cells, is_tested: np.ndarray) -> Records:
    """Return the terms that the subtree of `root` tests, sorted. `is_tested` is a scratch mask, all False."""
    cut_counts, pending, term_count = np.zeros(len(cells.codes), np.int64), [root], 0
    while pending:
        test = nodes[pending.pop()]
        if test["n_children"]:
            column = test["column"]
            cut = int(test["threshold"]) if test["kind"] == SplitKind.ORDINAL.value else NUMERIC
            cut_counts[column] = max(cut_counts[column], cut + 2)
            term_count += not is_tested[cells.starts[column] + cut + 1]
            is_tested[cells.starts[column] + cut + 1] = True
            pending.append(test["first_child"])
            pending.append(test["first_child"] + 1)
    terms, index = np.zeros(term_count, TERM), 0
    for column in range(len(cut_counts)):
        for offset in range(cut_counts[column]):
            if is_tested[cells.starts[column] + offset]:
                is_tested[cells.starts[column] + offset] = False
                terms[index]["column"], terms[index]["cut"] = column, offset - 1
                index += 1
    return terms
