import numpy as np
import pandas as pd
import pytest

import core
from core.models.meta.cost_matrix import COSTS, read_cost_file


@pytest.mark.parametrize(
    ("name", "options", "correct_count"),
    [("diabetes", "-W trees.J48", 478), ("credit-g", "-M -W bayes.NaiveBayes", 695)],
)
def test_the_count_is_wekas(dataset, name, options, correct_count):
    model = core.from_weka(f'meta.CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" {options}')
    assert core.cross_validate(model, *dataset(name)).n_correct == correct_count


def test_class_weights_are_wekas_for_a_nonzero_diagonal(dataset):
    model = core.CostSensitiveClassifier(core.NaiveBayes(), "[1 2 3; 6 2 9; 4 5 0]").fit(*dataset("iris"))
    assert model.base_.class_weights_ == pytest.approx([19.5652, 91.3043, 39.1304], abs=1e-4)


def test_the_least_expected_cost_overrules_the_most_probable_class():
    X, y = pd.DataFrame({"x": range(8)}), list("aaaaaaab")  # ZeroR gives 0.8 and 0.2
    model = core.CostSensitiveClassifier(core.ZeroR(), [[0, 1], [5, 0]], "expected_cost").fit(X, y)
    assert model.compute_expected_costs(X[:1]) == pytest.approx(np.array([[1, 0.8]]))
    assert model.predict(X[:1]).tolist() == ["b"]


def test_a_base_without_weights_gets_a_weighted_sample(dataset):
    model = core.CostSensitiveClassifier(core.KStar(), [[0, 1], [5, 0]]).fit(*dataset("diabetes"))
    assert model.base_.class_weights_ / 768 == pytest.approx(np.array([500, 5 * 268]) / 1840, abs=0.05)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("[0 1; 5 0]", "3 classes"),
        ("[0 1; 5]", "square"),
        ([[0, np.nan], [1, 0]], "square"),
        ({"a": 1}, "square"),
        (np.eye(3), "diagonal"),
    ],
)
def test_invalid_costs_are_rejected(dataset, costs, message):
    with pytest.raises(core.InputError, match=message):
        core.CostSensitiveClassifier(costs=costs).fit(*dataset("iris"))


def test_a_cost_file_is_read(tmp_path):
    path = tmp_path / "a.cost"
    path.write_text("% Rows\tColumns\n2\t2\n% Matrix elements\n0.0\t1.5\t\n5.0\t0.0\n")
    assert read_cost_file(path) == COSTS.validate("[0 1.5; 5 0]") == ((0, 1.5), (5, 0))
    path.write_text("2 2\n0 1\n")
    with pytest.raises(core.InputError, match="not a cost file"):
        read_cost_file(path)
