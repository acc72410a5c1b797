"""Building a tree by hand, against J48 on held-out instances."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from core.errors import InputError
from core.figures.markup import build_class_legend, tag
from core.figures.trees import manual
from core.figures.trees.collapsing import find_node
from core.figures.trees.node import format_node_title
from core.figures.trees.split_candidates import explain_candidate, format_impurity_formula
from core.formatting import format_count, truncate
from core.parameters import Number, describe_error
from core.setup import Setup, page_settings
from core.setup.page_settings import MANUAL_TREE, MANUAL_TREE_NODE, MAX_MANUAL_SPLITS
from core.study.manual_tree import ManualTreeStudy
from core.study.study import Study
from core.trees.manual.candidates import NodeChoices
from core.trees.manual.splits import (
    Route,
    Splits,
    SplitTest,
    decode_splits,
    encode_splits,
    prune_splits,
    set_split,
)
from pages.views.trees.tree import render_tree_downloads
from pages.widgets import session
from pages.widgets.bound_widgets import (
    paginate,
    render_lazy_popover,
    render_parameter,
    render_parameter_control,
)
from pages.widgets.clickable import render_clickable_html
from pages.widgets.jobs import show_spinner
from pages.widgets.text import escape_markdown, render_heading, render_note
from pages.widgets.tree_viewer import TreeViewSpec, render_tree_viewer
from pages.widgets.validation_controls import render_holdout_controls

TREE_WIDTH, TREE_HEIGHT = 505, 400
CANDIDATES_PER_PAGE = 50
MAX_LEGEND_CLASSES = 4


@dataclass(frozen=True)
class _SelectedNode:
    """The node at `route` in the tree of `manual_study`, with its `test` if it is split."""

    manual_study: ManualTreeStudy
    route: Route
    test: SplitTest | None
    choices: NodeChoices

    def create_edit(self) -> Callable[[Setup, SplitTest], Setup]:
        """Return a function that stores a test at this node in a Setup."""
        route, columns = self.route, self.manual_study.build_tree().tree.columns
        return lambda setup, test: _store_splits(setup, set_split(_read_splits(setup), route, columns, test))


def render_section(study: Study) -> str:
    """Draw the hand-built tree of `study`, its scores and the editor of one node. Return the headline."""
    manual_study = ManualTreeStudy.from_study(study, _read_splits(study.setup))
    with show_spinner():
        manual_tree = manual_study.build_tree()
        node = find_node(manual_tree.tree, study.setup.get_setting(MANUAL_TREE_NODE)) or 0
        route = manual_tree.routes[node]
        selected = _SelectedNode(
            manual_study, route, manual_tree.tests.get(node), manual_study.list_choices(route)
        )
        scores, reference = manual_study.compute_scores(), manual_study.get_reference_scores()
    headline = manual.describe_scores(scores, reference)
    tree_column, editor_column = st.columns([1.25, 1], gap="medium")
    with tree_column:
        _render_tree(manual_study, node)
        st.html(manual.build_score_cards(scores, reference))
        _render_footer(manual_study, headline)
    shows_hint = study.setup.get_setting(page_settings.MANUAL_TREE_HINT)
    with editor_column, st.container(key="manual-editor" + "-with-hint" * shows_hint):
        _render_editor(selected)
    return headline


def _read_splits(setup: Setup) -> Splits:
    return decode_splits(setup.get_setting(MANUAL_TREE))


def _store_splits(setup: Setup, splits: Splits) -> Setup:
    if len(splits) > MAX_MANUAL_SPLITS:
        raise InputError(f"A hand-built tree can have {MAX_MANUAL_SPLITS} splits. Prune one first.")
    return setup.with_setting(MANUAL_TREE, encode_splits(splits) or None)


def _select_node(path: str) -> None:
    session.set_setup(session.get_setup().with_setting(MANUAL_TREE_NODE, path))


def _prune_node(route: Route) -> None:
    setup = session.get_setup()
    session.set_setup(_store_splits(setup, prune_splits(_read_splits(setup), route)))


def _render_tree(manual_study: ManualTreeStudy, selected_node: int) -> None:
    manual_tree = manual_study.build_tree()

    def prune_path(path: str) -> None:
        if (node := find_node(manual_tree.tree, path)) is not None:
            _prune_node(manual_tree.routes[node])
            _select_node(path)

    required_nodes = (selected_node, *manual_tree.tree.get_children(selected_node)[:1])
    view_spec = TreeViewSpec(
        manual_tree.tree,
        manual_study.cache_key,
        TREE_WIDTH,
        required_nodes=required_nodes,
        focus=selected_node,
    )
    render_tree_viewer(manual_study.study, view_spec, "manual-tree", TREE_HEIGHT, _select_node, prune_path)


def _render_footer(manual_study: ManualTreeStudy, headline: str) -> None:
    holdout, manual_tree = manual_study.get_holdout(), manual_study.build_tree()
    sizes = f"{len(holdout.training.rows):,} training, {len(holdout.test_rows):,} held out."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(build_class_legend(holdout.classes, sizes, MAX_LEGEND_CLASSES))
        menu = render_lazy_popover("Holdout or save", "manual tools", type="tertiary")
    if menu:
        with menu:
            render_holdout_controls()
            render_tree_downloads(manual_tree.tree, headline)
            render_note(
                f"The link holds your tree, of up to {MAX_MANUAL_SPLITS} splits: copy it under Share."
            )
    with st.container():
        if skipped_count := len(manual_study.splits) - len(manual_tree.tests):
            render_note(
                f"Hidden: {format_count(skipped_count, 'split')} whose attribute or branch is not in this "
                "training set. If you change the data back, the whole tree returns."
            )


def _render_editor(selected: _SelectedNode) -> None:
    choices, edit = selected.choices, selected.create_edit()
    tests = {candidate.test.column: candidate.test for candidate in choices.candidates if candidate.test}

    def apply_test(test: SplitTest | None) -> None:
        try:
            if test:
                session.set_setup(edit(session.get_setup(), test))
        except InputError as error:
            st.toast(escape_markdown(describe_error(error)), duration="long")

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="manual-heading"):
        render_heading(format_node_title(choices.j48))
        st.button(
            "Prune",
            on_click=_prune_node,
            args=(selected.route,),
            disabled=selected.test is None,
            icon=":material/content_cut:",
            type="tertiary",
        )
        shows_hint = render_parameter(page_settings.MANUAL_TREE_HINT)
    if shows_hint:
        with st.container(key="manual-hint", gap=None):
            st.html(tag("div.gm-explanation", manual.explain_hint(choices)))
            if choices.j48_test:
                st.button(
                    "Use this split",
                    on_click=apply_test,
                    args=(choices.j48_test,),
                    type="tertiary",
                    icon=":material/call_split:",
                )
    candidates = paginate(
        choices.candidates, CANDIDATES_PER_PAGE, page_settings.MANUAL_TREE_OFFSET, "Candidates"
    )
    suggested = choices.j48_test if shows_hint else None
    render_clickable_html(
        manual.build_candidate_list(candidates, choices.candidates[0].gain, selected.test, suggested),
        "manual candidates",
        lambda column: apply_test(tests.get(column)),
    )
    _render_split(selected)


def _render_split(selected: _SelectedNode) -> None:
    """Draw the effect of the split at `selected`, and its histogram or calculation. A leaf gets a prompt."""
    manual_study, node = selected.manual_study, selected.choices.j48
    if selected.test is None:
        st.html(tag("div.gm-explanation", format_impurity_formula(node.group, node.measure)))
        render_note(
            "Click a candidate to split this leaf. Then click the next leaf in the tree, "
            "or the × under a split to prune it."
        )
        return
    scores_as_leaf = manual_study.without_split(selected.route).compute_scores()
    st.html(manual.describe_effect(manual_study.compute_scores(), scores_as_leaf))
    column, threshold = selected.test
    tree = manual_study.build_tree().tree
    if threshold is not None:
        _render_threshold(selected, tree.columns[column].name, column, threshold)
        return
    for candidate in selected.choices.candidates:
        if candidate.test == selected.test:
            calculation = explain_candidate(candidate.scored_split, node.group, node.measure, tree.classes)
            st.html(tag("div.gm-explanation", calculation))


def _render_threshold(selected: _SelectedNode, name: str, column: int, threshold: float) -> None:
    histogram = selected.manual_study.compute_histogram(selected.route, column, threshold)
    thresholds, edit = histogram.thresholds, selected.create_edit()
    parameter = Number(
        name="threshold",
        label=escape_markdown(f"Threshold of {truncate(name)}"),
        help="",
        default=threshold,
        low=thresholds[0],
        high=thresholds[-1],
        slider_values=thresholds,
    )
    with st.container(key="manual-histogram"):
        st.html(manual.describe_threshold(histogram, name, threshold))
        st.html(manual.build_histogram(histogram, name))
        render_parameter_control(
            parameter,
            f"manual threshold {column} {hash(selected.route)}",
            threshold,
            lambda setup, value: edit(setup, SplitTest(column, value)),
        )
        render_note(manual.describe_histogram(histogram))
