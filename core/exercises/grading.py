"""Grading of an answer: correct, close, or the result of a common mistake."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from core.exercises.answers import Answer

ONE_DECIMAL_TOLERANCE, TWO_DECIMAL_TOLERANCE = 0.05, 0.005  # the maximum rounding errors
THREE_DECIMAL_TOLERANCE = 0.001  # rounded or truncated
ROUNDING_TOLERANCE = 0.003  # added where intermediate values are rounded
CLOSE_TOLERANCE = 0.02  # a decimal within this is graded as close
MIN_SEPARATION = 0.03  # between the correct answer and any mistake's result


class Mistake(Enum):
    LIKELIHOODS_OVER_ALL_ROWS = auto()
    OVER_ALL_ROWS_AND_NOT_NORMALISED = auto()
    NO_PRIOR = auto()
    NOT_NORMALISED = auto()
    LIKELIHOOD_ALONE = auto()
    PRIOR_ALONE = auto()
    OTHER_CLASS = auto()
    ONE_MINUS_LIKELIHOOD = auto()
    NO_SMOOTHING = auto()

    BRANCHES_AVERAGED = auto()
    BRANCHES_ADDED = auto()
    ENTROPY_AFTER = auto()
    ENTROPY_BEFORE = auto()
    NATURAL_LOGARITHM = auto()
    COMMON_LOGARITHM = auto()
    SUBTRACTED_BACKWARDS = auto()

    RECALL_FOR_PRECISION = auto()
    PRECISION_FOR_RECALL = auto()
    HITS_OVER_ALL_ROWS = auto()
    ACCURACY = auto()

    SUPPORT = auto()
    REVERSED_RULE = auto()
    CONCLUSION_ALONE = auto()
    LIFT = auto()


class Verdict(Enum):
    RIGHT = auto()
    NO_PERCENT_SIGN = auto()  # otherwise correct
    CLOSE = auto()
    SLIP = auto()
    WRONG = auto()


@dataclass(frozen=True)
class Grade:
    verdict: Verdict
    slips: tuple[Mistake, ...] = ()  # the matching mistakes, nearest first


@dataclass(frozen=True)
class Part:
    """One number that a question asks for, and the result of each common mistake."""

    name: str
    right: float
    slips: Mapping[Mistake, float]
    rounding_tolerance: float = 0

    @property
    def is_fair(self) -> bool:
        """Whether the correct value is at least `MIN_SEPARATION` from 0, 1 and every mistake's result."""
        return all(abs(value - self.right) >= MIN_SEPARATION for value in (0, 1, *self.slips.values()))

    @property
    def has_distinct_mistakes(self) -> bool:
        """Whether no answer with two decimals can match two mistakes."""
        values = sorted(self.slips.values())
        return all(
            high - low > 2 * self._get_mistake_tolerance(high, decimals=2) for low, high in pairwise(values)
        )

    def mark(self, answer: Answer) -> Grade:
        """Grade `answer`, as `read_answer` returns it. The result's `slips` lists the mistakes that match."""
        if self._is_correct(answer):
            return Grade(Verdict.RIGHT)
        differences = {mistake: abs(answer.value - value) for mistake, value in self.slips.items()}
        matches = [
            mistake
            for mistake in differences
            if differences[mistake] <= self._get_mistake_tolerance(self.slips[mistake], answer.decimals)
        ]
        if matches:
            return Grade(Verdict.SLIP, tuple(sorted(matches, key=differences.__getitem__)))
        if answer.decimals is not None and self._is_correct(Answer(answer.value / 100, answer.decimals + 2)):
            return Grade(Verdict.NO_PERCENT_SIGN)
        close_tolerance = {None: TWO_DECIMAL_TOLERANCE, 1: ONE_DECIMAL_TOLERANCE}.get(
            answer.decimals, CLOSE_TOLERANCE
        )
        return Grade(Verdict.CLOSE if abs(answer.value - self.right) <= close_tolerance else Verdict.WRONG)

    def _is_correct(self, answer: Answer) -> bool:
        return abs(answer.value - self.right) <= self._get_tolerance(answer.decimals) + 1e-12

    def _get_mistake_tolerance(self, value: float, decimals: int | None) -> float:
        """Return the tolerance around a mistake's `value`. It is at most 20% of the value."""
        return min(self._get_tolerance(decimals), abs(value) / 5) + 1e-12

    def _get_tolerance(self, decimals: int | None) -> float:
        if decimals is None:
            return THREE_DECIMAL_TOLERANCE
        return self.rounding_tolerance + (THREE_DECIMAL_TOLERANCE if decimals > 2 else TWO_DECIMAL_TOLERANCE)
