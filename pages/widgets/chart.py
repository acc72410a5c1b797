"""A Plotly chart that is updated in place. Streamlit's own is rebuilt whenever its data changes."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import plotly
import plotly.graph_objects as go
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from core.figures.alt_text import describe_chart

_LIBRARY_NAME = f"plotly-{plotly.__version__}.js"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def render_chart(
    figure: go.Figure, key: str, alt: str, on_select: Callable[[dict[str, Any]], None] | None = None
) -> None:
    """Draw `figure`. `alt` describes its subject, and its axes and series are added for screen readers.

    `on_select` receives a box that is dragged on the chart, unvalidated: {"x": [from, to], "y": [from, to]}.
    """

    def handle_selection() -> None:
        if on_select and isinstance(selection := st.session_state[key].selection, dict):
            on_select(selection)

    data = {
        "figure": figure.to_json(validate=False),
        "alt": describe_chart(figure, alt),
        "library": _LIBRARY_NAME,
        "isSelectable": on_select is not None,
    }
    chart = st.components.v2.component("chart", js=_SCRIPT, isolate_styles=False)
    chart(key=key, data=data, height=figure.layout.height, on_selection_change=handle_selection)


def _serve_library(_: Request) -> FileResponse:
    path = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(path, headers={"Cache-Control": "max-age=31536000, immutable"})


LIBRARY_ROUTE = Route(f"/{{base_path:path}}{_LIBRARY_NAME}", _serve_library)
