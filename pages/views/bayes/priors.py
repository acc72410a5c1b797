"""Custom priors. They apply on every page, for this dataset and target only."""

from functools import partial

import streamlit as st

from core.figures.bayes.cells import format_posterior
from core.figures.bayes.descriptions import describe_prediction, format_predicted_class
from core.figures.bayes.tables import render_priors_table
from core.formatting import truncate
from core.models.bayes.explanation import Breakdown
from core.models.bayes.priors import PRIORS, get_prior_weights, replace_prior_weights
from core.setup import Setup, page_settings
from core.study.study import Study
from pages.views.bayes.common import KIND, get_explanation, update_model_settings
from pages.widgets import session
from pages.widgets.bound_widgets import (
    bind_widget,
    paginate,
)
from pages.widgets.text import escape_markdown, render_note

MAX_FIELDS = 24


def describe_result(study: Study) -> str:
    """Return the effect of any custom priors on the prediction for the instance of `study`."""
    current, estimated = get_explanation(study), _explain_estimated_priors(study)
    if not current.has_custom_priors:
        return describe_prediction(current, study.target_name, "With the estimated priors, Naive Bayes")
    label = current.ranked[0]
    change = "stays" if label == estimated.ranked[0] else "changes to"
    before, after = (format_posterior(explanation, label) for explanation in (estimated, current))
    return (
        f"With custom priors the prediction {change} {format_predicted_class(current)}: "
        f"posterior {after}, against {before}."
    )


def render_section(study: Study) -> None:
    """Draw a weight field for each class of `study`, and the resulting posteriors."""
    current, estimated, classes = get_explanation(study), _explain_estimated_priors(study), study.classes
    custom_weights = get_prior_weights(study.setup.model(KIND).value("priors"), classes)
    weights = (
        [float(f"{percent:.4g}") for percent in 100 * estimated.priors]
        if custom_weights is None
        else custom_weights.tolist()
    )

    targets = study.target, study.source.target  # Streamlit retains callbacks, which must not hold the study

    def apply_weights(setup: Setup, new_weights: list[float] | None) -> Setup:
        priors = replace_prior_weights(setup.model(KIND).value("priors"), classes, new_weights)
        return update_model_settings(setup, priors=priors).with_priors_for(*targets)

    def edit(label: int, setup: Setup, weight: float) -> Setup:
        return apply_weights(setup, [*weights[:label], weight, *weights[label + 1 :]])

    render_note(
        PRIORS.help,
        " Only the weights' proportions matter. They apply on every page, for this target.",
    )
    labels = paginate(range(len(classes)), MAX_FIELDS, page_settings.BAYES_PRIORS_OFFSET, "Classes")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label in labels:
            title = f"Weight of {escape_markdown(truncate(classes[label], 14))}"
            options = {"min_value": 0.0, "step": 5.0, "format": "%g", "width": 160}
            bind_widget(
                st.number_input, title, f"prior {label}", weights[label], partial(edit, label), **options
            )
        uniform_setup = apply_weights(study.setup, [100.0 * has_rows for has_rows in current.has_rows])
        st.button("Make equal", on_click=session.set_setup, args=(uniform_setup,))
        estimated_setup = apply_weights(study.setup, None)
        st.button(
            "Estimate from the data",
            on_click=session.set_setup,
            args=(estimated_setup,),
            disabled=custom_weights is None,
        )
    st.html(render_priors_table(estimated, current, labels))


def _explain_estimated_priors(study: Study) -> Breakdown:
    return get_explanation(study, study.setup.model(KIND).with_settings(priors=None))
