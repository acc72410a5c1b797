"""Shared by the sections: the instance's explanation, and the selection of classes to show."""

from typing import Any

import streamlit as st

from core.figures.bayes.calculation_table import MAX_CLASSES, list_top_classes
from core.models.bayes.explanation import Breakdown
from core.setup import ModelSetup, Setup, page_settings
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.instance import Instance, get_instance
from core.study.study import Study
from pages.widgets.bound_widgets import (
    render_setting,
)

KIND = "NaiveBayes"


def get_explanation(study: Study, model: ModelSetup | None = None) -> Breakdown:
    """Explain the instance of `study` with `model`, by default its Naive Bayes."""
    return _explain(study, model or study.setup.model(KIND), get_instance(study))


@cached
def _explain(study: Study, model: ModelSetup, instance: Instance) -> Breakdown:
    return fit_model(study, model).explain(instance.frame())


def update_model_settings(setup: Setup, **settings: Any) -> Setup:
    """Return `setup` with `settings` applied to its Naive Bayes."""
    return setup.with_model(setup.model(KIND).with_settings(**settings))


def select_visible_classes(explanation: Breakdown) -> list[int]:
    """Return the most probable labels in `explanation`. If others exist, draw a menu to add one."""
    labels = list_top_classes(explanation)
    if len(explanation.classes) <= MAX_CLASSES:
        return labels
    names = [str(name) for name in explanation.classes]
    requested = render_setting(
        st.selectbox,
        "Show another class",
        page_settings.BAYES_OTHER_CLASS,
        None,
        options=names,
        index=None,
        placeholder=f"Show another of the {len(names)} classes",
        label_visibility="collapsed",
        width=290,
    )
    if requested is None or names.index(requested) in labels:
        return labels
    return sorted([*explanation.ranked[: MAX_CLASSES - 1], names.index(requested)])
