"""The decision path and the prediction for one instance."""

from dataclasses import replace

import streamlit as st

from core.figures.trees.linear_models import explain_smoothed_prediction
from core.figures.trees.split_candidates import format_weighted_sum
from core.figures.what_if.predictions import describe_prediction
from core.formatting import format_list, format_number, format_percent, truncate
from core.study.instance import Instance
from core.trees.boosted import BoostedTrees
from core.trees.explaining.decision_path import DecisionPath, Turn
from core.trees.model_trees.explanation import ModelTreePath
from pages.views.trees.selected_tree import SelectedTree, render_legend
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import render_tree_viewer

HALF_WIDTH_PIXELS = 340
MAX_EXPANDED_NODES = 40  # on a path that missing values divide among many branches


def render_prediction(selected_tree: SelectedTree, instance: Instance) -> str:
    """Draw `selected_tree` with the decision path of `instance` highlighted. Return the headline."""
    values = instance.frame()
    path = selected_tree.get_explanation().path(values)
    visits = sorted(path.visits, key=lambda visit: -visit.share)[:MAX_EXPANDED_NODES]
    highlighted = {
        visit.node: format_percent(visit.share) if visit.share < 1 - 1e-9 else "" for visit in visits
    }
    main_leaf = max(
        (visit for visit in path.visits if visit.answer is not None), key=lambda visit: visit.share
    )
    view_spec = selected_tree.create_view_spec(
        required_nodes=tuple(highlighted), highlights=highlighted, focus=main_leaf.node
    )
    tree_container = st.container()
    if isinstance(path, ModelTreePath):
        tree_container, calculation_column = tree_container.columns(2, gap="medium")
        calculation_column.html(explain_smoothed_prediction(path, selected_tree.tree))
        view_spec = replace(view_spec, width=HALF_WIDTH_PIXELS)
    with tree_container:
        render_tree_viewer(selected_tree.study, view_spec, "case-tree", 470)
    render_legend(selected_tree)
    _explain_forks(selected_tree, path)

    target = truncate(selected_tree.study.target_name)
    if selected_tree.study.is_numeric:
        return f"The tree predicts {target} = {format_number(path.answer[0])}."
    table = selected_tree.fitted.encode(values)
    probabilities = selected_tree.fitted.proba_of_rows(table, table.get_all_rows())
    predictor = "The trees' vote" if isinstance(selected_tree.fitted, BoostedTrees) else "The tree"
    return describe_prediction(
        predictor, selected_tree.study.target_name, selected_tree.fitted.class_names_, probabilities[0]
    )


def _explain_forks(selected_tree: SelectedTree, path: DecisionPath) -> None:
    tree = selected_tree.tree

    def list_attributes(routing: Turn) -> list[str]:
        names = (next(tree.get_branches(visit.node)).column for visit in path.visits if visit.turn == routing)
        return [truncate(name) for name in dict.fromkeys(names)]

    if missing_names := list_attributes(Turn.FORKS):
        class_index = int(path.answer.argmax())
        leaves = [
            (visit.share, visit.answer[class_index]) for visit in path.visits if visit.answer is not None
        ]
        calculation = format_weighted_sum(*zip(*leaves, strict=True))
        quantity = f"P({truncate(tree.classes[class_index])})" if tree.classes else "The prediction"
        render_note(
            f"With {format_list(missing_names)} missing, the instance is divided among the branches "
            f"in proportion to their training instances. {quantity} = {calculation}."
        )
    if unseen_names := list_attributes(Turn.FINDS_NO_BRANCH):
        render_note(
            f"No training instance here has the same {format_list(unseen_names)}, so the parent predicts."
        )
