"""A tree as positioned nodes and edges, which the viewer animates and a saved file shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from core.figures.graphs import LINE_COLOUR
from core.figures.trees.collapsing import VisibleNode
from core.figures.trees.labels import NodeLabeller
from core.figures.trees.layout import Contour, compute_contour
from core.figures.trees.node_shapes import NodeShape, create_shape

MARGIN = 12
LEVEL_GAP, HORIZONTAL_LEVEL_GAP = 20, 36


@dataclass(frozen=True)
class DrawnNode:
    """A node whose `shape` has its origin at (`x`, `y`), and the edge from its parent."""

    visible_node: VisibleNode
    shape: NodeShape
    x: float
    y: float
    edge: tuple[float, ...]  # x and y of five points: a line, then a cubic curve; empty at the root
    edge_width: float
    is_pruned: bool


@dataclass(frozen=True)
class TreeDrawing:
    """The `nodes` of a tree in breadth-first order, within the bounds `left`, `top`, `width`, `height`."""

    nodes: list[DrawnNode]
    left: float
    top: float
    width: float
    height: float

    def format_elements(self) -> Iterator[str]:
        """Yield the SVG elements of the edges, and then those of the nodes."""
        for node in self.nodes[1:]:
            path = "M{:.1f} {:.1f}L{:.1f} {:.1f}C{:.1f} {:.1f} {:.1f} {:.1f} {:.1f} {:.1f}".format(*node.edge)
            yield f'<path d="{path}" fill="none" stroke="{LINE_COLOUR}" stroke-width="{node.edge_width}"/>'
        for node in self.nodes:
            yield f'<g class="node" transform="translate({node.x:.1f} {node.y:.1f})">{node.shape.markup}</g>'


class TreeLayout:
    """The layout of the nodes under `root`, labelled by `labeller`. If `is_horizontal`, the root is left."""

    def __init__(self, labeller: NodeLabeller, root: VisibleNode, is_horizontal: bool = False) -> None:
        self.labeller, self.root, self.is_horizontal = labeller, root, is_horizontal
        self._level_gap = HORIZONTAL_LEVEL_GAP if is_horizontal else LEVEL_GAP
        self._shapes: dict[tuple[str, int, bool], NodeShape] = {}
        self._contours: dict[str, Contour] = {}
        self.update_nodes(reversed([*root.walk()]))

    def update_nodes(self, visible_nodes: Iterable[VisibleNode]) -> None:
        """Recompute the contours of `visible_nodes`, which must list each child before its parent."""
        for visible_node in visible_nodes:
            shape = self._get_shape(visible_node)
            size = (shape.height, shape.width) if self.is_horizontal else (shape.width, shape.height)
            children = [self._contours[child.path] for child in visible_node.children]
            self._contours[visible_node.path] = compute_contour(*size, children)

    def get_size(self) -> tuple[float, float]:
        """Return the breadth and the depth of the drawing, with its margins."""
        contour = self._contours[self.root.path]
        depth = sum(contour.level_depths) + self._level_gap * (len(contour.level_depths) - 1)
        return contour.breadth + 2 * MARGIN, depth + 2 * MARGIN

    def create_drawing(self, breadth_factor: float = 1, extra_level_gap: float = 0) -> TreeDrawing:
        """Position every node. `breadth_factor` and `extra_level_gap` spread the nodes apart."""
        tree, level_depths = self.labeller.tree, self._contours[self.root.path].level_depths
        gap, total_weight = self._level_gap + extra_level_gap, tree.get_weight(0) or 1
        level_starts = [0.0, *accumulate(depth + gap for depth in level_depths)]
        # By path: the node's level, its centre on the breadth axis, and the start of the edge to it.
        positions: dict[str, tuple[int, float, tuple[float, float] | None]] = {self.root.path: (0, 0, None)}
        nodes = []
        for visible_node in self.root.walk():
            level, centre, edge_start = positions[visible_node.path]
            shape, start = self._get_shape(visible_node), level_starts[level]
            if self.is_horizontal:
                x, y = start + shape.width / 2, centre - shape.height / 2
                port, end = centre + shape.box_top / 2, start + shape.width
            else:
                x, y, port, end = centre, start, centre, start + shape.height
            offsets = self._contours[visible_node.path].child_offsets
            for child, offset in zip(visible_node.children, offsets, strict=True):
                positions[child.path] = level + 1, centre + offset * breadth_factor, (port, end)
            edge = self._route_edge(edge_start, (port, start), gap) if edge_start else ()
            weight = 0 if visible_node.node is None else tree.get_weight(visible_node.node)
            edge_width, is_pruned = 1 + 5 * weight / total_weight, self.labeller.is_pruned(visible_node)
            nodes.append(DrawnNode(visible_node, shape, x, y, edge, round(edge_width, 1), is_pruned))
        left = min(node.x - node.shape.width / 2 for node in nodes) - MARGIN
        right = max(node.x + node.shape.width / 2 for node in nodes) + MARGIN
        top = min(node.y for node in nodes) - MARGIN
        bottom = max(node.y + node.shape.height for node in nodes) + MARGIN
        return TreeDrawing(nodes, left, top, right - left, bottom - top)

    def _route_edge(
        self, start: tuple[float, float], end: tuple[float, float], gap: float
    ) -> tuple[float, ...]:
        """Return an edge from `start` to `end`, as (breadth, depth). It bends only in the `gap` of levels."""
        middle = end[1] - gap / 2
        points = start, (start[0], end[1] - gap), (start[0], middle), (end[0], middle), end
        return tuple(value for point in points for value in (point[::-1] if self.is_horizontal else point))

    def _get_shape(self, visible_node: VisibleNode) -> NodeShape:
        key = visible_node.path, len(visible_node.others), bool(visible_node.children)
        if key not in self._shapes:
            self._shapes[key] = create_shape(self.labeller.create_label(visible_node), self.is_horizontal)
        return self._shapes[key]
