import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core.trees.growing.splitter import Verdict
from core.trees.quest import QUEST


def explain_root(X, y):
    return QUEST(pruning="none", max_depth=1).fit(X, y).explain().node(0)


def test_columns_are_scored_by_anova_and_chi_square(load_data):
    X, y = load_data("credit-g")
    root = explain_root(X, y)
    assert root.winner.column == "checking_status"
    for candidate in root.rivals:
        column = X[candidate.column]
        if isinstance(column.dtype, pd.CategoricalDtype):
            name, test = "chi_square", stats.chi2_contingency(pd.crosstab(column, y), correction=False)
        else:
            name, test = "f_statistic", stats.f_oneway(column[y == "good"], column[y == "bad"])
        assert (candidate.scores[name], candidate.scores["p_value"]) == pytest.approx(
            test[:2], abs=0, rel=1e-6
        )


def test_the_threshold_is_where_the_superclass_densities_intersect(load_data):
    X, y = load_data("iris")
    winner = explain_root(X, y).winner
    assert winner.column == "petallength"
    threshold = winner.branches[0][0].value
    sides = X.petallength[y == "Iris-setosa"], X.petallength[y != "Iris-setosa"]
    densities = [len(side) * stats.norm.pdf(threshold, side.mean(), side.std()) for side in sides]
    assert densities[0] == pytest.approx(densities[1])
    assert 1.9 < threshold < 3


def test_levenes_test_finds_a_difference_in_spread():
    spread = np.concatenate([np.linspace(-1, 1, 60), np.linspace(-9, 9, 60)]) + np.repeat([0, 0.01], 60)
    X = pd.DataFrame({"noise": np.random.default_rng(0).normal(size=120), "spread": spread})
    winner = explain_root(X, np.repeat([0, 1], 60)).winner
    assert (winner.column, winner.verdict) == ("spread", Verdict.WON_ON_SPREAD)
    test = stats.levene(spread[:60], spread[60:], center="mean")
    assert (winner.scores["levene_f"], winner.scores["levene_p"]) == pytest.approx(test[:2], abs=0, rel=1e-6)


def test_categories_are_divided_by_their_classes(make_table_from_counts):
    X, y = make_table_from_counts({"a": (9, 1, 0), "b": (0, 4, 6), "c": (8, 0, 1), "d": (1, 6, 5)})
    assert explain_root(X, y).winner.branches[0][0].value == ("a", "c")


def test_many_values_give_a_column_no_advantage():
    rng, wins = np.random.default_rng(0), 0
    for _ in range(120):
        X = pd.DataFrame({"two": rng.integers(0, 2, 150), "many": rng.integers(0, 15, 150)})
        wins += explain_root(X.astype("category"), rng.integers(0, 2, 150)).winner.column == "many"
    assert 42 < wins < 78
