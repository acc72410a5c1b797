"""The posterior calculation for one instance, as a table."""

from collections.abc import Sequence

import numpy as np

from core.figures.bayes.cells import (
    format_posterior,
    render_class_heading,
    render_condition,
    render_factor_button,
    render_likelihood_cell,
    render_prior_cell,
    render_value_cell,
)
from core.figures.markup import Html, fraction, join_html, row, table
from core.figures.precision import format_normalisation
from core.formatting import format_from_log
from core.models.bayes.explanation import Breakdown

MAX_CLASSES = 3
MAX_FACTORS = 8


def list_top_classes(explanation: Breakdown) -> list[int]:
    """Return the labels of the most probable classes in `explanation`, in declared order."""
    return sorted(explanation.ranked[:MAX_CLASSES])


def render_calculation_table(explanation: Breakdown, labels: Sequence[int], show_all: bool = False) -> Html:
    """Return a table with a column for each class in `labels` and a row for each factor of `explanation`.

    Unless `show_all`, the least discriminative factors are combined in one row.
    """
    indices = (
        list(range(len(explanation.factors))) if show_all else select_strongest_factors(explanation, labels)
    )
    rows = [
        row(
            "Prior",
            *(render_factor_button(render_prior_cell(explanation, label), None, label) for label in labels),
        )
    ]
    for index in indices:
        factor = explanation.factors[index]
        cells = [render_likelihood_cell(explanation, factor, label) for label in labels]
        if factor.likelihoods is not None:
            cells = [
                render_factor_button(cell, index, label) for cell, label in zip(cells, labels, strict=True)
            ]
        rows.append(row(render_condition(factor, labels), *cells))
    if n_others := len(explanation.factors) - len(indices):
        other_logs = np.delete(explanation.log_likelihoods, indices, axis=0).sum(axis=0)
        cells = [render_value_cell(format_from_log(other_logs[label])) for label in labels]
        rows.append(row(f"× {n_others:,} weaker likelihoods", *cells))

    products, total = format_normalisation(explanation.log_products, labels)
    rows.append(row("= Product", *map(render_value_cell, products), classes=".gm-total"))
    posterior_cells = [render_value_cell(f"= {format_posterior(explanation, label)}") for label in labels]
    if explanation.all_ruled_out:
        rows.append(row("0 ÷ 0, so posterior = prior", *posterior_cells, classes=".gm-result"))
    else:
        quantifier = "the" if len(labels) == len(explanation.classes) else f"all {len(explanation.classes)}"
        cells = [
            join_html([fraction(product, total), posterior_cell])
            for product, posterior_cell in zip(products, posterior_cells, strict=True)
        ]
        rows.append(row(f"Posterior: ÷ sum of {quantifier} products", *cells, classes=".gm-result"))
    header = ["", *(render_value_cell(render_class_heading(explanation, label)) for label in labels)]
    return table(header, rows, ".gm-calculation" + ".gm-compact" * (len(labels) > 2))


def select_strongest_factors(
    explanation: Breakdown, labels: Sequence[int], max_count: int = MAX_FACTORS
) -> list[int]:
    """Return the indices of the factors of `explanation` that best discriminate between `labels`.

    Of more than `max_count` factors, `max_count - 1` are selected, those with a zero likelihood first.
    """
    if len(explanation.factors) <= max_count:
        return list(range(len(explanation.factors)))
    logs = explanation.log_likelihoods[
        :, [label for label in labels if explanation.has_rows[label]] or labels
    ]
    is_zero = np.isneginf(logs)
    spreads = np.where(is_zero.any(axis=1), np.inf, np.ptp(np.where(is_zero, 0, logs), axis=1))
    return sorted(np.argsort(-spreads, kind="stable")[: max_count - 1].tolist())
