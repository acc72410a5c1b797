"""C4.5 trees boosted by AdaBoost.M1 (Freund and Schapire 1996; Quinlan 1996)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.ensembles.boosting import BoostedEnsemble
from core.parameters import Number
from core.trees.j48 import J48
from core.trees.parameters import CONFIDENCE, MAX_DEPTH, MIN_LEAF, Sweep

ROUNDS = Number(
    name="rounds",
    label="Boosting iterations (-I)",
    help="Each iteration grows a tree with more weight on the instances that the last tree misclassified.",
    default=10,
    low=1,
    high=500,
    is_integer=True,
    slider_values=(1, 2, 3, 5, 10, 15, 20, 30, 50, 100),
    flag="-I",
    is_primary=True,
)
BOOSTED_MIN_LEAF = replace(MIN_LEAF, is_primary=False)


class BoostedTrees(BoostedEnsemble):
    """AdaBoost.M1 over C4.5: a weighted vote of trees, each fitted on reweighted instances.

    Parameters
    ----------
    rounds : int
        Maximum number of boosting iterations (-I).
    confidence : float
        Confidence factor of the error estimates (-C). Lower values prune more.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    """

    parameters = (ROUNDS, CONFIDENCE, BOOSTED_MIN_LEAF, MAX_DEPTH)
    sweep = Sweep(ROUNDS, (1, 2, 3, 5, 10, 20))

    def __init__(
        self,
        rounds: int = ROUNDS.default,
        confidence: float = CONFIDENCE.default,
        min_leaf: int = BOOSTED_MIN_LEAF.default,
        max_depth: int = MAX_DEPTH.default,
    ) -> None:
        self.rounds = rounds
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.max_depth = max_depth

    @property
    def n_leaves(self) -> int:
        return sum(boosting_round.model.n_leaves for boosting_round in self.rounds_)

    @property
    def member_limit(self) -> int:
        return int(self.rounds)

    def create_base(self) -> J48:
        return J48(self.confidence, self.min_leaf, max_depth=self.max_depth)

    def importance(self) -> pd.Series:
        """Return the trees' attribute importances, weighted by their votes."""
        total = sum(
            boosting_round.vote * boosting_round.model.explain().importance()
            for boosting_round in self.rounds_
        )
        return total / (np.sum(total) or 1)

    def to_text(self) -> str:
        trees = (
            f"{boosting_round.model.to_text()}\nWeight: {boosting_round.vote:.2f}\n"
            for boosting_round in self.rounds_
        )
        return f"Boosted C4.5 trees: {len(self.rounds_)}\n\n" + "\n".join(trees)
