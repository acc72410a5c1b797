"""Naive Bayes for nominal and numeric attributes (John and Langley 1995).

    fit:                                                          NaiveBayes._learn
        P(c) = (n(c) + α) / (n + α·k)
        for each attribute i:
            nominal: P(xᵢ | c) = (n(xᵢ, c) + α) / (nᵢ(c) + α·v)   Frequencies (likelihoods.py)
            numeric: P(xᵢ | c) = Normal(xᵢ; μ, σ)                 NormalDensities, or as `numeric` selects

    predict(x):                                                   NaiveBayes.proba_of_rows
        log P(c, x) = log P(c) + Σᵢ log P(xᵢ | c)                 NaiveBayes._compute_joint_log_likelihood
        P(c | x) = P(c, x) / Σ P(c′, x) over all classes c′       compute_posterior (explanation.py)

The sum over i skips missing values.

    Symbol            Name in the code       Meaning
    c, k              label, n_classes       a class, and the number of classes
    i, xᵢ             column_index, value    an attribute, and the instance's value of it
    v                 n_categories           the number of categories of attribute i
    n(c), n           class_weights_         the instances of class c, and their sum over the classes
    n(xᵢ, c), nᵢ(c)   counts                 those with the value xᵢ, and those with any value of i
    α                 smoothing              the pseudo-count; 1 is Laplace smoothing
    μ, σ              means, deviations      the mean and standard deviation of attribute i in class c
    P(c)              priors_                the prior
    P(xᵢ | c)         likelihoods_           the likelihood
    log P(c, x)       joint_log_likelihood   the logarithm of the prior times the likelihoods
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.compiled import kernel
from core.data.encoding import MISSING_CODE, EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier, predict_in_batches
from core.formatting import format_table
from core.memory import FLOAT_BYTES
from core.models.bayes.explanation import Breakdown, Factor, Likelihood, compute_posterior
from core.models.bayes.kernel_density import KernelDensities
from core.models.bayes.likelihoods import MIN_LOG_LIKELIHOOD, Bins, Frequencies, NormalDensities
from core.models.bayes.priors import PRIORS, get_prior_weights
from core.models.bayes.textbook import TextbookDensities
from core.models.contingency import count_categories
from core.parameters import Choice, Number, Option, Switch
from core.progress import report_progress

SMOOTHING = Number(
    name="smoothing",
    label="Smoothing",
    help="Added to every count, so that a value never seen with a class does not rule the class out.",
    default=1.0,
    low=0,
    high=1_000_000,
    slider_values=(0, 0.01, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100),
    is_primary=True,
)
SMOOTH_PRIOR = Switch(
    name="smooth_prior",
    label="Smooth the prior too",
    help="Weka adds to the class counts as well; most textbooks do not.",
    default=True,
)
NUMERIC = Choice(
    name="numeric",
    label="Numeric attributes",
    help="Kernels and bins can follow a lopsided or many-peaked attribute, which a normal curve cannot.",
    default="normal",
    options=(
        Option("normal", "a normal curve"),
        Option("textbook", "a normal density, as in the textbook"),
        Option("kernel", "kernel densities", "-K"),
        Option("bins", "bins", "-D"),
    ),
    is_primary=True,
)
MAX_BATCH_FACTORS = 1_000_000

_DENSITY_TYPES: dict[str, type[NormalDensities | KernelDensities]] = {
    "normal": NormalDensities,
    "textbook": TextbookDensities,
    "kernel": KernelDensities,
}


class NaiveBayes(Classifier):
    """A classifier that assumes the attributes to be independent given the class.

    Parameters
    ----------
    smoothing : float, default=1
        The pseudo-count added to every count.
    smooth_prior : bool, default=True
        Whether `smoothing` is also added to the class counts, as in Weka.
    numeric : {"normal", "textbook", "kernel", "bins"}, default="normal"
        The likelihood of a numeric attribute: Weka's normal distribution over rounded values, the plain
        normal density, a kernel density estimate, or counts after supervised discretisation.
    priors : mapping of class to float, optional
        A weight for each class, which replaces the class frequencies of the training set.
    """

    parameters = (SMOOTHING, SMOOTH_PRIOR, NUMERIC, PRIORS)
    uses_weights = True

    def __init__(
        self,
        smoothing: float = SMOOTHING.default,
        smooth_prior: bool = SMOOTH_PRIOR.default,
        numeric: str = NUMERIC.default,
        priors: Mapping[Any, float] | Sequence[Any] | None = (),
    ) -> None:
        self.smoothing = smoothing
        self.smooth_prior = smooth_prior
        self.numeric = numeric
        self.priors = priors

    def estimate_memory(self, size: ProblemSize) -> float:
        return FLOAT_BYTES * (10 * size.rows + 3 * size.categories * size.classes)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        n_classes = len(self.class_names_)
        class_counts = self.class_weights_[:, np.newaxis]
        self.class_frequencies_ = Frequencies(class_counts, self.smoothing if self.smooth_prior else 0)
        custom_priors = get_prior_weights(self.priors, self.class_names_)
        self.has_custom_priors_ = custom_priors is not None
        if custom_priors is None:
            self.priors_ = self.class_frequencies_.compute_probabilities()[:, 0]
        else:
            self.priors_ = custom_priors / custom_priors.sum()
        self.likelihoods_: list[Likelihood] = []
        for column_index, column in enumerate(table.columns):
            report_progress(column_index / len(table.columns))
            training = table, column_index, labels, rows, n_classes
            if column.is_nominal:
                self.likelihoods_.append(Frequencies(count_categories(*training), self.smoothing))
            elif self.numeric == "bins":
                self.likelihoods_.append(Bins.fit(*training, self.smoothing))
            else:
                self.likelihoods_.append(_DENSITY_TYPES[self.numeric].fit(*training))

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        def predict_batch(batch: IntArray) -> FloatArray:
            return compute_posterior(self._compute_joint_log_likelihood(table, batch), self.priors_)

        batch_size = MAX_BATCH_FACTORS // (len(self.columns_) * len(self.class_names_))
        return predict_in_batches(predict_batch, rows, batch_size)

    def _compute_joint_log_likelihood(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return log P(c) + Σᵢ log P(xᵢ | c), [row, class]. Summing logarithms prevents underflow."""
        with np.errstate(divide="ignore"):
            joint_log_likelihood = np.tile(np.log(self.priors_), (len(rows), 1))
            for column_index, distribution in enumerate(self.likelihoods_):
                distinct_values, value_indices = _find_distinct_values(
                    table.get_code_values(column_index), table.cells.codes[column_index], rows
                )
                log_likelihoods = self._compute_log_likelihoods(distribution, distinct_values)
                _add_log_likelihoods(joint_log_likelihood, log_likelihoods, value_indices)
        return joint_log_likelihood

    def explain(self, case: pd.DataFrame) -> Breakdown:
        """Explain the prediction for the first row of `case`, with one factor per attribute."""
        table = self.encode(case.iloc[:1])
        factors = []
        for column_index, (column, distribution) in enumerate(
            zip(self.columns_, self.likelihoods_, strict=True)
        ):
            value = table.numbers(column_index, table.get_all_rows())
            likelihoods = None if np.isnan(value[0]) else self._compute_likelihoods(distribution, value)[0]
            factors.append(Factor(column, float(value[0]), distribution, likelihoods))
        joint_log_likelihood = self._compute_joint_log_likelihood(table, table.get_all_rows())[0]
        return Breakdown(
            self.class_names_,
            self.class_frequencies_,
            self.priors_,
            tuple(factors),
            joint_log_likelihood,
            self.has_custom_priors_,
        )

    def to_text(self) -> str:
        rows: list[list[object]] = [
            ["Attribute", *self.class_names_],
            ["", *(f"({prior:.2f})" for prior in self.priors_)],
        ]
        for column, distribution in zip(self.columns_, self.likelihoods_, strict=True):
            rows += [
                [],
                [column.name],
                *([f"  {name}", *cells] for name, cells in distribution.summarise(column)),
            ]
        return "Naive Bayes Classifier\n\n" + format_table(rows)

    def _smooths_empty_classes(self) -> bool:
        return all(isinstance(distribution, Frequencies) for distribution in self.likelihoods_)

    def _compute_likelihoods(self, distribution: Likelihood, values: FloatArray) -> FloatArray:
        if isinstance(distribution, Frequencies):
            return distribution.compute_likelihoods(values)
        return np.exp(self._compute_log_likelihoods(distribution, values))

    def _compute_log_likelihoods(self, distribution: Likelihood, values: FloatArray) -> FloatArray:
        """Return log P(value | class), [value, class], under `distribution`.

        A class without rows has no density and gets the minimum. Weka gives it a spike at 0, which would win
        for any value near 0.
        """
        log_likelihoods = distribution.compute_log_likelihoods(values)
        if not isinstance(distribution, Frequencies):
            log_likelihoods[:, self.class_frequencies_.counts[:, 0] == 0] = MIN_LOG_LIKELIHOOD
        return log_likelihoods


@kernel
def _find_distinct_values(values: FloatArray, codes: IntArray, rows: IntArray) -> tuple[FloatArray, IntArray]:
    """Return the distinct values in `rows` and each row's index into them, so each is evaluated once."""
    distinct_values, value_indices = np.empty(len(rows)), np.full(len(rows), MISSING_CODE, np.int32)
    index_by_code, n_distinct = np.full(len(values), MISSING_CODE, np.int32), 0
    for row_index, row in enumerate(rows):
        code = codes[row]
        if code != MISSING_CODE:
            if index_by_code[code] == MISSING_CODE:
                distinct_values[n_distinct], index_by_code[code] = values[code], n_distinct
                n_distinct += 1
            value_indices[row_index] = index_by_code[code]
    return distinct_values[:n_distinct], value_indices


@kernel
def _add_log_likelihoods(
    joint_log_likelihood: FloatArray, log_likelihoods: FloatArray, value_indices: IntArray
) -> None:
    """Add each row's log likelihoods to `joint_log_likelihood`, unless its value is missing."""
    for row, value_index in enumerate(value_indices):
        if value_index != MISSING_CODE:
            for label in range(log_likelihoods.shape[1]):
                joint_log_likelihood[row, label] += log_likelihoods[value_index, label]
