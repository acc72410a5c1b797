"""Bagging over any model of the catalogue (Breiman 1996)."""

from dataclasses import replace
from typing import Any

from core.ensembles.bagging import BaggedEnsemble
from core.ensembles.base import ENSEMBLE_SEED, EnsembleClassifier, EnsembleRegressor
from core.models.ensembles.parameters import (
    BAG_PERCENT,
    BASE,
    ITERATIONS,
    OUT_OF_BAG,
    PRINT_MEMBERS,
    WITHOUT_BASE,
)
from core.models.ensembles.text import format_bagging_summary, join_member_texts
from core.trees.cart import BINARY_MIN_LEAF, CART, CARTRegressor

BAGGED_BASE = replace(BASE, none_label="Unpruned binary tree")
NUMERIC_BASE = replace(BAGGED_BASE, is_numeric=True)
MIN_LEAF = replace(BINARY_MIN_LEAF, label="Minimum instances per leaf", active_when=WITHOUT_BASE)
_OTHER_PARAMETERS = (ITERATIONS, MIN_LEAF, ENSEMBLE_SEED, BAG_PERCENT, OUT_OF_BAG, PRINT_MEMBERS)


class _Bagging(BaggedEnsemble):
    def __init__(
        self,
        n_trees: int = ITERATIONS.default,
        min_leaf: int = MIN_LEAF.default,
        seed: int = ENSEMBLE_SEED.default,
        base: Any = None,
        bag_percent: int = BAG_PERCENT.default,
        out_of_bag: bool = OUT_OF_BAG.default,
        print_members: bool = PRINT_MEMBERS.default,
    ) -> None:
        self.n_trees = n_trees
        self.min_leaf = min_leaf
        self.seed = seed
        self.base = base
        self.bag_percent = bag_percent
        self.out_of_bag = out_of_bag
        self.print_members = print_members

    def to_text(self) -> str:
        members = (
            f"\nAll the base classifiers:\n\n{join_member_texts(self.members_)}" if self.print_members else ""
        )
        return format_bagging_summary(self) + members


class Bagging(EnsembleClassifier, _Bagging):
    """The mean class probabilities of models that are each fitted on a bootstrap sample.

    Parameters
    ----------
    n_trees : int, default=10
        The number of members (-I).
    min_leaf : int, default=2
        The minimum number of instances per leaf, if there is no `base`.
    seed : int, default=1
        The seed of the samples and of the members (-S).
    base : estimator, optional
        The base model (-W). By default, an unpruned CART tree.
    bag_percent : int, default=100
        The size of each sample, as a percentage of the training set (-P).
    out_of_bag : bool, default=False
        Whether to compute `out_of_bag_error_` (-O).
    print_members : bool, default=False
        Whether `to_text` includes every member (-print).
    """

    parameters = (BAGGED_BASE, *_OTHER_PARAMETERS)

    def create_base(self) -> Any:
        return BAGGED_BASE.build(self.base) or CART(min_leaf=self.min_leaf, pruning="none")


class BaggingRegressor(EnsembleRegressor, _Bagging):
    """The mean prediction of regressors that are each fitted on a bootstrap sample.

    Parameters
    ----------
    n_trees : int, default=10
        The number of members (-I).
    min_leaf : int, default=2
        The minimum number of instances per leaf, if there is no `base`.
    seed : int, default=1
        The seed of the samples and of the members (-S).
    base : estimator, optional
        The base model (-W). By default, an unpruned CART tree.
    bag_percent : int, default=100
        The size of each sample, as a percentage of the training set (-P).
    out_of_bag : bool, default=False
        Whether to compute `out_of_bag_error_` (-O).
    print_members : bool, default=False
        Whether `to_text` includes every member (-print).
    """

    parameters = (NUMERIC_BASE, *_OTHER_PARAMETERS)

    def create_base(self) -> Any:
        return NUMERIC_BASE.build(self.base) or CARTRegressor(min_leaf=self.min_leaf, pruning="none")
