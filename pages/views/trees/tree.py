"""The interactive tree, and the calculation at the selected node."""

from functools import partial

import pandas as pd
import streamlit as st

from core.figures.trees.collapsing import MAX_VISIBLE_NODES, find_node
from core.figures.trees.export import MAX_PNG_NODES, format_tree_dot, render_tree_png, render_tree_svg
from core.figures.trees.framing import FULL_WIDTH, NARROW_WIDTH
from core.figures.trees.node import explain_node, format_node_title
from core.formatting import format_count
from core.setup import page_settings
from core.study.study import Study
from core.trees.explaining.nodes import Group
from core.trees.labelled_tree import LabelledTree
from pages.views.trees.selected_tree import SelectedTree, describe_counts, render_legend
from pages.widgets import session
from pages.widgets.bound_widgets import (
    render_lazy_popover,
    render_setting,
)
from pages.widgets.dataframe import render_dataframe
from pages.widgets.downloads import render_download_button
from pages.widgets.text import render_heading, render_note
from pages.widgets.tree_viewer import render_tree_viewer

HEIGHT = 480
MAX_LISTED_INSTANCES = 1000


def get_selected_node(selected_tree: SelectedTree) -> int | None:
    """Return the index of the selected node in `selected_tree`, or None.

    The selection is stored as a path, so it survives a change of parameters, but not of dataset.
    """
    return find_node(selected_tree.tree, selected_tree.study.setup.get_setting(page_settings.TREE_NODE))


def select_node(path: str | None) -> None:
    """Select the node at `path`. None clears the selection."""
    session.set_setup(session.get_setup().with_setting(page_settings.TREE_NODE, path))


def render_tree(selected_tree: SelectedTree, node: int | None = None, height: int = HEIGHT) -> str:
    """Draw `selected_tree`, `height` pixels high, with `node` outlined. Return the headline."""
    view_spec = selected_tree.create_view_spec(
        focus=node,
        width=FULL_WIDTH if node is None else NARROW_WIDTH,
        expands_all=selected_tree.study.setup.get_setting(page_settings.TREE_UNFOLD),
    )
    render_tree_viewer(selected_tree.study, view_spec, "tree", height, on_click=select_node)
    with st.container(horizontal=True, vertical_alignment="center"):
        render_legend(selected_tree)
        _render_tools_menu(selected_tree)
    if node is None:
        render_note(f"Click a node for its calculation. {describe_counts(selected_tree)}")
    return selected_tree.format_headline()


def render_node(selected_tree: SelectedTree, node: int) -> None:
    """Draw the calculation and the training instances at index `node` of `selected_tree`."""
    node_explanation = selected_tree.get_explanation().node(node)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        render_heading(format_node_title(node_explanation))
        st.button("Close", on_click=select_node, args=(None,), icon=":material/close:", type="tertiary")
    with st.container(height=HEIGHT + 60, border=False):
        if selected_tree.round > 1:
            render_note(describe_counts(selected_tree))
        st.html(explain_node(node_explanation, selected_tree.study.classes))
        rows = st.expander(
            f"The {format_count(len(node_explanation.group.rows), 'instance')} here",
            key="node rows",
            on_change="rerun",
        )
        if rows.open:
            with rows:
                _render_instances(selected_tree.study, node_explanation.group)


def _render_instances(study: Study, sample: Group) -> None:
    rows, weights = sample.rows[:MAX_LISTED_INSTANCES], sample.weights[:MAX_LISTED_INSTANCES]
    instances = study.table.iloc[rows].set_axis(pd.Index(rows, name="Row"))
    if (weights != 1).any():
        instances.insert(0, "(weight)", weights.round(2), allow_duplicates=True)
    render_dataframe(instances.sort_index(), 300)
    if len(sample.rows) > MAX_LISTED_INSTANCES:
        render_note(f"Only {MAX_LISTED_INSTANCES:,} of them are listed.")


def render_tree_downloads(tree: LabelledTree, title: str) -> None:
    """Draw the buttons that save the whole of `tree`, under `title`."""
    fits_png = tree.size <= MAX_PNG_NODES
    with st.container(horizontal=True):
        render_download_button("SVG", "tree.svg", partial(render_tree_svg, tree, title))
        if fits_png:
            render_download_button("PNG", "tree.png", partial(render_tree_png, tree, title))
        render_download_button("DOT", "tree.dot", partial(format_tree_dot, tree, title))
    limit = f" Above {MAX_PNG_NODES:,} nodes a PNG would be unreadable, so use SVG."
    render_note("A file has the whole tree.", limit * (not fits_png))


def _render_tools_menu(selected_tree: SelectedTree) -> None:
    if not (menu := render_lazy_popover("Unfold or save", "tree tools", type="tertiary")):
        return
    with menu:
        render_setting(
            st.toggle, f"Unfold every level, up to {MAX_VISIBLE_NODES} nodes", page_settings.TREE_UNFOLD
        )
        title = f"{selected_tree.model.title}. {selected_tree.format_headline()}"
        render_tree_downloads(selected_tree.tree, title)
