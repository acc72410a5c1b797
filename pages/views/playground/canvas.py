"""The canvas components: a toolbar that carries the points, and a panel for each model."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from core.figures.boundaries import CANVAS_SIZE
from core.figures.playground import build_painting_data
from core.playground.painting import Painting
from core.study.playground import store_painting
from pages.widgets import live_control, session

TOOLBAR_KEY = "playground toolbar"
_REVISION_KEY = "playground revision"  # of the last edit that the browser has reported


def _read_files(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


def _read_component(name: str, *script_names: str) -> dict[str, Any]:
    script = _read_files("painter.js", *script_names, f"{name}.js")
    return {"html": _read_files(f"{name}.html"), "css": _read_files(f"{name}.css"), "js": script}


_TOOLBAR, _PANEL = _read_component("toolbar"), _read_component("panel", "drawing.js")
PAGE_STYLE = _read_files("page.css")


def render_toolbar(painting: Painting) -> None:
    """Draw the painting tools, send `painting` to the panels, and store each edit of it."""

    def apply_edit(edit: Any) -> None:
        match edit:
            case {"points": points, "revision": int(revision)}:
                st.session_state[_REVISION_KEY] = revision
                store_painting(session.get_session(), Painting.from_steps(points, painting.plane))
            case _:
                raise InputError("An edit needs points and a revision.")

    live_control.follow_drag(TOOLBAR_KEY, apply_edit)
    data = build_painting_data(painting) | {"revision": st.session_state.get(_REVISION_KEY)}
    st.components.v2.component("playground_toolbar", **_TOOLBAR)(key=TOOLBAR_KEY, data=data)


def render_canvas(index: int, data: dict[str, Any]) -> None:
    """Draw the canvas of the panel at `index`. `data` holds its model's result and status."""
    component = st.components.v2.component("playground_panel", **_PANEL)
    component(key=f"playground canvas {index}", data=data | {"canvasSize": CANVAS_SIZE})
