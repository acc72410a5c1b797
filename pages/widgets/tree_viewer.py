"""A tree component that zooms, pans, collapses, selects and animates. The server computes the layout."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from core.data.encoding import IntArray
from core.figures.trees.collapsing import get_node_paths, is_expandable
from core.figures.trees.drawing import DrawnNode
from core.figures.trees.framing import (
    FULL_WIDTH,
    MAX_SCALE,
    MIN_RETAINED_SCALE,
    Expansion,
    draw_in_frame,
    list_expanded_splits,
)
from core.figures.trees.labels import NodeLabeller
from core.study.cache import cached
from core.study.first_launch import avoid_waiting_for_compiler
from core.study.study import Study
from core.trees.labelled_tree import LabelledTree

MIN_FRAME_WIDTH = 200

_COMPONENT_SOURCES: dict[str, Any] = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
}


@dataclass(frozen=True)
class TreeViewSpec:
    """A tree, with the nodes to show and to highlight."""

    tree: LabelledTree
    tree_key: Hashable  # equal only for the same tree of the same study
    width: int = FULL_WIDTH  # of the frame, in pixels; the browser reports a narrower one
    states: IntArray | None = None  # each node's `State` during pruning
    required_nodes: tuple[int, ...] = ()  # nodes that must be in the drawing
    focus: int | None = None  # outlined, and kept in view
    highlights: Mapping[int, str] = field(default_factory=dict)  # a label for each node on a decision path
    marked_nodes: tuple[int, ...] = ()  # ringed; so is a collapsed node that hides one
    expands_all: bool = False
    min_scale: float = 1.0  # below 1, more levels fit, with smaller text

    @property
    def cache_key(self) -> Hashable:
        """A key for `tree` and `states`. The other fields reach the layout as arguments, or not at all."""
        return self.tree_key


@dataclass
class _ViewerState:
    """The state that one viewer retains between runs, while `scope` is unchanged."""

    scope: Hashable
    expanded_by_path: dict[str, bool] = field(default_factory=dict)
    frame: tuple[int, int] = (0, 0)
    tree_key: Hashable = None
    retained_splits: frozenset[Hashable] = frozenset()  # those expanded in the tree before `tree_key`
    expanded_splits: frozenset[Hashable] = frozenset()


def render_tree_viewer(
    study: Study,
    view_spec: TreeViewSpec,
    key: str,
    height: int,
    on_click: Callable[[str], None] | None = None,
    on_prune: Callable[[str], None] | None = None,
) -> None:
    """Draw `view_spec`, `height` pixels high. `study` holds the cache, and `key` identifies the component.

    `on_click` receives a clicked node's path. With `on_prune`, the button under a split passes it the
    split's path, instead of collapsing the split.
    """
    required_nodes = view_spec.required_nodes
    scope = study.source.fingerprint, study.target, view_spec.expands_all
    state = _get_state(key, (scope, required_nodes and view_spec.tree_key))

    def handle_fold() -> None:
        if request := st.session_state[key].fold:
            state.expanded_by_path[str(request[0])] = bool(request[1])

    def create_handler(event: str, callback: Callable[[str], None] | None) -> Callable[[], None]:
        def handle_event() -> None:
            if callback and (path := st.session_state[key][event]):
                callback(str(path))

        return handle_event

    reported_width = st.session_state.get(key, {}).get("width")
    width = view_spec.width
    if isinstance(reported_width, int):
        width = min(width, max(reported_width, MIN_FRAME_WIDTH))
    if (width, height) != state.frame or required_nodes:
        state.retained_splits = frozenset()
    elif view_spec.tree_key != state.tree_key:
        state.retained_splits = state.expanded_splits
    state.frame, state.tree_key = (width, height), view_spec.tree_key
    focused_nodes = () if view_spec.focus is None else (view_spec.focus,)
    expansion = Expansion(
        (*required_nodes, *focused_nodes),
        state.expanded_by_path,
        state.retained_splits,
        view_spec.expands_all,
    )
    frame = round(width / view_spec.min_scale), round(height / view_spec.min_scale)
    with avoid_waiting_for_compiler(study.source.table.size):
        drawing, state.expanded_splits = _draw_tree(study, view_spec, *frame, expansion)
        paths = get_node_paths(
            view_spec.tree, [*view_spec.highlights, *focused_nodes, *view_spec.marked_nodes]
        )
    data = {
        **drawing,
        "key": key,
        "scope": str(scope),
        "focus": None if view_spec.focus is None else paths[view_spec.focus],
        "highlights": {paths[node]: label for node, label in view_spec.highlights.items()},
        "marked": [paths[node] for node in view_spec.marked_nodes],
        "height": height,
        "nominalWidth": view_spec.width,
        "reportedWidth": reported_width,
        "minScale": view_spec.min_scale * (1 if expansion.required_nodes else MIN_RETAINED_SCALE),
        "maxScale": MAX_SCALE,
        "isClickable": on_click is not None,
        "isPrunable": on_prune is not None,
    }
    st.components.v2.component("tree_viewer", **_COMPONENT_SOURCES)(
        key=key,
        data=data,
        on_fold_change=handle_fold,
        on_click_change=create_handler("click", on_click),
        on_prune_change=create_handler("prune", on_prune),
        on_width_change=lambda: None,
    )


def _get_state(key: str, scope: Hashable) -> _ViewerState:
    state = st.session_state.get(f"{key} state")
    if state is None or state.scope != scope:
        state = st.session_state[f"{key} state"] = _ViewerState(scope)
    return state


@cached
def _draw_tree(
    study: Study, view_spec: TreeViewSpec, width: int, height: int, expansion: Expansion
) -> tuple[dict[str, object], frozenset[Hashable]]:
    """Return the drawing as the component's data, and the keys of its expanded splits."""
    tree = view_spec.tree
    drawing = draw_in_frame(NodeLabeller(tree, view_spec.states), width, height, expansion)
    bounds = [round(value, 1) for value in (drawing.left, drawing.top, drawing.width, drawing.height)]
    nodes = [_serialise_node(tree, node) for node in drawing.nodes]
    return {"bounds": bounds, "nodes": nodes}, list_expanded_splits(tree, drawing)


def _serialise_node(tree: LabelledTree, node: DrawnNode) -> dict[str, object]:
    visible_node, label = node.visible_node, node.shape.label
    parent_column = (
        -1 if visible_node.parent_node is None else tree.arrays.nodes["column"][visible_node.parent_node]
    )
    return {
        "path": visible_node.path,
        "index": visible_node.node,
        "branch": f"{parent_column} {visible_node.path.rpartition('-')[2]}",
        "position": [round(node.x, 1), round(node.y, 1)],
        "size": [node.shape.width, node.shape.height],
        "edge": [round(value, 1) for value in node.edge],
        "edgeWidth": node.edge_width,
        "markup": node.shape.markup,
        "title": label.title,
        "description": ", ".join(filter(None, [label.condition, label.title, *label.captions])),
        "isExpanded": bool(visible_node.children) if is_expandable(tree, visible_node) else None,
        "isPruned": node.is_pruned,
    }
