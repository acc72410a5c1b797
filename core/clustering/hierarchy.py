"""Agglomerative hierarchical clustering, by SciPy."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from core.clustering.base import SCALED, Clusterer, DistanceParameter, K
from core.clustering.distances import MEASURE, compute_distance_matrix
from core.clustering.encoding import Points
from core.clustering.result import Clustering
from core.data.encoding import FloatArray, IntArray
from core.parameters import Settings, make_choice
from core.progress import check_cancelled


@dataclass(frozen=True)
class DendrogramLayout:
    """The coordinates of the top of a MergeTree. The leaves are at x = 5, 15, 25 and so on."""

    xs: FloatArray  # [merge, 4]: the corners of each link
    heights: FloatArray  # [merge, 4]
    merges: IntArray  # node indices
    leaves: IntArray  # node indices


@dataclass(frozen=True)
class MergeTree:
    """A hierarchy of n instances. Node i is instance i, and node n + i is merge i."""

    merges: FloatArray  # SciPy's linkage matrix: two nodes, the height, and the number of instances

    @property
    def n_instances(self) -> int:
        """The number of leaves."""
        return len(self.merges) + 1

    def compute_node_sizes(self) -> IntArray:
        """Return the number of instances under each node."""
        return np.append(np.ones(self.n_instances), self.merges[:, 3]).astype(np.int32)

    def find_first_instances(self) -> IntArray:
        """Return the lowest instance index under each node."""
        indices = list(range(self.n_instances))
        for left, right in self.merges[:, :2].astype(int):
            indices.append(min(indices[left], indices[right]))
        return np.array(indices, np.int32)

    def cut_into_clusters(self, k: int) -> IntArray:
        """Return the labels before the last `k` − 1 merges. There are `k` clusters even if heights tie."""
        order = np.arange(self.n_instances - 1, dtype=float)
        return hierarchy.fcluster(self.merges, self.n_instances - k - 1, "monocrit", monocrit=order) - 1

    def count_clusters_at(self, height: float) -> int:
        """Return the number of clusters that a cut at `height` gives."""
        return 1 + int((self.merges[:, 2] > height * (1 + 1e-9)).sum())

    def get_cut_interval(self, k: int) -> tuple[float, float]:
        """Return the heights of the merges just below and just above a cut into `k` clusters."""
        heights = [0, *self.merges[:, 2], 1.1 * self.merges[-1, 2]]
        return float(heights[self.n_instances - k]), float(heights[self.n_instances - k + 1])

    def compute_layout(self, max_leaves: int) -> DendrogramLayout:
        """Return the layout of the last merges, with subtrees collapsed to give at most `max_leaves`."""
        layout = hierarchy.dendrogram(self.merges, max_leaves, "lastp", no_plot=True, link_color_func=str)
        merges, leaves = (np.array(layout[name]).astype(np.int32) for name in ("color_list", "leaves"))
        return DendrogramLayout(np.array(layout["icoord"]), np.array(layout["dcoord"]), merges, leaves)


def _suggest_height(tree: MergeTree, settings: Settings) -> float:
    """Return the middle of the interval of heights that gives the default number of clusters."""
    return float(f"{sum(tree.get_cut_interval(min(K.default, tree.n_instances))) / 2:.3g}")


LINKAGE = make_choice(
    "linkage",
    "Linkage",
    "The distance between two clusters: the minimum (single), maximum (complete) or mean over pairs of "
    "instances. Ward's method uses the rise in the sum of squares, and is always Euclidean. Weka: linkType.",
    {
        "ward": "Ward's method",
        "single": "Single link",
        "complete": "Complete link",
        "average": "Average link",
    },
    is_primary=True,
)
CUT = make_choice(
    "cut",
    "Cut the dendrogram by",
    "Give either the number of clusters or the height of the cut.",
    {"count": "Number of clusters", "height": "Height"},
)
HEIGHT = DistanceParameter(
    name="height",
    label="Cut height",
    help="Clusters that merge above this height stay separate.",
    active_when={"cut": ("height",)},
    suggest=_suggest_height,
    get_maximum=lambda tree: tree.merges[-1, 2],
    depends_on=("linkage", "measure"),
)


class Hierarchical(Clusterer[MergeTree]):
    """Agglomerative clustering: merge the two nearest clusters until one is left, then cut the dendrogram.

    Parameters
    ----------
    k : int, default=3
        The number of clusters, from 1 to 20, if `cut` is "count".
    linkage : {"ward", "single", "complete", "average"}, default="ward"
        The distance between two clusters.
    measure : {"euclidean", "manhattan", "cosine", "matching", "jaccard", "gower"}, default="euclidean"
        The distance between two instances. Ward's linkage is always Euclidean.
    cut : {"count", "height"}, default="count"
        Whether `k` or `height` determines the cut.
    height : float or None, default=None
        The height of the cut, if `cut` is "height". None selects one that gives three clusters.
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range.
    """

    parameters = (
        CUT,
        replace(K, active_when={"cut": ("count",)}),
        LINKAGE,
        replace(MEASURE, active_when={"linkage": ("single", "complete", "average")}),
        HEIGHT,
        SCALED,
    )
    needs_distance_matrix = True
    precompute_parameters = ("linkage", "measure")

    def __init__(
        self,
        k: int = 3,
        linkage: str = "ward",
        measure: str = "euclidean",
        cut: str = "count",
        height: float | None = None,
        scaled: bool = True,
    ) -> None:
        self.k = k
        self.linkage = linkage
        self.measure = measure
        self.cut = cut
        self.height = height
        self.scaled = scaled

    @property
    def distance_measure(self) -> str:
        """`measure`, or "euclidean" under Ward's linkage."""
        return self.measure if self.is_active("measure") else "euclidean"

    def with_k(self, k: int) -> Self:
        """Return an unfitted copy that cuts the dendrogram into `k` clusters."""
        return super().with_k(k).set_params(cut="count", height=None)

    def precompute(self, points: Points) -> MergeTree:
        """Return the full hierarchy of `points`."""
        condensed = squareform(compute_distance_matrix(points, self.distance_measure), checks=False)
        check_cancelled()
        return MergeTree(hierarchy.linkage(condensed, self.linkage))

    def _cluster(self, points: Points, precomputed: MergeTree) -> Clustering:
        tree, k = precomputed, self.k
        if self.cut == "height":
            k = tree.count_clusters_at(self.resolve_settings(tree)["height"])
        return Clustering(tree.cut_into_clusters(k), cost=tree.get_cut_interval(k)[0])
