"""A fitted model as Weka prints it."""

import streamlit as st

from core.setup import ModelSetup
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.study import Study
from pages.widgets.text import render_note

MAX_LINES = 2_000
MAX_LINE_LENGTH = 400


def render_model_text(study: Study, model: ModelSetup) -> None:
    """Draw the first `MAX_LINES` lines of the text of `model`, fitted on all instances of `study`."""
    text, line_count = _format_model(study, model)
    st.code(text, language=None, height=460)
    if line_count > MAX_LINES:
        render_note(
            f"The first {MAX_LINES:,} of {line_count:,} lines. The command glassmine weka prints all."
        )


@cached
def _format_model(study: Study, model: ModelSetup) -> tuple[str, int]:
    lines = fit_model(study, model).to_text().splitlines()
    visible_lines = (
        line[:MAX_LINE_LENGTH] + "…" * (len(line) > MAX_LINE_LENGTH) for line in lines[:MAX_LINES]
    )
    return "\n".join(visible_lines), len(lines)
