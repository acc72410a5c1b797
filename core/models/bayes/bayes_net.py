"""Tree-augmented Naive Bayes (Friedman, Geiger and Goldszmidt 1997)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier, predict_in_batches
from core.memory import FLOAT_BYTES
from core.models.bayes.explanation import Breakdown, Factor, compute_posterior
from core.models.bayes.likelihoods import Bins, Frequencies, compute_smoothed_probabilities
from core.models.bayes.naive_bayes import MAX_BATCH_FACTORS
from core.models.bayes.naive_bayes import SMOOTHING as NAIVE_SMOOTHING
from core.models.bayes.tan import NO_PARENT, compute_edge_gains, find_maximum_spanning_tree
from core.models.contingency import count_categories
from core.parameters import Choice, Option
from core.progress import report_progress

_SEARCH = "-Q weka.classifiers.bayes.net.search.local."
STRUCTURE = Choice(
    name="structure",
    label="Each attribute depends on",
    help="With the class alone, this is Naive Bayes on the same bins and counts.",
    default="tree",
    options=(
        Option("tree", "the class and one other attribute", _SEARCH + "TAN"),
        Option("naive", "the class alone", _SEARCH + "K2 -- -P 1"),
    ),
    is_primary=True,
)
LINK_SCORE = Choice(
    name="link_score",
    label="Links are chosen by",
    help="Weka's Bayesian score is wary of attributes with many values. The paper uses mutual information.",
    default="bayes",
    options=(
        Option("bayes", "the Bayesian score", "-S BAYES"),
        Option("entropy", "conditional mutual information", "-S ENTROPY"),
    ),
)
SMOOTHING = replace(NAIVE_SMOOTHING, default=0.5, flag="-A")
TYPICAL_BINS = 10  # per numeric column, for the memory estimate


@dataclass(frozen=True)
class Link:
    """A directed edge between two attributes. The class is also a parent of every attribute."""

    parent: str
    child: str
    gain: float  # the increase in the child's score


@dataclass(frozen=True)
class PairCounts:
    """A sparse conditional frequency table: row weights by parent value, child value and class."""

    size: int  # the number of the child's values
    pairs: np.ndarray  # parent value × size + child value, ascending
    counts: FloatArray  # [pair, class]
    totals: FloatArray  # [parent value, class]

    @classmethod
    def fit(
        cls,
        parent_values: IntArray,
        child_values: IntArray,
        labels: IntArray,
        shape: tuple[int, int, int],
        weights: FloatArray | None,
    ) -> Self:
        """Sum `weights` by `parent_values`, `child_values` and `labels`, whose sizes are `shape`."""
        n_parent_values, size, n_classes = shape
        pair_of_row, pairs = pd.factorize(parent_values.astype(np.int64) * size + child_values, sort=True)
        counts = np.bincount(pair_of_row * n_classes + labels, weights, len(pairs) * n_classes)
        totals = np.bincount(parent_values * n_classes + labels, weights, n_parent_values * n_classes)
        return cls(
            size,
            pairs,
            *(flat_counts.reshape(-1, n_classes).astype(float) for flat_counts in (counts, totals)),
        )

    def get_counts(self, parent_values: IntArray, child_values: IntArray) -> FloatArray:
        """Return the counts, [pair, class], of each pair of `parent_values` and `child_values`."""
        requested = parent_values.astype(np.int64) * self.size + child_values
        indices = np.minimum(np.searchsorted(self.pairs, requested), len(self.pairs) - 1)
        return self.counts[indices] * (self.pairs[indices] == requested)[:, np.newaxis]


class BayesNet(Classifier):
    """A Bayesian network in which each attribute depends on the class and at most one other attribute.

    Numeric attributes are discretised, and a missing value is imputed with the most frequent category or bin.

    Parameters
    ----------
    structure : {"tree", "naive"}, default="tree"
        Learn a tree over the attributes (TAN), or make the class their only parent.
    smoothing : float, default=0.5
        The pseudo-count added to every count.
    link_score : {"bayes", "entropy"}, default="bayes"
        Select edges by the Bayesian score, or by conditional mutual information.
    """

    parameters = (STRUCTURE, SMOOTHING, LINK_SCORE)
    uses_weights = True

    def __init__(
        self,
        structure: str = STRUCTURE.default,
        smoothing: float = SMOOTHING.default,
        link_score: str = LINK_SCORE.default,
    ) -> None:
        self.structure = structure
        self.smoothing = smoothing
        self.link_score = link_score

    def estimate_memory(self, size: ProblemSize) -> float:
        max_parent_values = max((TYPICAL_BINS, *size.category_counts)) if self.structure == "tree" else 1
        value_counts = *size.category_counts, *[TYPICAL_BINS] * size.numeric
        pair_count = sum(min(size.rows, count * max_parent_values) for count in value_counts)
        counts = 2 * (pair_count + size.categories) * size.classes
        return FLOAT_BYTES * (10 * size.rows + size.cells + counts + 3 * size.columns**2)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        n_classes, n_columns = len(self.class_names_), len(table.columns)
        self.marginals_: list[Frequencies] = []
        for column_index, column in enumerate(table.columns):
            report_progress(column_index / n_columns)
            if column.is_nominal:
                counts = count_categories(table, column_index, labels, rows, n_classes)
                empty_counts = np.zeros((1, n_classes))  # a column without categories needs one row
                self.marginals_.append(Frequencies(counts if len(counts) else empty_counts, self.smoothing))
            else:
                self.marginals_.append(Bins.fit(table, column_index, labels, rows, n_classes, self.smoothing))
        self.modes_ = [int(marginal.counts.sum(axis=1).argmax()) for marginal in self.marginals_]
        value_indices, labels, weights = (
            self._find_value_indices(table, rows),
            labels[rows],
            table.get_weights(rows),
        )
        sizes = np.array([*(len(marginal.counts) for marginal in self.marginals_), 1], np.int32)

        self.class_frequencies_ = Frequencies(self.class_weights_[:, np.newaxis], self.smoothing)
        self.parents_ = np.full(n_columns, NO_PARENT, np.int32)
        self.links_: tuple[Link, ...] = ()
        if self.structure == "tree":
            gains = compute_edge_gains(
                value_indices[:-1], sizes, labels, n_classes, self.link_score == "bayes", weights
            )
            self.parents_ = find_maximum_spanning_tree(gains)
            self.links_ = tuple(
                Link(table.columns[parent].name, table.columns[child].name, float(gains[child, parent]))
                for child, parent in enumerate(self.parents_)
                if parent != NO_PARENT
            )
        self.tables_ = [
            PairCounts.fit(
                value_indices[parent],
                value_indices[child],
                labels,
                (sizes[parent], sizes[child], n_classes),
                weights,
            )
            for child, parent in enumerate(self.parents_)
        ]

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        priors = self.class_frequencies_.compute_probabilities()[:, 0]
        batch_size = MAX_BATCH_FACTORS // (len(self.columns_) * len(priors))
        return predict_in_batches(
            lambda batch: compute_posterior(
                self._compute_joint_log_likelihood(self._find_value_indices(table, batch)), priors
            ),
            rows,
            batch_size,
        )

    def explain(self, case: pd.DataFrame) -> Breakdown:
        """Explain the prediction for the first row of `case`. Each factor is conditional on its parent."""
        table = self.encode(case.iloc[:1])
        value_indices = self._find_value_indices(table, table.get_all_rows())
        factors = []
        for column_index, (column, pairs) in enumerate(zip(self.columns_, self.tables_, strict=True)):
            counts = pairs.get_counts(
                value_indices[self.parents_[column_index]], np.arange(pairs.size, dtype=np.int32)
            )
            distribution = replace(self.marginals_[column_index], counts=counts)
            value = table.numbers(column_index, table.get_all_rows())
            likelihoods = self._compute_likelihoods(column_index, value_indices)[0]
            factors.append(
                Factor(
                    column,
                    float(value[0]),
                    distribution,
                    likelihoods,
                    imputed_index=self.modes_[column_index],
                )
            )
        linked = tuple(
            factor if parent == NO_PARENT else replace(factor, parent=factors[parent])
            for factor, parent in zip(factors, self.parents_, strict=True)
        )
        priors = self.class_frequencies_.compute_probabilities()[:, 0]
        return Breakdown(
            self.class_names_,
            self.class_frequencies_,
            priors,
            linked,
            self._compute_joint_log_likelihood(value_indices)[0],
        )

    def to_text(self) -> str:
        parent_labels = {link.child: f" {link.parent}" for link in self.links_}
        nodes = (
            f"{column.name}({pairs.size}): class{parent_labels.get(column.name, '')}\n"
            for column, pairs in zip(self.columns_, self.tables_, strict=True)
        )
        return "Bayes Network Classifier\nNetwork structure (nodes followed by parents)\n" + "".join(nodes)

    def _find_value_indices(self, table: EncodedTable, rows: IntArray) -> IntArray:
        """Return each value's category or bin, [column, row]. `NO_PARENT` indexes a last column of zeros."""
        value_indices = np.zeros((len(self.marginals_) + 1, len(rows)), np.int32)
        for column_index, marginal in enumerate(self.marginals_):
            values, codes = table.get_code_values(column_index), table.cells.codes[column_index, rows]
            if len(values) < len(rows):  # look up each distinct value once
                value_indices[column_index] = np.append(
                    marginal.find_value_indices(values), self.modes_[column_index]
                )[codes]
            else:
                value_indices[column_index] = np.where(
                    codes == MISSING_CODE,
                    self.modes_[column_index],
                    marginal.find_value_indices(values[codes]),
                )
        return value_indices

    def _compute_likelihoods(self, column_index: int, value_indices: IntArray) -> FloatArray:
        pairs, parent_values = self.tables_[column_index], value_indices[self.parents_[column_index]]
        return compute_smoothed_probabilities(
            pairs.get_counts(parent_values, value_indices[column_index]),
            pairs.totals[parent_values],
            pairs.size,
            self.smoothing,
        )

    def _compute_joint_log_likelihood(self, value_indices: IntArray) -> FloatArray:
        with np.errstate(divide="ignore"):
            log_likelihoods = (
                np.log(self._compute_likelihoods(column_index, value_indices))
                for column_index in range(len(self.tables_))
            )
            return sum(log_likelihoods, np.log(self.class_frequencies_.compute_probabilities().T))
