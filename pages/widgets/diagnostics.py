"""A study's diagnostics: in full on the Data page, and in one line on the others."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.data.reading import Note
from core.diagnostics import Diagnostic, sort_diagnostics
from core.figures.inflation import format_weka_score, name_weka_splits
from core.figures.markup import Html, tag
from core.formatting import format_count
from core.study.diagnostics import collect_diagnostics, diagnose_source
from core.study.study import Study
from pages.widgets import session, site_map
from pages.widgets.diagnostic_fixes import get_fix
from pages.widgets.text import escape_markdown, render_note

MAX_VISIBLE_LINES = 3
MAX_LISTED = 50


def show_list(study: Study) -> None:
    """Each warning with its fix, and in an expander what was dropped, merged or retyped."""
    warnings, notes = _split_by_attention(collect_diagnostics(study))
    is_fitting = len(warnings) + bool(notes) <= MAX_VISIBLE_LINES  # the expander takes a line too
    visible_count = len(warnings) if is_fitting else MAX_VISIBLE_LINES - 1
    for index, diagnostic in enumerate(warnings[:visible_count]):
        _show_warning(study, diagnostic, index)
    if (folded := warnings[visible_count:]) or notes:
        with st.expander(_describe_counts(len(folded), len(notes), "more warning"), type="compact"):
            for index, diagnostic in enumerate(folded[:MAX_LISTED], visible_count):
                _show_warning(study, diagnostic, index)
            st.html(_render_list(notes))


def show_hints(study: Study) -> None:
    """The observations that call for nothing, apart from those that the column cards show."""
    for diagnostic in collect_diagnostics(study):
        if diagnostic.severity == "hint" and diagnostic.kind not in ("left_out", "split_date"):
            render_note(diagnostic)


def show_summary(study: Study, has_score: bool = True, with_test_set: bool = False) -> None:
    """One line that opens to the list. Without `has_score`, it is only about how the file was read."""
    diagnostics = collect_diagnostics(study, with_test_set) if has_score else diagnose_source(study.source)
    warnings, notes = _split_by_attention(sort_diagnostics(diagnostics))
    with st.container():  # always there, so that the elements below keep their positions and their state
        if not (warnings or notes):
            return
        counts = tag("b", _describe_counts(len(warnings), len(notes)))
        summary = tag("summary", counts, tag("span", (warnings or notes)[0]))
        with st.container(horizontal=True, key="diagnostics-warning" if warnings else "diagnostics"):
            st.html(tag("details.gm-diagnostics", summary, _render_list([*warnings, *notes])))
            st.page_link(site_map.get_page("data"), label="Review")


def show_weka_score(result: Any, error_measure: str = "mean_absolute_error") -> None:
    """Beneath a score that keeps the copies of a row in one fold, the score on Weka's folds."""
    if result.weka_result:
        weka = f"{name_weka_splits(result)}: {format_weka_score(result, error_measure)}"
        render_note(f"With copies in one fold. On {weka}.")


def _split_by_attention(diagnostics: Sequence[Diagnostic]) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The warnings that the visitor has not accepted, and the other diagnostics that are not hints."""
    accepted = session.get_session().accepted
    warnings: list[Diagnostic] = []
    notes: list[Diagnostic] = []
    for diagnostic in diagnostics:
        if diagnostic.is_warning and diagnostic.message not in accepted:
            warnings.append(diagnostic)
        elif diagnostic.severity != "hint":
            notes.append(diagnostic)
    return warnings, notes


def _describe_counts(warning_count: int, note_count: int, noun: str = "warning") -> str:
    if not warning_count:
        return f"{format_count(note_count, 'note')} on the data"
    return format_count(warning_count, noun) + (f", {format_count(note_count, 'note')}" if note_count else "")


def _render_list(diagnostics: Sequence[Diagnostic]) -> Html:
    items = [tag("li", diagnostic) for diagnostic in diagnostics[:MAX_LISTED]]
    if omitted_count := len(diagnostics) - len(items):
        items.append(tag("li", f"The report on the Compare page lists {omitted_count:,} more."))
    return tag("ul.gm-list", *items)


def _show_warning(study: Study, diagnostic: Diagnostic, index: int) -> None:
    """The buttons' keys follow the diagnostic, so that a late click cannot reach the next one."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"hazard-{index}"):
        st.html(tag("p", diagnostic))
        if fix := get_fix(study, diagnostic):
            st.button(escape_markdown(fix.label), f"fix {hash(diagnostic)}", on_click=fix.apply)
        accept = session.get_session().accepted.add
        label = "Keep as read" if isinstance(diagnostic.detail, Note) else "Dismiss"
        st.button(label, f"accept {hash(diagnostic)}", on_click=accept, args=(diagnostic.message,))
