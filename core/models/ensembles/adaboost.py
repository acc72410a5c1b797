"""AdaBoost over any classifier of the catalogue (Freund and Schapire 1996)."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.ensembles.base import ENSEMBLE_SEED
from core.ensembles.boosting import BoostedEnsemble
from core.formatting import format_quantity
from core.models.ensembles.parameters import BASE, ITERATIONS, WITHOUT_BASE
from core.parameters import Choice, Number, Option, Switch, list_active, resolve_attributes
from core.trees.decision_stump import DecisionStump
from core.trees.rep_tree import REPTree

BOOSTED_BASE = replace(BASE, none_label="Stump or shallow tree")
ROUNDS = replace(ITERATIONS, help="Each round fits a member with more weight on the misclassified instances.")
DEPTH = Number(
    name="depth",
    label="Depth of each tree",
    help="At 1, each tree is a decision stump, which has a single test.",
    default=1,
    low=1,
    high=20,
    is_integer=True,
    slider_values=(1, 2, 3, 4, 5),
    is_primary=True,
    active_when=WITHOUT_BASE,
)
ALGORITHM = Choice(
    name="algorithm",
    label="Algorithm",
    help="M1 needs an error below one half. SAMME only needs to beat guessing. They agree for two classes.",
    default="samme",
    options=(Option("samme", "SAMME"), Option("m1", "AdaBoost.M1, as in Weka")),
)
RESAMPLE = Switch(
    name="resample",
    label="Resampling (-Q)",
    help="Fit each member on a sample drawn by weight. A base model that takes no weights always gets one.",
    default=False,
    flag="-Q",
)


class AdaBoost(BoostedEnsemble):
    """A weighted vote of models, each fitted with more weight on the instances misclassified so far.

    Parameters
    ----------
    n_trees : int, default=10
        The maximum number of boosting rounds (-I).
    depth : int, default=1
        The maximum depth of each tree, if there is no `base`. 1 gives decision stumps.
    seed : int, default=1
        The seed of any samples and of the members (-S).
    base : estimator, optional
        The base classifier (-W).
    algorithm : {"samme", "m1"}, default="samme"
        Weka's AdaBoostM1 is "m1". For two classes the two are equal.
    resample : bool, default=False
        Whether to boost by resampling, even if the base classifier takes instance weights (-Q).
    """

    parameters = (BOOSTED_BASE, ROUNDS, DEPTH, ALGORITHM, RESAMPLE, ENSEMBLE_SEED)

    def __init__(
        self,
        n_trees: int = ROUNDS.default,
        depth: int = DEPTH.default,
        seed: int = ENSEMBLE_SEED.default,
        base: Any = None,
        algorithm: str = ALGORITHM.default,
        resample: bool = RESAMPLE.default,
    ) -> None:
        self.n_trees = n_trees
        self.depth = depth
        self.seed = seed
        self.base = base
        self.algorithm = algorithm
        self.resample = resample

    @property
    def member_limit(self) -> int:
        return int(self.n_trees)

    @property
    def draws_random_numbers(self) -> bool:
        """Whether `seed` has an effect: on the samples, or on the members."""
        base = self.create_base()
        active = list_active(base.parameters, resolve_attributes(base.parameters, base))
        return self.resample or not base.uses_weights or any(item.name == "seed" for item in active)

    def create_base(self) -> Any:
        if self.base is not None:
            return BOOSTED_BASE.build(self.base)
        return DecisionStump() if self.depth == 1 else REPTree(min_leaf=0, pruned=False, max_depth=self.depth)

    def to_text(self) -> str:
        title = "AdaBoostM1" if self.class_multiplier_ == 1 else "AdaBoost (SAMME)"
        if self.rounds_[0].factor is None:
            return f"{title}: No boosting possible, one classifier used!\n{self.members_[0].to_text()}"
        members = "".join(
            f"{boosting_round.model.to_text()}\n\nWeight: {format_quantity(boosting_round.vote)}\n\n"
            for boosting_round in self.rounds_
        )
        return (
            f"{title}: Base classifiers and their weights: \n\n{members}"
            f"Number of performed Iterations: {len(self.rounds_)}\n"
        )

    def _get_class_multiplier(self) -> int:
        return max(int(np.count_nonzero(self.class_weights_)) - 1, 1) if self.algorithm == "samme" else 1
