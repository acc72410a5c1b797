"""Support vector machine: the margin on two attributes, a linear machine's weights, and a decision value."""

import streamlit as st

from core.study.evaluator import check_model_supports_target
from core.study.study import Study
from core.study.support_vectors import is_within_row_limit
from pages.views.svm import controls, sections
from pages.widgets import diagnostics, live_control, page_shell, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.model_score import render_score
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline

page = Page[Study](
    "svm",
    [
        Section("margin", "Margin", sections.render_margin),
        Section("weights", "Weights", sections.render_weights),
        Section("instance", "Calculation", sections.render_calculation),
        Section("text", "Text", sections.render_text),
    ],
    list_scored_models=lambda study: [study.setup.model("SVM")],
)
page.activate()
study = session.get_study()
check_model_supports_target(study, study.setup.model("SVM"))

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.6, 1], gap="medium")
with main_column:
    section = page.select_section()
with side_column:  # before the section, whose errors these controls can fix
    if section.id == "instance":
        render_instance_editor(study, height=380)
    score_container = controls.render_machine_controls(study, has_visible_parameters=section.id != "instance")
with main_column, page_shell.catch_input_errors("section"):
    headline = section.render(study)
    with headline_area:
        render_page_headline(headline)
    if is_within_row_limit(study) and not live_control.is_dragging():
        with score_container:  # last, as it can be slow
            render_score(study, study.setup.model("SVM"), "It uses all attributes and classes.")
