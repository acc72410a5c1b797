"""Weka 3.9.7's results under 10-fold cross-validation with seed 1."""

import pytest

import core

TAN = "BayesNet -D -Q weka.classifiers.bayes.net.search.local.TAN"
# The number of correct predictions, and the mean absolute error of the probabilities.
BUILT_IN_RESULTS = {
    "titanic-study": {
        "ZeroR": (424, 0.48245),
        "OneR": (557, 0.21989),
        "NaiveBayes": (560, 0.30524),
        "NaiveBayes -K": (560, 0.30524),
        "NaiveBayes -D": (560, 0.30524),
        TAN: (567, 0.27568),
        "KStar": (568, 0.31275),
        "IBk -K 5": (567, 0.26622),
        "Logistic": (562, 0.29465),
    },
    "vote": {
        "ZeroR": (267, 0.47425),
        "OneR": (416, 0.04368),
        "NaiveBayes": (392, 0.09950),
        "NaiveBayes -K": (392, 0.09950),
        "NaiveBayes -D": (392, 0.09950),
        TAN: (413, 0.06174),
        "KStar": (406, 0.07363),
        "IBk -K 5": (403, 0.08409),
        "Logistic": (418, 0.04958),
    },
    "diabetes": {
        "ZeroR": (500, 0.45451),
        "OneR": (549, 0.28516),
        "NaiveBayes": (586, 0.28408),
        "NaiveBayes -K": (577, 0.28249),
        "NaiveBayes -D": (571, 0.29922),
        TAN: (573, 0.30848),
        "KStar": (531, 0.32749),
        "Logistic": (593, 0.30944),
    },
    "labor": {
        "ZeroR": (37, 0.45745),
        "OneR": (41, 0.28070),
        "NaiveBayes": (51, 0.10419),
        "NaiveBayes -K": (51, 0.11998),
        "NaiveBayes -D": (49, 0.14747),
        TAN: (51, 0.11072),
        "KStar": (51, 0.09478),
    },
    "glass": {
        "ZeroR": (76, 0.21176),
        "OneR": (124, 0.12016),
        "NaiveBayes": (104, 0.15411),
        "NaiveBayes -K": (108, 0.14446),
        "NaiveBayes -D": (151, 0.10495),
        TAN: (155, 0.10543),
        "KStar": (161, 0.07427),
    },
}
EDGE_CASE_ERRORS = {
    "KStar -M a": 0.192607,
    "KStar -M d": 0.291760,
    "KStar -M m": 0.220108,
    "KStar -M n": 0.305706,
    "KStar -B 0": 0.191749,
    "KStar -B 100": 0.424201,
}
EDGE_CASE_FIRST_ROW_PROBA = {
    "IBk -K 3": [0.333333, 0.013333, 0.653333],
    "IBk -K 3 -I": [0.325717, 0.006952, 0.667332],
    "IBk -K 3 -F": [0.326422, 0.026192, 0.647386],
}


@pytest.mark.parametrize(
    ("dataset_id", "scheme"),
    [(dataset_id, scheme) for dataset_id in BUILT_IN_RESULTS for scheme in BUILT_IN_RESULTS[dataset_id]],
)
def test_built_in_datasets_match_weka(dataset, dataset_id, scheme):
    result = core.cross_validate(core.from_weka(scheme), *dataset(dataset_id))
    n_correct, error = BUILT_IN_RESULTS[dataset_id][scheme]
    assert result.n_correct == n_correct
    assert result.mean_absolute_error == pytest.approx(error, abs=1e-4)


@pytest.mark.parametrize("scheme", EDGE_CASE_ERRORS)
def test_kstar_matches_weka_on_missing_values_and_constant_and_empty_columns(edge_case_dataset, scheme):
    result = core.cross_validate(core.from_weka(scheme), *edge_case_dataset)
    assert result.mean_absolute_error == pytest.approx(EDGE_CASE_ERRORS[scheme], abs=1e-6)


@pytest.mark.parametrize("scheme", EDGE_CASE_FIRST_ROW_PROBA)
def test_knn_weighs_votes_as_weka_does(edge_case_dataset, scheme):
    X, y = edge_case_dataset
    proba = core.from_weka(scheme).fit(X, y).predict_proba(X)
    assert proba[0] == pytest.approx(EDGE_CASE_FIRST_ROW_PROBA[scheme], abs=1e-6)
