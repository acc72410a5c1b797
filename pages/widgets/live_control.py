"""Following a drag: the page reruns while a slider or a stroke moves, and the drag is committed once.

Streamlit's sliders send their value only on release. live_control.js reports the values in between.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any

import streamlit as st

from core.errors import InputError
from core.parameters import describe_error
from pages.widgets import session
from pages.widgets.text import escape_markdown

MAX_LIVE_CELLS = 200_000  # on a larger table, a slider commits on release
PAUSE_MS_PER_OTHER_RUN = 150  # between two updates, so that drags leave a busy server time for clicks
QUICK_RUN_SECONDS = 0.2  # below rerun_filter.HOLD_SECONDS, for which a second request can wait
ACTIVE_DRAG_MARKER = b'"isActive":true'  # in the browser's request, while a drag is under way

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

_KEY = "live control"
_MOUNT_SCRIPT = """export default function (component) {
  window.liveControl?.update(component);
}"""


@dataclass
class _LiveState:
    handlers: dict[str, Callable[[Any], None]] = field(default_factory=dict)  # of the last run, by DOM key
    run_count: int = 0
    run_start: float = 0


def follow_drag(key: str, apply: Callable[[Any], None]) -> None:
    """Call `apply`, before the next run, with each value that the browser reports for the element `key`.

    A component reports with `liveControl.move(element, value)` and `liveControl.release(element, value)`.
    The value is the browser's, so `apply` must validate it, and raise InputError if it is invalid.
    """
    _get_state().handlers[to_dom_key(key)] = apply


def is_dragging(key: str | None = None) -> bool:
    """Return whether a drag is under way: any drag, or that of the element `key`."""
    match _get_report():
        case {"key": str(dom_key), "isActive": True}:
            return key is None or dom_key == to_dom_key(key)
    return False


def start_run() -> None:
    """Drop the last run's handlers, which may hold its table. A drag needs them until it ends."""
    state = _get_state()
    state.run_start = perf_counter()
    if not is_dragging():
        state.handlers.clear()


def mount(other_run_count: int) -> None:
    """Tell the browser that this run has finished, and how busy the server is. Call it last."""
    state, browser_state = _get_state(), st.session_state.get(_KEY) or {}
    state.run_count += 1
    data = {
        "runCount": state.run_count,
        "sequence": report.get("sequence", 0) if isinstance(report := _get_report(), dict) else 0,
        "isQuick": perf_counter() - state.run_start < QUICK_RUN_SECONDS,
        "isLive": session.get_source().table.size <= MAX_LIVE_CELLS,
        "pauseMs": PAUSE_MS_PER_OTHER_RUN * other_run_count,
    }
    component = st.components.v2.component("live_control", js=_MOUNT_SCRIPT, isolate_styles=False)
    component(key=_KEY, data=data, on_drag_change=_apply_report, on_redraw_change=lambda: None)
    if browser_state.get("redraw"):
        st.empty()  # changes the page's structure, so that rerun_filter sends the whole run


def _apply_report() -> None:
    match _get_report():
        case {"key": str(dom_key), "value": value} if apply := _get_state().handlers.get(dom_key):
            try:
                apply(value)
            except InputError as error:
                if not is_dragging():
                    st.toast(escape_markdown(describe_error(error)), duration="long")


def _get_report() -> Any:
    return (st.session_state.get(_KEY) or {}).get("drag")


def to_dom_key(key: str) -> str:
    """Return the CSS class that Streamlit gives the element `key`."""
    return "st-key-" + re.sub(r"[^\w-]", "-", key.strip(), flags=re.ASCII)


def _get_state() -> _LiveState:
    return st.session_state.setdefault("live state", _LiveState())
