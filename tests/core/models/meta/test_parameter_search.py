import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

import core


def test_the_selection_and_the_count_are_wekas(dataset):
    model = core.from_weka('meta.CVParameterSelection -P "M 2 20 3" -X 3 -W weka.classifiers.trees.J48')
    assert core.cross_validate(model, *dataset("diabetes"), folds=3).n_correct == 574
    assert model.fit(*dataset("diabetes")).best_params_ == {"min_leaf": 20}


def test_each_cell_is_a_cross_validation_of_that_combination(dataset):
    grid = {"k": [1, 15, 40], "weighting": ["equal", "inverse"]}
    search = core.CVParameterSelection(core.KNN(), grid, folds=4, seed=3).fit(*dataset("glass"))
    expected = [
        [
            core.cross_validate(core.KNN(k, name), *dataset("glass"), 4, 3).error_rate
            for name in grid["weighting"]
        ]
        for k in grid["k"]
    ]
    assert search.errors_ == pytest.approx(np.array(expected))


def test_random_labels_score_no_better_than_chance():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(200, 3))), rng.integers(0, 2, 200)
    model = core.CVParameterSelection(core.KNN(), {"k": range(1, 8)}, folds=3)
    assert core.cross_validate(model, X, y, folds=3).accuracy < 0.6


def test_a_weka_line_without_ranges_tunes_nothing(dataset):
    model = core.from_weka("CVParameterSelection -W J48 -- -M 7").fit(*dataset("iris"))
    assert (model.best_params_, model.base_.min_leaf) == ({}, 7)


def test_scikit_learn_tunes_a_nested_parameter(dataset):
    model = core.CostSensitiveClassifier(core.J48())
    search = GridSearchCV(model, {"base__min_leaf": [200, 2]}, cv=2).fit(*dataset("iris"))
    assert search.best_params_ == {"base__min_leaf": 2}


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"k": [1]}, "no parameter 'k'"),
        ({"min_leaf": []}, "values for each"),
        ({"min_leaf": 3}, "values for each"),
        ({"confidence": [7]}, "confidence must be"),
        ({"M": [2], "min_leaf": [3]}, "twice"),
        ({"M": range(1, 100), "C": np.linspace(0.1, 0.5, 50)}, "combinations"),
    ],
)
def test_invalid_grids_are_rejected(dataset, grid, message):
    with pytest.raises(core.InputError, match=message):
        core.CVParameterSelection(grid=grid).fit(*dataset("iris"))


@pytest.mark.parametrize("text", ["C 0.1 0.5", "C 0.5 0.1 3", "C 0 1 1e9", "C 0 inf 2", ""])
def test_invalid_ranges_are_rejected(text):
    with pytest.raises(core.InputError, match="upper bound"):
        core.from_weka(f'CVParameterSelection -P "{text}" -W J48')
