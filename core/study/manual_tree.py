"""A hand-built tree and J48, trained on the same part of a study's data and tested on the rest."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self

from core.data.encoding import EncodedTable, FloatArray, IntArray, Target
from core.evaluation.metrics import Scores
from core.evaluation.splits import Validation
from core.setup import ModelSetup
from core.study.cache import cached
from core.study.evaluator import check_model_supports_target, create_split_evaluator
from core.study.result_cache import ResultCache
from core.study.study import Study
from core.trees.labelled_tree import LabelledTree
from core.trees.manual.candidates import NodeChoices, list_node_choices
from core.trees.manual.histogram import ThresholdHistogram, compute_histogram
from core.trees.manual.splits import ManualTree, Route, Splits, build_manual_tree, prune_splits
from core.trees.partition import compute_predictions
from core.trees.training_set import TrainingSet

REFERENCE_MODEL = ModelSetup("J48")  # with its defaults, so that every student's tree meets the same one


@dataclass(frozen=True)
class HoldoutScores:
    """A tree's size, and its accuracy on the training set and on the held-out test set."""

    leaf_count: int
    training_accuracy: float
    test_accuracy: float


@dataclass(frozen=True, eq=False)
class Holdout:
    """A percentage split of a study. Steps that learn were fitted on `training` alone."""

    training: TrainingSet
    classes: tuple[Hashable, ...]
    test_table: EncodedTable
    test_rows: IntArray
    test_labels: IntArray
    test_weights: FloatArray | None

    def score_tree(self, tree: LabelledTree) -> HoldoutScores:
        """Return the scores of `tree`, which was built on `training`."""
        training, node_predictions = self.training, tree.predict_from_counts(tree.arrays.counts)
        training_accuracy, test_accuracy = (
            Scores(
                self.classes,
                labels,
                compute_predictions(tree.arrays, table.cells, rows, node_predictions),
                weights=weights,
            ).accuracy
            for table, rows, labels, weights in (
                (training.table, training.rows, training.labels[training.rows], training.weights),
                (self.test_table, self.test_rows, self.test_labels, self.test_weights),
            )
        )
        return HoldoutScores(tree.n_leaves, training_accuracy, test_accuracy)


@dataclass(frozen=True, eq=False)
class ManualTreeStudy:
    """The tree that `splits` give on the training set of `validation`, a percentage split of `study`."""

    study: Study
    validation: Validation
    splits: Splits

    @classmethod
    def from_study(cls, study: Study, splits: Splits) -> Self:
        """Split `study` by its percentage and seed. Raises InputError unless its target is nominal."""
        check_model_supports_target(study, REFERENCE_MODEL)
        validation = replace(
            Validation("split", train_percent=study.setup.train_percent, seed=study.setup.seed),
            is_grouped=bool(study.copies),  # a duplicate of a training instance is not held out
        )
        return cls(study, validation, splits)

    @property
    def cache(self) -> ResultCache:
        """The study's cache, for `cached`."""
        return self.study.cache

    @property
    def cache_key(self) -> Hashable:
        """A key that identifies the study, the training set and the splits."""
        return self.study.cache_key, self.validation, frozenset(self.splits.items())

    def get_holdout(self) -> Holdout:
        """Return the training set and the test set."""
        return _create_holdout(self.study, self.validation)[0]

    def get_reference_scores(self) -> HoldoutScores:
        """Return the scores of REFERENCE_MODEL on the same training set and test set."""
        return _create_holdout(self.study, self.validation)[1]

    @cached
    def build_tree(self) -> ManualTree:
        """Return the tree of `splits`."""
        holdout = self.get_holdout()
        return build_manual_tree(holdout.training, holdout.classes, self.splits)

    @cached
    def compute_scores(self) -> HoldoutScores:
        """Return the scores of the tree of `splits`."""
        return self.get_holdout().score_tree(self.build_tree().tree)

    def without_split(self, route: Route) -> Self:
        """Return this tree with a leaf at `route`."""
        return replace(self, splits=prune_splits(self.splits, route))

    def list_choices(self, route: Route) -> NodeChoices:
        """Return the candidate splits at the node at `route`."""
        return self._keep_ancestors(route)._list_choices(route)

    def compute_histogram(self, route: Route, column: int, threshold: float) -> ThresholdHistogram:
        """Return the histogram of `column` at `route`, with `threshold` and the best one among its edges."""
        tests = (candidate.test for candidate in self.list_choices(route).candidates)
        best = tuple(
            test.threshold for test in tests if test and test.column == column and test.threshold is not None
        )
        ancestors = self._keep_ancestors(route)
        histogram = ancestors._compute_histogram(route, column, best)
        if threshold in histogram.thresholds:
            return histogram
        return ancestors._compute_histogram(route, column, (*best, threshold))

    def _keep_ancestors(self, route: Route) -> Self:
        """Keep only the splits that decide which instances reach `route`, so that others change no key."""
        return replace(
            self, splits={route[:depth]: self.splits[route[:depth]] for depth in range(len(route))}
        )

    @cached
    def _list_choices(self, route: Route) -> NodeChoices:
        manual_tree = self.build_tree()
        return list_node_choices(
            self.get_holdout().training, manual_tree.tree, manual_tree.routes.index(route)
        )

    @cached
    def _compute_histogram(
        self, route: Route, column: int, thresholds: tuple[float, ...]
    ) -> ThresholdHistogram:
        return compute_histogram(
            self.get_holdout().training, self._list_choices(route).group, column, thresholds
        )


@cached
def _create_holdout(study: Study, validation: Validation) -> tuple[Holdout, HoldoutScores]:
    evaluator = create_split_evaluator(study, validation)
    fold, test_rows = evaluator.get_fold(0), evaluator.splits.rows
    target, test_target = fold.training.target, evaluator.testing.target
    assert isinstance(target, Target) and isinstance(test_target, Target)
    holdout = Holdout(
        TrainingSet.from_classes(fold.training.table, target.labels, len(target.classes), fold.training_rows),
        target.classes,
        fold.testing.table,
        fold.testing_rows,
        test_target.labels[test_rows],
        evaluator.testing.table.get_weights(test_rows),
    )
    return holdout, holdout.score_tree(fold.training.fit(REFERENCE_MODEL.build(), fold.training_rows).tree_)
