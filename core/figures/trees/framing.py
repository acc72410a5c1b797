"""Fitting a tree to a frame: as many splits are expanded as fit at full text size."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from heapq import heappop, heappush

from core.figures.trees.collapsing import (
    MAX_BRANCHES,
    MAX_VISIBLE_NODES,
    ROOT,
    VisibleNode,
    create_children,
    get_node_paths,
)
from core.figures.trees.drawing import LEVEL_GAP, TreeDrawing, TreeLayout
from core.figures.trees.labels import NodeLabeller
from core.trees.labelled_tree import LabelledTree

# Frame widths in pixels, in a window of 1280 by 720.
FULL_WIDTH, NARROW_WIDTH, HALF_WIDTH = 710, 475, 455
MAX_SCALE = 1.7
MIN_RETAINED_SCALE = 0.75  # to keep a retained split expanded, the drawing may shrink this far
MAX_BREADTH_FACTOR = 1.7
_MIN_CHILDREN = 3


@dataclass(frozen=True)
class Expansion:
    """The splits to expand, apart from those that fit."""

    required_nodes: tuple[int, ...] = ()  # always visible, unless the user has collapsed an ancestor
    expanded_by_path: Mapping[str, bool] = field(default_factory=dict)  # the user's choices
    retained_splits: frozenset[Hashable] = frozenset()  # `list_expanded_splits` of the previous drawing
    expands_all: bool = False  # up to MAX_VISIBLE_NODES

    @property
    def cache_key(self) -> Hashable:
        """All fields, as one hashable value."""
        choices = frozenset(self.expanded_by_path.items())
        return self.required_nodes, choices, self.retained_splits, self.expands_all


def draw_in_frame(
    labeller: NodeLabeller, width: int, height: int, expansion: Expansion | None = None
) -> TreeDrawing:
    """Draw the tree of `labeller` to fill a frame of `width` by `height` pixels.

    The drawing exceeds the frame only for the sake of `expansion`, or of the root's own branches.
    """
    expander = _Expander(labeller, width, height, expansion or Expansion())
    expander.expand_splits()
    layout = expander.layout
    breadth, depth = layout.get_size()
    scale = max(min(width / breadth, height / depth, MAX_SCALE), 1)
    gap_count = max(visible_node.path.count("-") for visible_node in layout.root.walk())
    extra_gap = min(max(height / scale - depth, 0) / max(gap_count, 1), 2 * LEVEL_GAP)
    return layout.create_drawing(min(max(width / scale / breadth, 1), MAX_BREADTH_FACTOR), extra_gap)


def list_expanded_splits(tree: LabelledTree, drawing: TreeDrawing) -> frozenset[Hashable]:
    """Return keys that identify the expanded splits of `drawing` in another fit of `tree`'s model."""
    splits = (node.visible_node for node in drawing.nodes if node.visible_node.children)
    return frozenset(key for split in splits for key in _get_split_keys(tree, split.node or 0, split.path))


def _get_split_keys(tree: LabelledTree, node: int, path: str) -> tuple[Hashable, Hashable]:
    """Identify a split by its `path`, and by its index in the unpruned tree, which raising keeps."""
    column, origin, threshold = tree.arrays.nodes[["column", "origin", "threshold"]][node].tolist()
    return (path, column), (origin, column, threshold)


class _Expander:
    """Expands the required splits, then the retained ones, and then others from the top, heaviest first."""

    def __init__(self, labeller: NodeLabeller, width: int, height: int, expansion: Expansion) -> None:
        self.tree, self.width, self.height, self.expansion = labeller.tree, width, height, expansion
        self.layout = TreeLayout(labeller, VisibleNode(ROOT, 0))
        self._required_paths = {*get_node_paths(self.tree, expansion.required_nodes).values()}
        self._required_splits = {ROOT, *(path.rpartition("-")[0] for path in self._required_paths)}
        self._retained_nodes = self._find_retained_nodes()
        self._pending: list[tuple[bool, bool, int, float, str, tuple[VisibleNode, ...]]] = []

    def expand_splits(self) -> None:
        """Fill in the children of the nodes under the root of `layout`."""
        self._enqueue([self.layout.root], ())
        node_count = 1
        while self._pending:
            is_optional, is_new, *_, lineage = heappop(self._pending)
            if is_optional and node_count >= MAX_VISIBLE_NODES:
                break
            self._expand_split(lineage, is_optional, 1 if is_new else MIN_RETAINED_SCALE)
            node_count += len(lineage[0].children)
            self._enqueue(lineage[0].children, lineage)
        self._apply_choices()

    def _expand_split(self, lineage: tuple[VisibleNode, ...], is_optional: bool, min_scale: float) -> None:
        """Expand the first node of `lineage`, which lists it and its ancestors, if it fits at `min_scale`."""
        previous_size = self.layout.get_size()
        self._set_children(lineage, MAX_BRANCHES)
        if self.expansion.expands_all or self._fits_frame(min_scale, previous_size):
            return
        if is_optional:
            self._set_children(lineage, 0)
            return
        if len(lineage) == 1 and len(lineage[0].children) > _MIN_CHILDREN + 1:
            for max_children in range(len(lineage[0].children) - 1, _MIN_CHILDREN, -1):
                self._set_children(lineage, max_children)
                if self._fits_frame(1):
                    return

    def _apply_choices(self) -> None:
        """Apply the user's choices last, so that a click never expands or collapses another node."""
        if not (choices := self.expansion.expanded_by_path):
            return
        for visible_node in self.layout.root.walk():
            if visible_node.node is None or self.tree.is_leaf(visible_node.node):
                continue
            is_expanded = choices.get(visible_node.path, bool(visible_node.children))
            shows_all = choices.get(f"{visible_node.path}-more", False)
            if not is_expanded:
                visible_node.children = []
            elif shows_all or not visible_node.children:
                existing = {child.path: child for child in visible_node.children if not child.others}
                max_children = MAX_VISIBLE_NODES if shows_all else MAX_BRANCHES
                children = create_children(self.tree, visible_node, max_children, self._required_paths)
                visible_node.children = [existing.get(child.path, child) for child in children]
        self.layout.update_nodes(reversed([*self.layout.root.walk()]))

    def _set_children(self, lineage: tuple[VisibleNode, ...], max_children: int) -> None:
        children = (
            create_children(self.tree, lineage[0], max_children, self._required_paths) if max_children else []
        )
        lineage[0].children = children
        self.layout.update_nodes([*children, *lineage])

    def _fits_frame(self, scale: float, previous_size: tuple[float, float] = (0, 0)) -> bool:
        """Return whether each side fits the frame at `scale`, or has not grown beyond `previous_size`."""
        sides = zip(self.layout.get_size(), (self.width, self.height), previous_size, strict=True)
        return all(length <= max(frame_length / scale, previous) for length, frame_length, previous in sides)

    def _enqueue(self, visible_nodes: Iterable[VisibleNode], ancestors: tuple[VisibleNode, ...]) -> None:
        for visible_node in visible_nodes:
            node, path = visible_node.node, visible_node.path
            if node is not None and not self.tree.is_leaf(node):
                priority = path not in self._required_splits, node not in self._retained_nodes, len(ancestors)
                heappush(
                    self._pending, (*priority, -self.tree.get_weight(node), path, (visible_node, *ancestors))
                )

    def _find_retained_nodes(self) -> Collection[int]:
        """Return the splits that the previous drawing showed expanded, and their ancestors."""
        retained = self.expansion.retained_splits
        if not retained:
            return ()
        nodes, pending, matches = self.tree.arrays.nodes, [(0, ROOT, 0)], []
        while pending:
            node, path, miss_count = pending.pop()
            if self.tree.is_leaf(node):
                continue
            if not retained.isdisjoint(_get_split_keys(self.tree, node, path)):
                matches.append(node)
                miss_count = -1
            if miss_count < 2:  # undoing a raise inserts a split above a retained one
                pending += [
                    (child, f"{path}-{nodes['branch'][child]}", miss_count + 1)
                    for child in self.tree.get_children(node)
                ]
        return get_node_paths(self.tree, matches)
