from itertools import combinations

import numpy as np
import pytest

from core.association.baskets import Baskets
from core.association.fp_tree import FPGrowthExample


def test_the_tree_is_that_of_han_pei_and_yin():
    transactions = ["fcamp", "fcabm", "fb", "cbp", "fcamp"]
    baskets = Baskets.from_lists(map(list, transactions))
    baskets = baskets.reorder_items(np.array([baskets.items.index(item) for item in "fcabmp"]))
    example = FPGrowthExample.from_baskets(baskets, 0.6)
    tree, p = example.build_tree(), example.item_names.index("p")

    def decode_counts(counts):
        return {"".join(example.item_names[item] for item in path): count for path, count in counts}

    assert len(tree.counts) == 11
    assert decode_counts(tree.list_pattern_base(p)) == {"fcam": 2, "cb": 1}
    assert decode_counts(tree.build_conditional_tree(p, 3).counts.items()) == {"c": 3}


@pytest.mark.parametrize("seed", range(5))
def test_fp_growth_and_apriori_match_exhaustive_counting(seed):
    rows = np.random.default_rng(seed).random((15, 7)) < 0.55
    example = FPGrowthExample.from_baskets(Baskets.from_lists(np.flatnonzero(row) for row in rows), 0.2)
    counts = {
        itemset: int(rows[:, [int(example.item_names[item]) for item in itemset]].all(axis=1).sum())
        for length in range(1, 8)
        for itemset in combinations(range(len(example.item_names)), length)
    }
    expected = {itemset: count for itemset, count in counts.items() if count >= 3}
    assert example.find_itemsets() == example.find_apriori_itemsets() == expected
