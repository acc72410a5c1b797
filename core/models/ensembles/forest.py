"""Random forests (Breiman 2001): bagging over trees whose nodes select among random attributes."""

from dataclasses import replace
from typing import Any, ClassVar

import pandas as pd

from core.ensembles.bagging import BaggedEnsemble
from core.ensembles.base import ENSEMBLE_SEED, EnsembleClassifier, EnsembleRegressor
from core.formatting import format_table
from core.models.ensembles.parameters import BAG_PERCENT, ITERATIONS, OUT_OF_BAG, PRINT_MEMBERS
from core.models.ensembles.text import format_bagging_summary, join_member_texts
from core.parameters import Parameter
from core.progress import iterate_cancellably
from core.trees.random_tree import (
    ATTRIBUTE_COUNT,
    RANDOM_MAX_DEPTH,
    RANDOM_MIN_LEAF,
    RandomTree,
    RandomTreeRegressor,
)

TREE_COUNT = replace(
    ITERATIONS, label="Trees (-I)", help="More trees give steadier predictions, and take longer.", default=100
)


class _Forest(BaggedEnsemble):
    parameters: ClassVar[tuple[Parameter, ...]] = (
        TREE_COUNT,
        ATTRIBUTE_COUNT,
        RANDOM_MAX_DEPTH,
        RANDOM_MIN_LEAF,
        ENSEMBLE_SEED,
        BAG_PERCENT,
        OUT_OF_BAG,
        PRINT_MEMBERS,
    )
    member_noun = "trees"
    _uses_counts_as_weights = True
    _tree_type: ClassVar[type[RandomTree | RandomTreeRegressor]]

    def __init__(
        self,
        n_trees: int = TREE_COUNT.default,
        min_leaf: int = RANDOM_MIN_LEAF.default,
        seed: int = ENSEMBLE_SEED.default,
        attribute_count: int = ATTRIBUTE_COUNT.default,
        max_depth: int = RANDOM_MAX_DEPTH.default,
        bag_percent: int = BAG_PERCENT.default,
        out_of_bag: bool = OUT_OF_BAG.default,
        print_members: bool = PRINT_MEMBERS.default,
    ) -> None:
        self.n_trees = n_trees
        self.min_leaf = min_leaf
        self.seed = seed
        self.attribute_count = attribute_count
        self.max_depth = max_depth
        self.bag_percent = bag_percent
        self.out_of_bag = out_of_bag
        self.print_members = print_members

    def create_base(self) -> Any:
        return self._tree_type(self.attribute_count, self.max_depth, self.min_leaf)

    def importance(self) -> pd.Series:
        """Return each attribute's fraction of the impurity that the splits of all trees remove."""
        totals: Any = sum(member.sum_impurity_reductions() for member in iterate_cancellably(self.members_))
        names = [column.name for column in self.columns_]
        return pd.Series(totals / (totals.sum() or 1), names, name="importance")

    def to_text(self) -> str:
        importance = self.importance().sort_values(ascending=False, kind="stable")
        members = (
            f"\nAll the base classifiers:\n\n{join_member_texts(self.members_)}" if self.print_members else ""
        )
        return (
            f"RandomForest\n\n{format_bagging_summary(self)}\n"
            "Attribute importance (fraction of the impurity decrease)\n\n"
            f"{format_table([*importance.items()])}{members}"
        )


class RandomForest(EnsembleClassifier, _Forest):
    """The mean class probabilities of random trees, each fitted on a bootstrap sample.

    Parameters
    ----------
    n_trees : int, default=100
        The number of trees (-I).
    min_leaf : int, default=1
        A node with fewer than twice this many instances is a leaf (-M).
    seed : int, default=1
        The seed of the samples and of the attribute draws (-S).
    attribute_count : int, default=0
        The number of attributes that each node draws (-K); 0 means ⌊log₂(attributes)⌋ + 1.
    max_depth : int, default=0
        The maximum number of tests on a path to a leaf (-depth); 0 means no limit.
    bag_percent : int, default=100
        The size of each sample, as a percentage of the training set (-P).
    out_of_bag : bool, default=False
        Whether to compute `out_of_bag_error_` (-O).
    print_members : bool, default=False
        Whether `to_text` includes every member (-print).
    """

    _tree_type = RandomTree


class RandomForestRegressor(EnsembleRegressor, _Forest):
    """The mean prediction of random regression trees, each fitted on a bootstrap sample.

    Parameters
    ----------
    n_trees : int, default=100
        The number of trees (-I).
    min_leaf : int, default=1
        A node with fewer than twice this many instances is a leaf (-M).
    seed : int, default=1
        The seed of the samples and of the attribute draws (-S).
    attribute_count : int, default=0
        The number of attributes that each node draws (-K); 0 means ⌊log₂(attributes)⌋ + 1.
    max_depth : int, default=0
        The maximum number of tests on a path to a leaf (-depth); 0 means no limit.
    bag_percent : int, default=100
        The size of each sample, as a percentage of the training set (-P).
    out_of_bag : bool, default=False
        Whether to compute `out_of_bag_error_` (-O).
    print_members : bool, default=False
        Whether `to_text` includes every member (-print).
    """

    _tree_type = RandomTreeRegressor
