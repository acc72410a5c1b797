from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from core.trees.chaid import CHAID
from core.trees.structure import Stop


def explain_root(X, y, **settings):
    return CHAID(**settings).fit(X, y).explain().node(0)


def test_a_small_table_splits(load_data):
    scores = explain_root(*load_data("chaid-small.csv")).winner.scores
    assert (scores["chi_square"], scores["degrees_of_freedom"]) == (12, 1)
    assert scores["adjusted_p"] == pytest.approx(0.00053, abs=5e-6)


@pytest.mark.parametrize("name", ["weather", "loan", "contact-lenses"])
def test_the_defaults_split_classroom_tables(load_data, name):
    assert CHAID().fit(*load_data(name)).n_leaves > 1


def test_reports_when_nothing_is_significant(load_data):
    root = explain_root(*load_data("weather"), split_level=0.05)
    assert root.stop == Stop.NOT_SIGNIFICANT
    outlook = next(candidate for candidate in root.rivals if candidate.column == "outlook").scores
    assert (outlook["chi_square"], outlook["bonferroni"]) == pytest.approx((28 / 9, 3))


def test_only_adjacent_bins_merge(make_table_from_counts):
    counts = {1: (20, 0), 2: (0, 20), 3: (1, 19), 4: (20, 0)}
    winner = explain_root(*make_table_from_counts(counts)).winner
    assert [condition.value for condition, _ in winner.branches] == [1.5, (1.5, 3.5), 3.5]
    assert winner.scores["bonferroni"] == 3  # two thresholds among three boundaries
    winner = explain_root(*make_table_from_counts({str(value): row for value, row in counts.items()})).winner
    assert [condition.value for condition, _ in winner.branches] == [("1", "4"), ("2", "3")]
    assert winner.scores["bonferroni"] == 7  # 2³ − 1


@pytest.mark.parametrize("seed", range(8))
def test_merges_as_an_exhaustive_search_over_all_pairs_does(make_table_from_counts, seed):
    rows = np.random.default_rng(seed).integers(1, 40, (9, 3))
    groups = {(f"v{index}",): row for index, row in enumerate(rows)}
    X, y = make_table_from_counts({name: row for (name,), row in groups.items()})
    while len(groups) > 2:
        p, first, second = max(
            (chi2_contingency([groups[a], groups[b]]).pvalue, a, b) for a, b in combinations(groups, 2)
        )
        if p <= 0.05:
            break
        groups[tuple(sorted(first + second))] = groups.pop(first) + groups.pop(second)
    (candidate,) = explain_root(X, y).rivals
    assert {condition.categories for condition, _ in candidate.branches} == set(groups)
    assert candidate.scores["p_value"] == pytest.approx(
        chi2_contingency(list(groups.values())).pvalue, abs=0, rel=1e-9
    )


def test_a_small_group_merges_with_the_most_similar(make_table_from_counts):
    X, y = make_table_from_counts({"a": (40, 0), "b": (0, 40), "c": (3, 2)})
    assert len(explain_root(X, y).winner.branches) == 3
    assert [condition.value for condition, _ in explain_root(X, y, min_leaf=6).winner.branches] == [
        ("a", "c"),
        "b",
    ]


def test_columns_are_ranked_where_p_values_underflow():
    y = np.arange(20_000) % 2
    X = pd.DataFrame({"nearly": np.where(np.arange(20_000) < 100, 0, y), "exactly": y}).astype("category")
    assert explain_root(X, y).winner.column == "exactly"
