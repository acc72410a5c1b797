"""A Gaussian mixture, by scikit-learn's EM (Dempster, Laird and Rubin 1977), one iteration at a time."""

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.utils import gen_batches

from core.clustering.base import MAX_ITERATIONS, SCALED, Clusterer, K, estimate_progress
from core.clustering.encoding import Points
from core.clustering.kmeans import estimate_restart_seconds, find_best_restart
from core.clustering.result import Clustering, Iteration
from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import SEED, make_choice
from core.progress import report_progress

MAX_TRAINING_INSTANCES, MAX_TRAINING_CELLS = 10_000, 500_000  # a larger table is sampled
MAX_FULL_COVARIANCE_TERMS, MAX_RECORDED_COVARIANCE_TERMS = 200, 30
TOLERANCE = 1e-6  # of the change in log-likelihood per instance
# Added to each variance, so that a component cannot collapse onto one value: as a fraction of a numeric
# attribute's squared range, and for an indicator, which is often constant within a cluster.
NUMERIC_REGULARISATION, INDICATOR_REGULARISATION = 1e-6, 1e-2

SHAPE = make_choice(
    "shape",
    "Covariance",
    "A diagonal covariance matrix assumes independent attributes, as Weka's EM does, and gives axis-aligned "
    "ellipses. A full one models correlations too.",
    {"diag": "Diagonal", "full": "Full"},
    is_primary=True,
)


class EM(Clusterer):
    """A Gaussian mixture: alternately compute membership probabilities (E) and refit the components (M).

    Parameters
    ----------
    k : int, default=3
        The number of components, from 1 to 20.
    shape : {"diag", "full"}, default="diag"
        The form of each component's covariance matrix.
    seed : int, default=1
        The seed of the k-means initialisation, and of the sample of a large table.
    scaled : bool, default=True
        Whether numeric attributes are normalised to their range for the initialisation.
    """

    parameters = (K, SHAPE, SEED, SCALED)

    def __init__(self, k: int = 3, shape: str = "diag", seed: int = 1, scaled: bool = True) -> None:
        self.k = k
        self.shape = shape
        self.seed = seed
        self.scaled = scaled

    def check_points(self, points: Points) -> None:
        """Raise InputError if `points` cannot be clustered, or have too many terms for `shape`."""
        super().check_points(points)
        if self.shape == "full" and len(points.terms) > MAX_FULL_COVARIANCE_TERMS:
            raise InputError(
                f"shape='full' takes at most {MAX_FULL_COVARIANCE_TERMS} numeric attributes and nominal "
                f"values; got {len(points.terms):,}. Use a diagonal covariance, or fewer attributes."
            )

    def _cluster(self, points: Points, precomputed: None) -> Clustering:
        # scikit-learn adds one constant to every variance. In these units, each term's constant is 1.
        regularisation = [
            NUMERIC_REGULARISATION if term.category is None else INDICATOR_REGULARISATION
            for term in points.terms
        ]
        original_units = np.sqrt(regularisation) * [term.spread for term in points.terms]
        units, log_jacobian = original_units / points.units, float(np.log(original_units).sum())
        batch_size = max(min(MAX_TRAINING_INSTANCES, MAX_TRAINING_CELLS // len(units)), 500)
        training = points.get_dense_vectors(points.sample_indices(batch_size, self.seed)) / units
        sample = points.get_dense_vectors(points.sample_indices()) / units
        is_sampled = not len(training) == len(sample) == len(points)

        mixture, iterations = self._initialise_mixture(points, units, training), list[Iteration]()
        labels, change = np.full(len(training), -1), np.inf
        while change >= TOLERANCE and len(iterations) <= MAX_ITERATIONS:
            report_progress(estimate_progress(len(iterations)))
            previous_labels, labels = labels, mixture.fit_predict(training)
            log_likelihood = mixture.score(training) - log_jacobian
            change = abs(log_likelihood - iterations[-1].score) if iterations else np.inf
            iterations.append(
                Iteration(
                    centroids=mixture.means_ * units,
                    labels=mixture.predict(sample) if is_sampled else labels,
                    score=log_likelihood,
                    n_reassigned=int((labels != previous_labels).sum()),
                    weights=mixture.weights_,
                    covariances=_compute_covariances(mixture, units),
                )
            )
            # Each further fit is one iteration. This tolerance prevents a ConvergenceWarning.
            mixture.set_params(max_iter=1, tol=1e300).lower_bound_ = 0.0

        batches = []
        for batch in gen_batches(len(points), batch_size):
            report_progress(max(estimate_progress(len(iterations)), batch.start / len(points)))
            batches.append(mixture.predict_proba(points.get_dense_vectors(batch) / units))
        memberships = np.vstack(batches)
        return Clustering(
            labels=memberships.argmax(axis=1).astype(np.int32),
            cost=mixture.bic(training) + 2 * len(training) * log_jacobian,
            iterations=tuple(iterations),
            converged=change < TOLERANCE,
            n_training_instances=len(training) if len(training) < len(points) else None,
            details={"probability": memberships.max(axis=1)},
        )

    def _initialise_mixture(self, points: Points, units: FloatArray, training: FloatArray) -> GaussianMixture:
        """Return a mixture with equal weights, the centroids of k-means, and its pooled variances."""
        kmeans = find_best_restart(points, self.k, self.seed)
        means = kmeans.cluster_centers_ / units
        variances = np.square(training - means[kmeans.predict(training * units)]).mean(axis=0) + 1
        covariance, precision = (
            diagonal if self.shape == "diag" else np.diag(diagonal) for diagonal in (variances, 1 / variances)
        )
        mixture = GaussianMixture(
            self.k,
            covariance_type=self.shape,
            reg_covar=1,
            max_iter=0,
            warm_start=True,
            weights_init=np.full(self.k, 1 / self.k),
            means_init=means,
            precisions_init=np.array([precision] * self.k),
        )
        mixture.covariances_ = np.array([covariance] * self.k)  # a fit with max_iter=0 does not set them
        return mixture

    def _estimate_step_seconds(self, points: Points) -> float:
        return estimate_restart_seconds(points, self.k)


def _compute_covariances(mixture: GaussianMixture, units: FloatArray) -> FloatArray | None:
    """Return the full covariance matrices in the scale of `Points.vectors`, or None if they are too large."""
    if len(units) > MAX_RECORDED_COVARIANCE_TERMS:
        return None
    matrices = [np.diag(values) if values.ndim == 1 else values for values in mixture.covariances_]
    return np.array(matrices) * np.outer(units, units)
