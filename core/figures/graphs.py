"""Rendering Graphviz graphs, with the copy of Graphviz that pygraphviz bundles."""

from html import escape
from threading import Lock

import graphviz
import pygraphviz

from core.worker import run_cancellable

# A viewer swaps these for its theme's colours.
TEXT_COLOUR, MUTED_TEXT_COLOUR, LINE_COLOUR, BACKGROUND_COLOUR = "#1f2733", "#566070", "#98a1ad", "#ffffff"
FONT = "Arial"

_layout_lock = Lock()  # Graphviz keeps its state in globals


def render_graph(graph: graphviz.Digraph, file_format: str = "svg") -> bytes:
    """Lay out `graph` with dot, and return it in `file_format`."""
    source = graph.source
    seconds = len(source) * (1e-4 if file_format == "png" else 3e-6)  # Graphviz holds the GIL throughout
    return run_cancellable(seconds, _render_source, source, file_format)


def _render_source(source: str, file_format: str) -> bytes:
    with _layout_lock:
        graph = pygraphviz.AGraph(string=source)
        try:
            return graph.draw(format=file_format, prog="dot")
        finally:
            graph.close()


def escape_graphviz(text: object) -> str:
    """Escape `text` for an HTML-like label. An empty label is a syntax error, so it becomes a space."""
    printable = "".join(character if character.isprintable() else " " for character in str(text))
    return escape(printable).replace("\\", "\\\\").replace("]", "&#93;") or " "
