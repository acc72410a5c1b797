"""Selection and comparison of the estimators for smoothing and for numeric attributes."""

from typing import Any

import streamlit as st

from core.figures.bayes.cells import format_posterior
from core.figures.bayes.densities import TEXTBOOK_METHOD, WEKA_METHOD
from core.figures.bayes.descriptions import describe_zero_frequencies, format_predicted_class
from core.figures.bayes.tables import render_estimator_table
from core.figures.markup import tag
from core.formatting import format_list, truncate
from core.models.bayes.explanation import Breakdown
from core.models.bayes.likelihoods import NormalDensities
from core.setup import page_settings
from core.study.study import Study
from pages.views.bayes.common import KIND, get_explanation, update_model_settings
from pages.widgets import session
from pages.widgets.bound_widgets import bind_widget, render_parameter, render_setting
from pages.widgets.text import render_heading, render_note

UNSMOOTHED = "None"
SMOOTHING_PRESETS: dict[str, dict[str, Any]] = {
    UNSMOOTHED: {"smoothing": 0, "smooth_prior": True},
    "+1 on likelihoods (textbook Laplace)": {"smoothing": 1, "smooth_prior": False},
    "+1 on likelihoods and prior (Weka)": {"smoothing": 1, "smooth_prior": True},
}
NUMERIC_METHODS = {"normal": "Rounded (Weka)", "textbook": "Density (textbook)"}
_CUSTOM_SETTINGS = {
    "smoothing": page_settings.BAYES_SMOOTHING,
    "smooth_prior": page_settings.BAYES_SMOOTH_PRIOR,
}


def render_estimator_controls(study: Study) -> None:
    """Draw the smoothing control and, if `study` has normal densities, the density control."""
    with st.container(horizontal=True, gap="small"):
        _render_smoothing_control(study)
        if _has_normal_densities(study):
            bind_widget(
                st.segmented_control,
                "Normal density",
                "numeric convention",
                study.setup.model(KIND).value("numeric"),
                lambda setup, method: update_model_settings(setup, numeric=method),
                options=list(NUMERIC_METHODS),
                format_func={"normal": "Weka", "textbook": "Textbook"}.get,
                required=True,
            )


def _render_smoothing_control(study: Study) -> None:
    """Draw the presets. None is selected if the model's smoothing matches none."""
    model = study.setup.model(KIND)
    current = {name: model.value(name) for name in _CUSTOM_SETTINGS}
    matching_names = (name for name, settings in SMOOTHING_PRESETS.items() if settings == current)
    bind_widget(
        st.segmented_control,
        "Smoothing",
        "convention",
        next(matching_names, None) if current["smoothing"] else UNSMOOTHED,
        lambda setup, name: update_model_settings(setup, **SMOOTHING_PRESETS[name]),
        options=list(SMOOTHING_PRESETS),
        required=True,
        wrap=True,
    )


def describe_result(study: Study) -> str:
    """Return whether the prediction for the instance of `study` depends on the estimator."""
    explanations = _explain_presets(study) | _explain_numeric_methods(study)
    if (
        len(predicted_labels := dict.fromkeys(explanation.ranked[0] for explanation in explanations.values()))
        > 1
    ):
        names = format_list([truncate(study.classes[label]) for label in predicted_labels])
        return f"The prediction depends on the estimator: it varies between {names}."
    by_posterior = sorted(explanations.values(), key=lambda explanation: explanation.posterior.max())
    span = " to ".join(
        dict.fromkeys(
            format_posterior(explanation, explanation.ranked[0])
            for explanation in (by_posterior[0], by_posterior[-1])
        )
    )
    return (
        f"Every estimator predicts {format_predicted_class(explanations[UNSMOOTHED])}, "
        f"with posterior probability {span}."
    )


def render_section(study: Study) -> None:
    """Draw the calculation for the instance of `study` under each estimator."""
    explanations, names = _explain_presets(study), [str(name) for name in study.classes]
    container = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = names[get_explanation(study).ranked[0]]
        name = render_setting(
            st.selectbox, "Class", page_settings.BAYES_CLASS, default, options=names, width=170
        )
        with st.container(width=150):
            pseudo_count = render_parameter(page_settings.BAYES_SMOOTHING)
        on_prior = render_parameter(page_settings.BAYES_SMOOTH_PRIOR)
        new_setup = update_model_settings(study.setup, smoothing=pseudo_count, smooth_prior=on_prior)
        st.button(
            "Use this pseudo-count",
            on_click=session.set_setup,
            args=(new_setup,),
            disabled=new_setup == study.setup,
        )
    container.html(render_estimator_table(explanations, names.index(name)))
    if zeros := describe_zero_frequencies(explanations[UNSMOOTHED]):
        container.html(tag("p.gm-callout", zeros))
    render_note(
        "The pseudo-count is added to each count, and once for each of the attribute's values to the total."
    )
    if by_method := _explain_numeric_methods(study):
        render_heading("Numeric attributes")
        st.html(render_estimator_table(by_method, names.index(name), with_curves=True))
        render_note(f"Both use the model's own smoothing. {WEKA_METHOD} {TEXTBOOK_METHOD}")


def _has_normal_densities(study: Study) -> bool:
    return any(isinstance(factor.model, NormalDensities) for factor in get_explanation(study).factors)


def _explain_numeric_methods(study: Study) -> dict[str, Breakdown]:
    """The instance under each of `NUMERIC_METHODS`. Empty if the model has no normal curve."""
    model, methods = study.setup.model(KIND), NUMERIC_METHODS if _has_normal_densities(study) else {}
    return {
        title: get_explanation(study, model.with_settings(numeric=name)) for name, title in methods.items()
    }


def _add_custom_preset(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    name = f"+{settings['smoothing']:g} on likelihoods{' and prior' * settings['smooth_prior']}"
    return SMOOTHING_PRESETS | {name: settings}


def _explain_presets(study: Study) -> dict[str, Breakdown]:
    custom = {name: study.setup.get_setting(setting) for name, setting in _CUSTOM_SETTINGS.items()}
    model = study.setup.model(KIND)
    return {
        name: get_explanation(study, model.with_settings(**preset))
        for name, preset in _add_custom_preset(custom).items()
    }
