import pytest

import core

SEARCH = '-A "weka.core.neighboursearch.LinearNNSearch -A \\"weka.core.{} -R first-last\\""'
ESTIMATOR = "-E weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A"
NET = "bayes.BayesNet -D -Q weka.classifiers.bayes.net.search.local."
EXPLORER_SCHEMES = {
    "trees.J48 -C 0.1 -M 5": core.J48(0.1, 5),
    "bayes.NaiveBayes -K": core.NaiveBayes(numeric="kernel"),
    f"{NET}TAN -- -S BAYES {ESTIMATOR} 1.0": core.BayesNet(smoothing=1),
    f"{NET}K2 -- -P 1 -S BAYES {ESTIMATOR} 0.5": core.BayesNet("naive"),
    "functions.Logistic -R 1.0E-4 -M -1 -num-decimal-places 4": core.Logistic(1e-4),
    "functions.LinearRegression -S 0 -R 1.0E-8 -num-decimal-places 4": core.LinearRegression(),
    "lazy.KStar -B 60 -M d": core.KStar(60, "ignore"),
    "lazy.IBk -K 1 -W 0 " + SEARCH.format("EuclideanDistance"): core.KNN(),
    "lazy.IBk -K 5 -W 0 -I " + SEARCH.format("MinkowskiDistance -P 3.0 -D"): core.KNN(
        5, "inverse", "minkowski", 3, False
    ),
    "rules.OneR -B 3": core.OneR(3),
    "rules.ZeroR": core.ZeroR(),
    "bayes.BayesNet": core.BayesNet("naive"),
}


@pytest.mark.parametrize(("line", "expected"), EXPLORER_SCHEMES.items())
def test_explorer_schemes_are_parsed(line, expected):
    model = core.from_weka("weka.classifiers." + line)
    assert type(model) is type(expected)
    assert model.get_params() == expected.get_params()


@pytest.mark.parametrize(
    ("line", "model_name"),
    [
        ("LDA", "LDA"),
        ("functions.QDA", "QDA"),
    ],
)
def test_weka_names_of_sklearn_wrappers_are_rejected(line, model_name):
    with pytest.raises(core.InputError, match=f"numbers differ: ask for sklearn.{model_name}"):
        core.from_weka(line)
    assert type(core.from_weka(f"sklearn.{model_name}")) is getattr(core, model_name)


def test_scikit_learn_models_take_flags():
    assert (
        core.from_weka("sklearn.RandomForest -I 30 -S 2").get_params()
        == core.RandomForest(n_trees=30, seed=2).get_params()
    )


@pytest.mark.parametrize("name", ["IBk", "knn", "lazy.IBk", " weka.classifiers.lazy.IBk\n"])
def test_names_may_be_short(name):
    assert isinstance(core.from_weka(name), core.KNN)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no classifier"),
        ("trees.LMT", "'trees.LMT'"),
        ("KStar -E", "'-E'"),
        ("KStar -M x", "'-M x'"),
        ("KStar -B", "needs a number"),
        ("KStar -B 101", "from 0 to 100"),
        ("IBk -W 50", "'-W 50'"),
        ("IBk " + SEARCH.format("ChebyshevDistance"), "ChebyshevDistance"),
        ("NaiveBayes -K -D", "'-D' contradicts"),
        (NET + "K2 -- -P 2", "K2 -- -P 1"),
        ('IBk -A "weka', "never closed"),
    ],
)
def test_unsupported_schemes_raise_an_error_naming_the_cause(line, message):
    with pytest.raises(core.InputError, match=message):
        core.from_weka(line)
