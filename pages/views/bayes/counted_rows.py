"""The dialog of the training instances from which a clicked factor was estimated."""

import numpy as np
import streamlit as st

from core.data.encoding import BoolArray
from core.figures.bayes.cells import render_likelihood_cell, render_prior_cell
from core.figures.bayes.densities import is_rounded, render_density_formula
from core.figures.bayes.descriptions import describe_counted_instances
from core.figures.markup import Html, tag
from core.formatting import format_count, truncate
from core.models.bayes.explanation import Breakdown, Factor
from core.models.bayes.likelihoods import Frequencies, NormalDensities
from core.setup import page_settings
from core.study.study import Study
from pages.widgets import session
from pages.widgets.clickable import render_clickable_html
from pages.widgets.dataframe import render_dataframe
from pages.widgets.text import render_note

MAX_ROWS = 1000
MAX_COLUMNS = 30


def render_factors(study: Study, explanation: Breakdown, markup: Html) -> None:
    """Draw `markup`, whose buttons are the factors of `explanation`. Call it once on a page."""
    data = study.setup.dataset, study.target
    render_clickable_html(markup, "factors", lambda *indices: _select_factor((*data, *indices)))
    match study.setup.get_setting(page_settings.BAYES_FACTOR):
        case [dataset, target, index, label, value_index] if (dataset, target) == data and label < len(
            explanation.classes
        ):
            if index is None:
                _show_prior(study, explanation, label)
            elif index < len(explanation.factors):
                _show_factor(study, explanation, explanation.factors[index], label, value_index)


def _select_factor(selection: object = None) -> None:
    session.set_setup(session.get_setup().with_setting(page_settings.BAYES_FACTOR, selection))


def _show_prior(study: Study, explanation: Breakdown, label: int) -> None:
    labels = study.encoded_dataset.y(study.encoded_dataset.table.get_all_rows()).cat.codes.to_numpy()
    name, is_in_class = truncate(explanation.classes[label]), labels == label
    sentence = (
        f"Of the {format_count((labels >= 0).sum(), 'instance')} with a class, "
        f"{is_in_class.sum():,} are {name}."
    )
    _show_dialog(
        study, _render_summary(render_prior_cell(explanation, label), sentence), labels >= 0, is_in_class, []
    )


def _show_factor(
    study: Study, explanation: Breakdown, factor: Factor, label: int, value_index: int | None
) -> None:
    if isinstance(factor.model, Frequencies):
        if value_index is not None and value_index < len(factor.model.counts):
            factor = factor.with_value_index(value_index)
        if factor.value_index is None:
            return
    dataset = study.encoded_dataset
    rows = factor.counted_rows(dataset.X, dataset.y(dataset.table.get_all_rows()), explanation.classes[label])
    names = [node.column.name for node in (factor, factor.parent) if node]
    cell = Html() if factor.likelihoods is None else render_likelihood_cell(explanation, factor, label)
    summary = _render_summary(
        cell,
        describe_counted_instances(
            explanation, factor, label, rows, dataset.table.fill_weights(dataset.table.get_all_rows())
        ),
    )
    if isinstance(factor.model, NormalDensities) and cell and factor.model.n_rows[label]:
        legend = (
            tag("small.gm-muted", "Φ is the standard normal distribution function.")
            if is_rounded(factor)
            else ""
        )
        summary = tag("div", summary, render_density_formula(factor, label), legend)
    _show_dialog(study, summary, rows.denominator, rows.numerator, names)


def _render_summary(cell: Html, sentence: str) -> Html:
    return tag("p.gm-counted", tag("b", cell), tag("span", sentence))


@st.dialog("Training instances counted", width="medium", on_dismiss=_select_factor)
def _show_dialog(
    study: Study, summary: Html, denominator: BoolArray, numerator: BoolArray, leading_columns: list[str]
) -> None:
    st.html(summary)
    row_indices = np.concatenate([np.flatnonzero(numerator), np.flatnonzero(denominator & ~numerator)])[
        :MAX_ROWS
    ]
    table = study.preparation.result.weighted_table
    names = [*dict.fromkeys([study.target_name, *leading_columns, *table.columns])][:MAX_COLUMNS]
    rows = table.iloc[row_indices][names]
    marks = np.where(numerator[row_indices], "✓", "\u2003")
    rows.index = [f"{mark} row {index + 1:,}" for mark, index in zip(marks, row_indices, strict=True)]
    render_dataframe(rows, 353)
    if denominator.sum() > MAX_ROWS:
        render_note(
            f"The first {MAX_ROWS:,} of {denominator.sum():,} instances, with the counted ones first."
        )
