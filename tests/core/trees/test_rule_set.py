from itertools import product

import numpy as np
import pandas as pd
import pytest

import core
from core.trees.rule_set import RuleSet
from core.trees.weka_format import format_condition


def test_drops_the_conditions_that_a_tree_has_to_repeat():
    X = pd.DataFrame(list(product("01", repeat=4)) * 8, columns=list("abcd"))
    y = (X.a + X.b == "11") | (X.c + X.d == "11")
    model = RuleSet().fit(X, y)
    actual = {frozenset(map(format_condition, rule.conditions)) for rule in model.rules_ if rule.answer}
    assert actual - {frozenset()} == {frozenset({"a = 1", "b = 1"}), frozenset({"c = 1", "d = 1"})}
    assert max(len(rule.conditions) for rule in model.source_.explain().rules()) == 4
    assert model.score(X, y) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_first_matching_rule_predicts_and_its_statistics_match_its_rows(make_mixed_table, seed):
    X, y = make_mixed_table(seed, 400)
    model = RuleSet().fit(X, y)
    expected = pd.Series(-1, X.index)
    assert len(model.rules_) > 3
    for rule in model.rules_:
        matches = expected < 0 if not rule.conditions else pd.Series(True, X.index)
        for condition in rule.conditions:
            cells = X[condition.column]
            matches &= (
                cells.between(*condition.bounds, "right")
                if condition.is_numeric
                else cells == condition.value
            )
        assert (rule.weight, rule.accuracy) == pytest.approx(
            (matches.sum(), np.mean(y[matches] == rule.answer))
        )
        expected[matches & (expected < 0)] = rule.answer
    assert model.predict(X).tolist() == expected.tolist()


def test_is_far_shorter_than_its_tree_and_no_less_accurate(load_data):
    X, y = load_data("credit-g")
    assert RuleSet().fit(X, y).n_leaves < 103 / 3
    assert core.cross_validate(RuleSet(), X, y).n_correct >= 705


def test_a_tree_too_large_to_simplify_is_rejected_with_a_suggestion(make_mixed_table, monkeypatch):
    monkeypatch.setattr("core.trees.rule_set.MAX_LEAVES_TIMES_ROWS", 1000)
    with pytest.raises(
        core.InputError, match=r"too large to simplify on 400 instances\..* min_leaf \(-M\) from 2"
    ):
        RuleSet().fit(*make_mixed_table(0, 400))
