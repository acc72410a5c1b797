"""Trees: a decision tree, its parameters, and the calculation at every node."""

from collections.abc import Callable

import streamlit as st

from core.figures.agreement import label_agreement
from core.setup import page_settings
from core.study.study import Study
from pages.views.trees import by_hand, prediction, settings, side_by_side, steps, summaries, tree
from pages.views.trees.selected_tree import (
    SelectedTree,
    get_selected_model,
    render_metrics,
    render_round_slider,
    select_algorithm,
)
from pages.widgets import diagnostics, session
from pages.widgets.bound_widgets import (
    render_settings_menu,
)
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.model_settings import render_discretisation_note
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_note, render_page_headline
from pages.widgets.validation_controls import render_fold_controls


def create_analysis_section(id: str, title: str, render: Callable[[SelectedTree], str]) -> Section[Study]:
    """Return the section `id` of the group of analyses, which `render` draws beside the tree controls."""
    return Section(
        id,
        title,
        lambda study: render_with_controls(render, SelectedTree.from_study(study)),
        group="Analysis",
    )


def render_with_controls(render: Callable[[SelectedTree], str], selected_tree: SelectedTree) -> None:
    """Draw a section beside the controls of `selected_tree`. `render` draws it and returns the headline."""

    def render_advanced_settings() -> None:
        """Draw the advanced parameters and the validation controls."""
        settings.render_controls(selected_tree.model, is_primary=False)
        render_fold_controls()

    main_column, side_column = st.columns([3.4, 1], gap="medium")
    with side_column:
        select_algorithm(selected_tree.study, page_settings.TREE_ALGORITHM)
        with st.container():  # so that a note coming or going does not move the popover, which would close it
            settings.render_controls(selected_tree.model, is_primary=True)
            render_discretisation_note(selected_tree.study, selected_tree.model)
            render_round_slider(selected_tree)
        metrics_container = st.container()
        render_settings_menu("tree settings", render_advanced_settings)
        render_note(f"{label_agreement(selected_tree.model)}.")
    with main_column:
        sentence = render(selected_tree)
    with headline_container:  # before the scores, which can be slow
        render_page_headline(sentence)
    with metrics_container:
        render_metrics(selected_tree, "tree")


def render_tree(study: Study) -> str | None:
    """Draw the tree of `study` and any selected node. Return the headline, unless it is already drawn."""
    selected_tree = SelectedTree.from_study(study)
    if (node := tree.get_selected_node(selected_tree)) is None:
        render_with_controls(tree.render_tree, selected_tree)
        return None
    main_column, side_column = st.columns([1.1, 1], gap="medium")
    with main_column:
        sentence = tree.render_tree(selected_tree, node, height=430)
        with st.container(horizontal=True, gap="medium"):
            settings.render_controls(selected_tree.model, is_primary=True)
    with side_column:
        tree.render_node(selected_tree, node)
    return sentence


def render_instance(study: Study) -> str:
    """Draw the instance editor of `study` and the instance's decision path. Return the headline."""
    selected_tree = SelectedTree.from_study(study)
    main_column, side_column = st.columns([3.4, 1], gap="medium")
    with side_column:
        render_round_slider(selected_tree)
        instance = render_instance_editor(selected_tree.study)
    with main_column:
        return prediction.render_prediction(selected_tree, instance)


page = Page[Study](
    "trees",
    [
        Section("tree", "Tree", render_tree),
        Section("steps", "Step by step", lambda study: steps.render_step(SelectedTree.from_study(study))),
        Section("by_hand", "Build by hand", by_hand.render_section),
        Section("instance", "Prediction", render_instance),
        Section("side_by_side", "Two trees", side_by_side.render_section),
        create_analysis_section("rules", "Rules", summaries.render_rules),
        create_analysis_section("overfitting", "Overfitting", summaries.render_overfitting),
        create_analysis_section("importance", "Importance", summaries.render_importance),
        create_analysis_section("text", "Text", summaries.render_text),
    ],
    list_scored_models=lambda study: [get_selected_model(study)],
)
page.activate()
study = session.get_study()
headline_container = st.container()
diagnostics.show_summary(study)
if sentence := page.select_section().render(study):
    with headline_container:
        render_page_headline(sentence)
