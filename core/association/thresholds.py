"""The thresholds of itemsets and rules, and their conversion to counts.

A measure is always computed as one integer divided by another, and then compared. Division is correctly
rounded, so 7 / 50 equals the float 0.14, whereas 0.14 * 50 exceeds 7.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.association.baskets import Baskets, Counts
from core.errors import InputError
from core.parameters import Number


@dataclass(frozen=True, kw_only=True)
class Proportion(Number):
    """A number from 0 to 1 that is displayed as a percentage."""

    low: float = 0
    high: float = 1

    def format_value(self, value: Any) -> str:
        return f"{100 * value:.6g}%"


MIN_SUPPORT = Proportion(
    name="min_support",
    label="Minimum support",
    help="The fraction of all transactions that must contain every item of an itemset or rule.",
    default=0.1,
    slider_values=(
        *(0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075),
        *(0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    ),
    is_primary=True,
)
MIN_CONFIDENCE = Proportion(
    name="min_confidence",
    label="Minimum confidence",
    help="Of the transactions with a rule's antecedent, the fraction that must contain its consequent.",
    default=0.9,
    slider_values=tuple(step / 20 for step in range(21)),
    is_primary=True,
)
MIN_LIFT = Number(
    name="min_lift",
    label="Minimum lift",
    help="Lift is the confidence divided by the consequent's support. At 1, the two sides are independent.",
    default=0,
    low=0,
    high=1_000_000,
    slider_values=(0, 1, 1.1, 1.25, 1.5, 2, 3, 5, 10, 20),
)
MAX_LENGTH = Number(
    name="max_length",
    label="Maximum itemset size",
    help="The maximum number of items in an itemset, and so in a rule's antecedent and consequent together.",
    default=4,
    low=1,
    high=1_000_000,
    is_integer=True,
    slider_values=(*range(2, 11), 15, 20, 30),
)
SCALE = Proportion(
    name="scale",
    label="Support factor β",
    help="An item's minimum support (MIS) is β times its own support, so rare items have lower minimums.",
    default=0.5,
    slider_values=(0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
)


def compute_min_count(fraction: float, total: int | Counts) -> Counts:
    """Return the smallest positive count that is at least `fraction` of `total`."""
    totals = np.maximum(total, 1)
    count = np.ceil(fraction * totals).astype(np.int64)
    count = count - ((count - 1) / totals >= fraction) + (count / totals < fraction)
    return np.maximum(count, 1)


def round_support_like_weka(support: float, total: int) -> float:
    """Round `support` to the nearest count of `total`, as Weka does: 15% of 14 becomes 2 / 14, or 14.3%."""
    return int(support * total + 0.5) / total


def compute_min_support_counts(
    baskets: Baskets,
    min_support: float,
    scale: float = 0,
    item_supports: Mapping[Hashable, float] | None = None,
) -> Counts:
    """Return the minimum support count of each item of `baskets`.

    It comes from `item_supports`, or else from the larger of `min_support` and `scale` × the item's support.
    """
    lower_bound = compute_min_count(MIN_SUPPORT.validate(min_support), len(baskets))
    min_counts = np.maximum(compute_min_count(SCALE.validate(scale), baskets.counts), lower_bound)
    codes = {item: code for code, item in enumerate(baskets.items)} if item_supports else {}
    for item, support in (item_supports or {}).items():
        if item not in codes:
            raise InputError(f"item_supports has the key {item!r}, which is not an item of any transaction.")
        min_counts[codes[item]] = compute_min_count(MIN_SUPPORT.validate(support), len(baskets))
    return min_counts
