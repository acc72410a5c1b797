"""A whole tree as a standalone SVG, PNG or DOT file."""

from math import ceil, sqrt

import graphviz
import resvg_py

from core.figures.graphs import BACKGROUND_COLOUR, FONT, LINE_COLOUR, escape_graphviz
from core.figures.style import get_class_colour
from core.figures.trees.collapsing import expand_whole_tree
from core.figures.trees.drawing import MARGIN, TreeDrawing, TreeLayout
from core.figures.trees.labels import NodeLabeller
from core.figures.trees.node_shapes import CAPTION_SIZE, TITLE_SIZE, format_text
from core.figures.trees.text_metrics import FONT_FAMILY, measure_text
from core.formatting import format_number, truncate
from core.trees.labelled_tree import LabelledTree
from core.worker import run_cancellable

MAX_TOP_DOWN_WIDTH = 1600  # a wider tree runs from left to right, with a line for each node
MAX_PNG_NODES = 1200  # a larger tree would exceed the pixel limits at a readable size
_MAX_PNG_PIXELS, _MAX_PNG_SIDE, _MAX_PNG_ZOOM = 60e6, 32_000, 2
_MAX_ENLARGED_PIXELS = 12e6  # a PNG is enlarged only up to this size
_MAX_NAME_LENGTH, _MAX_VALUES = 200, 60
_MIN_WIDTH, _HEADING_SIZE, _LEGEND_LINE_HEIGHT = 420, 16, 20


def draw_whole_tree(tree: LabelledTree) -> TreeDrawing:
    """Draw every node of `tree`: from the top down, or from left to right if that would be too wide."""
    labeller, root = _create_labeller(tree), expand_whole_tree(tree)
    layout = TreeLayout(labeller, root)
    if layout.get_size()[0] <= MAX_TOP_DOWN_WIDTH:
        return layout.create_drawing(extra_level_gap=14)
    return TreeLayout(labeller, root, is_horizontal=True).create_drawing()


def render_tree_svg(tree: LabelledTree, title: str = "", drawing: TreeDrawing | None = None) -> str:
    """Return the SVG of `tree` under `title` and a legend. `drawing` defaults to the whole tree."""
    return _compose_svg(tree, title, drawing or draw_whole_tree(tree))[0]


def render_tree_png(tree: LabelledTree, title: str = "") -> bytes:
    """Return `render_tree_svg` of `tree` and `title` as a PNG, at up to twice its size."""
    svg, width, height = _compose_svg(tree, title, draw_whole_tree(tree))
    zoom = min(max(sqrt(_MAX_ENLARGED_PIXELS / (width * height)), 1), _MAX_PNG_ZOOM)
    zoom = min(zoom, sqrt(_MAX_PNG_PIXELS / (width * height)), _MAX_PNG_SIDE / max(width, height))
    return run_cancellable(6e-8 * width * height * zoom**2, _rasterise_svg, svg, zoom)


def format_tree_dot(tree: LabelledTree, title: str = "") -> str:
    """Return the whole of `tree` under `title` in Graphviz's DOT language."""
    graph = graphviz.Digraph(
        graph_attr={
            "label": f"<{escape_graphviz(title)}>",
            "labelloc": "t",
            "rankdir": "LR",
            "fontname": FONT,
        },
        node_attr={"shape": "box", "style": "rounded,filled", "fontname": FONT},
        edge_attr={"color": LINE_COLOUR, "fontname": FONT},
    )
    labeller = _create_labeller(tree)
    for visible_node in expand_whole_tree(tree).walk():
        label, path = labeller.create_label(visible_node), visible_node.path
        text = f"<<b>{escape_graphviz(label.title)}</b><br/>{escape_graphviz(', '.join(label.captions))}>"
        fill = f"{label.colour}2e" if label.colour else BACKGROUND_COLOUR
        graph.node(path, text, color=label.colour or LINE_COLOUR, fillcolor=fill)
        if parent_path := path.rpartition("-")[0]:
            graph.edge(parent_path, path, f"<{escape_graphviz(label.condition)}>")
    return graph.source


def _create_labeller(tree: LabelledTree) -> NodeLabeller:
    return NodeLabeller(tree, max_name_length=_MAX_NAME_LENGTH, max_values=_MAX_VALUES)


def _rasterise_svg(svg: str, zoom: float) -> bytes:
    return resvg_py.svg_to_bytes(svg_string=svg, zoom=zoom)


def _compose_svg(tree: LabelledTree, title: str, drawing: TreeDrawing) -> tuple[str, int, int]:
    """Return the document of `drawing` with `title` and the legend of `tree`, and its width and height."""
    title_width = measure_text(title, _HEADING_SIZE, True) + 2 * MARGIN
    width = ceil(max(drawing.width, title_width, _MIN_WIDTH))
    heading = (
        format_text(title, MARGIN, MARGIN + _HEADING_SIZE, _HEADING_SIZE, True, "start") if title else ""
    )
    legend, legend_bottom = _format_legend(tree, MARGIN + 24 * bool(title), width)
    height = ceil(legend_bottom + drawing.height)
    x, y = (width - drawing.width) / 2 - drawing.left, legend_bottom - drawing.top
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}">'
        f'<rect width="{width}" height="{height}" fill="{BACKGROUND_COLOUR}"/>{heading}{legend}'
        f'<g transform="translate({x:.1f} {y:.1f})">{"".join(drawing.format_elements())}</g></svg>'
    )
    return svg, width, height


def _format_legend(tree: LabelledTree, top: int, width: int) -> tuple[str, int]:
    """Return the legend of `tree`, wrapped to `width`, and the y of its bottom if it starts at `top`."""
    parts, x, y = [], float(MARGIN), top
    for label, class_name in enumerate(tree.classes):
        name = truncate(class_name, 48)
        entry_width = measure_text(name, TITLE_SIZE) + 32
        if label and x + entry_width > width:
            x, y = MARGIN, y + _LEGEND_LINE_HEIGHT
        colour = get_class_colour(label)
        parts.append(f'<rect x="{x:g}" y="{y + 3}" width="12" height="12" rx="3" fill="{colour}"/>')
        parts.append(format_text(name, x + 17, y + 14, TITLE_SIZE, anchor="start"))
        x += entry_width
    y += _LEGEND_LINE_HEIGHT * bool(tree.classes)
    bar = "A bar shows their classes."
    if tree.target_range:
        bar = "A bar shows their mean, from {} to {}.".format(*map(format_number, tree.target_range))
    parts.append(format_text(f"n: training instances. {bar}", MARGIN, y + 14, CAPTION_SIZE, anchor="start"))
    return f'<g class="legend">{"".join(parts)}</g>', y + _LEGEND_LINE_HEIGHT
