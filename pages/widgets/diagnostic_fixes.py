"""The one-click fix of each kind of diagnostic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from core.data.checks import RareClass
from core.data.encoding import is_numeric
from core.data.reading import Note
from core.data.weights import WEIGHT_COLUMN
from core.diagnostics import Diagnostic
from core.errors import InputError
from core.setup import Setup, StepSetup, page_settings
from core.study.source import SourceFile
from core.study.study import Study
from pages.widgets import session
from pages.widgets.text import escape_markdown


@dataclass(frozen=True)
class Fix:
    label: str
    apply: Callable[[], None]


def get_fix(study: Study, diagnostic: Diagnostic) -> Fix | None:
    """None if there is none, or if it concerns a second table, whose file is changed by opening it."""
    if diagnostic.table is not None:
        return None
    if isinstance(diagnostic.detail, Note):
        return _get_reading_fix(study, diagnostic.detail)
    match diagnostic.kind:
        case "leakage" | "identifier":
            return _get_column_fix(study, diagnostic.columns)
        case "rare_classes":
            return _get_step_fix(
                study, "Drop those instances", _build_class_filters(study, diagnostic.detail)
            )
        case "duplicates":
            return _get_step_fix(study, "Drop the copies", [_build_duplicates_step(study, diagnostic)])
    return None


def _get_reading_fix(study: Study, note: Note) -> Fix:
    file = study.source.file
    if file and note.fix_label and not study.source.unedited:
        return Fix(note.fix_label, partial(_reread_file, replace(file, options=note.apply_fix(file.options))))
    return _get_setup_fix("Change", study.setup.with_setting(page_settings.SECTION.at("data"), "file"))


def _reread_file(file: SourceFile) -> None:
    try:
        session.get_session().reread_table(file)
    except InputError as error:
        st.toast(f"That change was not made. {escape_markdown(error)}", duration="long")


def _get_column_fix(study: Study, columns: Sequence[str]) -> Fix | None:
    """Columns that a step made are removed on the Prepare page, and one attribute must remain."""
    if not set(columns) < set(study.columns):
        return None
    unused = study.source.table.columns.drop([*study.columns, study.target, WEIGHT_COLUMN], errors="ignore")
    label = "Leave it out" if len(columns) == 1 else "Leave them out"
    return _get_setup_fix(label, replace(study.setup, left_out=(*unused, *columns)))


def _build_class_filters(study: Study, classes: Sequence[RareClass]) -> list[StepSetup]:
    step = StepSetup("filter").with_settings(column=study.target)
    values = study.source.table[study.target]
    if not classes or not all(values.isin([rare.label]).any() for rare in classes):
        return []  # none is a mistake, or a step made them
    if is_numeric(values):
        return [step.with_settings(comparison="ne", number=rare.label) for rare in classes]
    return [step.with_settings(match="not_in", categories=[str(rare.label) for rare in classes])]


def _build_duplicates_step(study: Study, diagnostic: Diagnostic) -> StepSetup:
    columns, ignored = (*study.columns, study.target), diagnostic.detail.ignored_columns
    if set(columns).isdisjoint(ignored):
        return StepSetup("duplicates")
    return StepSetup("duplicates").with_settings(columns=[name for name in columns if name not in ignored])


def _get_step_fix(study: Study, label: str, steps: Sequence[StepSetup]) -> Fix | None:
    """The steps go first, or after the last step that appends rows, so that they see every row."""
    existing = study.setup.steps
    if not steps or steps[0] in existing:
        return None
    index = max((index + 1 for index, step in enumerate(existing) if step.kind == "append"), default=0)
    return _get_setup_fix(label, replace(study.setup, steps=(*existing[:index], *steps, *existing[index:])))


def _get_setup_fix(label: str, setup: Setup) -> Fix:
    return Fix(label, partial(session.set_setup, setup))
