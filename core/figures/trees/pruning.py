"""The description of a pruning decision."""

from collections.abc import Mapping
from math import isclose

from core.formatting import format_count, format_number, format_quantity
from core.trees.model_trees.node_models import MAX_ERROR_FACTOR
from core.trees.pruning.log import PruningAction, PruningMethod, PruningStep

_ESTIMATE_LABELS = {
    PruningMethod.COLLAPSE: "Training errors",
    PruningMethod.ERROR_BASED: "Estimated errors",
    PruningMethod.REDUCED_ERROR: "Errors on the pruning set",
    PruningMethod.DESCRIPTION_LENGTH: "Description length",
    PruningMethod.COST_COMPLEXITY: "Training cost",
    PruningMethod.REDUCED_SQUARED_ERROR: "Squared error on the pruning set",
    PruningMethod.LINEAR_MODEL: "Estimated RMSE",
}
OUTCOMES = {
    PruningAction.KEEP: "the split stays",
    PruningAction.CUT: "the node becomes a leaf",
    PruningAction.RAISE: "its largest branch is raised",
}


def describe_pruning_step(step: PruningStep) -> str:
    """Describe the estimates that `step` compared, and its outcome."""
    estimates = step.estimates
    is_numeric = step.method in (PruningMethod.REDUCED_SQUARED_ERROR, PruningMethod.LINEAR_MODEL)
    format_estimate = format_number if is_numeric else format_quantity
    options = (
        f"{format_estimate(estimates['as_subtree'])} with the split, "
        f"{format_estimate(estimates['as_leaf'])} as a leaf"
    )
    if estimates.get("if_raised", float("inf")) < float("inf"):
        options += f", {format_quantity(estimates['if_raised'])} with its largest branch raised"
    return (
        f"{_ESTIMATE_LABELS[step.method]}: {options}. {_explain_estimates(step)}So {OUTCOMES[step.action]}."
    )


def _explain_estimates(step: PruningStep) -> str:
    estimates = step.estimates
    if step.method == PruningMethod.ERROR_BASED:
        observed = (
            f"{format_count(estimates['errors'], 'error')} in {format_count(estimates['weight'], 'instance')}"
        )
        selected_estimate = (
            estimates["as_leaf" if step.action == PruningAction.CUT else "if_raised"]
            if step.action != PruningAction.KEEP
            else 0
        )
        tolerance_note = "The smaller tree wins if it is within 0.1. " * (
            selected_estimate > estimates["as_subtree"]
        )
        return (
            f"(The leaf's estimate is its {observed}, taken to the upper confidence limit.) {tolerance_note}"
        )
    if (
        step.method == PruningMethod.REDUCED_ERROR
        and step.action == PruningAction.KEEP
        and isclose(estimates["as_leaf"], estimates["as_subtree"])
    ):
        return "They differ only by rounding error, which decides as it does in Weka. "
    if step.method == PruningMethod.COLLAPSE:
        return "Before pruning, C4.5 collapses every split that does not lower the training error. "
    if step.method == PruningMethod.COST_COMPLEXITY:
        return (
            f"Over its {format_count(estimates['leaves'], 'leaf', 'leaves')}, "
            f"each extra leaf saves {format_number(estimates['alpha'], 3)} "
            f"of the root's cost, and must save more than {format_number(estimates['alpha_limit'], 3)}. "
        )
    if step.method == PruningMethod.LINEAR_MODEL:
        subtree, model = (_format_adjusted_error(estimates, owner) for owner in ("subtree", "model"))
        return (
            "Each is a training RMSE × (n + 2v) / (n − v), for n instances and v parameters: "
            f"{subtree} for the subtree, and {model} for this node's linear model. "
        )
    return ""


def _format_adjusted_error(estimates: Mapping[str, float], owner: str) -> str:
    """Format the calculation of M5's estimate for the `owner`, "subtree" or "model", in `estimates`."""
    weight, parameter_count = estimates["weight"], estimates[f"{owner}_parameters"]
    error, n, v = (
        format_number(estimates[f"{owner}_rmse"], 6),
        format_quantity(weight),
        f"{parameter_count:.0f}",
    )
    if weight <= parameter_count:
        return f"{error} × {MAX_ERROR_FACTOR:g} (since v = {v} is at least n = {n})"
    return f"{error} × ({n} + 2 × {v}) / ({n} − {v})"
