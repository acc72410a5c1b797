"""Text descriptions of a Bayesian prediction."""

from math import isclose

import numpy as np

from core.data.encoding import FloatArray
from core.figures.bayes.cells import format_attribute_value, format_condition, format_posterior
from core.formatting import format_count, format_list, format_number, format_quantity, truncate
from core.models.bayes.explanation import Breakdown, CountedRows, Factor
from core.models.bayes.likelihoods import Frequencies, NormalDensities
from core.models.bayes.textbook import TextbookDensities


def format_predicted_class(explanation: Breakdown) -> str:
    """Return the truncated name of the class that `explanation` predicts."""
    return truncate(explanation.classes[explanation.ranked[0]])


def describe_prediction(explanation: Breakdown, target: str, model: str = "Naive Bayes") -> str:
    """Return a sentence with the prediction of `target` by the model named `model`, and its posterior."""
    first, second = explanation.posterior[explanation.ranked[:2]]
    prediction = f"{truncate(target)} = {format_predicted_class(explanation)}"
    if explanation.all_ruled_out:
        return f"Every class has a zero likelihood, so {model} falls back on the prior: {prediction}."
    tie = ": a tie, which goes to the first class" if first - second < 1e-12 else ""
    posterior = format_posterior(explanation, explanation.ranked[0])
    return f"{model} predicts {prediction}, with posterior probability {posterior}{tie}."


def describe_zero_frequencies(explanation: Breakdown) -> str:
    """Describe the zero frequencies that give a non-empty class a product of 0, or return ""."""
    zeros = np.array([factor.rules_out for factor in explanation.factors]) & explanation.has_rows
    zero_labels = np.flatnonzero(zeros.any(axis=0))
    causes = [
        f"no {truncate(explanation.classes[label])} instance has "
        + format_condition(explanation.factors[zeros[:, label].argmax()])
        for label in zero_labels[:2]
    ]
    if not causes:
        return ""
    causes += ["and so on"] * (len(zero_labels) > 2)
    if explanation.all_ruled_out:
        return f"Zero frequencies make every product 0: {'; '.join(causes)}. Smoothing fixes that."
    names = format_list([truncate(explanation.classes[label]) for label in zero_labels], 3)
    return (
        f"A zero frequency gives {names} a posterior of 0, whatever the other values are: "
        f"{'; '.join(causes)}."
    )


def describe_counted_instances(
    explanation: Breakdown, factor: Factor, label: int, rows: CountedRows, weights: FloatArray
) -> str:
    """Describe the training `rows` from which `factor` was estimated for class `label`.

    `weights` holds the weight of each training instance.
    """
    name, model = truncate(explanation.classes[label]), factor.model
    parent = f" and {format_attribute_value(factor.parent)}" if factor.parent else ""
    denominator_weight = float(weights[rows.denominator].sum())
    has_missing = factor.imputed_index is None and not isclose(
        denominator_weight, explanation.class_frequencies.counts[label, 0]
    )
    qualifier = f" and a value for {truncate(factor.column.name)}" if has_missing else parent
    denominator_text = f"{format_count(denominator_weight, 'instance')} with class {name}{qualifier}"
    if isinstance(model, Frequencies):
        n_matching = float(weights[rows.numerator].sum())
        value_text = format_attribute_value(factor)
        imputation_note = "" if factor.imputed_index is None else " A missing value is imputed with the mode."
        return (
            f"Of the {denominator_text}, "
            f"{format_quantity(n_matching)} {'has' if n_matching == 1 else 'have'} "
            f"{value_text}.{imputation_note}"
        )
    if not model.n_rows[label]:
        return f"There are {denominator_text}, so no density could be fitted."
    if isinstance(model, TextbookDensities):
        mean, deviation = format_number(model.means[label]), format_number(model.deviations[label])
        return f"The {denominator_text} have mean {mean} and standard deviation {deviation}."
    if isinstance(model, NormalDensities):
        return (
            f"The {denominator_text} have mean {format_number(model.means[label])} and standard deviation "
            f"{format_number(model.deviations[label])}, once rounded to steps of "
            f"{format_number(model.precision)} as in Weka."
        )
    return (
        f"Each of the {denominator_text} has a normal kernel, "
        f"with standard deviation {format_number(model.deviations[label])}."
    )
