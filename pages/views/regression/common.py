"""Shared by the sections: the model, the pair of classes compared, and the term table."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from core.figures.markup import Html, tag
from core.figures.regression.logistic import describe_separation
from core.figures.regression.terms import MAX_TERM_ROWS, render_term_rows, render_term_table
from core.models.linear.equations import Equations, WeightedSum
from core.setup import ModelSetup, page_settings
from core.setup.registry import PageSetting
from core.study.evaluator import fit_model
from core.study.instance import get_instance
from core.study.study import Study
from pages.widgets import session
from pages.widgets.bound_widgets import (
    bind_widget,
    create_edit,
    paginate,
    render_parameter,
)

SUGGESTED_RIDGE = 1.0
MAX_TERMS = 40


def get_model(study: Study) -> ModelSetup:
    """Return the linear or logistic regression that suits the target of `study`."""
    return study.setup.model("LinearRegression" if study.is_numeric else "Logistic")


def get_non_empty_classes(study: Study) -> dict[str, int]:
    """Return the labels, by name, of the classes of `study` that have training instances."""
    present = np.flatnonzero(np.isfinite(fit_model(study, get_model(study)).intercepts_))
    return {str(study.classes[label]): int(label) for label in present}


def get_class_pair(study: Study, ranked_labels: Sequence[int] = ()) -> tuple[int, int]:
    """Return the labels of the positive class and of its reference class.

    The defaults are the first of `ranked_labels`, if given, and the last other class, as in Weka.
    """
    labels_by_name = get_non_empty_classes(study)
    positive, reference = (
        next(
            (label for name, label in labels_by_name.items() if name == study.setup.get_setting(setting)),
            None,
        )
        for setting in (page_settings.REGRESSION_CLASS, page_settings.REGRESSION_REFERENCE_CLASS)
    )
    if positive is None and ranked_labels:
        positive = next(label for label in ranked_labels if label in labels_by_name.values())
    if reference is None or reference == positive:
        reference = next(label for label in reversed(labels_by_name.values()) if label != positive)
    if positive is None:
        positive = next(label for label in labels_by_name.values() if label != reference)
    return positive, reference


def render_class_menus(study: Study, pair: tuple[int, int]) -> None:
    """Draw the menus of the positive and the reference class, set to `pair`."""
    names = list(get_non_empty_classes(study))
    positive, reference = (str(study.classes[label]) for label in pair)

    def render_menu(label: str, setting: PageSetting, value: str, options: list[str]) -> None:
        bind_widget(
            st.selectbox, label, setting.key, value, create_edit(setting), setting.key, options=options
        )

    render_menu("Odds of", page_settings.REGRESSION_CLASS, positive, names)
    if len(names) > 2:
        render_menu(
            "Against",
            page_settings.REGRESSION_REFERENCE_CLASS,
            reference,
            [name for name in names if name != positive],
        )


def render_terms(study: Study, explanation: WeightedSum, output: int, results: Sequence[Html]) -> None:
    """Draw the terms of `explanation` for `output`, followed by the table rows in `results`."""
    container, n_columns = st.container(), len({term.column.name for term in explanation.equations.terms})
    switch = page_settings.REGRESSION_ALL_COLUMNS.with_parameter(label=f"All {n_columns:,} attributes")
    show_all = n_columns > MAX_TERM_ROWS and render_parameter(switch)
    container.html(
        render_term_table(
            [*render_term_rows(explanation, output, get_instance(study).values, show_all), *results]
        )
    )


def select_visible_terms(equations: Equations, output: int) -> Sequence[int]:
    """Return the indices of the terms to show.

    More than `MAX_TERMS` are paginated, strongest for `output` first.
    """
    n_terms = len(equations.terms)
    if n_terms <= MAX_TERMS:
        return range(n_terms)
    page_range = paginate(
        range(n_terms), MAX_TERMS, page_settings.REGRESSION_OFFSET, "Terms, strongest first"
    )
    return np.argsort(-np.abs(equations.weights[:, output]), kind="stable")[page_range].tolist()


def render_separation_warning(study: Study) -> None:
    """Warn if the classes of `study` are separable, with a button that raises the ridge."""
    model = get_model(study)
    if (detected := fit_model(study, model).separation_) and model.value("ridge") < SUGGESTED_RIDGE:
        with st.container(horizontal=True, vertical_alignment="center", key="hazard-separation"):
            st.html(tag("p", describe_separation(detected)))
            regularised = study.setup.with_model(model.with_settings(ridge=SUGGESTED_RIDGE))
            st.button(
                f"Raise the ridge to {SUGGESTED_RIDGE:g}", on_click=session.set_setup, args=(regularised,)
            )
