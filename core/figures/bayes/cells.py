"""Cells shared by the Bayes tables: conditions, fractions and clickable values."""

import json
from collections.abc import Sequence

import numpy as np

from core.figures.bayes.densities import describe_rounding, format_density_operands, is_at_minimum, is_rounded
from core.figures.markup import Html, fraction, join_html, swatch, tag
from core.figures.precision import format_operands, get_tolerance
from core.figures.style import get_class_colour
from core.formatting import (
    format_from_log,
    format_number,
    format_probability,
    format_quantity,
    format_weight,
    truncate,
)
from core.models.bayes.explanation import Breakdown, Factor
from core.models.bayes.likelihoods import Bins, Frequencies, NormalDensities


def format_condition(factor: Factor) -> str:
    """Return "attribute = value" for `factor`, followed by its parent's condition, if any."""
    parent_condition = f", given {format_attribute_value(factor.parent)}" if factor.parent else ""
    return format_attribute_value(factor) + parent_condition


def format_attribute_value(factor: Factor) -> str:
    """Return "attribute = value" for `factor`, without its parent."""
    name = truncate(factor.column.name)
    if factor.value_index is None or not isinstance(factor.model, Frequencies):
        return f"{name} missing" if np.isnan(factor.value) else f"{name} = {factor.value:.10g}"
    value_name = truncate((factor.model.get_value_names(factor.column) or ["missing"])[factor.value_index])
    if np.isnan(factor.value) and factor.imputed_index is not None:
        return f"{name} missing, imputed as {value_name}"
    if not isinstance(factor.model, Bins):
        return f"{name} = {value_name}"
    return f"{name} {value_name}" if len(factor.model.cuts) else f"{name} in its only bin"


def format_posterior(explanation: Breakdown, label: int) -> str:
    """Format the posterior of class `label`.

    It is 0 or 1 only because of a zero likelihood, never from floating-point rounding.
    """
    value, logs = explanation.posterior[label], explanation.log_products
    if value < 1e-5 and not explanation.all_ruled_out:
        return format_from_log(logs[label] - np.logaddexp.reduce(logs))
    return format_probability(min(value, 1 - 1e-12) if (~explanation.ruled_out).sum() > 1 else value)


def render_class_heading(explanation: Breakdown, label: int) -> Html:
    """Return the name and colour swatch of class `label`."""
    return swatch(get_class_colour(label), explanation.classes[label])


def render_prior_cell(explanation: Breakdown, label: int) -> Html:
    """Return the prior of class `label`, as a fraction unless the priors are custom."""
    if explanation.has_custom_priors:
        return join_html([tag("small.gm-muted", "custom"), render_probability(explanation.priors[label])])
    return render_frequency_cell(explanation.class_frequencies, label, 0)


def render_likelihood_cell(explanation: Breakdown, factor: Factor, label: int) -> Html:
    """Return the likelihood of `factor` given class `label`, with its counts or density parameters."""
    model = factor.model
    if factor.likelihoods is None:
        return render_value_cell(tag("span.gm-muted", "skipped"))
    if isinstance(model, Frequencies):
        return render_frequency_cell(model, factor.value_index or 0, label)
    if not explanation.has_rows[label]:
        description = "no instances, so no density"
    elif not model.n_rows[label]:
        description = "all missing: a spike at 0"
    elif isinstance(model, NormalDensities):
        operands = format_density_operands(factor, label)
        description = join_html(
            [tag("span", f"μ {operands.mean},"), " ", tag("span", f"σ {operands.deviation}")]
        )
    else:
        description = f"{format_quantity(model.n_rows[label])} kernels"
    result: list[object] = [f"→ {format_number(factor.likelihoods[label])}"]
    if is_at_minimum(factor, label):
        result.append(tag("small.gm-muted.gm-beneath", "the minimum"))
    return join_html([tag("small.gm-muted.gm-curve", description), render_value_cell(join_html(result))])


def render_condition(factor: Factor, labels: Sequence[int]) -> Html:
    """Return the row heading of `factor`, with Weka's rounding to the digits that `labels` need."""
    rounding = describe_rounding(factor, list(labels)) if is_rounded(factor) else ""
    return join_html(
        [f"× {format_condition(factor)}", rounding and tag("small.gm-muted.gm-beneath", f" {rounding}")]
    )


def render_frequency_cell(model: Frequencies, value_index: int, label: int) -> Html:
    """Return the smoothed relative frequency in `model` of value `value_index` in class `label`."""
    value, counts = (
        model.compute_probabilities()[value_index, label],
        (model.counts[value_index, label], model.counts[:, label].sum()),
    )
    numerator, denominator = map(format_quantity, counts)
    if counts[0] % 1 or counts[1] % 1:  # weighted instances
        numerator, denominator = format_operands(
            lambda count, total: (
                (count + model.pseudo_count) / (total + model.pseudo_count * len(model.counts))
            ),
            counts,
            get_tolerance(format_number(value)),
            2,
            format_weight,
        )
    if model.pseudo_count:
        numerator, denominator = (
            f"{numerator} + {model.pseudo_count:g}",
            f"{denominator} + {model.pseudo_count * len(model.counts):g}",
        )
    if not model.compute_totals()[label]:
        return join_html(
            [fraction(numerator, denominator), render_value_cell(f"taken as {format_number(value)}")]
        )
    return join_html([fraction(numerator, denominator), render_probability(value)])


def render_probability(value: float) -> Html:
    """Return "= `value`", highlighted if it is 0."""
    return render_value_cell(f"= {format_number(value)}" if value else tag("span.gm-alert", "= 0"))


def render_value_cell(content: object) -> Html:
    """Return `content` in the style of a numeric result."""
    return tag("span.gm-value", content)


def render_factor_button(
    content: object, column: int | None, label: int, value_index: int | None = None
) -> Html:
    """Return `content` as a button that reports `[column, label, value_index]`.

    `column` is None for the prior, and `value_index` is None for the instance's value.
    """
    selection = json.dumps([column, label, value_index])
    return tag(
        "button.gm-pick", content, type="button", data_pick=selection, title="Show the instances counted"
    )
