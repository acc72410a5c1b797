"""Neural network: the layers and their weights, one instance's forward pass, and the loss by epoch."""

import streamlit as st

from core.study.network import estimate_fit_seconds, get_network_model
from core.study.study import Study
from pages.views.network import sections
from pages.views.network.controls import render_network_controls
from pages.widgets import diagnostics, live_control, page_shell, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.model_score import render_score
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline

MAX_CROSS_VALIDATED_FIT_SECONDS = 2

page = Page[Study](
    "neural-network",
    [
        Section("network", "Network", sections.render_network),
        Section("weights", "Weights", sections.render_weights),
        Section("instance", "Forward pass", sections.render_forward_pass),
        Section("loss", "Loss", sections.render_loss),
        Section("text", "Text", sections.render_text),
    ],
    list_scored_models=lambda study: [get_network_model(study)],
)
page.activate()
study = session.get_study()
model = get_network_model(study)

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.6, 1], gap="medium")
with main_column:
    section = page.select_section()
with side_column:  # before the section, whose errors these controls can fix
    if section.id == "instance":
        render_instance_editor(study, height=380)
    score_container = render_network_controls(model, has_visible_parameters=section.id != "instance")
with main_column, page_shell.catch_input_errors("section"):
    headline = section.render(study)
    with headline_area:
        render_page_headline(headline)
    is_quick = estimate_fit_seconds(study, model) <= MAX_CROSS_VALIDATED_FIT_SECONDS
    if is_quick and not live_control.is_dragging():
        with score_container:  # last, as it can be slow
            render_score(study, model)
