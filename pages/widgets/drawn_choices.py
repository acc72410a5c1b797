"""The page settings that this run has drawn a control for, as their controls label and display them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

_KEY = "drawn view choices"


class DrawnChoice(NamedTuple):
    label: str
    value: Any  # the control's value, which is the page's default while the Setup has none
    format_func: Callable[[Any], str] | None = None


def record_choice(name: str, choice: DrawnChoice) -> None:
    get_drawn_choices()[name] = choice


def get_drawn_choices() -> dict[str, DrawnChoice]:
    """By the setting's key. The caller that reads them clears them before each run."""
    return st.session_state.setdefault(_KEY, {})
