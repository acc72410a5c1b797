"""Support counts of any itemset or rule that a lesson names, regardless of the minimum support."""

import numpy as np

from core.association.rule_generation import Rules
from core.errors import InputError
from core.lessons.schema import resolve_name
from core.study.association import RuleMining
from core.study.study import Study


def count_support(study: Study, *items: str) -> int:
    """Return the number of baskets of `study` that contain all `items`."""
    baskets = RuleMining(study).baskets
    codes = {baskets.items.index(resolve_name(item, baskets.items, "item")) for item in items}
    basket_indices = np.repeat(np.arange(len(baskets)), baskets.sizes)[np.isin(baskets.members, list(codes))]
    return int((np.bincount(basket_indices, minlength=len(baskets)) == len(codes)).sum())


def parse_rule(study: Study, antecedent: str, consequent: str) -> Rules:
    """Return the rule `antecedent` => `consequent`. The items of each side are joined with " + "."""
    baskets = RuleMining(study).baskets
    left, right = ([item.strip() for item in side.split(" + ")] for side in (antecedent, consequent))
    n_both, n_left, n_right = (
        np.array([count_support(study, *items)]) for items in ([*left, *right], left, right)
    )
    if not (n_left[0] and n_right[0]):
        raise InputError("One side of the rule is in no transaction. Choose other items.")
    sides = [np.array([[baskets.items.index(item) for item in side]], np.int32) for side in (left, right)]
    return Rules(baskets, sides[0], sides[1], n_both, n_left, n_right)
