"""The views of the Naive Bayes page that a lesson can use."""

import streamlit as st

from core.figures.bayes.descriptions import describe_zero_frequencies
from core.figures.bayes.tables import render_estimator_table
from core.figures.lessons.mistakes import render_attempt_table
from core.figures.markup import tag
from core.formatting import format_count
from core.lessons.mistakes import MISTAKES, apply_mistakes
from core.setup import page_settings
from core.study.study import Study
from pages.views.bayes import calculation
from pages.views.bayes.common import KIND, get_explanation
from pages.views.bayes.smoothing import SMOOTHING_PRESETS
from pages.views.lessons.view import View
from pages.widgets import session


def _render_calculation(study: Study) -> str:
    # The selected factor is stored in the session's Setup, not in the step's.
    study_with_factor = study.with_setup(
        study.setup.with_setting(
            page_settings.BAYES_FACTOR, session.get_setup().get_setting(page_settings.BAYES_FACTOR)
        )
    )
    calculation.render_calculation(study_with_factor, get_explanation(study))
    return calculation.describe_result(study)


def _render_mistakes(study: Study) -> str:
    attempt = apply_mistakes(get_explanation(study), study.setup)
    st.html(render_attempt_table(attempt))
    mistake_count = sum(
        not study.setup.get_setting(page_settings.LESSON_CORRECTION.at(mistake)) for mistake in MISTAKES
    )
    remark = (
        f"It has {format_count(mistake_count, 'mistake')} in it."
        if mistake_count
        else "It has no mistake left."
    )
    return f"This calculation predicts {study.target_name} = {study.classes[attempt.winner]}. {remark}"


def _render_smoothing(study: Study) -> str:
    model = study.setup.model(KIND)
    explanations = {
        name: get_explanation(study, model.with_settings(**settings))
        for name, settings in SMOOTHING_PRESETS.items()
    }
    st.html(render_estimator_table(explanations, get_explanation(study).ranked[0]))
    if zeros := describe_zero_frequencies(next(iter(explanations.values()))):
        st.html(tag("p.gm-callout", "With no smoothing: ", zeros))
    return "One instance, under each way of smoothing."


VIEWS = {
    "blackboard": View(_render_calculation, "naive-bayes", "calculation"),
    "mistakes": View(_render_mistakes, "naive-bayes", "calculation"),
    "conventions": View(_render_smoothing, "naive-bayes", "smoothing"),
}
