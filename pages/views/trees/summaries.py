"""Summaries of a tree: its rules, Weka's text format, attribute importance and the overfitting curve."""

from functools import partial

import pandas as pd
import streamlit as st

from core.figures.trees.summaries import build_rule_table, plot_importance, plot_overfitting
from core.formatting import format_count, truncate
from core.study.cache import cached
from core.study.evaluator import get_cross_validation_key
from core.study.tree_analysis import compute_overfitting_curve
from core.trees.boosted import BoostedTrees
from core.trees.decision_stump import Stump
from core.trees.explaining.rules import Rule
from core.trees.rep_tree import ReducedErrorTree
from pages.views.trees.selected_tree import SelectedTree
from pages.widgets.chart import render_chart
from pages.widgets.downloads import render_download_button
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.text import render_note

MAX_TEXT_LENGTH = 200_000  # characters on the page; the download has them all


def render_rules(selected_tree: SelectedTree) -> str:
    """Draw the rules of `selected_tree`, and return the headline."""
    rules = sorted(_list_leaf_rules(selected_tree), key=lambda rule: -rule.weight)
    render_note(
        "One rule for each non-empty leaf, by descending coverage. "
        "Coverage and accuracy are on the training set."
    )
    st.html(build_rule_table(rules, selected_tree.study.classes))
    return f"The tree reads as {format_count(len(rules), 'if-then rule')}."


def render_text(selected_tree: SelectedTree) -> str:
    """Draw `selected_tree` in Weka's text format, and return the headline."""
    tree_text = _format_tree(selected_tree)
    st.code(tree_text[:MAX_TEXT_LENGTH] + "…" * (len(tree_text) > MAX_TEXT_LENGTH), language=None, height=440)
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(selected_tree.fitted, ReducedErrorTree):
            render_note(
                "As Weka prints it: (instances/error) on the growing set, [the same] on the pruning set."
            )
        elif not selected_tree.study.is_numeric and not isinstance(selected_tree.fitted, Stump):
            render_note("As Weka prints it: (12.0/3.0) means 12 training instances, 3 of them misclassified.")
        render_download_button("Text", "tree.txt", lambda: tree_text)
    return selected_tree.format_headline()


def render_importance(selected_tree: SelectedTree) -> str:
    """Draw the attribute importances of `selected_tree`, and return the headline."""
    importances = _compute_importance(selected_tree)
    if not importances.any():
        return selected_tree.format_headline()
    render_chart(
        plot_importance(importances, selected_tree.model.kind), "importance", "Each attribute's importance"
    )
    render_note(
        "Each attribute's share of the "
        f"{selected_tree.tree_model.measure.replace('gini', 'Gini impurity')} that "
        f"splits remove from the training set."
    )
    attribute = truncate(importances.idxmax())
    return f"{attribute} is the most important attribute, with {importances.max():.0%} of the total."


def render_overfitting(selected_tree: SelectedTree) -> str:
    """Draw the scores of the algorithm of `selected_tree` against tree size, and return the headline."""
    study, model, sweep = selected_tree.study, selected_tree.model, selected_tree.fitted.sweep
    if not sweep.values:
        render_note(
            "This model always has one test, so its size cannot vary. "
            "Select another algorithm, such as REPTree."
        )
        return selected_tree.format_headline()
    key = "overfitting", get_cross_validation_key(study, model)
    try:
        curve = run_job("Trees of every size", key, partial(compute_overfitting_curve, study, model))
    except JobCancelled:
        return selected_tree.format_headline()
    chart = plot_overfitting(curve.points, curve.current, model.kind, study.is_numeric)
    render_chart(chart, "overfitting", "Training and cross-validated scores against the tree's size")
    render_note(
        f"Each point is one value of “{sweep.parameter.label}”. Where the lines diverge, the tree overfits.",
        " Duplicate instances share a fold, since Weka's folds would reward memorising them."
        * curve.is_grouped,
    )
    best, largest = curve.best, max(point.n_leaves for point in curve.points)
    suffix = f"; growing to {largest:,} does not help" if largest > best.n_leaves else ""
    result = "RMSE is lowest" if study.is_numeric else "accuracy is highest"
    leaves = format_count(best.n_leaves, "leaf", "leaves")
    return f"Cross-validated {result} with {leaves}{suffix}."


@cached
def _list_leaf_rules(selected_tree: SelectedTree) -> list[Rule]:
    return selected_tree.get_explanation().rules()


@cached
def _format_tree(selected_tree: SelectedTree) -> str:
    return selected_tree.fitted.to_text()


@cached
def _compute_importance(selected_tree: SelectedTree) -> pd.Series:
    return (
        selected_tree.fitted
        if isinstance(selected_tree.fitted, BoostedTrees)
        else selected_tree.get_explanation()
    ).importance()
