from math import sqrt

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist

import core
from core.clustering.distances import MEASURES, compute_distance_matrix, explain_distance
from core.clustering.encoding import Points


@pytest.mark.parametrize(
    ("measure", "scipy_name"),
    [("euclidean",) * 2, ("manhattan", "cityblock"), ("cosine",) * 2, ("matching", "hamming")],
)
def test_unscaled_numbers_agree_with_scipy(measure, scipy_name):
    values = np.random.default_rng(1).integers(2, 9, (30, 5)) * [1, -1, 10, 1, 0] + [0, 0, 0, 0, 7]
    matrix = compute_distance_matrix(Points.from_frame(pd.DataFrame(values), scaled=False), measure)
    assert matrix == approx(cdist(values, values, scipy_name), abs=1e-12)


@pytest.mark.parametrize("scaled", [True, False])
@pytest.mark.parametrize("labels", [(0, 1), ("No", "Yes"), ("f", "t")])
def test_jaccard_agrees_with_scipy_however_absence_is_spelled(labels, scaled):
    has_item = np.random.default_rng(2).random((30, 7)) < [0.3, 0.3, 0.5, 0.2, 0.1, 0, 1]
    table = pd.DataFrame(np.where(has_item, labels[1], labels[0]))
    if labels[0]:
        table = table.astype(pd.CategoricalDtype(labels))
    assert compute_distance_matrix(Points.from_frame(table, scaled), "jaccard") == approx(
        cdist(has_item, has_item, "jaccard")
    )


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("euclidean", sqrt(0.25**2 + 1 + 0 + 0.8**2)),
        ("manhattan", 0.25 + 1 + 0 + 0.8),
        ("gower", (0.25 + 1 + 0) / 3),
        ("matching", 2 / 3),
        ("jaccard", 4 / 5),
        ("cosine", 1 - (0.25 * 0.5 + 1) / sqrt((0.25**2 + 2) * (0.5**2 + 2))),
    ],
)
def test_mixed_pair_with_a_missing_value_matches_hand_calculation(measure, expected):
    table = pd.DataFrame(
        {"age": [30, 40, 20, 60], "job": [*"abca"], "town": [*"xxyz"], "pay": [np.nan, 2, 0, 10]}
    )
    assert explain_distance(Points.from_frame(table), 0, 1, measure).distance == approx(expected)


def test_gower_always_scales():
    points = Points.from_frame(pd.DataFrame({"a": [10, 20, 50], "b": [1, 1, 1]}), scaled=False)
    pair = explain_distance(points, 0, 1, "gower")
    assert (pair.distance, pair.ranges.tolist()) == (0.25 / 2, [40, 0])


@pytest.mark.parametrize("measure", ["gower", "matching", "jaccard", "cosine"])
def test_distance_is_one_without_a_common_non_missing_attribute(measure):
    points = Points.from_frame(pd.DataFrame({"a": [1, np.nan, 3], "b": [np.nan, 2, 5]}))
    assert compute_distance_matrix(points, measure)[0, 1] == 1


@pytest.mark.parametrize("measure", ["euclidean", "manhattan"])
def test_distances_are_those_of_nearest_neighbours(measure):
    table = core.load_dataset("labor")
    X = table.iloc[:, :-1]
    explanation = core.KNN(k=57, distance=measure).fit(X, table.iloc[:, -1]).explain(X.iloc[[4]])
    is_other = explanation.rows != 4
    assert compute_distance_matrix(Points.from_frame(X), measure)[4, explanation.rows[is_other]] == approx(
        explanation.distances[is_other]
    )


@pytest.mark.parametrize("scaled", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_vector_distances_equal_mixed_distances_without_missing_values(make_mixed_table, seed, scaled):
    points = Points.from_frame(make_mixed_table(seed), scaled)
    vectors = points.get_dense_vectors()
    assert compute_distance_matrix(points) == approx(cdist(vectors, vectors))


@pytest.mark.parametrize("measure", MEASURES)
def test_explained_distance_equals_its_matrix_entry_in_both_orders(make_mixed_table, measure):
    points = Points.from_frame(make_mixed_table(5, n_rows=9, missing_fraction=0.25))
    matrix = compute_distance_matrix(points, measure)
    for a, b in zip(*np.nonzero(1 - np.eye(9)), strict=True):
        assert explain_distance(points, a, b, measure).distance == approx(matrix[a, b])


def test_too_many_instances_are_rejected_before_any_distance_is_computed():
    with pytest.raises(core.InputError, match=r"5,000 instances; got 200,000"):
        compute_distance_matrix(Points.from_frame(pd.DataFrame({"a": range(200_000)})))
