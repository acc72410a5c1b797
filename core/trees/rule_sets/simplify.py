"""Rule simplification: removing a rule's redundant conditions, then a class's redundant rules."""

from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from math import lgamma, log
from operator import or_
from typing import NamedTuple

import numpy as np

from core.compiled import kernel
from core.data.bitset import RowSet, count_intersection
from core.data.encoding import BoolArray
from core.trees.conditions import Condition
from core.trees.pruning.error_estimate import Confidence, estimate_errors
from core.trees.rule_sets.coverage import Coverage

THEORY_WEIGHT = 0.5  # attributes are redundant, so a rule's bits overstate its description length


class CandidateRule(NamedTuple):
    """A generalised rule that predicts the class `label`, and the `rows` that it covers."""

    conditions: tuple[Condition, ...]
    label: int
    rows: RowSet
    error_rate: float  # the pessimistic estimate
    leaf: int


def generalise_rule(
    conditions: Sequence[Condition],
    label: int,
    leaf: int,
    coverage: Coverage,
    class_rows: RowSet,
    confidence: Confidence,
) -> CandidateRule:
    """Return the rule of `leaf`, from `conditions` to the class `label`, without redundant conditions.

    `coverage` evaluates conditions, `class_rows` are the rows of the class, and `confidence` sets the
    pessimistic error estimate.
    """
    condition_rows = np.array([coverage.match(condition) for condition in conditions])
    is_retained, rows, error_rate = _select_conditions(condition_rows, class_rows, confidence)
    return CandidateRule(tuple(compress(conditions, is_retained)), label, rows, error_rate, leaf)


@kernel
def _select_conditions(
    condition_rows: RowSet, class_rows: RowSet, confidence: Confidence
) -> tuple[BoolArray, RowSet, float]:
    """Greedily remove conditions while the estimated error rate does not increase."""
    is_retained = np.ones(len(condition_rows), np.bool_)
    satisfy_all, fail_one, added_rows = (
        np.empty_like(class_rows),
        np.empty_like(class_rows),
        np.empty_like(class_rows),
    )
    rate = 1.0
    for n_retained in range(len(condition_rows), 0, -1):
        _group_rows_by_failures(condition_rows, is_retained, satisfy_all, fail_one)
        n_covered, n_correct = (
            count_intersection(satisfy_all, satisfy_all),
            count_intersection(satisfy_all, class_rows),
        )
        rate = _estimate_error_rate(n_covered, n_correct, confidence)
        weakest, lowest_rate = -1, np.inf
        for index in range(len(condition_rows)):
            if is_retained[index] and n_retained > 1:
                for word in range(len(class_rows)):
                    added_rows[word] = fail_one[word] & ~condition_rows[index, word]
                n_added, n_added_correct = (
                    count_intersection(added_rows, added_rows),
                    count_intersection(added_rows, class_rows),
                )
                rate_without = _estimate_error_rate(
                    n_covered + n_added, n_correct + n_added_correct, confidence
                )
                if rate_without < lowest_rate:
                    weakest, lowest_rate = index, rate_without
        if lowest_rate > rate:
            break
        is_retained[weakest] = False
    return is_retained, satisfy_all, rate


@kernel
def _group_rows_by_failures(
    condition_rows: RowSet, is_retained: BoolArray, satisfy_all: RowSet, fail_one: RowSet
) -> None:
    """Write the rows that fail no retained condition to `satisfy_all`, and exactly one to `fail_one`."""
    for word in range(len(satisfy_all)):
        satisfy_all[word], fail_one[word] = ~np.uint64(0), 0
    for index in range(len(condition_rows)):
        for word in range(len(satisfy_all) if is_retained[index] else 0):
            satisfied = condition_rows[index, word]
            fail_one[word] = fail_one[word] & satisfied | satisfy_all[word] & ~satisfied
            satisfy_all[word] &= satisfied


@kernel
def _estimate_error_rate(n_covered: int, n_correct: int, confidence: Confidence) -> float:
    return (
        estimate_errors(float(n_covered), float(n_covered - n_correct), confidence) / n_covered
        if n_covered
        else 1.0
    )


def select_rules(
    rules: Sequence[CandidateRule],
    class_rows: RowSet,
    n_rows: int,
    get_condition_bits: Callable[[Condition], float],
) -> list[CandidateRule]:
    """Remove one class's `rules`, worst first, while that shortens the description length.

    `class_rows` are the rows of the class among `n_rows`. `get_condition_bits` gives a condition's length.
    """
    n_class_rows, empty_set = count_intersection(class_rows, class_rows), np.zeros_like(class_rows)

    def compute_exception_bits(covered: RowSet) -> float:
        n_covered, n_correct = count_intersection(covered, covered), count_intersection(covered, class_rows)
        return _compute_log2_binomial(n_covered, n_covered - n_correct) + _compute_log2_binomial(
            n_rows - n_covered, n_class_rows - n_correct
        )

    rules = sorted(rules, key=lambda rule: -rule.error_rate)
    while rules:
        suffix_unions = list(accumulate((rule.rows for rule in rules[:0:-1]), or_, initial=empty_set))
        retained, covered, bits = [], empty_set, compute_exception_bits(suffix_unions[-1] | rules[0].rows)
        for rule, covered_later in zip(rules, reversed(suffix_unions), strict=True):
            # The order of a rule's conditions need not be encoded.
            rule_bits = sum(map(get_condition_bits, rule.conditions)) - lgamma(
                len(rule.conditions) + 1
            ) / log(2)
            bits_without = compute_exception_bits(covered | covered_later)
            if bits_without <= bits + THEORY_WEIGHT * rule_bits:
                bits = bits_without
            else:
                retained.append(rule)
                covered = covered | rule.rows
        if len(retained) == len(rules):
            break
        rules = retained
    return rules[::-1]


def _compute_log2_binomial(n: int, k: int) -> float:
    return (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) / log(2)
