"""What holds for every model in the catalogue."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import core
from core.models.catalogue import MODELS, REGRESSORS

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

EVERY_MODEL = pytest.mark.parametrize(
    "model", [kind.estimator() for kind in (MODELS | REGRESSORS).values()], ids=list(MODELS | REGRESSORS)
)
CLASSIFIERS = [kind.estimator() for kind in MODELS.values()]
EVERY_CLASSIFIER = pytest.mark.parametrize("model", CLASSIFIERS, ids=lambda model: type(model).__name__)
EVERY_REGRESSOR = pytest.mark.parametrize(
    "model", [kind.estimator() for kind in REGRESSORS.values()], ids=list(REGRESSORS)
)

NUMBERS = np.arange(12.0)
CLASSES = ["b", "a"] * 6
EDGE_CASE_TABLES = {
    "one row": ({"x": [1.0], "c": ["u"]}, ["a"]),
    "one class": ({"x": NUMBERS}, ["a"] * 12),
    "all missing": ({"x": np.nan * NUMBERS, "c": pd.Categorical([None] * 12)}, CLASSES),
    "constant": ({"x": 0 * NUMBERS, "c": ["u"] * 12}, CLASSES),
    "a class for each row": ({"x": NUMBERS}, list("abcdefghijkl")),
    "a declared class with no row": ({"x": NUMBERS}, pd.Categorical(CLASSES, ["c", "b", "a"])),
    "some classes missing": ({"x": NUMBERS}, [None, None, *CLASSES[2:]]),
    "huge and tiny numbers": ({"x": NUMBERS * 1e30, "y": NUMBERS * 1e-30}, CLASSES),
}


# scikit-learn compares a fit on repeated rows with a fit on shuffled, weighted rows, to seven digits.
NOT_EQUIVALENT_TO_REPEATED_ROWS = {
    "Bagging": "The bootstrap samples depend on the rows' positions.",
    "RandomForest": "The bootstrap samples depend on the rows' positions.",
    "CVParameterSelection": "The inner folds separate repeated rows.",
    "CVParameterSelectionRegressor": "The inner folds separate repeated rows.",
    "BaggingRegressor": "The bootstrap samples depend on the rows' positions.",
    "RandomForestRegressor": "The bootstrap samples depend on the rows' positions.",
    "Stacking": "The inner folds separate repeated rows.",
    "REPTree": "The pruning set separates repeated rows.",
    "REPTreeRegressor": "The pruning set separates repeated rows.",
    "VoteRegressor": "REPTree's pruning set separates repeated rows.",
    "StackingRegressor": "The inner folds separate repeated rows.",
    "GeneticRules": "The first rules are seeded from random rows.",
    "AdaBoost": "Rounding error breaks ties between equally good stumps.",
    "SVM": "libsvm stops at a tolerance of 0.001.",
}


@pytest.mark.parametrize("name", MODELS | REGRESSORS)
@pytest.mark.slow
def test_passes_scikit_learns_checks(name):
    reason = NOT_EQUIVALENT_TO_REPEATED_ROWS.get(name)
    results = check_estimator(
        (MODELS | REGRESSORS)[name].estimator(),
        expected_failed_checks={"check_sample_weight_equivalence_on_dense_data": reason} if reason else None,
        on_fail=None,
        on_skip=None,
    )
    assert [
        (result["check_name"], result["exception"]) for result in results if result["status"] == "failed"
    ] == []


@EVERY_MODEL
def test_the_constructor_has_the_declared_defaults(model):
    for parameter in model.parameters:
        default = parameter.validate(parameter.default)
        assert parameter.validate(getattr(model, parameter.name)) == parameter.default == default


@EVERY_CLASSIFIER
@pytest.mark.parametrize("name", EDGE_CASE_TABLES)
def test_edge_case_tables_yield_probabilities(model, name):
    columns, classes = EDGE_CASE_TABLES[name]
    X = pd.DataFrame(columns)
    fitted = clone(model).fit(X, pd.Series(classes))
    proba = fitted.predict_proba(X)
    assert (proba >= 0).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    assert fitted.to_text().strip()


@EVERY_CLASSIFIER
def test_new_rows_are_matched_by_column_and_value_names(model):
    table = core.load_dataset("weather-numeric")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    fitted = clone(model).fit(X, y)
    shuffled = X.iloc[:, ::-1].assign(
        outlook=X.outlook.cat.reorder_categories(["rainy", "sunny", "overcast"])
    )
    np.testing.assert_allclose(fitted.predict_proba(shuffled), fitted.predict_proba(X))
    unseen, unknown = X.assign(outlook="foggy"), X.assign(outlook=None)
    np.testing.assert_allclose(fitted.predict_proba(unseen), fitted.predict_proba(unknown))


@EVERY_CLASSIFIER
def test_test_rows_do_not_affect_a_folds_model(model):
    """Encoding all rows at once gives the same answers as a model that only ever saw its training rows."""
    table = core.load_dataset("labor")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    result = core.cross_validate(model, X, y, folds=3)
    held_out = result.fold_of_row == 0
    rows = result.splits.order_training_rows(0) if model.depends_on_row_order else np.flatnonzero(~held_out)
    alone = clone(model).fit(X.iloc[rows], y.iloc[rows])
    np.testing.assert_allclose(result.proba[held_out], alone.declared_proba(X[held_out]), atol=1e-5)


@EVERY_CLASSIFIER
def test_classes_without_rows_have_no_probability_column(model):
    table = core.load_dataset("iris").iloc[50:]  # setosa is still declared
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    fitted = clone(model).fit(X, y)
    proba = fitted.predict_proba(X)
    assert fitted.classes_.tolist() == sorted(set(y))
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    assert roc_auc_score(y, proba[:, 1]) > 0.9 or isinstance(model, core.ZeroR)
    assert fitted.declared_proba(X).shape == (100, 3)


@EVERY_REGRESSOR
@pytest.mark.parametrize(
    ("columns", "y"),
    [
        ({"x": [1.0], "c": ["u"]}, [5.5]),
        ({"x": NUMBERS}, [5.5] * 12),
        ({"x": np.nan * NUMBERS, "c": pd.Categorical([None] * 12)}, NUMBERS),
        ({"x": 0 * NUMBERS, "c": ["u"] * 12}, NUMBERS),
        ({"x": 0 * NUMBERS}, [np.nan, *NUMBERS[1:-1], np.nan]),
    ],
    ids=["one row", "constant target", "all missing", "constant", "some targets missing"],
)
def test_regressors_predict_the_mean_without_informative_attributes(model, columns, y):
    X = pd.DataFrame(columns)
    fitted = clone(model).fit(X, pd.Series(y))
    is_resampled = isinstance(
        model, core.BaggingRegressor | core.RandomForestRegressor | core.StackingRegressor
    )
    np.testing.assert_allclose(fitted.predict(X), 5.5, atol=float(is_resampled))
    assert fitted.to_text().strip()


@EVERY_REGRESSOR
def test_regressors_match_new_rows_by_column_and_value_names(model):
    table = core.load_dataset("iris")
    X, y = table.iloc[:, 1:], table.iloc[:, 0]
    fitted, species = clone(model).fit(X, y), X.iloc[:, -1]
    reordered = X.iloc[:, ::-1].assign(
        **{species.name: species.cat.reorder_categories(species.cat.categories[::-1])}
    )
    np.testing.assert_allclose(fitted.predict(reordered), fitted.predict(X))
    unseen, missing = X.assign(**{species.name: "unseen"}), X.assign(**{species.name: None})
    np.testing.assert_allclose(fitted.predict(unseen), fitted.predict(missing))


def test_a_class_without_rows_is_never_predicted():
    X = pd.DataFrame({"x": pd.Categorical(["u", "v", "v"], ["u", "v", "w"])})
    model = core.OneR().fit(X, pd.Categorical(["b", "c", "c"], ["a", "b", "c"]))
    assert model.predict(pd.DataFrame({"x": ["w"]})).tolist() == ["c"]


def test_a_weka_scheme_keeps_only_empty_classes_that_smoothing_gives_a_probability():
    X, y = pd.DataFrame({"x": [1.0, 2, 3]}), pd.Categorical(["b", "c", "c"], ["a", "b", "c"])
    np.testing.assert_allclose(core.from_weka("ZeroR").fit(X, y).predict_proba(X)[0], [1 / 6, 2 / 6, 3 / 6])
    np.testing.assert_allclose(core.ZeroR().fit(X, y).predict_proba(X)[0], [2 / 5, 3 / 5])
    assert core.from_weka("NaiveBayes").fit(X, y).classes_.tolist() == ["b", "c"]


def test_grid_search_scores_the_right_class_when_classes_are_not_declared_in_sorted_order():
    table = core.load_dataset("credit-g")  # good comes before bad
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    folds = list(StratifiedKFold(2).split(X, y))
    search = GridSearchCV(
        make_pipeline(core.NaiveBayes()), {"naivebayes__smoothing": [1]}, cv=folds, scoring="roc_auc"
    )
    areas = [
        roc_auc_score(
            y[test] == "good", core.NaiveBayes().fit(X.loc[train], y[train]).declared_proba(X.loc[test])[:, 0]
        )
        for train, test in folds
    ]
    assert search.fit(X, y).best_score_ == pytest.approx(np.mean(areas))
    assert search.best_score_ > 0.7


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ({"x": [1, np.inf]}, ["a", "b"], "'x' holds infinity"),
        ({"x": [1, 2]}, ["a"], "X has 2 rows but y has 1 target value"),
        ({"x": [1, 2]}, [0.5, 1.7], "continuous"),
        ({"x": [1, 2]}, pd.Series([None, None]), "No instance has a known target"),
    ],
)
def test_bad_input_names_the_cause(X, y, cause):
    with pytest.raises(core.InputError, match=cause):
        core.J48().fit(pd.DataFrame(X), y)
