"""Runtime estimates of the ensembles, from those of their members. See core.models.runtime_estimates."""

from typing import Any

from core.data.size import ProblemSize
from core.models.ensembles.parameters import to_nested_model
from core.models.runtime_estimates import NANOSECOND, estimate_tree
from core.trees.random_tree import resolve_attribute_count

MEMBER_SECONDS = 3e-4  # of Python code around one fit


def estimate_random_tree(size: ProblemSize, model: Any) -> float:
    """For a tree that evaluates a subset of the attributes at each node, and so grows deeper than J48."""
    attribute_fraction = resolve_attribute_count(model.attribute_count, size.columns) / max(size.columns, 1)
    depth_fraction = min((model.max_depth or size.depth) / size.depth, 1)
    return 2 * estimate_tree(size, model) * attribute_fraction * depth_fraction


def estimate_bagging(size: ProblemSize, model: Any) -> float:
    """For one fit of the base model on each sample."""
    return model.n_trees * _estimate_member(size, model.create_base()) * model.bag_percent / 100


def estimate_boosting(size: ProblemSize, model: Any) -> float:
    """For one fit in each round, and a prediction of every training row, which dominates for a lazy model."""
    base = model.create_base()
    factor = 10 if to_nested_model(base).spec.is_lazy else 1.5
    return model.member_limit * factor * _estimate_member(size, base)


def estimate_vote(size: ProblemSize, model: Any) -> float:
    """For one fit of each member."""
    return sum(_estimate_member(size, member) for member in model.create_members())


def estimate_stacking(size: ProblemSize, model: Any) -> float:
    """For a cross-validation of each member, a final fit of each, and a fit of the meta model."""
    column_count = len(model.create_members()) * size.classes
    meta_size = ProblemSize(
        size.rows, column_count, size.classes, column_count, (size.rows,) * column_count, (), column_count
    )
    return (model.folds + 1) * estimate_vote(size, model) + _estimate_member(meta_size, model.create_meta())


def _estimate_member(size: ProblemSize, member: Any) -> float:
    return to_nested_model(member).estimate_runtime(size) + MEMBER_SECONDS + 20 * NANOSECOND * size.rows
