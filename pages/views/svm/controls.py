"""The controls of the Support vector machine page."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.parameters import list_active, resolve_settings
from core.setup import page_settings
from core.study.study import Study
from core.study.support_vectors import LabelPair, rank_classes, suggest_axes
from pages.widgets.bound_widgets import render_model_control, render_setting, render_settings_menu
from pages.widgets.model_settings import render_agreement_note

VISIBLE_PARAMETERS = ("kernel", "cost", "degree", "gamma")


def render_machine_controls(study: Study, has_visible_parameters: bool = True) -> DeltaGenerator:
    """Draw the active parameters of the SVM of `study`: all in a menu, unless `has_visible_parameters`.

    Return the container for the score.
    """
    model = study.setup.model("SVM")
    active = list_active(model.parameters, resolve_settings(model.parameters, dict(model.settings)))

    def render_controls(is_visible: bool) -> None:
        for parameter in active:
            if (has_visible_parameters and parameter.name in VISIBLE_PARAMETERS) == is_visible:
                render_model_control(model, parameter)

    render_controls(is_visible=True)
    score_container = st.container()
    render_agreement_note(model)
    label = "More settings" if has_visible_parameters else "Settings"
    render_settings_menu("svm settings", lambda: render_controls(is_visible=False), label)
    return score_container


def select_classes(study: Study, preferred_labels: Sequence[int] = ()) -> LabelPair:
    """Draw the menus of the two classes, if there are more, and return their labels in ascending order.

    The defaults are the first of `preferred_labels`, or else the largest classes of `study`.
    """
    ranked = rank_classes(study)
    if len(ranked) == 2:
        return min(ranked), max(ranked)
    labels = {str(study.classes[label]): label for label in sorted(ranked)}
    defaults = [str(study.classes[label]) for label in preferred_labels or ranked if label in ranked]
    first = render_setting(st.selectbox, "Class", page_settings.SVM_CLASS, defaults[0], options=list(labels))
    second = render_setting(
        st.selectbox,
        "Against",
        page_settings.SVM_OTHER_CLASS,
        next(name for name in defaults if name != first),
        options=[name for name in labels if name != first],
    )
    return min(labels[first], labels[second]), max(labels[first], labels[second])


def select_axes(study: Study, labels: LabelPair) -> tuple[str, ...]:
    """Draw the menus of two attributes of `study`, by default the best pair for the classes `labels`."""
    names, defaults = (
        [column.name for column in study.encoded_dataset.table.columns],
        suggest_axes(study, labels),
    )
    x = render_setting(st.selectbox, "Across", page_settings.SVM_X, defaults[0], options=names)
    y_default = next(name for name in reversed(defaults) if name != x)
    y_options = [name for name in names if name != x]
    return x, render_setting(st.selectbox, "Up", page_settings.SVM_Y, y_default, options=y_options)
