"""DBSCAN (Ester, Kriegel, Sander and Xu 1996), by scikit-learn."""

from dataclasses import dataclass
from decimal import ROUND_UP, Context

import numpy as np
from sklearn.cluster import dbscan

from core.clustering.base import SCALED, Clusterer, DistanceParameter
from core.clustering.distances import MEASURE, compute_distance_matrix
from core.clustering.encoding import Points
from core.clustering.result import NOISE, Clustering
from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import Number
from core.progress import check_cancelled, iterate_cancellably


@dataclass(frozen=True)
class KDistances:
    """For each instance, the smallest radius that makes it a core point."""

    values: FloatArray  # ascending

    def find_knee(self) -> float:
        """Return the value farthest below the line from the first to the last, rounded up to two digits."""
        values = self.values
        knee = values[np.argmax(np.linspace(values[0], values[-1], len(values)) - values)]
        return float(Context(2, ROUND_UP).create_decimal(f"{knee:.9g}"))


RADIUS = DistanceParameter(
    name="radius",
    label="Radius (ε)",
    help="Instances within this distance are neighbours. The default is the knee of the k-distance plot. "
    "Weka: epsilon.",
    suggest=lambda k_distances, _: k_distances.find_knee(),
    get_maximum=lambda k_distances: 3 * k_distances.find_knee() or k_distances.values[-1],
)
MIN_ROWS = Number(
    name="min_rows",
    label="Minimum points (MinPts)",
    help="A core point has at least this many instances, itself included, within ε. Weka: minPoints.",
    default=4,
    low=1,
    high=1000,
    is_integer=True,
    slider_values=(*range(1, 11), 15, 20, 30, 50, 100),
    is_primary=True,
)


class DBSCAN(Clusterer[KDistances]):
    """DBSCAN: neighbouring core points share a cluster, border points join one, and the rest are noise.

    Parameters
    ----------
    radius : float or None, default=None
        ε, the inclusive radius of a neighbourhood. None selects the knee of the k-distance plot.
    min_rows : int, default=4
        MinPts: the number of instances in a core point's neighbourhood, including itself.
    measure : {"euclidean", "manhattan", "cosine", "matching", "jaccard", "gower"}, default="euclidean"
        The distance measure.
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range.
    """

    parameters = (MIN_ROWS, MEASURE, RADIUS, SCALED)
    needs_distance_matrix = True
    precompute_parameters = ("min_rows", "measure")

    def __init__(
        self, radius: float | None = None, min_rows: int = 4, measure: str = "euclidean", scaled: bool = True
    ) -> None:
        self.radius = radius
        self.min_rows = min_rows
        self.measure = measure
        self.scaled = scaled

    def check_points(self, points: Points) -> None:
        """Raise InputError if `points` cannot be clustered, or are fewer than `min_rows`."""
        super().check_points(points)
        if self.min_rows > len(points):
            raise InputError(
                f"min_rows (MinPts) must be at most {len(points)}, the number of instances; "
                f"got {self.min_rows}."
            )

    def precompute(self, points: Points) -> KDistances:
        """Return the k-distances of `points`, for k = `min_rows`."""
        rank = self.min_rows - 1
        distances = iterate_cancellably(compute_distance_matrix(points, self.measure))
        return KDistances(np.sort([np.partition(row, rank)[rank] for row in distances]))

    def _cluster(self, points: Points, precomputed: KDistances) -> Clustering:
        radius = self.resolve_settings(precomputed)["radius"] * (1 + 1e-9)  # inclusive despite rounding
        # scikit-learn copies the matrix, so it gets a float32 one: 0 for neighbours and 1 for other pairs.
        is_outside = compute_distance_matrix(points, self.measure) > radius
        check_cancelled()
        core_indices, labels = dbscan(
            is_outside.astype(np.float32), 0.5, min_samples=self.min_rows, metric="precomputed"
        )
        roles = np.where(labels == NOISE, "noise", "border")
        roles[core_indices] = "core"
        return Clustering(labels, details={"role": roles})
