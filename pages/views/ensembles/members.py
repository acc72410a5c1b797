"""One member of an ensemble: a tree in the viewer, with a node's calculation, or another model's text."""

import streamlit as st

from core.ensembles.base import Ensemble
from core.figures.ensembles.members import describe_member, describe_training, get_member_noun
from core.figures.markup import build_class_legend
from core.figures.trees.collapsing import find_node
from core.figures.trees.node import explain_node, format_node_title
from core.formatting import format_count, truncate
from core.setup import ModelSetup
from core.setup.ensemble_settings import MEMBER_NODE
from core.study.ensembles import explain_member, format_member, list_fitted_models
from core.study.study import Study
from core.trees.base import TreeModel
from pages.views.ensembles.controls import select_member
from pages.widgets import session
from pages.widgets.downloads import render_download_button
from pages.widgets.jobs import show_spinner
from pages.widgets.text import render_heading, render_note
from pages.widgets.tree_viewer import TreeViewSpec, render_tree_viewer

HEIGHT = 370
NARROW_WIDTH = 330  # of the viewer, beside a node's calculation
MAX_LEGEND_CLASSES = 6
MAX_TEXT_LENGTH = 200_000  # characters on the page; the download has them all


def render_member(study: Study, model: ModelSetup, ensemble: Ensemble) -> str:
    """Draw the selected member of `ensemble`, which is `model` fitted on `study`. Return the headline."""
    index = select_member(study, ensemble, get_member_noun(ensemble).capitalize())
    member, note = list_fitted_models(ensemble)[index], describe_training(ensemble, index)
    if isinstance(member, TreeModel):
        _render_tree(study, model, member, index)
        render_note(f"{note} Click a node for its calculation.")
    else:
        render_model_text(study, model, index)
        render_note(note)
    return describe_member(ensemble, index)


def render_model_text(study: Study, model: ModelSetup, index: int | None, height: int = HEIGHT) -> str:
    """Draw and return `format_member(study, model, index)`, at most `height` pixels high."""
    with show_spinner():
        text = format_member(study, model, index)
    st.code(text[:MAX_TEXT_LENGTH] + "…" * (len(text) > MAX_TEXT_LENGTH), language=None, height=height)
    return text


def render_text(study: Study, model: ModelSetup, ensemble: Ensemble) -> str:
    """Draw `ensemble`, which is `model` fitted on `study`, in Weka's text format. Return the headline."""
    text = render_model_text(study, model, None, 450)
    render_download_button("Text", "ensemble.txt", lambda: text)
    return f"{model.title} combines {format_count(len(ensemble.members_), get_member_noun(ensemble))}."


def _select_node(path: str | None) -> None:
    session.set_setup(session.get_setup().with_setting(MEMBER_NODE, path))


def _render_tree(study: Study, model: ModelSetup, member: TreeModel, index: int) -> None:
    node, tree_key = find_node(member.tree_, study.setup.get_setting(MEMBER_NODE)), (model.cache_key, index)
    if node is None:
        render_tree_viewer(study, TreeViewSpec(member.tree_, tree_key), "member-tree", HEIGHT, _select_node)
    else:
        tree_column, node_column = st.columns([1, 1.15], gap="medium")
        with tree_column:
            view_spec = TreeViewSpec(member.tree_, tree_key, width=NARROW_WIDTH, focus=node)
            render_tree_viewer(study, view_spec, "member-tree", HEIGHT, _select_node)
        with node_column:
            with show_spinner():
                explanation = explain_member(study, model, index).node(node)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                render_heading(format_node_title(explanation))
                st.button(
                    "Close", on_click=_select_node, args=(None,), icon=":material/close:", type="tertiary"
                )
            with st.container(height=HEIGHT - 60, border=False):
                st.html(explain_node(explanation, study.classes))
    if study.classes:
        st.html(build_class_legend(study.classes, f"{truncate(study.target_name)}:", MAX_LEGEND_CLASSES))
