import numpy as np
import pandas as pd
import pytest

import core

IRIS_RULE = """petalwidth:
\t< 0.8\t-> Iris-setosa
\t< 1.75\t-> Iris-versicolor
\t>= 1.75\t-> Iris-virginica
(144/150 instances correct)
"""
VOTE_RULE = """physician-fee-freeze:
\tn\t-> democrat
\ty\t-> republican
\t?\t-> democrat
(416/435 instances correct)
"""


@pytest.mark.parametrize(("dataset_id", "text"), [("iris", IRIS_RULE), ("vote", VOTE_RULE)])
def test_one_r_prints_wekas_rule(dataset, dataset_id, text):
    assert core.OneR().fit(*dataset(dataset_id)).to_text() == text


def test_one_r_scores_every_candidate_rule(dataset):
    X, y = dataset("weather")
    assert [rule.n_correct for rule in core.OneR().fit(X, y).explain(X).candidate_rules] == [10, 9, 10, 9]


def test_one_rs_branch_gives_predict_proba(explain_queries):
    for lookup, proba in explain_queries(core.OneR(3)):
        assert proba == pytest.approx(np.eye(4)[lookup.rule.counts[lookup.branch].argmax()])


def test_zero_r_adds_one_to_each_class(dataset):
    X, y = dataset("weather")
    model = core.ZeroR().fit(X, y)
    assert model.predict_proba(X)[0] == pytest.approx([6 / 16, 10 / 16])
    assert model.to_text() == "ZeroR predicts class value: yes\n"


def test_the_mean_baseline_ignores_missing_targets():
    X = pd.DataFrame({"x": [1, 2, 3]})
    assert core.MeanBaseline().fit(X, [1, np.nan, 4]).predict(X).tolist() == [2.5] * 3
