"""The base classes of ensembles, whose members are fitted on row indices of one encoded table.

The outputs of a model are an array [row, output]: class probabilities, or one column of numbers.
"""

from abc import abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray, NumericTarget, Target
from core.data.size import ProblemSize
from core.estimator import MAX_REPEATED_ROWS, Classifier, Estimator, Regressor
from core.memory import FLOAT_BYTES, check_memory, get_budget_bytes, measure_bytes
from core.parameters import SEED
from core.progress import iterate_cancellably

type AnyTarget = Target | NumericTarget

ENSEMBLE_SEED = replace(SEED, flag="-S")


@dataclass(frozen=True)
class Combination:
    """How an ensemble combines its members' outputs for one instance."""

    member_outputs: FloatArray  # [member, output]
    terms: FloatArray  # [member, output]: each member's operand, such as its vote
    totals: FloatArray  # [output]: the terms combined, before any normalisation
    result: FloatArray  # [output]: the ensemble's outputs


class Ensemble(Estimator):
    """An estimator that combines the outputs of the fitted `members_`."""

    members_: list[Any]
    min_cells_for_threads: ClassVar[float] = 4_000
    uses_weights: ClassVar[bool] = True

    @abstractmethod
    def predict_outputs(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the ensemble's outputs for `rows` of `table`."""

    @abstractmethod
    def explain_combination(self, table: EncodedTable, row: int) -> Combination:
        """Return the calculation of `predict_outputs` for the index `row` of `table`."""

    def predict_members(self, table: EncodedTable, rows: IntArray) -> Iterator[FloatArray]:
        """Yield each member's outputs for `rows` of `table`."""
        return (predict_model_outputs(member, table, rows) for member in iterate_cancellably(self.members_))

    @abstractmethod
    def _fit_members(self, table: EncodedTable, target: Any, rows: IntArray) -> None:
        """Set `members_`, from `rows` of `table` and `target`."""


class EnsembleClassifier(Classifier, Ensemble):
    """An ensemble for a nominal class."""

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.predict_outputs(table, rows)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._fit_members(table, Target(self.class_names_, labels), rows)


class EnsembleRegressor(Regressor, Ensemble):
    """An ensemble for a numeric target."""

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.predict_outputs(table, rows)[:, 0]

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        self._fit_members(table, NumericTarget(numbers), rows)


class IteratedEnsemble(Ensemble):
    """An ensemble of copies of one base model, whose terms are summed.

    Its first n members are those that a fit with a `member_limit` of n gives.
    """

    member_noun: ClassVar[str] = "members"

    @property
    @abstractmethod
    def member_limit(self) -> int:
        """The number of members to fit, unless the algorithm stops early."""

    @abstractmethod
    def create_base(self) -> Any:
        """Return the unfitted base model."""

    def predict_outputs(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self._normalise(self._sum_terms(table, rows), len(self.members_))

    def predict_stages(self, table: EncodedTable, rows: IntArray) -> Iterator[FloatArray]:
        """Yield the outputs for `rows` of `table` from the first member, the first two, and so on."""
        totals: Any = 0.0
        for index, outputs in enumerate(self.predict_members(table, rows)):
            totals = totals + self._compute_term(index, outputs)
            yield self._normalise(totals, index + 1) if index else outputs

    def explain_combination(self, table: EncodedTable, row: int) -> Combination:
        outputs = list(self.predict_members(table, np.array([row], np.int32)))
        terms = np.concatenate([self._compute_term(index, output) for index, output in enumerate(outputs)])
        totals = terms.sum(axis=0, keepdims=True)
        result = self._normalise(totals, len(terms)) if len(terms) > 1 else outputs[0]
        return Combination(np.concatenate(outputs), terms, totals[0], result[0])

    def estimate_memory(self, size: ProblemSize) -> float:
        """Assume that a fitted member retains a tenth of its peak, and its weights."""
        member_bytes = self.create_base().estimate_memory(size) / 10 + 3 * FLOAT_BYTES * size.rows
        return self._estimate_required_memory(size) + self.member_limit * member_bytes

    def _estimate_required_memory(self, size: ProblemSize) -> float:
        """Count one member only. The size of all depends on the data, and is checked as they are fitted."""
        return self.create_base()._estimate_required_memory(size) + 3 * FLOAT_BYTES * size.rows * size.classes

    @abstractmethod
    def _compute_term(self, index: int, outputs: FloatArray) -> FloatArray:
        """Return what the member at `index`, with these `outputs`, adds to the totals."""

    @abstractmethod
    def _normalise(self, totals: FloatArray, member_count: int) -> FloatArray:
        """Return the outputs for the `totals` of the first `member_count` members."""

    def _sum_terms(self, table: EncodedTable, rows: IntArray) -> Any:
        member_outputs = enumerate(self.predict_members(table, rows))
        return sum(self._compute_term(index, outputs) for index, outputs in member_outputs)

    def _may_exceed_budget(self, table: EncodedTable, target: AnyTarget, rows: IntArray) -> bool:
        """Return whether the members could exceed the memory budget, if each retained all of its peak."""
        size = ProblemSize.from_table(table, count_outputs(target), len(rows))
        return self.member_limit * self._estimate_required_memory(size) > get_budget_bytes()

    def _check_member_memory(self, member: object, table: EncodedTable) -> None:
        """Raise MemoryBudgetError if `member_limit` objects the size of `member` exceed the budget."""
        member_bytes = measure_bytes((table, member)) - measure_bytes(table)
        check_memory(
            self.member_limit * member_bytes,
            f"{self.member_limit:,} {self.member_noun}",
            f"Use fewer {self.member_noun} or smaller models, or take a sample of the instances.",
        )


def count_outputs(target: AnyTarget) -> int:
    """Return the number of classes of `target`, or 1 if it is numeric."""
    return len(target.classes) if isinstance(target, Target) else 1


def predict_model_outputs(model: Any, table: EncodedTable, rows: IntArray) -> FloatArray:
    """Return the outputs of the fitted classifier or regressor `model` for `rows` of `table`."""
    if isinstance(model, Classifier):
        return model.proba_of_rows(table, rows)
    return model.predict_rows(table, rows)[:, np.newaxis]


def copy_with_seed(base: Any, rng: np.random.Generator) -> Any:
    """Return a copy of the unfitted `base`. If it has a `seed` parameter, that is drawn from `rng`."""
    member, seed = copy(base), int(rng.integers(int(SEED.high)))
    if any(parameter.name == "seed" for parameter in base.parameters):
        member.seed = seed
    return member


def get_sample_size(table: EncodedTable, rows: IntArray) -> int:
    """Return the size of a full sample of `rows` of `table`: as if each row were repeated by its weight."""
    return max(len(rows), int(min(table.fill_weights(rows).sum(), MAX_REPEATED_ROWS)))


def draw_counts(
    rng: np.random.Generator, row_count: int, sample_size: int, weights: FloatArray | None
) -> np.ndarray:
    """Return how often each of `row_count` rows occurs in `sample_size` draws from `rng`, with replacement.

    A row's probability is proportional to its entry in `weights`, if given.
    """
    if weights is None:
        return np.bincount(rng.integers(row_count, size=sample_size), minlength=row_count)
    return rng.multinomial(sample_size, weights / weights.sum())


def fit_on_weights(
    member: Any, table: EncodedTable, target: AnyTarget, rows: IntArray, weights: np.ndarray
) -> Any:
    """Fit `member` on `rows` of `table` and `target`, with one of `weights` for each row. Return it."""
    table_weights = np.zeros(table.n_rows)
    table_weights[rows] = weights
    return member.fit_rows(replace(table, weights=table_weights), target, rows)


def fit_on_copies(
    member: Any, table: EncodedTable, target: AnyTarget, rows: IntArray, counts: np.ndarray
) -> Any:
    """Fit `member` on `rows` of `table` and `target`, each repeated by its entry in `counts`. Return it."""
    return member.fit_rows(replace(table, weights=None), target, np.repeat(rows, counts))


def merge_repeated_rows(table: EncodedTable, rows: IntArray) -> tuple[EncodedTable, IntArray]:
    """Return `table` and `rows` with each repeated index once, and its weight multiplied.

    Rows are repeated when an ensemble is itself a member of one.
    """
    counts = np.bincount(rows, minlength=table.n_rows)
    if counts.max() == 1:
        return table, rows
    weights = counts * table.fill_weights(table.get_all_rows())
    return replace(table, weights=weights), np.flatnonzero(counts).astype(np.int32)
