"""A pinned result, and the banner above every page that lists the changes since pinning."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import streamlit as st

from core.errors import InputError
from core.evaluation.results import AnyEvaluation
from core.figures.pin_diff import ScoreChange, build_pin_summary, format_value
from core.lessons.navigation import reset_lesson_settings
from core.setup import Setup, label_models
from core.setup.page_settings import LESSON, LESSON_CONTROL, LESSON_STEP, PRESENTING
from core.setup.registry import find_declaration
from core.sharing.changes import Change, ViewControl, get_numbered_title, list_changes, list_view_changes
from core.study.evaluator import estimate_evaluation_seconds, evaluate_model, get_fold_validation
from core.study.study import Study
from core.study.workspace import Workspace
from pages.widgets import session, site_map
from pages.widgets.drawn_choices import get_drawn_choices
from pages.widgets.sections import Page, get_active_page, reset_active_page
from pages.widgets.text import unescape_markdown

MAX_SCORE_SECONDS = 1.0  # the most that a pin may spend on a score that is not cached


@dataclass
class Pin:
    """A snapshot of a study, with the headlines that pages showed for it."""

    study: Study
    table_keys: dict[str, str]  # by fingerprint, the keys of the visitor's tables when the pin was set
    headlines: dict[str, str] = field(default_factory=dict)  # by page and section
    controls: dict[str, ViewControl] = field(default_factory=dict)  # by view choice, as drawn since pinning

    @property
    def workspace(self) -> Workspace:
        """The Setup and the visitor's tables from which `study` can be rebuilt."""
        sources = self.study.source, self.study.test, *self.study.others.values()
        tables = {
            self.table_keys[source.fingerprint]: source
            for source in sources
            if source and source.fingerprint in self.table_keys
        }
        return Workspace(self.study.setup, frozendict(tables))


def get_pin() -> Pin | None:
    """Return the session's pin, if any."""
    return st.session_state.get("pin")


def set_pin() -> None:
    """Pin the current study."""
    st.session_state.pin = Pin(_get_pinnable_study(), _index_tables(session.get_session().workspace))


def restore_pin(workspace: Workspace, headlines: dict[str, str], controls: dict[str, ViewControl]) -> None:
    """Raises InputError if the pinned dataset is no longer available."""
    study = session.get_session().build_study(workspace.setup, workspace.tables)
    st.session_state.pin = Pin(study, _index_tables(workspace), headlines, controls)


def _index_tables(workspace: Workspace) -> dict[str, str]:
    return {source.fingerprint: key for key, source in workspace.tables.items()}


def clear_pin() -> None:
    st.session_state.pin = None


@contextmanager
def show_pin_banner(url_path: str) -> Iterator[None]:
    """Reserve the banner above the page at `url_path`, and fill it once the block has drawn that page."""
    session.get_session().headline, banner = "", st.container(key="pinned")
    get_drawn_choices().clear()
    reset_active_page()
    yield
    if (snapshot := get_pin()) is None:
        return
    current, headline, page = (
        _get_pinnable_study(),
        session.get_session().headline,
        get_active_page() or Page(url_path),
    )
    if page.adds_default_models:
        with suppress(InputError):
            snapshot.study = snapshot.study.with_setup(
                snapshot.study.setup.with_default_comparison(snapshot.study.is_numeric)
            )
    _record_controls(snapshot, page, current.setup)
    setting_changes, section_key = (
        _list_changes(snapshot, page, current),
        f"{url_path}/{_get_section_key(page, current.setup)}",
    )
    if not setting_changes:
        snapshot.headlines[section_key] = headline
    with banner, st.container(horizontal=True, vertical_alignment="center", key="pinned-row"):
        old_headline = snapshot.headlines.get(section_key, "")
        if old_headline == headline and page.has_fixed_headline:
            old_headline = ""  # a fixed headline does not state the result
        st.html(
            build_pin_summary(
                setting_changes, _pair_scores(page, snapshot.study, current), old_headline, headline
            ),
            width="stretch",
        )
        st.button("Unpin", on_click=clear_pin, icon=":material/keep_off:", type="tertiary", key="unpin")


def _record_controls(snapshot: Pin, page: Page, setup: Setup) -> None:
    for name, (label, value, format_func) in get_drawn_choices().items():
        control = snapshot.controls.setdefault(name, ViewControl("", ""))
        control.page, control.label = _get_title(page.url_path), unescape_markdown(label)
        if format_func and value is not None:
            value = list(map(format_func, value)) if isinstance(value, list) else format_func(value)
        control.record_text(dict(setup.view).get(name), format_value(value))


def _list_changes(snapshot: Pin, page: Page, current: Study) -> list[Change]:
    """A lesson has its own study, so only its own controls bear on it, and they bear on nothing else."""
    is_in_lesson, old = page.has_own_study, snapshot.study.setup
    controls = {
        name: control
        for name, control in snapshot.controls.items()
        if (find_declaration(name) == LESSON_CONTROL) == is_in_lesson
    }
    if is_in_lesson and _get_section_key(page, old) != _get_section_key(page, current.setup):
        old = reset_lesson_settings(old)  # every other step starts from its own settings
    view_changes = list_view_changes(old, current.setup, controls, _get_title(page.url_path))
    return view_changes if is_in_lesson else [*list_changes(snapshot.study, current), *view_changes]


def _get_title(page: str) -> str:
    return next(entry.title for entry in site_map.PAGES if entry.url_path == page)


def _get_pinnable_study() -> Study:
    study = session.get_study()
    return study.with_setup(study.setup.with_setting(PRESENTING, None))


def _get_section_key(page: Page, setup: Setup) -> str:
    if page.has_own_study:
        return f"{setup.get_setting(LESSON)}/{setup.get_setting(LESSON_STEP)}"
    return setup.get_setting(page.section_setting) or next((section.id for section in page.sections), "")


def _pair_scores(page: Page, before: Study, after: Study) -> list[ScoreChange]:
    """Pair the scores of `before` and `after` by model. If each has one model, those two are paired."""
    old, new = _evaluate_models(page, before), _evaluate_models(page, after)
    if len(old) == len(new) == 1:
        ((old_title, result),), ((current, new_result),) = old.items(), new.items()
        return [
            ScoreChange(old_title if old_title == current else f"{old_title} → {current}", result, new_result)
        ]
    return [ScoreChange(title, old.get(title), new.get(title)) for title in old | new]


def _evaluate_models(page: Page, study: Study) -> dict[str, AnyEvaluation]:
    results: dict[str, AnyEvaluation] = {}
    with suppress(InputError):  # the page has already shown the error
        validation = (
            study.setup.selected_validation
            if page.uses_chosen_validation
            else get_fold_validation(study.setup)
        )
        for label, model in label_models(page.list_scored_models(study)).items():
            with suppress(InputError):
                if estimate_evaluation_seconds(study, model, validation) < MAX_SCORE_SECONDS:
                    results[get_numbered_title(label, model)] = evaluate_model(study, model, validation)
    return results
