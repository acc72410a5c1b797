"""Two trees side by side, differing in algorithm or in settings."""

import streamlit as st

from core.figures.trees.differences import Difference, describe_differences, find_differences
from core.figures.trees.framing import HALF_WIDTH
from core.formatting import format_count
from core.setup import ModelSetup, page_settings
from core.study.cache import cached
from core.study.comparison import label_model
from core.study.study import Study
from pages.views.trees.selected_tree import SelectedTree, render_legend, render_metrics, select_algorithm
from pages.views.trees.settings import render_controls
from pages.widgets.bound_widgets import (
    render_parameter,
    render_settings_menu,
)
from pages.widgets.model_settings import render_inactive_note
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import render_tree_viewer

HEIGHT = 360


def render_section(study: Study) -> str:
    """Draw two trees for `study`, opened where they differ, with their metrics. Return the headline."""
    left, right = st.columns(2, gap="medium")
    with left, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        first_model = study.setup.model(
            select_algorithm(study, page_settings.TREE_ALGORITHM, label="First tree")
        )
        render_settings_menu("first settings", lambda: render_controls(first_model), "Settings")
    with right, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        second_model = _select_second_model(study)
    first_tree, second_tree = (SelectedTree.from_model(study, model) for model in (first_model, second_model))
    differences = _find_differences(first_tree, second_tree)
    with left:
        _render_tree(first_tree, tuple(difference.first_node for difference in differences), "first")
    with right:
        _render_tree(second_tree, tuple(difference.second_node for difference in differences), "second")
    render_note(
        describe_differences(first_tree.tree, second_tree.tree, differences),
        " Differences are outlined in red." * bool(differences),
    )
    for column, selected_tree, key in zip(
        st.columns(2, gap="medium"), (first_tree, second_tree), ("first", "second"), strict=True
    ):
        with column, st.container(horizontal=True):
            render_metrics(selected_tree, key)
    render_legend(first_tree)
    sizes = [
        format_count(selected_tree.fitted.n_leaves, "leaf", "leaves")
        for selected_tree in (first_tree, second_tree)
    ]
    return f"{label_model(first_model)} has {sizes[0]}, and {label_model(second_model)} has {sizes[1]}."


def _select_second_model(study: Study) -> ModelSetup:
    """Draw the second model's controls and return it.

    Its parameters are page settings, so it can have the same algorithm as the first model of `study`.
    """
    model = ModelSetup(
        select_algorithm(study, page_settings.SECOND_TREE_ALGORITHM, default=2, label="Second tree")
    )
    settings = {
        parameter.name: page_settings.SECOND_TREE_PARAMETER.at(f"{model.kind}.{parameter.name}", parameter)
        for parameter in model.parameters
    }
    model = model.with_settings(
        **{name: study.setup.get_setting(setting) for name, setting in settings.items()}
    )

    def render_controls() -> None:
        for setting in settings.values():
            render_parameter(setting)
        render_inactive_note(model)

    render_settings_menu("second settings", render_controls, "Settings")
    return model


def _render_tree(selected_tree: SelectedTree, differing_nodes: tuple[int, ...], key: str) -> None:
    """Draw `selected_tree` with `differing_nodes` marked, and the first of them in view."""
    view_spec = selected_tree.create_view_spec(
        width=HALF_WIDTH, required_nodes=differing_nodes[:1], marked_nodes=differing_nodes
    )
    render_tree_viewer(selected_tree.study, view_spec, f"{key}-tree", HEIGHT)


@cached
def _find_differences(first_tree: SelectedTree, second_tree: SelectedTree) -> list[Difference]:
    return find_differences(first_tree.tree, second_tree.tree)
