"""Tables of the fitted model, and of one instance under several estimators."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.figures.bayes.calculation_table import select_strongest_factors
from core.figures.bayes.cells import (
    format_condition,
    format_posterior,
    render_class_heading,
    render_factor_button,
    render_frequency_cell,
    render_likelihood_cell,
    render_prior_cell,
)
from core.figures.bayes.densities import describe_rounding, is_rounded
from core.figures.markup import Html, join_html, row, table, tag
from core.formatting import format_from_log, format_number, format_probability, format_quantity, truncate
from core.models.bayes.explanation import Breakdown, Factor
from core.models.bayes.likelihoods import Frequencies, NormalDensities
from core.models.bayes.textbook import TextbookDensities

MAX_VALUES = 20


def render_model_tables(
    explanation: Breakdown, indices: Sequence[int], labels: Sequence[int], value_indices: Sequence[int]
) -> Html:
    """Return the prior and a table for each attribute in `indices`, for the classes in `labels`.

    An attribute with more than `MAX_VALUES` values shows only `value_indices`.
    """
    headings = [render_class_heading(explanation, label) for label in labels]
    priors = row(
        "All instances",
        *(render_factor_button(render_prior_cell(explanation, label), None, label) for label in labels),
    )
    tables = [table(["Prior", *headings], [priors])]
    for index in indices:
        factor = explanation.factors[index]
        if isinstance(factor.model, Frequencies):
            rows = _render_frequency_rows(explanation, index, factor.model, labels, value_indices)
        else:
            rows = _render_density_rows(explanation, index, labels)
        tables.append(table([truncate(factor.column.name), *headings], rows))
    return tag("div.gm-model" + ".gm-narrow" * (len(labels) < 3), *tables)


def _render_frequency_rows(
    explanation: Breakdown,
    index: int,
    model: Frequencies,
    labels: Sequence[int],
    value_indices: Sequence[int],
) -> list[Html]:
    factor = explanation.factors[index]
    names = model.get_value_names(factor.column)
    visible_indices = (
        range(len(names))
        if len(names) <= MAX_VALUES
        else [value_index for value_index in value_indices if value_index < len(names)]
    )
    rows = [
        row(
            truncate(names[value_index]),
            *(
                render_factor_button(
                    render_frequency_cell(model, value_index, label), index, label, value_index
                )
                for label in labels
            ),
            classes=".gm-result" * (value_index == factor.value_index),
        )
        for value_index in visible_indices
    ]
    if n_others := len(names) - len(visible_indices):
        others = np.delete(model.counts, list(visible_indices), axis=0).sum(axis=0)
        rows.append(row(f"{n_others:,} other values", *(format_quantity(others[label]) for label in labels)))
    return rows


def _render_density_rows(explanation: Breakdown, index: int, labels: Sequence[int]) -> list[Html]:
    model = explanation.factors[index].model
    assert not isinstance(model, Frequencies)
    if isinstance(model, NormalDensities):
        parameters = {"Mean": model.means, "Standard deviation": model.deviations}
    else:
        parameters = {"Kernel standard deviation": model.deviations}
    rows = [
        row(name, *(format_number(values[label], 6) if model.n_rows[label] else "none" for label in labels))
        for name, values in parameters.items()
    ]
    counts = (render_factor_button(format_quantity(model.n_rows[label]), index, label) for label in labels)
    if not isinstance(model, TextbookDensities):
        rows.append(row("Step (Weka's precision)", *[format_number(model.precision, 6)] * len(labels)))
    return [*rows, row("Instances with a value", *counts)]


def render_estimator_table(
    explanations: Mapping[str, Breakdown], label: int, with_curves: bool = False
) -> Html:
    """Return a column for each of `explanations`, by title, and a row for each factor of class `label`.

    `with_curves` shows each normal density's parameters, and any rounding of the value.
    """

    def render_factor(explanation: Breakdown, factor: Factor) -> Html:
        rounding = describe_rounding(factor, [label]) if is_rounded(factor) else ""
        prefix = rounding and tag("small.gm-muted.gm-curve", f"{rounding}; ")
        return join_html([prefix, render_likelihood_cell(explanation, factor, label)])

    first, variants = next(iter(explanations.values())), explanations.values()
    runner_up = next(other for other in first.ranked if other != label)
    indices = select_strongest_factors(first, [label, runner_up], max_count=7)
    rows = [row("Prior", *(render_prior_cell(variant, label) for variant in variants))]
    for index in indices:
        cells = (render_factor(variant, variant.factors[index]) for variant in variants)
        rows.append(row(f"× {format_condition(first.factors[index])}", *cells))
    if n_others := len(first.factors) - len(indices):
        others = (np.delete(variant.log_likelihoods[:, label], indices).sum() for variant in variants)
        rows.append(row(f"× {n_others:,} weaker likelihoods", *map(format_from_log, others)))
    other_log_products = (np.logaddexp.reduce(np.delete(variant.log_products, label)) for variant in variants)
    other_classes = truncate(first.classes[runner_up]) if len(first.classes) == 2 else "the others"
    rows += [
        row(
            "= Product",
            *(format_from_log(variant.log_products[label]) for variant in variants),
            classes=".gm-total",
        ),
        row(f"Product for {other_classes}", *map(format_from_log, other_log_products)),
        row(
            f"Posterior of {truncate(first.classes[label])}",
            *("0 ÷ 0" if variant.all_ruled_out else format_posterior(variant, label) for variant in variants),
            classes=".gm-result",
        ),
        row("Prediction", *(render_class_heading(variant, variant.ranked[0]) for variant in variants)),
    ]
    return table(
        [render_class_heading(first, label), *explanations],
        rows,
        ".gm-conventions" + ".gm-with-curves" * with_curves,
    )


def render_priors_table(estimated: Breakdown, current: Breakdown, labels: Sequence[int]) -> Html:
    """Return the prior and posterior of each class in `labels`, under `estimated` and `current` priors."""

    def render_bar(value: float) -> Html:
        gauge = tag("span.gm-prior-bar", tag("i", style=f"width:{value:.1%}"))
        return join_html([format_probability(value), gauge])

    rows = [
        row(
            render_class_heading(current, label),
            *map(render_bar, (estimated.priors[label], estimated.posterior[label])),
            *map(render_bar, (current.priors[label], current.posterior[label])),
        )
        for label in labels
    ]
    return table(["", "Estimated prior", "→ Posterior", "Custom prior", "→ Posterior"], rows)
