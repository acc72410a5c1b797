"""The library interface: itemsets and rules as DataFrames. A search either completes or raises."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import pandas as pd

from core.association.apriori import apriori
from core.association.baskets import NO_ITEM, Baskets
from core.association.budget import DEFAULT_BUDGET, Budget, BudgetExceededError
from core.association.itemsets import AprioriResult
from core.association.rule_generation import MEASURES, Rules, find_rules
from core.association.table_encoding import encode_table_as_baskets, is_binary_table
from core.association.thresholds import MAX_LENGTH, compute_min_support_counts
from core.data.encoding import IntArray
from core.errors import InputError
from core.prepare.discretise import BINS

type BasketsLike = Iterable[Iterable[Hashable]] | pd.DataFrame | Baskets


def frequent_itemsets(
    baskets: BasketsLike,
    min_support: float = 0.2,
    *,
    max_length: int | None = None,
    item_supports: Mapping[Hashable, float] | None = None,
    scale: float = 0,
    budget: Budget = DEFAULT_BUDGET,
) -> pd.DataFrame:
    """Find the frequent itemsets with Apriori, or with MS-Apriori if `item_supports` or `scale` is given.

    Parameters
    ----------
    baskets : iterable of iterables, or DataFrame
        The transactions. In a DataFrame, each row is one, and each `column = value` is an item.
    min_support : float
        The minimum fraction of transactions that contain an itemset, from 0 to 1.
    max_length : int, optional
        The maximum number of items in an itemset.
    item_supports : mapping, optional
        Minimum supports of individual items. An itemset must reach the lowest among its items.
    scale : float
        MS-Apriori's β. An item's minimum support is at least `scale` times its own support.
    budget : Budget
        Limits on work and memory. Exceeding one raises InputError.

    Returns
    -------
    DataFrame
        The columns `items` (a tuple) and `count`.
    """
    return build_itemset_frame(_run_apriori(baskets, min_support, max_length, item_supports, scale, budget))


def association_rules(
    baskets: BasketsLike,
    min_support: float = 0.2,
    min_confidence: float = 0.9,
    *,
    min_lift: float = 0,
    max_length: int | None = None,
    item_supports: Mapping[Hashable, float] | None = None,
    scale: float = 0,
    budget: Budget = DEFAULT_BUDGET,
) -> pd.DataFrame:
    """Find the association rules that reach the thresholds, by decreasing confidence.

    Parameters
    ----------
    baskets, min_support, max_length, item_supports, scale, budget
        As in `frequent_itemsets`. `max_length` counts the items on both sides of a rule.
    min_confidence : float
        The minimum P(consequent | antecedent), from 0 to 1.
    min_lift : float
        The minimum ratio of the confidence to the support of the consequent.

    Returns
    -------
    DataFrame
        The antecedent `left` and the consequent `right` (tuples), the support counts `count`, `left_count`
        and `right_count`, and `support`, `confidence`, `lift`, `leverage` and `conviction`.
    """
    result = _run_apriori(baskets, min_support, max_length, item_supports, scale, budget)
    rules = find_rules(result, min_confidence, min_lift, budget=budget)
    if rules.exceeded_limit:
        raise BudgetExceededError(rules.exceeded_limit)
    return build_rule_frame(rules.sort_by("confidence"))


def build_itemset_frame(result: AprioriResult) -> pd.DataFrame:
    """Return the itemsets of `result` in the format of `frequent_itemsets`."""
    items = np.concatenate([_decode_itemsets(result.baskets, level.itemsets) for level in result.levels])
    counts = np.concatenate([level.support_counts for level in result.levels])
    return pd.DataFrame({"items": items, "count": counts})


def build_rule_frame(rules: Rules) -> pd.DataFrame:
    """Return `rules` in the format of `association_rules`."""
    columns = {
        "left": _decode_itemsets(rules.baskets, rules.antecedent),
        "right": _decode_itemsets(rules.baskets, rules.consequent),
        "count": rules.count,
        "left_count": rules.antecedent_count,
        "right_count": rules.consequent_count,
    }
    return pd.DataFrame(columns | {measure: getattr(rules, measure) for measure in MEASURES})


def _run_apriori(
    transactions: BasketsLike,
    min_support: float,
    max_length: int | None,
    item_supports: Mapping[Hashable, float] | None,
    scale: float,
    budget: Budget,
) -> AprioriResult:
    baskets = _to_baskets(transactions)
    if not len(baskets):
        raise InputError("baskets must contain at least one list of items; got none.")
    max_length = None if max_length is None else int(MAX_LENGTH.validate(max_length))
    result = apriori(
        baskets, compute_min_support_counts(baskets, min_support, scale, item_supports), max_length, budget
    )
    if result.exceeded_limit:
        raise BudgetExceededError(result.exceeded_limit)
    return result


def _to_baskets(transactions: BasketsLike) -> Baskets:
    if not isinstance(transactions, pd.DataFrame):
        return transactions if isinstance(transactions, Baskets) else Baskets.from_lists(transactions)
    if transactions.empty:
        raise InputError(f"baskets must not be empty; got a DataFrame of shape {transactions.shape}.")
    if len(duplicates := transactions.columns[transactions.columns.duplicated()]):
        raise InputError(f"baskets must have distinct column names; got {duplicates[0]!r} more than once.")
    return encode_table_as_baskets(transactions, BINS.default, is_binary_table(transactions))[0]


def _decode_itemsets(baskets: Baskets, itemsets: IntArray) -> np.ndarray:
    """Return an object array with a tuple of the items of `baskets` for each row of `itemsets`."""
    items = np.fromiter(baskets.items, object, len(baskets.items))
    tuples, lengths = np.empty(len(itemsets), object), (itemsets != NO_ITEM).sum(axis=1)
    for length in np.flatnonzero(np.bincount(lengths)):
        rows = np.flatnonzero(lengths == length)
        by_position = items[itemsets[rows, :length].T].tolist()
        tuples[rows] = np.fromiter(zip(*by_position, strict=True), object, len(rows))
    return tuples
