"""Every clusterer, under the key that links and `cluster` use, with the terms that the page shows for it."""

from dataclasses import dataclass, replace
from typing import Any

from core.clustering.base import SCALED, Clusterer
from core.clustering.dbscan import DBSCAN
from core.clustering.hierarchy import Hierarchical
from core.clustering.kmeans import KMeans
from core.clustering.kmedoids import KMedoids
from core.clustering.mixture import EM
from core.clustering.result import Clustering
from core.clustering.simple_kmeans import SimpleKMeans
from core.data.frames import to_attributes
from core.parameters import Choice, check_names, make_choice


@dataclass(frozen=True)
class IterationText:
    """The phrases that describe an iterative clusterer's steps. `score` names `Iteration.score`."""

    score: str = "objective"
    initialisation: str = "each instance is assigned to an initial cluster"
    update: str = "the clusters were updated"
    convergence: str = "It has converged."


@dataclass(frozen=True)
class ClustererSpec:
    """A catalogue entry. Only `estimator` and `title` are required.

    `menu_label` replaces `title` in the menu, and adds Weka's name. `objective` names `Clustering.cost`.
    `noise_advice` follows a result with no cluster.
    """

    estimator: type[Clusterer[Any]]
    title: str
    menu_label: str = ""
    objective: str = "objective"
    iteration_text: IterationText = IterationText()
    noise_advice: str = ""


METHODS = {
    "simplekmeans": ClustererSpec(
        SimpleKMeans,
        "k-means",
        "k-means (SimpleKMeans)",
        "sum of squared errors",
        IterationText(
            "within-cluster sum of squared errors",
            "each instance is assigned to its nearest centroid",
            "each centroid moved to the means and modes of its cluster",
        ),
    ),
    "kmeans": ClustererSpec(
        KMeans,
        "k-means",
        "k-means (other starts)",
        "within-cluster sum of squares",
        IterationText(
            "within-cluster sum of squares (SSE)",
            "each instance is assigned to its nearest centroid",
            "each centroid moved to the mean of its cluster",
        ),
    ),
    "kmedoids": ClustererSpec(
        KMedoids,
        "k-medoids",
        "k-medoids (PAM)",
        "total distance to the medoids",
        IterationText(
            "total distance",
            "each instance is assigned to its nearest medoid",
            "a medoid was swapped",
            "No swap would lower it.",
        ),
    ),
    "hierarchical": ClustererSpec(
        Hierarchical,
        "Hierarchical clustering",
        "Hierarchical (agglomerative)",
        "height of the last merge",
    ),
    "dbscan": ClustererSpec(DBSCAN, "DBSCAN", noise_advice="Try a larger radius."),
    "em": ClustererSpec(
        EM,
        "EM",
        "EM (Gaussian mixture)",
        "BIC (lower is better)",
        IterationText(
            "log-likelihood per instance",
            "a normal density is centred on each k-means centroid",
            "the E-step computed membership probabilities, the M-step refitted the densities",
        ),
    ),
}


def get_spec(method: str, clusterer: Clusterer[Any]) -> ClustererSpec:
    """Return the entry for `method`, with the terms that apply to the parameter values of `clusterer`."""
    spec = METHODS[method]
    if not (isinstance(clusterer, SimpleKMeans) and clusterer.distance == "manhattan"):
        return spec
    objective = "sum of within-cluster distances"
    update = "each centroid moved to the medians and modes of its cluster"
    text = replace(spec.iteration_text, score=objective, update=update)
    return replace(spec, objective=objective, iteration_text=text)


def get_method_parameter() -> Choice:
    """Return the choice among the keys of METHODS."""
    return make_choice(
        "method",
        "Clusterer",
        "k-means and EM find convex clusters, k-medoids resists outliers, and DBSCAN finds any shape. "
        "Weka's names are SimpleKMeans, HierarchicalClusterer and EM.",
        {key: spec.menu_label or spec.title for key, spec in METHODS.items()},
    )


def cluster(X: Any, method: str = "kmeans", scaled: bool = True, **settings: Any) -> Clustering:
    """Cluster the instances of a table by all its attributes. Instance weights are ignored.

    Parameters
    ----------
    X : DataFrame or 2-D array
        The instances. Attributes can be numeric or nominal, with missing values.
    method : {"kmeans", "simplekmeans", "kmedoids", "hierarchical", "dbscan", "em"}, default="kmeans"
        The clusterer.
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range.
    **settings
        The clusterer's other parameters, such as `k`.

    Returns
    -------
    Clustering
        The labels, sizes and iterations.
    """
    estimator = METHODS[get_method_parameter().validate(method)].estimator
    check_names(estimator.parameters, settings)
    clusterer = estimator(**settings)
    clusterer.scaled = SCALED.validate(scaled)
    return clusterer.cluster_frame(to_attributes(X))
