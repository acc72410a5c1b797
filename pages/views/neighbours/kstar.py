"""KStar: the highest-weighted instances, the blend, and the missing-value modes."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.figures.neighbours.parameter_sweeps import plot_blend_sweep, render_missing_modes
from core.figures.neighbours.rows import format_weight_percent, render_kstar_neighbours
from core.figures.what_if.predictions import (
    describe_prediction,
    describe_tie,
    get_predicted_label,
    render_probability_bar,
)
from core.formatting import format_count, format_list, format_number, truncate
from core.models.neighbours.kstar import MISSING, Influence
from core.setup import ModelSetup
from core.study.cache import cached
from core.study.instance import Instance, get_row_values
from core.study.study import Study
from core.what_if.parameter_sweeps import explain_by_setting
from pages.views.neighbours import controls
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

LISTED_NEIGHBOUR_COUNT = 7
BLENDS = (0, 1, 2, 5, *range(10, 101, 10))


def render_neighbours(study: Study, query: Instance) -> str:
    """Draw the training instances with the highest weights for `query`."""
    explanation = controls.fit_for_query(study, study.setup.model("KStar"), query).explain(
        query.frame(), LISTED_NEIGHBOUR_COUNT
    )
    rows = [get_row_values(study.encoded_dataset.table, row) for row in explanation.rows]
    st.html(render_probability_bar(explanation.classes, explanation.proba))
    st.html(render_kstar_neighbours(explanation, query.values, rows))
    render_note(
        "Each factor is the probability of transforming the query's value into the neighbour's, "
        "with the best match as 1. "
        f"A weight is a product divided by the sum of all {explanation.n_rows:,} products."
    )
    if missing_names := [truncate(name) for name, value in query.values.items() if value is None]:
        render_note(
            f"The query has no {format_list(missing_names)}. As in Weka, later factors are raised to a power."
        )
    return describe_prediction("KStar", study.target_name, explanation.classes, explanation.proba)


def render_blend_sweep(study: Study, query: Instance) -> str:
    """Plot the prediction for `query` against the blend."""
    selected = study.setup.model("KStar").value("blend")
    by_blend = _explain_by_value(study, query, "blend", BLENDS)
    if selected not in by_blend:
        by_blend = dict(sorted((by_blend | _explain_by_value(study, query, "blend", (selected,))).items()))
    render_chart(
        plot_blend_sweep(by_blend, selected),
        "blend",
        "The effective number of instances and the probabilities, by blend",
    )
    render_note(
        "At 0 only the nearest neighbours count. Towards 100 all do, and the probabilities approach the "
        "class priors. The effective number is (Σ weight)² / Σ weight²."
    )
    current = by_blend[selected]
    effective_count = f"{format_number(round(current.effective_count, 1), 3)} of {current.n_rows:,} instances"
    prediction = (
        f"{truncate(study.target_name)} = {truncate(current.classes[get_predicted_label(current.proba)])}"
    )
    tie = describe_tie(current.classes, current.proba)
    return f"At blend {selected:g}%, in effect {effective_count} vote, and predict {prediction}{tie}."


def render_missing_values(study: Study, query: Instance) -> str:
    """Draw the prediction for `query` under each missing-value mode."""
    selected = study.setup.model("KStar").value("missing")
    by_mode = _explain_by_value(study, query, "missing", tuple(option.value for option in MISSING.options))
    current = by_mode[selected]
    st.html(render_missing_modes(by_mode, selected))
    if not current.n_incomplete:
        render_note(
            "To see them differ, empty some cells on the Data page, or select a dataset with missing values."
        )
        return "No training instance is missing a value that the query has, so the four modes agree."
    render_note(
        "The modes are about the training set. A value missing from the query is skipped in all four."
    )
    is_singular = current.n_incomplete == 1
    return (
        f"{format_count(current.n_incomplete, 'instance')} {'is' if is_singular else 'are'} missing "
        "a value that "
        f"the query has, and get{'s' * is_singular} "
        f"{format_weight_percent(current.incomplete_fraction)} of the weight."
    )


def _explain_by_value(
    study: Study, query: Instance, setting: str, values: Sequence[Any]
) -> dict[Any, Influence]:
    """Explain `query` for each of `values` of `setting`. The cache key ignores the current value."""
    model = study.setup.model("KStar").with_settings(**{setting: values[0]})
    explanations = _explain(study, model, query, controls.get_excluded_row(study, query), setting, values)
    return dict(zip(values, explanations, strict=True))


@cached
def _explain(
    study: Study,
    model: ModelSetup,
    query: Instance,
    excluded_row: int | None,
    setting: str,
    values: Sequence[Any],
) -> list[Influence]:
    return explain_by_setting(
        controls.fit_excluding(study, model, excluded_row), query.frame(), setting, values
    )
