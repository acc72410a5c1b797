"""JRip, against Weka's figures, hand arithmetic and exhaustive search."""

import operator
from math import log2

import numpy as np
import pandas as pd
import pytest

import core
from core.covering.description_length import compute_exception_bits, compute_rule_bits

RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}


def create_noisy_table(seed, row_count=150):
    generator = np.random.default_rng(seed)
    X = pd.DataFrame({"x": generator.normal(size=row_count).round(1), "z": generator.random(row_count)})
    X["colour"] = pd.Categorical(generator.choice(list("rgb"), row_count))
    y = (X["x"] + (X["colour"] == "r") + generator.normal(size=row_count) / 2 > 1).to_numpy()
    return X.mask(generator.random(X.shape) < 0.1), y


def test_reads_wekas_flags():
    assert core.from_weka("weka.classifiers.rules.JRip -F 4 -N 3.5 -O 1 -S 7 -E").get_params() == {
        "pruning_folds": 4,
        "min_weight": 3.5,
        "optimisations": 1,
        "seed": 7,
        "checks_error_rate": False,
        "pruned": True,
    }
    assert not core.from_weka("JRip -P").pruned


def test_prints_the_rules_of_the_rarer_class_in_wekas_format():
    table = pd.DataFrame({"x": [1, 2, 3] * 10, "play": ["yes", "no", "no"] * 10})
    assert core.JRip().fit(table[["x"]], table["play"]).to_text() == (
        "JRIP rules:\n===========\n\n"
        "(x <= 1) => play=yes (10.0/0.0)\n => play=no (20.0/0.0)\n\nNumber of Rules : 2\n"
    )


@pytest.mark.parametrize(("name", "weka_count"), [("iris", 143), ("vote", 415), ("credit-g", 717)])
def test_cross_validated_accuracy_is_near_wekas(name, weka_count):
    table = core.load_dataset(name)
    result = core.cross_validate(core.JRip(), table.iloc[:, :-1], table.iloc[:, -1])
    assert result.accuracy == pytest.approx(weka_count / len(table), abs=0.025)


@pytest.mark.parametrize("seed", range(3))
def test_each_condition_has_the_highest_gain_of_an_exhaustive_search(seed):
    X, y = create_noisy_table(seed)
    weights = np.random.default_rng(seed).uniform(0.5, 1.5, len(y))
    model = core.JRip(pruned=False).fit(X, y, sample_weight=weights)
    is_covered = np.ones(len(y), bool)

    def compute_gain(mask):
        positive, total = weights[is_covered & mask & y].sum(), weights[is_covered & mask].sum()
        precision = weights[is_covered & y].sum() / weights[is_covered].sum()
        return positive * log2(positive / total / precision) if positive >= 2 else 0

    for refinement in model.explain_rule(0).refinements:
        gains = [
            compute_gain(RELATIONS[relation](X[name], value).to_numpy())
            for name in X
            for relation in (["="] if name == "colour" else ["<=", ">="])
            for value in X[name].dropna().unique()
        ]
        winner, condition = refinement.candidates[0], refinement.candidates[0].condition
        mask = RELATIONS[condition.relation](X[condition.column], condition.value).to_numpy()
        assert winner.score == pytest.approx(max(gains)) == compute_gain(mask)
        is_covered &= mask


def test_pruning_and_the_description_length_reject_noise():
    generator = np.random.default_rng(0)
    X, y = generator.random((600, 4)), generator.random(600) < 0.3
    assert core.JRip().fit(X, y).n_leaves <= 2 < core.JRip(pruned=False).fit(X, y).n_leaves


def test_a_rules_counts_are_those_that_the_list_gives_it():
    model = core.JRip().fit(*create_noisy_table(0, 600))
    assert model.n_leaves > 1
    for step in model.list_covering_steps():
        assert step.rule.counts.tolist() == step.covered.tolist()


def test_description_lengths_equal_hand_arithmetic():
    assert compute_rule_bits(2, 4) == (1 + 4) / 2  # one bit for the count, and one for each condition
    assert compute_exception_bits(3, 4, 0, 0, 0.5) == pytest.approx(3)  # only the error count, of 0 to 7
    assert compute_exception_bits(4, 2, 2, 2, 0.5) == pytest.approx(log2(7) + 4)


def test_a_rule_has_at_most_one_bound_on_each_side_of_a_column():
    for rule in core.JRip(pruned=False).fit(*create_noisy_table(0, 600)).rules_:
        assert len({(test.column, test.relation) for test in rule.conditions}) == len(rule.conditions)
