import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import core


@pytest.mark.parametrize(
    ("distance", "expected"), [("euclidean", 1.73**0.5), ("manhattan", 2.1), ("minkowski", 1.539 ** (1 / 3))]
)
def test_one_distance_term_by_term(distance, expected):
    X = pd.DataFrame({"age": [20, 30, 25], "town": list("aba"), "pay": [0, 100, 50], "kids": [np.nan, 5, 0]})
    query = pd.DataFrame({"age": [23], "town": ["b"], "pay": [0], "kids": [1]})
    vote = core.KNN(3, distance=distance, power=3).fit(X, ["x", "y", "y"]).explain(query)
    assert vote.differences[vote.rows == 0][0] == pytest.approx([0.3, 1, 0, 0.8])
    assert vote.distances[vote.rows == 0][0] == pytest.approx(expected)


@pytest.mark.parametrize("power", [1, 2, 3.5])
def test_it_agrees_with_scikit_learn_on_numbers(power):
    rng = np.random.default_rng(0)
    X, y, queries = (
        rng.normal(size=(2000, 3)) * [1, 10, 100],
        rng.integers(0, 2, 2000),
        rng.uniform(-3, 3, (200, 3)) * [1, 10, 100],  # within the training ranges
    )
    reference = make_pipeline(MinMaxScaler(), KNeighborsClassifier(7, p=power)).fit(X, y)
    model = core.KNN(7, distance="minkowski", power=power).fit(X, y)
    assert model.predict_proba(queries) == pytest.approx(reference.predict_proba(queries), abs=1e-3)


@pytest.mark.parametrize("scaled", [True, False])
def test_skipping_blocks_loses_no_neighbour(mixed_dataset, scaled):
    X, y, queries = mixed_dataset
    model = core.KNN(5, scaled=scaled).fit(X, y)
    table = model.encode(X)
    for row in range(len(queries)):
        vote = model.explain(queries.iloc[[row]])
        distances = vote.space.distances(vote.case, vote.space.points(table, table.get_all_rows()))
        assert set(vote.rows) == set(np.flatnonzero(distances <= np.sort(distances)[4] + 1e-12))


def test_rows_that_tie_within_rounding_error_all_vote():
    model = core.KNN().fit(pd.DataFrame({"x": [0, 0.1, 0.3, 0.7]}), list("aabb"))
    assert sorted(model.explain(pd.DataFrame({"x": [0.2]})).rows) == [1, 2]


def test_the_query_widens_a_range():
    X = pd.DataFrame({"a": [0, 10], "b": [0, 10], "constant": [3, 3], "gap": [np.nan, 0]})
    query = pd.DataFrame({"a": [50], "b": [2], "constant": [5], "gap": [-4]})
    vote = core.KNN().fit(X, ["x", "y"]).explain(query, at_least=2)
    # On the training ranges alone, the second row would be the nearer: 4 and 0.8 against 5 and 0.2.
    assert vote.rows.tolist() == [0, 1]
    assert vote.differences == pytest.approx(np.array([[1, 0.2, 1, 1], [0.8, 0.8, 1, 1]]))
    assert vote.proba.argmax() == 0


def test_glass_has_wekas_count(dataset):
    assert core.cross_validate(core.KNN(), *dataset("glass")).n_correct == 151


def test_other_test_rows_never_change_a_prediction(dataset):
    X, y = dataset("iris")
    model, queries = core.KNN(3, "inverse").fit(X[::2], y[::2]), X[1::2]
    with_outlier = model.predict_proba(pd.concat([queries.head(1) * 1000, queries]))
    assert with_outlier[1:] == pytest.approx(model.predict_proba(queries))


@pytest.mark.parametrize("weighting", ["equal", "inverse", "similarity"])
def test_the_votes_add_up_to_predict_proba(explain_queries, weighting):
    for vote, proba in explain_queries(core.KNN(3, weighting)):
        totals = vote.pseudo_count + np.bincount(vote.labels, vote.weights, len(vote.classes))
        assert totals / totals.sum() == pytest.approx(proba)
        assert np.sqrt(vote.terms.sum(axis=1)) == pytest.approx(vote.distances)


def test_additional_neighbours_are_listed_but_do_not_vote():
    X = core.load_dataset("iris").iloc[:, :-1]
    model = core.KNN(k=3).fit(X, core.load_dataset("iris").iloc[:, -1])
    default, extended = model.explain(X.iloc[[70]]), model.explain(X.iloc[[70]], at_least=9)
    assert (len(extended.rows), extended.n_voters) == (9, len(default.rows))
    assert extended.rows[: extended.n_voters].tolist() == default.rows.tolist()
    assert extended.weights.sum() == default.weights.sum()
    assert extended.distances.tolist() == sorted(extended.distances)
