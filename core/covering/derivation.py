"""The record of how one rule was grown and pruned."""

from dataclasses import dataclass
from enum import StrEnum

from core.trees.conditions import Condition

MAX_CANDIDATES = 10  # recorded for each condition


class Origin(StrEnum):
    """The stage of the learner that produced a rule."""

    BUILT = "built"
    REPLACEMENT = "replacement"  # grown from no conditions in an optimisation pass
    REVISION = "revision"  # grown from an existing rule in an optimisation pass


@dataclass(frozen=True)
class Candidate:
    """A `condition` that covers the weight `total`, of which `positive` has the rule's class."""

    condition: Condition
    positive: float
    total: float
    score: float  # FOIL's information gain in RIPPER; positive / total in Prism


@dataclass(frozen=True)
class Refinement:
    """The choice of one condition. `positive` and `total` are what the rule covered without it."""

    positive: float
    total: float
    candidates: tuple[Candidate, ...]  # by descending score; the first was selected


@dataclass(frozen=True)
class PruningScores:
    """The `scores` of each prefix of a rule, from one condition up, on a pruning set."""

    positives: tuple[float, ...]  # the covered weight of the rule's class
    negatives: tuple[float, ...]  # the covered weight of other classes
    scores: tuple[float, ...]
    set_positive: float  # of the whole pruning set
    set_negative: float


@dataclass(frozen=True)
class Derivation:
    """Every condition that was grown for a rule. The rule keeps the first `condition_count`."""

    refinements: tuple[Refinement, ...]
    condition_count: int
    origin: Origin = Origin.BUILT
    pruning: PruningScores | None = None
