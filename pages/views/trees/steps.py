"""Growing and pruning, one step at a time."""

from dataclasses import replace

import streamlit as st

from core.figures.markup import tag
from core.figures.trees.framing import NARROW_WIDTH
from core.figures.trees.node import explain_node, format_node_title
from core.figures.trees.pruning import OUTCOMES, describe_pruning_step
from core.formatting import format_count, truncate
from core.setup import page_settings
from core.study.cache import cached
from core.trees.explaining.explanation import TreeExplanation
from core.trees.explaining.snapshots import Frame
from core.trees.pruning.log import PruningAction, PruningStep
from pages.views.trees.selected_tree import SelectedTree, render_legend
from pages.widgets import session
from pages.widgets.bound_widgets import (
    bind_widget,
    create_edit,
    render_parameter,
    render_setting,
)
from pages.widgets.text import render_heading, render_note
from pages.widgets.tree_viewer import TreeViewSpec, render_tree_viewer


def render_step(selected_tree: SelectedTree, position: int | None = None, height: int = 500) -> str:
    """Draw one step of building `selected_tree`, `height` pixels high, and return the headline.

    `position` is an index into all growing and pruning steps. If it is None, a stepper selects the step.
    """
    explanation = selected_tree.get_explanation()
    tree_column, calculation_column = st.columns([1.1, 1], gap="medium")
    with calculation_column:
        step_index, sentence = (
            _render_stepper(explanation) if position is None else (position, "At the outlined node")
        )
    snapshot = _build_frame(selected_tree, step_index)
    with tree_column:
        tree = snapshot.get_partial_tree()
        required_nodes = (snapshot.focus, *tree.get_children(snapshot.focus)[:1])
        view_spec = TreeViewSpec(
            tree,
            (selected_tree.tree_key, step_index),
            NARROW_WIDTH,
            snapshot.states,
            required_nodes,
            snapshot.focus,
        )
        render_tree_viewer(selected_tree.study, view_spec, "steps", height)
        render_legend(selected_tree)
    with calculation_column, st.container(height=height - 80, border=False):
        return f"{sentence}: {_explain_step(explanation, snapshot, selected_tree)}."


def list_pruning_positions(explanation: TreeExplanation, include_retained: bool = False) -> list[int]:
    """Return the step indices of `explanation` for the unpruned tree and each pruning decision.

    A decision to keep a split is listed only if `include_retained`.
    """
    n_splits = len(explanation.split_steps)
    numbered = enumerate(explanation.pruning_steps, n_splits + 1)
    return [
        n_splits,
        *(
            step_index
            for step_index, step in numbered
            if include_retained or step.action != PruningAction.KEEP
        ),
    ]


def _render_stepper(explanation: TreeExplanation) -> tuple[int, str]:
    n_splits = len(explanation.split_steps)
    with st.container(horizontal=True, vertical_alignment="center"):
        phase = render_setting(
            st.segmented_control,
            "Phase",
            page_settings.TREE_PHASE,
            required=True,
            label_visibility="collapsed",
        )
        positions = list(range(n_splits + 1))
        if phase == "pruning":
            include_retained = render_parameter(page_settings.TREE_RETAINED_SPLITS)
            positions = list_pruning_positions(explanation, include_retained)

    setting = page_settings.TREE_GROWING_STEP if phase == "growing" else page_settings.TREE_PRUNING_STEP
    title, last_step = page_settings.TREE_PHASE.parameter.format_value(phase), len(positions) - 1
    step = min(session.get_setup().get_setting(setting), last_step)

    def go_to_step(new_step: int) -> None:
        session.set_setup(session.get_setup().with_setting(setting, new_step))

    if not last_step:
        render_note(
            "There is no split to make."
            if phase == "growing"
            else "Pruning changes nothing with these settings."
        )
        return positions[0], title
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button("Back", on_click=go_to_step, args=(step - 1,), disabled=step == 0)
        slider_options = {"min_value": 0, "max_value": last_step, "label_visibility": "collapsed"}
        bind_widget(
            st.slider,
            "Step",
            f"{setting.key} {last_step}",
            step,
            create_edit(setting),
            setting.key,
            **slider_options,
        )
        st.button("Next", on_click=go_to_step, args=(step + 1,), disabled=step == last_step, type="primary")
    return positions[step], f"{title}, step {step:,} of {last_step:,}"


def _explain_step(explanation: TreeExplanation, snapshot: Frame, selected_tree: SelectedTree) -> str:
    step = snapshot.step
    node_explanation = explanation.grown_node(step.node if step else 0)
    if selected_tree.study.setup.get_setting(page_settings.TREE_PHASE) == "pruning" and not isinstance(
        step, PruningStep
    ):
        return f"the unpruned tree has {format_count(explanation.grown.n_leaves, 'leaf', 'leaves')}"
    render_heading(format_node_title(node_explanation))
    if isinstance(step, PruningStep):
        st.html(tag("p", describe_pruning_step(step)))
        render_note("Grey nodes have been pruned.")
        return OUTCOMES[step.action]
    if step is None or node_explanation.winner is None:
        st.html(
            explain_node(
                replace(node_explanation, rivals=()), selected_tree.study.classes, with_pruning=False
            )
        )
        return "all instances start in one leaf"
    st.html(explain_node(node_explanation, selected_tree.study.classes, with_pruning=False))
    instances = format_count(node_explanation.group.weight, "instance")
    return f"{instances} split on {truncate(node_explanation.winner.column)}"


@cached
def _build_frame(selected_tree: SelectedTree, position: int) -> Frame:
    return selected_tree.get_explanation().frame(position)
