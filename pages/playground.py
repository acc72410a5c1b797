"""Playground: painted points, and the decision boundaries of up to four models on them."""

import streamlit as st

from core.figures.playground import describe_results
from core.setup.playground import PAGE, PAINTED_KEY
from core.study.playground import create_painted_study, list_panel_models
from core.study.study import Study
from pages.views.playground import canvas, panels, start
from pages.views.playground.scheduler import PanelScheduler
from pages.widgets import session
from pages.widgets.sections import Page
from pages.widgets.text import render_page_headline

Page[Study](
    PAGE,
    list_scored_models=lambda study: (
        list_panel_models(study.setup) if study.setup.dataset == PAINTED_KEY else []
    ),
).activate()
selected_study = session.get_study()
models = list_panel_models(selected_study.setup)

st.html(f"<style>{canvas.PAGE_STYLE}</style>")
headline_area = st.container(key="playground headline")
with st.container(key="playground"):  # page.css positions these four by their order
    toolbar_area, panel_area, start_area, tree_area = (
        st.container(key=f"playground {name}") for name in ("tools", "panels", "sources", "tree area")
    )
with start_area:
    painting = start.render_start_controls(selected_study)
    with st.container(horizontal=True, vertical_alignment="center"):
        start.render_more_settings(models)
        start.render_use_button(selected_study, painting)
        panels.render_add_button(models)
with toolbar_area:
    canvas.render_toolbar(painting)

study = create_painted_study(session.get_session(), painting)
scheduler = PanelScheduler(study, painting.plane)
outcomes = {model.kind: scheduler.request_result(model) for model in models if painting.class_count > 1}
with panel_area:
    panels.render_panels(study, models, outcomes)
with tree_area:
    panels.render_tree(study, models, outcomes)
with headline_area:
    by_title = {model.title: outcomes.get(model.kind) for model in models}
    render_page_headline(describe_results(by_title, painting, study.setup.folds))
scheduler.finish()
