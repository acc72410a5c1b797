from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import norm
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import core
from core.clustering.catalogue import METHODS, cluster
from core.clustering.distances import MEASURES, compute_distance_matrix
from core.clustering.encoding import Points
from core.clustering.result import NOISE, format_cluster_name
from core.progress import progress_callback

pytestmark = pytest.mark.filterwarnings("error")


def make_column(*values):
    return pd.DataFrame({"x": values})


@pytest.mark.parametrize(
    ("k", "sizes", "sse"), [(2, [100, 50], 12.143688281579722), (3, [61, 50, 39], 6.998114004826762)]
)
def test_kmeans_on_iris_is_wekas(iris, k, sizes, sse):
    clustering = cluster(iris.iloc[:, :-1], "kmeans", k=k)
    assert (clustering.sizes.tolist(), clustering.cost) == (sizes, approx(sse))


def test_kmeans_iterations_by_hand():
    points = Points.from_frame(make_column(2, 4, 10, 12, 3, 20, 30, 11, 25), scaled=False)
    clustering = core.KMeans(k=2, start="first").cluster_points(points)
    centroids = np.array(
        [points.unscale_vectors(iteration.centroids).ravel() for iteration in clustering.iterations]
    )
    assert centroids == approx(np.array([[2, 4], [2.5, 16], [3, 18], [4.75, 19.6], [7, 25]]))
    assert [iteration.n_reassigned for iteration in clustering.iterations[1:]] == [1, 1, 2, 0]
    assert clustering.cost == approx(150)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("dataset", ["weather", "contact-lenses", "vote", "labor"])
def test_each_centroid_is_the_mean_of_the_previous_assignment_even_with_ties(dataset, seed):
    points = Points.from_frame(core.load_dataset(dataset).iloc[:, :-1])
    vectors = points.get_dense_vectors()
    clustering = core.KMeans(k=3, start="random", seed=seed).cluster_points(points)
    for before, after in pairwise(clustering.iterations):
        means = np.array([vectors[before.labels == label].mean(axis=0) for label in range(3)])
        assert after.centroids == approx(means)
        assert after.score <= before.score + 1e-9
    assert clustering.converged and (clustering.labels == clustering.iterations[-1].labels).all()


@pytest.mark.parametrize(("seed", "measure"), list(enumerate(MEASURES)))
@pytest.mark.parametrize("k", [1, 4])
def test_each_swap_of_kmedoids_is_the_best_by_brute_force(make_mixed_table, seed, measure, k):
    table = make_mixed_table(seed, n_rows=25, missing_fraction=0.1)
    distances = compute_distance_matrix(Points.from_frame(table), measure)

    def compute_cost(medoids):
        return distances[list(medoids)].min(axis=0).sum()

    clustering = cluster(table, "kmedoids", k=k, start="random", measure=measure)
    next_scores = [iteration.score for iteration in clustering.iterations[1:]] + [clustering.cost]
    for current, score in zip(clustering.iterations, next_scores, strict=True):
        swaps = ({*current.medoids} - {old} | {new} for old, new in product(current.medoids, range(25)))
        assert current.score == approx(compute_cost(current.medoids))
        assert score == approx(min(map(compute_cost, swaps)))


def test_kmedoids_resists_an_outlier():
    clustering = cluster(make_column(1, 2, 3, 4, 100), "kmedoids", k=1, scaled=False)
    assert (clustering.iterations[0].medoids.tolist(), clustering.cost) == ([2], 101)


@pytest.mark.parametrize("linkage_name", ["ward", "single", "complete", "average"])
def test_hierarchies_are_scipys_on_the_raw_numbers(linkage_name):
    values = np.random.default_rng(3).normal(size=(60, 3))
    tree, table = linkage(values, linkage_name), pd.DataFrame(values)
    by_count = cluster(table, "hierarchical", False, linkage=linkage_name, k=5)
    by_height = cluster(table, "hierarchical", False, linkage=linkage_name, cut="height", height=1.0)
    assert adjusted_rand_score(by_count.labels, fcluster(tree, 5, "maxclust")) == 1
    assert adjusted_rand_score(by_height.labels, fcluster(tree, 1.0, "distance")) == 1


def test_a_cut_gives_k_clusters_though_all_merges_tie():
    counts = [
        cluster(make_column(*range(6)), "hierarchical", linkage="single", k=k).n_clusters for k in range(1, 7)
    ]
    assert counts == [1, 2, 3, 4, 5, 6]


def test_dbscan_by_hand_with_instances_exactly_on_the_radius():
    clustering = cluster(make_column(0.1, 0.2, 0.3, 0.4, 0.9), "dbscan", False, radius=0.1, min_rows=3)
    assert clustering.labels.tolist() == [0, 0, 0, 0, NOISE]
    assert clustering.details["role"].tolist() == ["border", "core", "core", "border", "noise"]


def test_dbscan_is_scikit_learns_on_the_raw_numbers(iris):
    clustering = cluster(iris.iloc[:, :-1], "dbscan", False, radius=0.45, min_rows=5)
    expected = DBSCAN(0.45, min_samples=5).fit_predict(iris.iloc[:, :-1])
    assert adjusted_rand_score(clustering.labels, expected) == 1
    assert ((clustering.labels == NOISE) == (expected == -1)).all()


def test_dbscan_suggests_a_radius_in_the_scale_of_the_data():
    clustering = cluster(
        make_column(*range(0, 1000, 100), *range(5000, 6000, 100), 20_000), "dbscan", scaled=False
    )
    assert (clustering.sizes.tolist(), clustering.n_noise) == ([10, 10], 1)


def test_em_on_iris_is_wekas(iris):
    clustering = cluster(iris.iloc[:, :-1], "em", k=3)
    assert (clustering.sizes.tolist(), clustering.iterations[-1].score) == (
        [64, 50, 36],
        approx(-2.055, abs=5e-4),
    )


def test_full_covariance_em_reaches_the_bic_of_scikit_learn_on_the_raw_numbers(iris):
    X = iris.iloc[:, :-1]
    expected = GaussianMixture(3, tol=1e-7, random_state=0).fit(X).bic(X)
    assert cluster(X, "em", k=3, shape="full").cost == approx(expected, abs=0.05)


def test_each_em_iteration_is_one_textbook_step():
    x = np.random.default_rng(4).normal([0, 3], 1, (50, 2)).ravel()
    points = Points.from_frame(make_column(*x))
    clustering = core.EM(k=2).cluster_points(points)
    assert len(clustering.iterations) > 3
    for before, after in pairwise(clustering.iterations):
        means = points.unscale_vectors(before.centroids).ravel()
        deviations = np.sqrt(before.covariances.ravel()) * points.units
        densities = before.weights * norm.pdf(x[:, np.newaxis], means, deviations)
        memberships = densities / densities.sum(axis=1, keepdims=True)
        assert before.score == approx(np.log(densities.sum(axis=1)).mean())
        assert points.unscale_vectors(after.centroids).ravel() == approx(
            x @ memberships / memberships.sum(axis=0)
        )


@pytest.mark.parametrize("method", ["kmeans", "em"])
def test_linear_time_methods_assign_every_instance_of_a_large_table(method):
    groups = np.arange(30_000) % 3
    x = 20 * groups + np.random.default_rng(0).normal(size=len(groups))
    assert adjusted_rand_score(cluster(make_column(*x), method).labels, groups) == 1


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_separated_groups_despite_missing_values_and_constant_attributes(method):
    table = pd.DataFrame(
        {
            "x": [1, 1.1, 1.2, 1.3, np.nan, 1.1, 9, 9.1, 9.2, 9.3],
            "y": [1.0] * 6 + [5.0] * 4,
            "kind": [*"aaaaaabbbb"],
            "empty": np.nan,
            "constant": 7,
        }
    )
    settings = {"radius": 0.3, "measure": "gower"} if method == "dbscan" else {"k": 2}
    assert cluster(table, method, **settings).labels.tolist() == [0] * 6 + [1] * 4


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_cancelled(make_mixed_table, method):
    def cancel(_):
        raise KeyboardInterrupt

    with progress_callback(cancel), pytest.raises(KeyboardInterrupt):
        cluster(make_mixed_table(1, n_rows=150), method)


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (make_column(1), {}, "2 distinct instances; got 1"),
        (make_column(1, 1, 2, 2), {"k": 3}, "k must be at most 2.*got 3"),
        (make_column(1, 2), {"method": "dbscan"}, "min_rows.*at most 2.*got 4"),
        (make_column(1, 2), {"radius": 1}, "no setting named 'radius'"),
        (make_column(1, 2), {"k": 30}, "k must be an integer from 1 to 20; got 30"),
        (make_column(1, 2), {"method": "optics"}, "method must be.*got 'optics'"),
        (make_column(1, 2), {"scaled": "no"}, "scaled must be.*got 'no'"),
        (make_column(1, 2)[[]], {}, "at least one attribute"),
        (make_column(1, 1e200), {"scaled": False}, "scaled=False.*'x'.*too large"),
    ],
)
def test_errors_name_the_parameter_and_its_value(table, settings, message):
    with pytest.raises(core.InputError, match=message):
        cluster(table, **settings)


def test_clusters_are_named_like_spreadsheet_columns():
    assert list(map(format_cluster_name, [NOISE, 0, 25, 26, 702])) == ["noise", "A", "Z", "AA", "AAA"]
