"""Logistic regression on one instance: from its terms to log-odds to the logistic function."""

import numpy as np
import streamlit as st
from scipy.special import expit

from core.estimator import find_most_probable
from core.figures.markup import join_html, row, tag
from core.figures.regression.logistic import (
    format_logistic_probability,
    render_logistic_curve,
    render_softmax_table,
)
from core.figures.regression.terms import format_total
from core.figures.what_if.predictions import describe_tie
from core.formatting import format_from_log, truncate
from core.setup import ModelSetup
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.instance import Instance, get_instance
from core.study.study import Study
from pages.views.regression import common
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.text import render_note


def describe_result(study: Study) -> str:
    """Return the predicted class and its probability for the instance of `study`."""
    proba = _get_probabilities(study)
    label = find_most_probable(proba[np.newaxis])[0]
    prediction = f"{truncate(study.target_name)} = {truncate(study.classes[label])}"
    sentence = (
        f"Logistic regression predicts {prediction}, "
        f"with probability {format_logistic_probability(proba[label])}"
    )
    if (
        positive := _get_ranked_pair(study)[0]
    ) != label:  # the user asked for the calculation of another class
        sentence += (
            f"; {truncate(study.classes[positive])} has {format_logistic_probability(proba[positive])}"
        )
        return f"{sentence}."
    return f"{sentence}{describe_tie(study.classes, proba)}."


def render_section(study: Study) -> None:
    """Draw the terms, log-odds and probability for the instance of `study`."""
    pair = positive, reference = _get_ranked_pair(study)
    explanation = fit_model(study, common.get_model(study)).explain(
        get_instance(study).frame(), study.classes[reference]
    )
    name, reference_name = (truncate(study.classes[label], 18) for label in pair)
    log_odds, is_multiclass = (
        float(explanation.totals[positive]),
        len(common.get_non_empty_classes(study)) > 2,
    )
    total = format_total(explanation, positive)
    results = [
        row(f"Log-odds of {name}", f"against {reference_name}", total, classes=".gm-total"),
        row("Odds", join_html(["e", tag("sup", total)]), format_from_log(log_odds)),
        row(
            f"Of these two, {name}" if is_multiclass else f"Probability of {name}",
            "odds ÷ (1 + odds)",
            format_logistic_probability(float(expit(log_odds))),
            classes=".gm-result",
        ),
    ]
    terms_column, curve_column = st.columns([1.35, 1])
    with terms_column:
        common.render_terms(study, explanation, positive, results)
    with curve_column:
        st.html(
            render_logistic_curve(
                log_odds, positive, name, f" rather than {reference_name}" if is_multiclass else ""
            )
        )
    common.render_separation_warning(study)
    if is_multiclass:
        st.html(render_softmax_table(explanation))
    render_note("Trained on all instances.")


def render_side_column(study: Study) -> None:
    """Draw the class menus and the instance editor for `study`."""
    common.render_class_menus(study, _get_ranked_pair(study))
    render_instance_editor(study)


def _get_ranked_pair(study: Study) -> tuple[int, int]:
    ranked = np.argsort(-_get_probabilities(study).round(12), kind="stable")
    return common.get_class_pair(study, ranked.tolist())


def _get_probabilities(study: Study) -> np.ndarray:
    return _predict_proba(study, common.get_model(study), get_instance(study))


@cached
def _predict_proba(study: Study, model: ModelSetup, instance: Instance) -> np.ndarray:
    return fit_model(study, model).declared_proba(instance.frame())[0]
