"""K*, an instance-based classifier with an entropic distance (Cleary and Trigg 1995).

Every training instance votes, weighted by the probability that the query is transformed into it:

    classify(a):
        for each attribute i and each training value bᵢ:
            compute P*(bᵢ | aᵢ)                       fill_log_probabilities (kstar_probability.py)
        for each training instance b:
            w(b) = Πᵢ P*(bᵢ | aᵢ) ^ eᵢ                compute_instance_weights
        for each class c:
            score(c) = Σ w(b) over the b of class c   compute_class_scores
        return P(c | a) = score(c) / Σ score          KStar.proba_of_rows

    Symbol       Name in the code   Meaning
    a            query              the instance to classify
    b            row                a training instance
    i            column             an attribute
    bᵢ           slot               an attribute's value, as an index into `TrainingIndex.values`
    c            label              a class
    P*(bᵢ | aᵢ)  transformations    the probability that aᵢ is transformed into bᵢ, stored as a logarithm
    eᵢ           powers             1 unless a has missing values: those get 0, and the others compensate
    w(b)         weights            the weight of an instance's vote

`kstar_kernels.py` computes the same sums for many queries at a time.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.compiled import kernel
from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier
from core.memory import FLOAT_BYTES
from core.models.neighbours.kstar_kernels import (
    LANES,
    TrainingIndex,
    TransformationTable,
    build_training_index,
    compute_class_scores_vectorised,
    find_incomplete_rows,
    tabulate_transformations,
)
from core.parameters import Choice, Number, Option
from core.progress import report_progress

BLEND = Number(
    name="blend",
    label="Blend (%)",
    help="Near 0 only the nearest instances vote; near 100 all instances vote alike.",
    default=20,
    low=0,
    high=100,
    slider_values=(0, 1, 2, *range(5, 101, 5)),
    flag="-B",
    is_primary=True,
)
MISSING = Choice(
    name="missing",
    label="A missing training value is",
    help="How near a training instance with a missing value is taken to be.",
    default="average",
    options=(  # in the order of the constants in kstar_probability
        Option("average", "as near as the average instance", "-M a"),
        Option("ignore", "a reason to ignore the row", "-M d"),
        Option("farthest", "as far as the farthest row", "-M m"),
        Option("neutral", "left out of the product", "-M n"),
    ),
)

MAX_TABLE_ENTRIES = 4_000_000  # transformation probabilities in memory per batch
FACTORS_PER_PROGRESS_REPORT = 2_000_000_000
MIN_SAFE_TOTAL = 1e-130  # a query whose scores sum to less is recomputed with logarithms


@dataclass(frozen=True)
class Influence:
    """The explanation of one K* prediction: the training rows of highest weight, in descending order."""

    classes: tuple[Hashable, ...]
    columns: tuple[Column, ...]
    rows: IntArray  # [top row]: its index in the training table
    labels: IntArray
    weight_fractions: (
        FloatArray  # [top row]: its fraction of the total weight, proportional to the product of its factors
    )
    log_factors: FloatArray  # [top row, column]: 0 for the best possible match, otherwise negative
    powers: (
        FloatArray  # [column]: the exponent applied to the factors; 0 for a missing value, 1 if there is none
    )
    other_fractions: FloatArray  # [class]: the fraction of the total weight in the remaining rows
    effective_count: float  # (Σw)² / Σw²: from 1 if one row has all the weight, to `n_rows` if all are equal
    n_rows: int
    n_incomplete: int  # rows with a missing value in a column where the query has a value
    incomplete_fraction: float  # their fraction of the total weight

    @property
    def proba(self) -> FloatArray:
        """The class probabilities, in the order of `classes`."""
        return self.other_fractions + np.bincount(self.labels, self.weight_fractions, len(self.classes))


class KStar(Classifier):
    """An instance-based classifier that measures similarity by transformation probability.

    Parameters
    ----------
    blend : float, default=20
        From 0, where only the nearest instances vote, to 100, where all vote with equal weight.
    missing : {"average", "ignore", "farthest", "neutral"}, default="average"
        The probability of a missing training value: the mean over the instances, 0, the minimum, or 1.
    """

    parameters = (BLEND, MISSING)
    min_cells_for_threads = 4_000

    def __init__(self, blend: float = BLEND.default, missing: str = MISSING.default) -> None:
        self.blend = blend
        self.missing = missing

    def estimate_memory(self, size: ProblemSize) -> float:
        return FLOAT_BYTES * (2 * size.cells + 4 * (sum(size.numbers) + size.categories) + 5 * size.rows)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self.training_index_ = build_training_index(table.cells, labels, rows)

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        scores = np.concatenate([np.empty((0, len(self.class_names_))), *self._iterate_scores(table, rows)])
        return scores / scores.sum(axis=1, keepdims=True)

    def explain(self, case: pd.DataFrame, n_shown: int = 10) -> Influence:
        """Explain the prediction for the first row of `case` by the `n_shown` rows of highest weight."""
        return self.explain_encoded(self.encode(case.iloc[:1]), n_shown)

    def explain_encoded(self, table: EncodedTable, n_shown: int) -> Influence:
        """Like `explain`, for the first row of a `table` that `encode` returned."""
        training = self.training_index_
        transformations = self._tabulate_transformations(table, table.get_all_rows())
        weights = compute_instance_weights(training, transformations, 0)
        weights /= weights.sum()
        candidates = np.flatnonzero(weights >= np.sort(weights)[-np.clip(n_shown, 1, len(weights))])
        top_rows = candidates[np.lexsort((training.rows[candidates], -weights[candidates]))[:n_shown]]
        other_weights = weights.copy()
        other_weights[top_rows] = 0
        is_incomplete = find_incomplete_rows(training, transformations.powers[0] > 0)
        slots = np.sort(training.slots[top_rows], axis=1)  # restore the table's column order
        return Influence(
            classes=self.class_names_,
            columns=self.columns_,
            rows=training.rows[top_rows],
            labels=training.labels[top_rows],
            weight_fractions=weights[top_rows],
            log_factors=compute_log_factors(training, transformations, 0)[slots],
            powers=transformations.powers[0],
            other_fractions=np.bincount(training.labels, other_weights, len(self.class_names_)).astype(float),
            effective_count=float(1 / np.square(weights).sum()),
            n_rows=len(weights),
            n_incomplete=int(is_incomplete.sum()),
            incomplete_fraction=float(weights[is_incomplete].sum()),
        )

    def to_text(self) -> str:
        row_count = len(self.training_index_.rows)
        return f"KStar, on {row_count} rows\n\nBlend: {self.blend:g}%\nMissing: {self.missing}\n"

    def _iterate_scores(self, table: EncodedTable, rows: IntArray) -> Iterator[FloatArray]:
        """Yield the unnormalised class scores, [query, class], of consecutive batches of `rows`."""
        training, n_classes = self.training_index_, len(self.class_names_)
        batch_size = self._choose_batch_size(table, len(rows))
        stride = LANES * max(1, FACTORS_PER_PROGRESS_REPORT // (LANES * training.slots.size))
        for start in range(0, len(rows), batch_size):
            batch = rows[start : start + batch_size]
            transformations = self._tabulate_transformations(table, batch)
            for first_query in range(0, len(batch), stride):
                report_progress((start + first_query) / len(rows))
                n_queries = min(stride, len(batch) - first_query)
                if LANES * len(training.values) <= MAX_TABLE_ENTRIES:
                    yield _compute_batch_scores(training, transformations, first_query, n_queries, n_classes)
                else:  # the factor table for `LANES` queries would exceed the limit
                    for query in range(first_query, first_query + n_queries):
                        yield compute_class_scores(training, transformations, query, n_classes)[np.newaxis]

    def _tabulate_transformations(self, table: EncodedTable, queries: IntArray) -> TransformationTable:
        missing_mode = [option.value for option in MISSING.options].index(self.missing)
        return tabulate_transformations(
            self.training_index_, table.cells, queries, self.blend / 100, missing_mode
        )

    def _choose_batch_size(self, table: EncodedTable, n_queries: int) -> int:
        """Double the batch size until it covers `n_queries` or its table would exceed `MAX_TABLE_ENTRIES`.

        Queries with equal values share entries, so columns of low cardinality allow a single batch.
        """
        n_slots = np.diff(self.training_index_.starts).astype(np.int64)
        n_query_values = np.diff(table.cells.starts)
        size = 1
        while size < n_queries and n_slots @ np.minimum(n_query_values, 2 * size) <= MAX_TABLE_ENTRIES:
            size *= 2
        return size


@kernel
def compute_class_scores(
    training: TrainingIndex, transformations: TransformationTable, query: int, n_classes: int
) -> FloatArray:
    """Return score(c) for each of `n_classes` classes: the sum of the weights of its `training` rows.

    `query` is the index of the query in `transformations`.
    """
    scores = np.zeros(n_classes)
    for row, weight in enumerate(compute_instance_weights(training, transformations, query)):
        scores[training.labels[row]] += weight
    return scores


@kernel
def compute_instance_weights(
    training: TrainingIndex, transformations: TransformationTable, query: int
) -> FloatArray:
    """Return w(b) for each `training` row: the product of its attributes' probabilities given `query`.

    Logarithms are summed and the maximum weight is scaled to 1, so the result cannot underflow.
    """
    log_factors = compute_log_factors(training, transformations, query)
    weights = np.zeros(len(training.slots))
    for row in range(len(weights)):
        for slot in training.slots[row]:
            weights[row] += log_factors[slot]
    max_log_weight = weights.max()
    for row in range(len(weights)):
        weights[row] = np.exp(weights[row] - max_log_weight) if max_log_weight > -np.inf else 1.0
    return weights


@kernel
def compute_log_factors(
    training: TrainingIndex, transformations: TransformationTable, query: int
) -> FloatArray:
    """Return eᵢ · log P*(bᵢ | aᵢ) for each slot of `training`, given row `query` of `transformations`."""
    log_probabilities, offsets, powers = transformations
    log_factors = np.empty(len(training.values))
    for column in range(len(training.is_nominal)):
        for slot in range(training.starts[column], training.starts[column + 1]):
            log_factors[slot] = powers[query, column] * log_probabilities[offsets[query, column] + slot]
    return log_factors


@kernel
def _compute_batch_scores(
    training: TrainingIndex,
    transformations: TransformationTable,
    first_query: int,
    n_queries: int,
    n_classes: int,
) -> FloatArray:
    """Return scores, [query, class], from the vectorised kernel, or the definition where that underflows."""
    scores = compute_class_scores_vectorised(training, transformations, first_query, n_queries, n_classes)
    for query in range(n_queries):
        if scores[query].sum() < MIN_SAFE_TOTAL:
            recomputed = compute_class_scores(training, transformations, first_query + query, n_classes)
            for label in range(n_classes):
                scores[query, label] = recomputed[label]
    return scores
