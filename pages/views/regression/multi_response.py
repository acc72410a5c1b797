"""Multi-response linear regression beside logistic: its outputs can lie outside 0 to 1."""

from contextlib import suppress

import streamlit as st

from core.data.encoding import FloatArray
from core.evaluation.inflation import align_results
from core.figures.regression.logistic import (
    is_outside_unit_interval,
    plot_linear_against_logistic,
    render_output_table,
)
from core.figures.regression.terms import render_coefficient_table
from core.figures.regression.traces import MAX_POINTS
from core.figures.style import NEUTRAL, get_class_colour
from core.formatting import format_count, format_number, format_percent, truncate
from core.setup import ModelSetup, page_settings
from core.study.cache import cached
from core.study.evaluator import fit_model, score_training_set
from core.study.instance import get_instance
from core.study.study import Study
from pages.views.regression import common
from pages.widgets import diagnostics, page_shell
from pages.widgets.bound_widgets import (
    render_parameter,
    render_setting,
)
from pages.widgets.chart import render_chart
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.jobs import JobCancelled
from pages.widgets.model_jobs import run_cross_validation, run_fit
from pages.widgets.text import render_note

KIND = "MultiResponse"


def describe_result(study: Study) -> str:
    """Return how many linear outputs on `study` lie outside 0 to 1."""
    run_fit(study, study.setup.model(KIND))
    label = common.get_class_pair(study)[0]
    outputs, name = _get_outputs(study, label), truncate(study.classes[label])
    if not (n_outside := is_outside_unit_interval(outputs).sum()):
        return f"Here linear regression's “probability” of {name} stays within 0 to 1 for every instance."
    span = f"{format_number(outputs.min(), 3)} to {format_number(outputs.max(), 3)}".replace("-", "−")
    rows = format_count(n_outside, "instance")
    return f"The linear “probability” of {name} spans {span}: invalid for {rows}."


def render_section(study: Study) -> None:
    """Draw the outputs and accuracies of linear and logistic regression on `study`."""
    linear, logistic, instance = study.setup.model(KIND), common.get_model(study), get_instance(study).frame()
    label = common.get_class_pair(study)[0]
    explanation, proba = (
        fit_model(study, linear).explain(instance),
        fit_model(study, logistic).declared_proba(instance)[0],
    )
    outputs, logistic_proba = (
        _get_outputs(study, label),
        score_training_set(study, logistic).as_classification().proba[:, label],
    )
    name = truncate(study.classes[label], 18)
    chart = plot_linear_against_logistic(
        outputs, logistic_proba, (explanation.totals[label], proba[label]), name
    )
    render_chart(chart, "straight-line", "Each instance's probability by linear and by logistic regression")
    st.html(render_output_table(study.classes, explanation, proba))
    render_note(
        "Multi-response linear regression fits each class's 0/1 indicator, and predicts the largest output. ",
        f"The dots are {'' if len(outputs) <= MAX_POINTS else 'a sample of '}the training instances.",
    )
    with st.container(horizontal=True), page_shell.catch_input_errors("held out"):
        models = {"Linear": linear, "Logistic": logistic}
        results = {}
        for title, model in models.items():
            with suppress(JobCancelled):
                results[title] = run_cross_validation(study, model)
        for title, result in zip(results, align_results(list(results.values())), strict=True):
            with st.container():
                st.metric(f"{title}: cross-validated accuracy", format_percent(result.primary_metric))
                diagnostics.show_weka_score(result)
    if render_parameter(page_settings.REGRESSION_LINE_TERMS):
        indices = common.select_visible_terms(explanation.equations, label)
        st.html(
            render_coefficient_table(
                explanation.equations, label, indices, (NEUTRAL, get_class_colour(label))
            )
        )


def render_side_column(study: Study) -> None:
    """Draw the class menu and the instance editor for `study`."""
    labels_by_name, default = (
        common.get_non_empty_classes(study),
        str(study.classes[common.get_class_pair(study)[0]]),
    )
    render_setting(
        st.selectbox, "Probability of", page_settings.REGRESSION_CLASS, default, options=list(labels_by_name)
    )
    render_instance_editor(study)


def _get_outputs(study: Study, label: int) -> FloatArray:
    return _compute_outputs(study, study.setup.model(KIND))[:, label]


@cached
def _compute_outputs(study: Study, model: ModelSetup) -> FloatArray:
    return fit_model(study, model).raw_outputs(study.encoded_dataset.X)[
        study.encoded_dataset.target.get_labelled_rows()
    ]
