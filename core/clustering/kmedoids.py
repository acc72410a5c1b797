"""k-medoids by PAM (Kaufman and Rousseeuw 1990), with the swap costs of Schubert and Rousseeuw (2019)."""

from dataclasses import replace

import numpy as np

from core.clustering.base import (
    INSTANCE_STARTS,
    MAX_ITERATIONS,
    SCALED,
    Clusterer,
    K,
    estimate_progress,
    select_initial_instances,
)
from core.clustering.distances import MEASURE, compute_distance_matrix
from core.clustering.encoding import Indices, Points
from core.clustering.result import Clustering, Iteration
from core.compiled import kernel
from core.data.encoding import FloatArray, IntArray
from core.parameters import SEED, make_choice
from core.progress import report_progress

START = make_choice(
    "start",
    "Initial medoids",
    "PAM's BUILD phase takes the most central instance, then each one that most lowers the total distance.",
    {"build": "BUILD (PAM)", **INSTANCE_STARTS},
    is_primary=True,
)


class KMedoids(Clusterer):
    """k-medoids: each iteration makes the swap of a medoid that most lowers the total distance to medoids.

    Parameters
    ----------
    k : int, default=3
        The number of clusters, from 1 to 20.
    start : {"build", "random", "first"}, default="build"
        The initial medoids: PAM's BUILD phase, random instances, or the first k instances.
    measure : {"euclidean", "manhattan", "cosine", "matching", "jaccard", "gower"}, default="euclidean"
        The distance measure.
    seed : int, default=1
        The seed of the initialisation, if `start` is "random".
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range.
    """

    parameters = (K, START, MEASURE, replace(SEED, active_when={"start": ("random",)}), SCALED)
    needs_distance_matrix = True

    def __init__(
        self, k: int = 3, start: str = "build", measure: str = "euclidean", seed: int = 1, scaled: bool = True
    ) -> None:
        self.k = k
        self.start = start
        self.measure = measure
        self.seed = seed
        self.scaled = scaled

    def _cluster(self, points: Points, precomputed: None) -> Clustering:
        distances, sample = compute_distance_matrix(points, self.measure), points.sample_indices()
        medoids = self._select_initial_medoids(points, distances)
        labels, iterations = np.full(len(points), -1, np.int32), list[Iteration]()
        while True:
            report_progress(estimate_progress(len(iterations)))
            previous_labels = labels
            labels, nearest, second_nearest = _assign_to_medoids(distances, medoids)
            cost, n_reassigned = float(nearest.sum()), int((labels != previous_labels).sum())
            vectors = points.get_dense_vectors(medoids)
            iterations.append(
                Iteration(vectors, labels[sample], cost, n_reassigned, medoids.astype(np.int32))
            )

            swap_costs = _compute_swap_costs(distances, labels, nearest, second_nearest, self.k)
            swap_costs[medoids] = np.inf
            candidate, label = np.unravel_index(swap_costs.argmin(), swap_costs.shape)
            converged = bool(swap_costs[candidate, label] >= cost * (1 - 1e-12))
            if converged or len(iterations) > MAX_ITERATIONS:
                details = {"medoid": np.isin(np.arange(len(points)), medoids)}
                return Clustering(labels, cost, tuple(iterations), converged, details=details)
            medoids[label] = candidate

    def _select_initial_medoids(self, points: Points, distances: FloatArray) -> Indices:
        if self.start == "build":
            return _build_medoids(distances, self.k)
        return select_initial_instances(points, self.k, self.start, self.seed)


def _build_medoids(distances: FloatArray, k: int) -> IntArray:
    """Run PAM's BUILD phase: `k` times, add the instance that most lowers the total distance."""
    medoids, nearest = np.empty(k, np.int32), np.full(len(distances), np.inf)
    for index in range(k):
        report_progress(0)
        # Adding a medoid is a swap in which no instance loses its medoid.
        costs = _compute_swap_costs(distances, np.zeros(len(distances), np.int32), nearest, nearest, 1)[:, 0]
        costs[medoids[:index]] = np.inf
        medoids[index] = costs.argmin()
        nearest = np.minimum(nearest, distances[medoids[index]])
    return medoids


def _assign_to_medoids(distances: FloatArray, medoids: Indices) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return each instance's label and its distances to the nearest and second nearest of `medoids`."""
    labels = distances[medoids].argmin(axis=0).astype(np.int32)
    labels[medoids] = np.arange(len(medoids))  # two medoids can be at distance 0
    ranked = np.sort(np.vstack([distances[medoids], np.full(len(distances), np.inf)]), axis=0)
    return labels, ranked[0], ranked[1]


@kernel
def _compute_swap_costs(
    distances: FloatArray, labels: IntArray, nearest: FloatArray, second_nearest: FloatArray, k: int
) -> FloatArray:
    """Return [instance, cluster]: the total distance if that instance replaced that cluster's medoid."""
    costs = np.zeros((len(distances), k))
    for candidate in range(len(distances)):
        common_cost = 0.0
        for instance in range(len(distances)):
            cost_if_retained = min(distances[candidate, instance], nearest[instance])
            cost_if_replaced = min(distances[candidate, instance], second_nearest[instance])
            common_cost += cost_if_retained
            costs[candidate, labels[instance]] += cost_if_replaced - cost_if_retained
        costs[candidate] += common_cost
    return costs
