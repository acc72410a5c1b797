"""k-means (Lloyd 1982). It runs one iteration at a time, so that each can be recorded."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import cluster

from core.clustering.base import (
    INSTANCE_STARTS,
    MAX_ITERATIONS,
    SCALED,
    Clusterer,
    K,
    estimate_progress,
    select_initial_instances,
)
from core.clustering.encoding import DEFAULT_SAMPLE_SIZE, Points, Vectors
from core.clustering.result import Clustering, Iteration
from core.data.encoding import FloatArray, IntArray
from core.parameters import SEED, make_choice
from core.progress import report_progress

N_RESTARTS = 10
START = make_choice(
    "start",
    "Initial centroids",
    f"A poor initialisation can end in a poor local optimum. k-means++ spreads the centroids out, and the "
    f"best of {N_RESTARTS} runs is kept. Weka: initializationMethod.",
    {"spread": f"k-means++, best of {N_RESTARTS}", **INSTANCE_STARTS},
    is_primary=True,
)


class LloydState(NamedTuple):
    """The `centroids` of one iteration, each instance's nearest in `labels`, and the total `error`."""

    centroids: FloatArray
    labels: IntArray
    error: float


class LloydClusterer(Clusterer):
    """Lloyd's loop. A subclass defines the initial centroids and their update, in `_generate_states`."""

    max_iterations: int = MAX_ITERATIONS

    def run_until_converged(self, states: Iterator[LloydState]) -> Iterator[tuple[LloydState, int]]:
        """Yield each of `states` with its number of reassigned instances, until that is 0."""
        labels = np.array(-1)
        for index, state in zip(range(self.max_iterations + 1), states, strict=False):
            report_progress(estimate_progress(index))
            n_reassigned, labels = int((state.labels != labels).sum()), state.labels
            yield state, n_reassigned
            if not n_reassigned:
                return

    @abstractmethod
    def _generate_states(self, points: Points) -> Iterator[LloydState]:
        """Yield the initial state of `points` and each later one, with centroids like `points.vectors`."""

    def _cluster(self, points: Points, precomputed: None) -> Clustering:
        sample, iterations = points.sample_indices(), []
        for state, n_reassigned in self.run_until_converged(self._generate_states(points)):
            iterations.append(Iteration(state.centroids, state.labels[sample], state.error, n_reassigned))
        return Clustering(state.labels, state.error, tuple(iterations), not n_reassigned)


class KMeans(LloydClusterer):
    """k-means: assign each instance to its nearest centroid, recompute the centroids, and repeat.

    Parameters
    ----------
    k : int, default=3
        The number of clusters, from 1 to 20.
    start : {"spread", "random", "first"}, default="spread"
        The initial centroids: the best of ten k-means++ runs, random instances, or the first k instances.
    seed : int, default=1
        The seed of the initialisation.
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range.
    """

    parameters = (K, START, replace(SEED, active_when={"start": ("spread", "random")}), SCALED)

    def __init__(self, k: int = 3, start: str = "spread", seed: int = 1, scaled: bool = True) -> None:
        self.k = k
        self.start = start
        self.seed = seed
        self.scaled = scaled

    def _generate_states(self, points: Points) -> Iterator[LloydState]:
        centroids = self._select_initial_centroids(points)
        # scikit-learn centres dense input, and rounding could then assign an instance that is equidistant
        # from two centroids to one cluster and average it into the other.
        vectors = sparse.csr_array(points.vectors)
        model = _run_lloyd(sparse.csr_array(centroids), centroids, max_iter=1)  # leaves them unchanged
        yield LloydState(centroids, model.predict(vectors), -model.score(vectors))
        while True:
            model = _run_lloyd(vectors, centroids, max_iter=1)
            centroids = model.cluster_centers_
            yield LloydState(centroids, model.labels_, model.inertia_)

    def _select_initial_centroids(self, points: Points) -> FloatArray:
        if self.start == "spread":
            return find_best_restart(points, self.k, self.seed).init
        return points.get_dense_vectors(select_initial_instances(points, self.k, self.start, self.seed))

    def _estimate_step_seconds(self, points: Points) -> float:
        return max(estimate_restart_seconds(points, self.k), 1e-9 * points.vectors.size * (25 + 2 * self.k))


def find_best_restart(points: Points, k: int, seed: int) -> cluster.KMeans:
    """Return the best of several k-means++ runs (Arthur and Vassilvitskii 2007) on a sample of `points`.

    Each run finds `k` clusters, and `seed` determines their initial centroids.
    """
    vectors = points.vectors[np.union1d(points.sample_indices(), points.distinct_indices[:k])]
    rng, models = np.random.RandomState(seed), []
    for _ in range(N_RESTARTS):
        report_progress(0)
        models.append(_run_lloyd(vectors, cluster.kmeans_plusplus(vectors, k, random_state=rng)[0]))
    # Runs with the same result differ only by rounding error, which must not break the tie.
    return min(models, key=lambda model: float(f"{model.inertia_:.10g}"))


def estimate_restart_seconds(points: Points, k: int) -> float:
    """Return the duration of one run of `find_best_restart` on `points` with `k` clusters."""
    n_sampled_cells = points.vectors.size * min(DEFAULT_SAMPLE_SIZE / len(points), 1)
    return 2e-8 * k * (n_sampled_cells + 5 * len(points.terms))


def _run_lloyd(vectors: Vectors, centroids: FloatArray, max_iter: int = MAX_ITERATIONS) -> cluster.KMeans:
    return cluster.KMeans(len(centroids), init=centroids, n_init=1, max_iter=max_iter, tol=0).fit(vectors)
