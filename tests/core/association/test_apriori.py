import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mlxtend import frequent_patterns as peer
from mlxtend.preprocessing import TransactionEncoder

from core import InputError, load_dataset, read_table
from core.association.api import association_rules, build_rule_frame, frequent_itemsets
from core.association.apriori import (
    apriori,
    count_support,
    generate_candidates,
    prune_candidates,
    select_frequent,
)
from core.association.baskets import Baskets
from core.association.budget import Budget
from core.association.itemsets import NOT_PRUNED, CandidateStatus
from core.association.lattice import build_lattice
from core.association.rule_generation import find_rules
from core.association.support_counting import BasketIndex
from core.association.thresholds import compute_min_count, compute_min_support_counts, round_support_like_weka
from core.data.catalogue import load_baskets

SAMPLES = Path(__file__).with_name("samples")
# The worked example in Han, Kamber and Pei's Data Mining.
TEXTBOOK_BASKETS = [list(text) for text in ["125", "24", "23", "124", "13", "23", "13", "1235", "123"]]

fast_settings = settings(max_examples=150, deadline=None, derandomize=True)
small_baskets = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=8), min_size=1, max_size=20)
percents = st.integers(0, 100)


def read_sample(name):
    return [line.split(",") for line in (SAMPLES / name).read_text().splitlines()]


def index_counts(frame):
    actual = dict(zip(map(frozenset, frame["items"]), frame["count"], strict=True))
    assert len(actual) == len(frame)
    return actual


def index_rules(frame):
    actual = {(frozenset(rule.left), frozenset(rule.right)): rule for rule in frame.itertuples()}
    assert len(actual) == len(frame)
    return actual


def list_subsets(items):
    return [frozenset(subset) for size in range(len(items)) for subset in combinations(items, size + 1)]


def count_all_subsets(baskets):
    return Counter(subset for basket in baskets for subset in list_subsets(set(basket)))


def run_apriori(lists, support, **options):
    baskets = Baskets.from_lists(lists)
    return apriori(baskets, compute_min_support_counts(baskets, support), **options)


@fast_settings
@given(small_baskets, percents, st.dictionaries(st.sampled_from("abcdefg"), percents), percents, percents)
def test_ms_apriori_and_its_rules_equal_brute_force(baskets, min_percent, item_percents, scale, confidence):
    counts, n = count_all_subsets(baskets), len(baskets)
    item_percents = {item: percent for item, percent in item_percents.items() if frozenset(item) in counts}

    def get_min_count(item):
        scaled = max(Fraction(min_percent * n, 100), Fraction(scale * counts[frozenset(item)], 100))
        return Fraction(item_percents[item] * n, 100) if item in item_percents else scaled

    frequent = {items: count for items, count in counts.items() if count >= min(map(get_min_count, items))}
    options = {
        "item_supports": {item: percent / 100 for item, percent in item_percents.items()},
        "scale": scale / 100,
    }
    assert index_counts(frequent_itemsets(baskets, min_percent / 100, **options)) == frequent

    splits = ((left, items - left) for items in frequent for left in list_subsets(items) if left != items)
    expected = {
        (left, right): (counts[left | right], counts[left], counts[right])
        for left, right in splits
        if 100 * counts[left | right] >= confidence * counts[left]
    }
    actual = index_rules(association_rules(baskets, min_percent / 100, confidence / 100, **options))
    assert {
        sides: (rule.count, rule.left_count, rule.right_count) for sides, rule in actual.items()
    } == expected


@fast_settings
@given(small_baskets, st.integers(0, 40), st.integers(1, 7))
def test_apriori_equals_brute_force(baskets, support, length):
    expected = {
        items: count
        for items, count in count_all_subsets(baskets).items()
        if 100 * count >= support * len(baskets) and len(items) <= length
    }
    assert index_counts(frequent_itemsets(baskets, support / 100, max_length=length)) == expected


@fast_settings
@given(small_baskets, percents)
def test_a_rule_is_redundant_if_a_more_general_one_is_as_confident(baskets, confidence):
    rules = find_rules(run_apriori(baskets, 0.1), confidence / 100)
    confidences = {
        sides: Fraction(r.count, r.left_count) for sides, r in index_rules(build_rule_frame(rules)).items()
    }
    expected = [
        any(
            confidences.get((subset, right), -1) >= rule_confidence
            for subset in list_subsets(left)
            if subset != left
        )
        for (left, right), rule_confidence in confidences.items()
    ]
    assert rules.find_redundant().tolist() == expected


@pytest.mark.parametrize(("dataset", "support"), [("groceries", 0.005), ("vote", 0.33)])
def test_itemsets_and_rules_equal_mlxtends(dataset, support):
    if dataset == "groceries":
        baskets = load_baskets(dataset)
    else:
        baskets = [list(row.dropna().items()) for _, row in load_dataset(dataset).iterrows()]
        baskets = [["=".join(pair) for pair in basket] for basket in baskets]
    encoder = TransactionEncoder().fit(baskets)
    peer_itemsets = peer.fpgrowth(
        pd.DataFrame(encoder.transform(baskets), columns=encoder.columns_), support, use_colnames=True
    )
    counts = (peer_itemsets["support"] * len(baskets)).round()
    assert index_counts(frequent_itemsets(baskets, support)) == dict(
        zip(peer_itemsets["itemsets"], counts, strict=True)
    )

    actual = index_rules(association_rules(baskets, support, 0.6123))
    rules = peer.association_rules(peer_itemsets, len(baskets), min_threshold=0.6123)
    sides = list(zip(rules["antecedents"], rules["consequents"], strict=True))
    assert set(actual) == set(sides)
    for measure in "support", "confidence", "lift", "leverage", "conviction":
        np.testing.assert_allclose(
            [getattr(actual[key], measure) for key in sides], rules[measure], atol=1e-12
        )


@pytest.mark.parametrize(
    ("dataset", "printout", "support"),
    [("weather", "weather.nominal", 0.15), ("titanic-study", "titanic-study", 0.1)],
)
def test_itemsets_and_best_rules_equal_wekas(dataset, printout, support):
    text, table = (SAMPLES / f"apriori-{printout}.txt").read_text(), load_dataset(dataset)
    baskets = [[f"{name}={value}" for name, value in row.items()] for _, row in table.iterrows()]
    support = round_support_like_weka(support, len(table))
    printed_itemsets = re.findall(r"^((?:\w+=\w+ )+)(\d+)$", text, re.MULTILINE)
    assert index_counts(frequent_itemsets(baskets, support)) == {
        frozenset(a.split()): int(n) for a, n in printed_itemsets
    }

    printed = re.findall(r"\d\. (.+) (\d+) ==> (.+) (\d+) .*lift:\((.+)\) lev.*conv:\((.+)\)", text)
    best = association_rules(table, support, 0.9).head(10)
    assert len(best) == len(printed)
    for rule, (left, n_left, right, count, lift, _) in zip(best.itertuples(), printed, strict=True):
        assert [" ".join(side).replace(" = ", "=") for side in (rule.left, rule.right)] == [left, right]
        assert (rule.left_count, rule.count, round(rule.lift, 2)) == (int(n_left), int(count), float(lift))
    convictions = find_rules(run_apriori(baskets, support), 0.9).sort_by("confidence").weka_conviction[:8]
    assert sorted(convictions.round(2)) == sorted(float(rule[-1]) for rule in printed[:8])


def test_each_level_of_the_textbook_example_is_accounted_for():
    result = run_apriori(TEXTBOOK_BASKETS, 2 / 9)
    assert [level.status_counts.tolist() for level in result.levels[:2]] == [[5, 0, 0], [6, 4, 0]]
    frequent = {
        frozenset(result.baskets.get_names(items)) for level in result.levels for items in level.itemsets
    }
    assert {items for items in frequent if len(items) == 3} == {frozenset("123"), frozenset("125")}
    examples = result.levels[2].examples
    pruned = examples[examples.statuses == CandidateStatus.PRUNED]
    assert len(pruned) == 4
    for items, position in zip(pruned.itemsets, pruned.pruned_by, strict=True):
        assert frozenset(result.baskets.get_names(np.delete(items, position))) not in frequent


@pytest.mark.parametrize("batch_size", [1, 4, 100])
def test_the_four_steps_give_the_textbooks_third_level(batch_size):
    baskets = Baskets.from_lists([["1", "2", "3", "4", "5"], *TEXTBOOK_BASKETS])  # numbers the items in order
    baskets = replace(baskets, starts=baskets.starts[1:] - 5, members=baskets.members[5:])
    result = apriori(baskets, np.full(5, 2), max_length=2)

    candidates = np.concatenate(list(generate_candidates(result, batch_size, Budget())))
    pruned_by = prune_candidates(candidates, result)
    support_counts = count_support(candidates, pruned_by, BasketIndex(baskets, np.ones(5, bool)))
    is_frequent = select_frequent(candidates, support_counts, result.min_support_counts)

    assert ["".join(baskets.get_names(items)) for items in candidates] == [
        "123",
        "125",
        "135",
        "234",
        "235",
        "245",
    ]
    assert pruned_by.tolist() == [NOT_PRUNED, NOT_PRUNED, 0, 0, 0, 0]  # 35, 34, 35 and 45 are infrequent
    assert support_counts.tolist() == [2, 2, 0, 0, 0, 0]
    assert is_frequent.tolist() == [True, True, False, False, False, False]


def test_the_lattice_agrees_with_the_levels():
    result = run_apriori(TEXTBOOK_BASKETS, 2 / 9)
    nodes = build_lattice(result, range(5))
    assert len(nodes) == 31
    for level in result.levels:
        statuses = Counter(node.status for node in nodes if len(node.positions) == level.length)
        assert [statuses[status] for status in CandidateStatus] == level.status_counts.tolist()


def test_a_support_on_the_boundary_is_kept():
    assert (
        index_counts(frequent_itemsets(read_sample("boundary.basket"), 0.14))[frozenset({"cay", "simit"})]
        == 7
    )


def test_minimum_counts_are_exact_for_decimals_and_for_fractions():
    totals = np.arange(1, 2000)
    for thousandths in range(1, 1001):
        assert (compute_min_count(thousandths / 1000, totals) == -(-thousandths * totals // 1000)).all()
    assert all(compute_min_count(count / 77, 77) == count for count in range(1, 78))


def test_zero_means_absent():
    rules = association_rules(read_table(SAMPLES / "absence.csv"), 0.4, 0.9)
    actual = rules[["left", "right", "support", "confidence", "lift"]].to_numpy().tolist()
    assert actual == [[("simit",), ("cay",), 0.6, 1, 1.25]]
    assert len(association_rules(read_table(SAMPLES / "absence.csv"), 0.4, 0.9, min_lift=1.25)) == 1


def test_numeric_columns_are_binned_and_missing_values_give_no_item():
    table = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7, 8], "c": [*"aaaabbb", None]})
    actual = index_counts(frequent_itemsets(table, 0.25))
    assert actual[frozenset({"x up to 2", "c = a"})] == actual[frozenset({"x over 6"})] == 2
    assert actual[frozenset({"c = b"})] == 3


def test_an_exceeded_budget_raises_in_the_library_and_keeps_the_completed_levels():
    with pytest.raises(InputError, match="budget of 1,000,000 itemsets"):
        frequent_itemsets(read_sample("blow-up.basket"), 0.5)
    result = run_apriori(read_sample("blow-up.basket"), 0.5, budget=Budget(itemsets=5_000))
    assert ([len(level.itemsets) for level in result.levels], result.exceeded_limit) == (
        [30, 435, 4060],
        "5,000 itemsets",
    )
    rules = find_rules(result, 0.5, budget=Budget(rules=1_000))
    assert (len(rules), rules.complete_length, rules.exceeded_limit) == (30 * 29, 2, "1,000 rules")


@pytest.mark.parametrize("limit", ["itemsets", "candidates", "steps", "rules"])
def test_every_limit_is_enforced(limit):
    with pytest.raises(InputError, match="budget of 3 "):
        association_rules(TEXTBOOK_BASKETS, 0.2, 0.1, budget=Budget(**{limit: 3}))


def test_rules_can_be_restricted_to_one_consequent_or_filtered_by_side():
    result = run_apriori(TEXTBOOK_BASKETS, 2 / 9)
    all_rules = find_rules(result, 0.7)
    restricted = set(index_rules(build_rule_frame(find_rules(result, 0.7, 0, {"1"}))))
    assert restricted == {(frozenset("5"), frozenset("1")), (frozenset("25"), frozenset("1"))}
    assert (all_rules.match_items({"5"}, "left").sum(), all_rules.match_items({"5"}, "right").sum()) == (5, 0)


def test_items_may_be_any_hashable_values_in_any_iterable():
    baskets = (iter(basket) for basket in [[1, (2, 3), None], [1, (2, 3), 1], []])
    assert frequent_itemsets(baskets, 0.6)["items"].tolist() == [(1,), ((2, 3),), (1, (2, 3))]
    assert frequent_itemsets([[], []]).columns.tolist() == ["items", "count"]


@pytest.mark.parametrize(
    ("baskets", "options", "cause"),
    [
        ([], {}, "at least one list of items; got none"),
        (["tea,milk"], {}, "got a str"),
        ([1, 2], {}, "list of items"),
        ([[["tea"]]], {}, "list of items"),
        (TEXTBOOK_BASKETS, {"min_support": 20}, "from 0 to 1"),
        (TEXTBOOK_BASKETS, {"item_supports": {"9": 0.1}}, "item_supports has the key '9'"),
        (pd.DataFrame({"x": []}), {}, r"shape \(0, 1\)"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), {}, "'x' more than once"),
    ],
)
def test_bad_input_names_the_cause(baskets, options, cause):
    with pytest.raises(InputError, match=cause):
        frequent_itemsets(baskets, **options)
