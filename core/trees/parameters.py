"""The parameters that several tree algorithms share, and parameter sweeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.base import clone

from core.parameters import WEKA_SEED, Number, Switch
from core.trees.growing.builder import NO_DEPTH_LIMIT

CONFIDENCE = Number(
    name="confidence",
    label="Confidence factor (-C)",
    help="Lower values give more pessimistic error estimates, and so more pruning.",
    default=0.25,
    low=1e-9,
    high=0.5,
    slider_values=(0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5),
    flag="-C",
    is_primary=True,
)
MIN_LEAF = Number(
    name="min_leaf",
    label="Minimum instances per leaf (-M)",
    help="A split needs two branches with at least this many instances each.",
    default=2,
    low=1,
    high=1_000_000,
    is_integer=True,
    slider_values=(*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000),
    flag="-M",
    is_primary=True,
)
PRUNED = Switch(
    name="pruned",
    label="Pruned",
    help="Remove subtrees that are not expected to lower the error on new instances. Off is unpruned (-U).",
    default=True,
    flag="-U",
)
MAX_DEPTH = Number(
    name="max_depth",
    label="Maximum depth",
    help="The maximum number of tests on a path from the root to a leaf. 0 sets no limit.",
    default=NO_DEPTH_LIMIT,
    low=0,
    high=1_000_000,
    is_integer=True,
    slider_values=(*range(11), 12, 15, 20, 30),
    zero_label="no limit",
)
BINS = Number(
    name="bins",
    label="Bins for numeric attributes",
    help="Each numeric attribute is first discretised into this many equal-frequency bins.",
    default=4,
    low=2,
    high=100,
    is_integer=True,
    slider_values=(*range(2, 11), 15, 20),
)
PRUNING_FOLDS = Number(
    name="pruning_folds",
    label="Pruning folds (-N)",
    help="The training set is divided into this many folds, and a held-out fold evaluates the subtrees.",
    default=3,
    low=2,
    high=100,
    is_integer=True,
    slider_values=tuple(range(2, 11)),
    flag="-N",
)
PRUNING_SEED = replace(
    WEKA_SEED,
    label="Pruning seed",
    help="Seeds the shuffle that assigns instances to the pruning folds.",
    flag="-Q",
)


@dataclass(frozen=True)
class Sweep:
    """The `values` of `parameter` for an overfitting chart, from the smallest model to the largest."""

    parameter: Number
    values: tuple[float, ...]
    fixed: Mapping[str, Any] = field(default_factory=dict)  # settings that make `parameter` active

    def models(self, model: Any) -> list[Any]:
        """Return an unfitted copy of `model` for each of `values`."""
        return [
            clone(model).set_params(**self.fixed, **{self.parameter.name: value}) for value in self.values
        ]
