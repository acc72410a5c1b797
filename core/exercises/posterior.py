"""The Naive Bayes posterior probability of a class for one instance."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from core.data.encoding import FloatArray
from core.exercises.grading import ROUNDING_TOLERANCE, Mistake, Part
from core.exercises.question import Question
from core.models.bayes.explanation import Breakdown
from core.models.bayes.naive_bayes import NaiveBayes

MAX_INSTANCE_DRAWS = 3


@dataclass(frozen=True, eq=False)
class PosteriorQuestion(Question):
    case: dict[str, str]
    label: int
    smoothing: int  # added to the likelihoods' counts, and not to the prior's
    breakdown: Breakdown


def generate_posterior_questions(
    table: pd.DataFrame, rng: RandomState, smoothing: int = 0
) -> Iterator[PosteriorQuestion]:
    """Yield questions on instances sampled from `table`. `smoothing` is the likelihoods' pseudo-count."""
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    if y.value_counts().min() < 2:
        return
    model = NaiveBayes(smoothing=smoothing, smooth_prior=False).fit(X, y)
    for _ in range(MAX_INSTANCE_DRAWS):
        instance = {str(name): values.iloc[rng.randint(len(X))] for name, values in X.items()}
        explanation = model.explain(pd.DataFrame([instance]))
        if explanation.ruled_out.any():
            continue
        for label in rng.permutation(len(explanation.classes)).tolist():
            yield PosteriorQuestion(
                table, (create_posterior_part(explanation, label),), instance, label, smoothing, explanation
            )


def create_posterior_part(explanation: Breakdown, label: int) -> Part:
    """Return the posterior of the class index `label`, and the result of each common mistake."""

    def normalise(products: FloatArray) -> float:
        return products[label] / products.sum()

    priors, sizes = explanation.priors, explanation.class_frequencies.counts[:, 0]
    likelihoods = np.exp(explanation.log_likelihoods)  # [factor, class]
    models: list[Any] = [factor.model for factor in explanation.factors]
    counts = np.array(
        [model.counts[factor.value_index] for model, factor in zip(models, explanation.factors, strict=True)]
    )
    pseudo_counts = np.array([[model.pseudo_count] for model in models])
    n_values = np.array([[len(model.counts)] for model in models])
    over_all_rows = priors * ((counts + pseudo_counts) / (sizes.sum() + pseudo_counts * n_values)).prod(
        axis=0
    )

    mistakes = {
        Mistake.LIKELIHOODS_OVER_ALL_ROWS: normalise(over_all_rows),
        Mistake.OVER_ALL_ROWS_AND_NOT_NORMALISED: over_all_rows[label],
        Mistake.NO_PRIOR: normalise(likelihoods.prod(axis=0)),
        Mistake.NOT_NORMALISED: np.exp(explanation.log_products[label]),
        Mistake.LIKELIHOOD_ALONE: likelihoods[:, label].prod(),
        Mistake.PRIOR_ALONE: priors[label],
    }
    if len(priors) == 2:
        class_likelihoods = likelihoods[:, [label]]
        mistakes[Mistake.OTHER_CLASS] = explanation.posterior[1 - label]
        mistakes[Mistake.ONE_MINUS_LIKELIHOOD] = normalise(
            priors * np.where(np.arange(2) == label, class_likelihoods, 1 - class_likelihoods).prod(axis=0)
        )
    if pseudo_counts.any() and (unsmoothed := priors * (counts / sizes).prod(axis=0)).any():
        mistakes[Mistake.NO_SMOOTHING] = normalise(unsmoothed)
    return Part("Probability", float(explanation.posterior[label]), mistakes, ROUNDING_TOLERANCE)
