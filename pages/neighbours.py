"""Neighbours: the training instances most similar to the query, by k-nearest neighbours and KStar."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st

from core.study.instance import Instance
from core.study.preconditions import check_model
from core.study.study import Study
from pages.views.neighbours import controls, knn, kstar
from pages.widgets import diagnostics, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline


def render_section(
    kind: str,
    render: Callable[[Study, Instance], str],
    primary_names: Collection[str],
    study: Study,
    render_first_control: Callable[[Study, Instance], None] | None = None,
) -> str:
    """Draw the controls of model `kind`, call `render` and return its headline.

    `primary_names` are the parameters outside the settings menu; `render_first_control` draws before them.
    """
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        first_container = st.container() if render_first_control else None
        controls.render_model_controls(study.setup.model(kind), primary_names)
    if first_container is not None and render_first_control:  # after the settings, which can fix its errors
        with first_container:
            render_first_control(study, instance)
    sentence = render(study, instance)
    with side_column:
        controls.show_row_role(study, instance, knn.describe_self_vote if kind == "KNN" else None)
    return sentence


page = Page[Study](
    "neighbours",
    [
        Section(
            "knn",
            "k-nearest neighbours (IBk)",
            partial(render_section, "KNN", knn.render_neighbours, {"k", "weighting"}),
        ),
        Section(
            "distance",
            "Distance",
            partial(
                render_section,
                "KNN",
                knn.render_distance,
                {"distance", "scaled"},
                render_first_control=knn.render_neighbour_control,
            ),
        ),
        Section("k", "Choosing k", partial(render_section, "KNN", knn.render_k_sweep, {"k", "weighting"})),
        Section("kstar", "KStar", partial(render_section, "KStar", kstar.render_neighbours, {"blend"})),
        Section("blend", "Blend", partial(render_section, "KStar", kstar.render_blend_sweep, {"blend"})),
        Section(
            "missing",
            "Missing values",
            partial(render_section, "KStar", kstar.render_missing_values, {"blend", "missing"}),
        ),
    ],
    list_scored_models=lambda study: [study.setup.model("KNN"), study.setup.model("KStar")],
)
page.activate()
study = session.get_study()
# Rejects a numeric target before any control is drawn.
check_model(study.setup, study.table, study.is_numeric, "The Neighbours page", is_regressor=False)

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.2, 1], gap="medium")
with side_column:
    instance = render_instance_editor(study, height=400)
    controls.render_leave_out_control(instance)

with main_column:
    sentence = page.select_section().render(study)
with headline_area:
    render_page_headline(sentence or "")
