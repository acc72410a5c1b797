"""Default thresholds that depend on the baskets, so that any dataset opens on a manageable set of rules."""

from collections.abc import Collection, Hashable

import numpy as np

from core.association.apriori import apriori
from core.association.baskets import Baskets
from core.association.budget import Budget
from core.association.rule_generation import find_rules
from core.association.thresholds import (
    MAX_LENGTH,
    MIN_CONFIDENCE,
    MIN_SUPPORT,
    SCALE,
    compute_min_count,
    compute_min_support_counts,
)

TARGET_RULE_COUNT = 10

_PROBE_BUDGET = Budget(itemsets=5_000, candidates=2_000_000, steps=100_000_000, rules=10_000)


def suggest_min_confidence(baskets: Baskets) -> float:
    """Return a minimum confidence, which is lower for sparse `baskets`."""
    return 0.5 if _is_sparse(baskets) else MIN_CONFIDENCE.default


def suggest_scale(baskets: Baskets, min_support: float) -> float:
    """Return MS-Apriori's β, low enough that rare items in `baskets` get minimums below `min_support`."""
    return 0.1 if _is_sparse(baskets) or min_support < MIN_SUPPORT.default else SCALE.default


def suggest_min_support(baskets: Baskets, consequent_items: Collection[Hashable] | None = None) -> float:
    """Return the highest slider value, up to the default, that gives TARGET_RULE_COUNT rules in `baskets`.

    Once there is a rule, the descent ends if a search exceeds a small budget. `consequent_items` is passed
    to `find_rules`.
    """
    suggestion, min_confidence = MIN_SUPPORT.slider_values[-1], suggest_min_confidence(baskets)
    has_rules = False
    for support in reversed(MIN_SUPPORT.slider_values):
        if compute_min_count(support, len(baskets)) < 2:
            break
        result = apriori(
            baskets, compute_min_support_counts(baskets, support), MAX_LENGTH.default, _PROBE_BUDGET
        )
        rules = find_rules(result, min_confidence, 0, consequent_items, _PROBE_BUDGET)
        if rules.exceeded_limit:
            if has_rules:
                break
            if len(rules):
                return support
            continue
        suggestion, has_rules = support, bool(len(rules))
        if support <= MIN_SUPPORT.default and len(rules) >= TARGET_RULE_COUNT:
            break
    return suggestion


def suggest_lowest_support(baskets: Baskets, min_support: float) -> float:
    """Return MS-Apriori's lower bound: a tenth of `min_support` or more, and at least two of `baskets`."""
    eligible = (
        support
        for support in MIN_SUPPORT.slider_values
        if support * 10.01 >= min_support and compute_min_count(support, len(baskets)) > 1
    )
    return min(next(eligible, min_support), min_support)


def _is_sparse(baskets: Baskets) -> bool:
    """Return whether the tenth most frequent item has a support below 10%, as in retail data."""
    return len(baskets.items) >= 10 and np.partition(baskets.counts, -10)[-10] < 0.1 * len(baskets)
