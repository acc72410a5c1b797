"""The views and settings of the Trees page that a lesson can use."""

from dataclasses import replace

import streamlit as st

from core.figures.markup import tag
from core.figures.trees.node import explain_node
from core.figures.trees.split_candidates import (
    build_candidate_table,
    explain_candidate,
    format_impurity_formula,
    format_split_name,
)
from core.formatting import format_count
from core.lessons import queries
from core.lessons.settings import SETTINGS as SHARED_SETTINGS
from core.lessons.settings import Family, Setting, wrap_page_setting
from core.parameters import Number
from core.setup import page_settings
from core.study.study import Study
from pages.views.lessons.tables import render_rows
from pages.views.lessons.view import View
from pages.views.trees import steps, summaries
from pages.views.trees.selected_tree import SelectedTree, render_legend, render_metrics
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import render_tree_viewer


def _get_selected_tree(study: Study) -> SelectedTree:
    return SelectedTree.from_model(study, queries.get_tree_model(study))


def _render_tree(study: Study) -> str:
    selected_tree = _get_selected_tree(study)
    render_tree_viewer(study, selected_tree.create_view_spec(), "lesson-tree", 385)
    render_legend(selected_tree)
    with st.container(horizontal=True):
        render_metrics(selected_tree, "lesson")
    return selected_tree.format_headline()


def _render_impurity(study: Study) -> str:
    st.html(
        explain_node(
            replace(queries.explain_root(study), rivals=(), stop=None), study.classes, with_pruning=False
        )
    )
    return render_rows(study)


def _render_split(study: Study) -> str:
    root, column = queries.explain_root(study), SHARED_SETTINGS["split"](study, "").parameter.default
    candidate = queries.get_root_splits(study)[column]
    calculation = explain_candidate(candidate, root.group, root.measure, study.classes)
    st.html(
        tag("div.gm-explanation.gm-large", format_impurity_formula(root.group, root.measure), calculation)
    )
    return f"Splitting all {format_count(root.group.weight, 'instance')} on {format_split_name(candidate)}."


def _render_candidates(study: Study) -> str:
    best = next(iter(queries.get_root_splits(study)))
    st.html(tag("div.gm-large", build_candidate_table(queries.explain_root(study).rivals)))
    render_note("The candidate splits at the root: the best for each attribute.")
    with st.container(horizontal=True):
        render_metrics(_get_selected_tree(study), "lesson")
    return f"{queries.get_tree_model(study).title} puts {best} first."


def _get_pruning_step_setting(study: Study, _: str = "") -> Setting:
    last = len(steps.list_pruning_positions(_get_selected_tree(study).get_explanation())) - 1
    slider_values = tuple(range(last + 1)) if last else ()  # a slider needs two ends
    parameter = Number(
        name="cut",
        label="Pruning step",
        help="",
        default=min(1, last),
        low=0,
        high=last,
        is_integer=True,
        slider_values=slider_values,
    )
    return wrap_page_setting(study, page_settings.TREE_PRUNING_STEP, parameter)


def _render_pruning(study: Study) -> str:
    selected_tree = _get_selected_tree(study)
    position = steps.list_pruning_positions(selected_tree.get_explanation())[
        _get_pruning_step_setting(study).parameter.default
    ]
    return steps.render_step(selected_tree, position, height=470)


_ROOT_SPLIT_SETTINGS = [(page_settings.TREE_GROWING_STEP, 1)]

VIEWS = {
    "tree": View(_render_tree, "trees", "tree"),
    "impurity": View(_render_impurity, "trees", "steps", [(page_settings.TREE_GROWING_STEP, 0)]),
    "split": View(_render_split, "trees", "steps", _ROOT_SPLIT_SETTINGS),
    "rivals": View(_render_candidates, "trees", "steps", _ROOT_SPLIT_SETTINGS),
    "pruning": View(_render_pruning, "trees", "steps", [(page_settings.TREE_PHASE, "pruning")]),
    "overfitting": View(
        lambda study: summaries.render_overfitting(_get_selected_tree(study)), "trees", "overfitting"
    ),
}
SETTINGS: dict[str, Family] = {"cut": _get_pruning_step_setting}
