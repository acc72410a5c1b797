"""Runtime estimates, in seconds, for one fold of ten. They are accurate to an order of magnitude.

Each function takes the `size` of the table and an unfitted `model`, which supplies the parameters. Each
formula follows the algorithm's time complexity, with constants fitted by benchmarks/costs.py.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any

from core.data.size import ProblemSize
from core.models.linear.logistic_solver import count_outputs, is_newton_fast
from core.models.network.training import count_weights
from core.models.support_vectors.svm import MAX_TRAINING_ROWS

RuntimeEstimator = Callable[[ProblemSize, Any], float]
NANOSECOND = 1e-9


def estimate_counting(size: ProblemSize, model: Any) -> float:
    """For models that make one counting pass over the table."""
    return NANOSECOND * (3 * size.cells + 20 * sum(size.numbers)) + 2e-5 * size.columns


def estimate_tree(size: ProblemSize, model: Any) -> float:
    """For growing one decision tree."""
    growth_nanoseconds = size.depth * (5 * size.cells + 30 * sum(size.numbers))
    return estimate_counting(size, model) + NANOSECOND * (
        growth_nanoseconds + 10 * sum(size.numbers) * size.classes
    )


def estimate_stump(size: ProblemSize, model: Any) -> float:
    """For scoring every column once."""
    return 2 * estimate_counting(size, model) + 10 * NANOSECOND * sum(size.numbers) * size.classes


def estimate_part(size: ProblemSize, model: Any) -> float:
    """For a partial tree for each rule, if noise gives a rule for every ten times `min_leaf` rows."""
    rule_count = 1 + size.rows / (10 * model.min_leaf)
    return rule_count * (1e-4 + NANOSECOND * (3 * size.cells + 20 * sum(size.numbers)))


def estimate_jrip(size: ProblemSize, model: Any) -> float:
    """For growing each rule, and two variants of it in each pass. Unpruned rules also fit the noise."""
    growth_count = (
        (size.classes + sqrt(size.rows) / 4) * (1 + 2 * model.optimisations)
        if model.pruned
        else size.rows / 50
    )
    return growth_count * (3e-4 + NANOSECOND * (8 * size.cells + 30 * size.rows))


def estimate_prism(size: ProblemSize, model: Any) -> float:
    """For a pass over the rows for each rule, if noise gives a rule for every four rows."""
    rule_count = size.classes + size.rows / 4
    return rule_count * (1e-5 + NANOSECOND * (2 * size.rows + size.cells / 5 + 5 * size.categories))


def estimate_model_tree(size: ProblemSize, model: Any) -> float:
    """For growing a tree, and for least squares at every node."""
    least_squares_nanoseconds = size.depth * size.cells * (10 + size.columns) + 20 * size.terms**3
    return estimate_tree(size, model) + NANOSECOND * least_squares_nanoseconds


def estimate_validated_tree(size: ProblemSize, model: Any) -> float:
    """For a tree whose pruning is selected by internal validation."""
    return 3 * estimate_tree(size, model)


def estimate_naive_bayes(size: ProblemSize, model: Any) -> float:
    """For counting, plus any kernel densities or discretisation."""
    kernel_evaluations = sum(min(n, size.rows / 10) * min(n, 400) for n in size.numbers) * size.classes
    numeric_seconds = {"kernel": NANOSECOND * kernel_evaluations, "bins": _estimate_binning(size)}.get(
        model.numeric, 0
    )
    return estimate_counting(size, model) + numeric_seconds


def estimate_bayes_net(size: ProblemSize, model: Any) -> float:
    """For discretisation and counting, plus a score per pair of columns in a TAN."""
    edge_seconds = 2 * NANOSECOND * size.cells * size.columns if model.structure == "tree" else 0
    return _estimate_binning(size) + edge_seconds + 30 * NANOSECOND * size.cells + 1e-4 * size.columns


def estimate_logistic(size: ProblemSize, model: Any) -> float:
    """For Newton's method on small problems, and L-BFGS on others."""
    outputs = count_outputs(size.classes)
    if is_newton_fast(size.cells, size.numeric + size.categories, size.classes):
        newton_nanoseconds = (
            size.cells * outputs * (150 + outputs * size.columns) + 2 * (size.terms * outputs) ** 3
        )
        return 0.005 + NANOSECOND * newton_nanoseconds
    return 0.05 + NANOSECOND * (size.rows * outputs * 500 + size.cells * (200 + 10 * outputs))


def estimate_least_squares(size: ProblemSize, model: Any) -> float:
    """For building and solving the normal equations."""
    per_cube = 1.2 if getattr(model, "selection", "") == "m5" else 0.1
    return 0.001 + NANOSECOND * (size.cells * (30 + 2 * size.classes) + per_cube * size.terms**3)


def estimate_cba(size: ProblemSize, model: Any) -> float:
    """For discretisation and mining class association rules."""
    return 0.02 + _estimate_binning(size) + 100 * NANOSECOND * size.cells


def estimate_genetic_rules(size: ProblemSize, model: Any) -> float:
    """For evaluating every rule of every generation."""
    n_rules = (model.generations + 1) * model.population * model.max_rules
    return _estimate_binning(size) + NANOSECOND * (
        30 * size.cells + n_rules * (400 + size.rows * (size.classes + 4) / 700)
    )


def estimate_kstar(size: ProblemSize, model: Any) -> float:
    """For all pairs of a query and a training row, plus one scale per distinct numeric query value."""
    scale_evaluations = sum(min(n, size.rows / 10) * n for n in size.numbers)
    return estimate_counting(size, model) + NANOSECOND * (
        0.005 * size.cells * size.rows + 15 * scale_evaluations
    )


def estimate_knn(size: ProblemSize, model: Any) -> float:
    """For a search that visits more of the training rows as dimensions and k increase."""
    searched_fraction = min(1.0, 2**size.numeric * (100 + 10 * model.k) / (size.rows + 1) + 0.03)
    per_term = 20 if model.distance == "minkowski" and model.power not in (1, 2) else 0.4
    return NANOSECOND * size.cells * (40 + per_term * searched_fraction * size.rows / 10)


def estimate_svm(size: ProblemSize, model: Any) -> float:
    """For libsvm, which is quadratic in the number of rows. Too many rows are rejected at once."""
    if size.rows * 9 // 10 > MAX_TRAINING_ROWS:
        return 0.0
    return 0.005 + NANOSECOND * size.rows**2 * (8 + 0.08 * size.terms) * max(1.0, sqrt(model.cost))


def estimate_network(size: ProblemSize, model: Any) -> float:
    """For every epoch of backpropagation, or at most 60 of Adam, which usually converges sooner."""
    sizes = model.get_layer_sizes(size.terms, size.classes)
    if model.solver == "adam":
        per_row = 1200 + 0.3 * count_weights(sizes) + 5 * size.terms
        return min(model.epochs, 60) * (5e-4 + NANOSECOND * size.rows * per_row)
    per_row = 25 * sum(sizes[1:]) + 0.6 * count_weights(sizes)
    return 0.001 + model.epochs * (5e-6 + NANOSECOND * size.rows * per_row)


def estimate_discriminant(size: ProblemSize, model: Any) -> float:
    """For computing and decomposing covariance matrices."""
    solve_nanoseconds = 0.1 * size.classes * size.terms**3
    return 0.002 + NANOSECOND * (size.rows * size.terms * (30 + 0.03 * size.terms) + solve_nanoseconds)


def _estimate_binning(size: ProblemSize) -> float:
    return NANOSECOND * size.rows * size.numeric * (60 + 2 * size.classes)
