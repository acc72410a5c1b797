import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import minmax_scale

import core
from core.clustering.catalogue import METHODS, cluster
from core.clustering.encoding import Points
from core.clustering.external_metrics import evaluate_classes_to_clusters
from core.clustering.internal_metrics import compute_silhouettes, sweep_k
from core.clustering.profiles import build_assignment_table, compute_profiles
from core.clustering.projection import compute_attribute_axis, compute_principal_axes
from core.clustering.result import NOISE, Clustering
from core.progress import progress_callback


def make_clustering(*labels):
    return Clustering(np.array(labels))


@pytest.mark.parametrize(("method", "n_incorrect"), [("kmeans", 17), ("em", 14)])
def test_classes_to_clusters_on_iris_is_wekas(iris, method, n_incorrect):
    assert (
        evaluate_classes_to_clusters(cluster(iris.iloc[:, :-1], method), iris["class"]).n_correct
        == 150 - n_incorrect
    )


def test_class_assignment_is_one_to_one_and_noise_is_incorrect():
    evaluation = evaluate_classes_to_clusters(
        make_clustering(0, 0, 0, 0, 0, 1, 1, NOISE, 1), pd.Series([*"aaabbaab", None])
    )
    assert evaluation.counts.tolist() == [[3, 2], [2, 0], [0, 1]]
    assert (evaluation.class_by_cluster, evaluation.n_correct, evaluation.n_instances) == ({0: 1, 1: 0}, 4, 8)
    assert evaluation.purity == 5 / 8


def test_an_empty_target_cannot_be_compared():
    with pytest.raises(core.InputError, match="no class"):
        evaluate_classes_to_clusters(make_clustering(0, 1), pd.Series([np.nan, np.nan], name="y"))


def test_silhouettes_by_hand_leave_out_noise():
    points = Points.from_frame(pd.DataFrame({"x": [0, 2, 10, 12, 99]}), scaled=False)
    silhouettes = compute_silhouettes(core.DBSCAN(), points, np.array([0, 0, 1, 1, NOISE]))
    assert silhouettes.coefficients == approx([9 / 11, 7 / 9, 7 / 9, 9 / 11])


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "hierarchical", "em"])
def test_a_sweep_repeats_the_single_runs(iris, method):
    X = iris.iloc[:, :-1]
    sweep, single = (
        sweep_k(METHODS[method].estimator(), Points.from_frame(X), max_k=4),
        cluster(X, method, k=3),
    )
    assert (sweep.k_values, sweep.best_k, sweep.costs[2]) == ((1, 2, 3, 4), 2, approx(single.cost))
    assert sweep.silhouettes[2] == approx(silhouette_score(minmax_scale(X), single.labels))


def test_a_sweep_reports_rising_progress_also_within_each_run(iris):
    fractions = []
    with progress_callback(fractions.append):
        sweep_k(core.KMeans(), Points.from_frame(iris.iloc[:, :-1]), max_k=3)
    assert fractions == sorted(fractions) and len(set(fractions)) > 3 and 0.4 < fractions[-1] < 1


def test_profiles_by_hand():
    table = pd.DataFrame(
        {"empty": np.nan, "kind": pd.Categorical([*"aabb", "b"]), "x": [1, 3, np.nan, 11, 13], "same": 0.1}
    )
    x, kind, empty, same = compute_profiles(table, make_clustering(0, 0, 0, 1, 1))
    assert (x.by_cluster[1].value, x.by_cluster[1].spread, x.explained) == approx((12, 2**0.5, 25 / 26))
    assert (kind.by_cluster[0].value, kind.by_cluster[0].spread) == ("a", approx(2 / 3))
    assert kind.explained == approx(1 - (3 / 5 * 4 / 9) / (12 / 25))
    assert (empty.overall, same.explained) == (None, 0)


def test_assignments_keep_row_numbers_and_a_column_already_named_cluster():
    rows = build_assignment_table(
        pd.DataFrame({"cluster": [7, 8, 9]}, index=[0, 4, 5]), make_clustering(1, NOISE, 0)
    )
    assert rows.to_dict("list") == {
        "row": [1, 5, 6],
        "cluster (2)": ["B", "noise", "A"],
        "cluster": [7, 8, 9],
    }


def test_components_are_those_of_the_scaled_columns(iris):
    X = iris.iloc[:, :-1]
    positions = np.column_stack([axis.positions for axis in compute_principal_axes(Points.from_frame(X))])
    assert positions == approx(PCA(2).fit_transform(minmax_scale(X)))


def test_a_centroid_projects_onto_an_attribute_in_its_original_units(iris):
    points = Points.from_frame(iris.iloc[:, :-1])
    centroids, axis = (
        core.KMeans().cluster_points(points).iterations[-1].centroids,
        compute_attribute_axis(points, 2),
    )
    assert centroids @ axis.weights + axis.offset == approx([4.3967, 1.464, 5.7026], abs=1e-4)  # Weka's
