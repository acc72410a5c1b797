"""PART and the decision list. The expected figures are Weka 3.9.7's, or hand arithmetic."""

import numpy as np
import pytest

import core
from core.trees.explaining.rules import extract_leaf_rules

LABOR_LIST = """PART decision list
------------------

wage-increase-first-year > 2.5 AND
longterm-disability-assistance = yes AND
statutory-holidays > 10: good (25.67)

wage-increase-first-year <= 4 AND
working-hours > 36: bad (19.4/1.58)

: good (11.93/2.18)

Number of Rules  : \t3
"""


@pytest.mark.parametrize(
    ("dataset", "expected"),
    [("labor", 45), ("glass", 146), ("vote", 412), ("breast-cancer", 204), ("iris", 141)],
)
def test_cross_validation_equals_wekas(load_data, dataset, expected):
    assert core.cross_validate(core.PART(), *load_data(dataset)).n_correct == expected


def test_the_text_equals_wekas(load_data):
    assert core.from_weka("rules.PART -C 0.25 -M 2 -Q 1").fit(*load_data("labor")).to_text() == LABOR_LIST


def test_an_instance_without_values_is_divided_among_the_rules(load_data):
    X, y = load_data("labor")
    model = core.PART().fit(X, y)
    table = model.encode(X.head(1).map(lambda _: None))
    first, second = (np.prod(rule.missing_fractions) for rule in model.rules_[:2])
    expected = [first, (1 - first) * second, (1 - first) * (1 - second)]
    assert 0 < first < 1
    np.testing.assert_allclose(model.match_rules(table, table.get_all_rows()).toarray(), [expected])


@pytest.mark.parametrize("settings", [{}, {"binary_splits": True}, {"pruned": False}])
def test_each_covering_step_has_the_partial_tree_of_its_rule(make_mixed_table, settings):
    X, y = make_mixed_table(4)
    model = core.PART(**settings).fit(X, y)
    remaining_weight = len(y)
    for index, step in enumerate(model.list_covering_steps()):
        detail = model.explain_covering_step(index)
        assert detail.tree.get_weight(0) == pytest.approx(remaining_weight) == detail.weights.sum()
        np.testing.assert_allclose(detail.tree.get_counts(detail.leaf), step.covered, atol=1e-4)
        assert detail.weights @ detail.covered_fractions == pytest.approx(step.rule.weight)
        path = next(rule for rule in extract_leaf_rules(detail.tree) if rule.leaf == detail.leaf)
        assert {condition.column for condition in path.conditions} == {
            condition.column for condition in step.rule.conditions
        }
        remaining_weight = step.remaining.sum()
    assert index > 3
    assert remaining_weight == 0
    assert step.rule.conditions == ()


def test_an_integer_weight_equals_repeated_rows(load_data):
    X, y = load_data("vote")
    weights = np.random.default_rng(0).integers(1, 4, len(y))
    repeated = np.repeat(X.index, weights)
    expected = core.PART().fit(X.loc[repeated], y[repeated]).predict_proba(X)
    np.testing.assert_allclose(
        core.PART().fit(X, y, sample_weight=weights).predict_proba(X), expected, atol=1e-9
    )
