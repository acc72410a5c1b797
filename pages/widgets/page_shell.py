"""The shell of every page: its style, input guards and error messages."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import streamlit as st

from core.errors import InputError
from core.figures.markup import STYLE
from core.prepare.stage import StepError
from core.study.preconditions import RecoverableInputError
from pages.widgets import live_control, session, site_map
from pages.widgets.jobs import JobCancelled
from pages.widgets.text import escape_markdown

_DIRECTORY = Path(__file__).parent
ICON = str(_DIRECTORY / "icon.svg")
# On one line, because Streamlit removes the indentation of every line in every run.
_STYLE = " ".join((STYLE + (_DIRECTORY / "page.css").read_text(encoding="utf-8")).splitlines())
_SCRIPT = (
    "".join((_DIRECTORY / name).read_text(encoding="utf-8") for name in ("input_guards.js", "phone_menu.js"))
    + live_control.SCRIPT
)


def apply_style() -> None:
    st.html(f"<style>{_STYLE}</style>")


def install_scripts() -> None:
    st.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)


@contextmanager
def catch_input_errors(key: str = "page") -> Iterator[None]:
    """Show an InputError's message in place of the rest of the block, with a button for each fix.

    A cancelled job also ends the block.
    """
    try:
        with suppress(JobCancelled):
            yield
    except InputError as error:
        st.warning(escape_markdown(error), icon=":material/info:")
        with st.container(horizontal=True):
            for action, fixed_setup in (
                error.fixes if isinstance(error, RecoverableInputError) else {}
            ).items():
                st.button(
                    escape_markdown(action),
                    key=f"fix {key} {action}",
                    on_click=session.set_setup,
                    args=(fixed_setup,),
                )
            if isinstance(error, StepError):
                st.page_link(
                    site_map.get_page("prepare"), label="Fix it on the Prepare page", icon=":material/build:"
                )


def handle_uncaught_error(_: Exception) -> bool:
    """Show a generic message for an uncaught exception, and return True to suppress the traceback."""
    st.error("Something went wrong in GlassMine. Your settings are kept: change one, or open another page.")
    return True
