import numpy as np
import pytest

import core
from core.trees.boosted import BoostedTrees


@pytest.mark.parametrize(
    ("name", "n_correct", "mean_error"), [("titanic-study", 572, 0.26816288), ("soybean", 634, 0.00786608)]
)
def test_matches_wekas_adaboost_over_j48(load_data, name, n_correct, mean_error):
    result = core.cross_validate(BoostedTrees(), *load_data(name))
    assert (result.n_correct, result.mean_absolute_error) == (n_correct, pytest.approx(mean_error, abs=1e-8))


def test_misclassified_rows_get_half_the_weight(load_data):
    X, y = load_data("titanic-study")
    model = BoostedTrees(rounds=2).fit(X, y)
    first, second = model.rounds_
    assert (first.error, first.vote) == pytest.approx((137 / 714, np.log(577 / 137)))
    weights = second.model.explain().node(0).group.weights
    assert weights[first.model.predict(X) != y] == pytest.approx(357 / 137)
    assert model.importance().idxmax() == "sex"
    assert model.importance().sum() == pytest.approx(1)


def test_boosting_stops_at_a_tree_without_errors(load_data):
    assert len(BoostedTrees().fit(*load_data("weather")).rounds_) == 1
