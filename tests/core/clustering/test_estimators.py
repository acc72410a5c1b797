"""What holds for every clusterer as a scikit-learn estimator."""

import numpy as np
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

import core
from core.clustering.catalogue import METHODS

EVERY_METHOD = pytest.mark.parametrize("method", METHODS)


@EVERY_METHOD
@pytest.mark.slow
def test_passes_scikit_learns_checks(method):
    results = check_estimator(METHODS[method].estimator(), on_fail=None, on_skip=None)
    assert "check_clustering" in {result["check_name"] for result in results}
    failures = [result for result in results if result["status"] == "failed"]
    assert [(failure["check_name"], failure["exception"]) for failure in failures] == []


@EVERY_METHOD
def test_the_constructor_has_the_declared_parameters_and_defaults(method):
    clusterer = METHODS[method].estimator()
    assert is_clusterer(clusterer) and getattr(core, type(clusterer).__name__) is type(clusterer)
    assert clusterer.get_params() == {parameter.name: parameter.default for parameter in clusterer.parameters}


@EVERY_METHOD
@pytest.mark.parametrize("scaled", [True, False])
def test_fit_gives_the_labels_of_core_cluster(make_mixed_table, method, scaled):
    X = make_mixed_table(3, missing_fraction=0.1)
    clusterer = METHODS[method].estimator(scaled=scaled).fit(X)
    assert clusterer.labels_.tolist() == core.cluster(X, method, scaled).labels.tolist()
    assert clusterer.feature_names_in_.tolist() == list(X.columns)


def test_kmeans_in_a_pipeline_gives_wekas_clusters(iris):
    pipeline = make_pipeline(MinMaxScaler(), core.KMeans(scaled=False))
    assert np.bincount(pipeline.fit_predict(iris.iloc[:, :-1])).tolist() == [61, 50, 39]
    assert pipeline[-1].clustering_.cost == pytest.approx(6.998114004826762)


def test_parameters_can_be_searched(iris):
    def score_settings(settings):
        labels = clone(core.EM()).set_params(**settings).fit_predict(iris.iloc[:, :-1])
        return adjusted_rand_score(iris["class"], labels)

    grid = ParameterGrid({"k": np.arange(2, 4), "shape": ["diag", "full"]})
    assert max(grid, key=score_settings) == {"k": 3, "shape": "full"}


def test_parameters_are_validated_in_fit_and_left_unchanged(iris):
    clusterer = core.KMeans(k=0)
    with pytest.raises(core.InputError, match=r"^k must be .*got 0"):
        clusterer.fit(iris)
    assert repr(clusterer.set_params(k=2.0).fit(iris).k) == "2.0"
    assert core.DBSCAN().fit(iris).radius is None


@pytest.mark.parametrize(
    ("clusterer", "expected"),
    [
        (core.KMeans(start="first"), {"seed"}),
        (core.KMedoids(), {"seed"}),
        (core.KMedoids(start="random"), set()),
        (core.Hierarchical(), {"height", "measure"}),
        (core.Hierarchical(cut="height", linkage="single"), {"k"}),
    ],
)
def test_inactive_parameters(clusterer, expected):
    assert {name for name in clusterer.get_params() if not clusterer.is_active(name)} == expected
