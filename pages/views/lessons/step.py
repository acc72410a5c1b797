"""One step: a question, a live view, its controls, and what to notice."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError
from core.figures.lessons.text import render_template
from core.figures.markup import Html, tag
from core.figures.rules.listing import format_support
from core.lessons import navigation
from core.lessons.schema import Step, Text
from core.lessons.step_state import StepState
from core.parameters import Number
from core.setup import Setup, page_settings
from core.study.study import Study
from pages.views.compare.scheduler import run_models
from pages.views.lessons.view import View
from pages.views.lessons.vocabulary import SETTINGS, VIEWS
from pages.widgets import session, site_map
from pages.widgets.bound_widgets import (
    render_parameter,
    render_setting,
)
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.text import escape_markdown, record_headline, render_note, render_page_headline


def render_step(step: Step, lesson: str, number: int) -> None:
    view = VIEWS[step.view]
    state = StepState.from_step(step, SETTINGS, session.get_study().cache, session.get_setup())
    if state.start.source.holds_baskets and not view.takes_baskets:
        raise InputError(f"The view '{step.view}' needs a table, and this dataset holds transactions.")
    if view.runs_models and state.start.is_numeric:
        raise InputError(f"The view '{step.view}' needs a nominal class. Choose another target.")
    study = _select_section(state.now, view)

    render_page_headline(render_template(step.question, state.start))
    main, side_column = st.columns([2.15, 1], gap="medium")
    with side_column:
        text_container = st.container()
        _render_controls(state)
        _render_buttons(state, study, view, lesson, number)
        progress = st.container(key="lesson-progress")
    with main:
        headline_container, view_container = st.container(), st.container(key="lesson-view")

    with text_container, suppress(JobCancelled):
        if text := run_job("The lesson's figures", (lesson, number), lambda: _render_text(step, state)):
            st.html(text)
    with (
        view_container,
        _catch_control_errors(state),
        run_models(study, progress) if view.runs_models else nullcontext(),
    ):
        sentence = view.draw(study)
        headline = render_template(step.now, study) or sentence
        record_headline(headline)
        headline_container.html(tag("p.gm-lesson-result", headline))


@contextmanager
def _catch_control_errors(state: StepState) -> Iterator[None]:
    """Show an InputError as a warning if the controls have changed. Otherwise the lesson file is invalid."""
    try:
        yield
    except InputError as error:
        if not state.is_modified:
            raise
        st.warning(escape_markdown(error), icon=":material/info:")


def _select_section(study: Study, view: View) -> Study:
    setup = study.setup
    for setting, value in (page_settings.SECTION.at(view.page), view.section), *view.settings:
        if not setup.has_setting(setting):
            setup = setup.with_setting(setting, value)
    return study.with_setup(setup)


def _render_text(step: Step, state: StepState) -> Html:
    def render_initial_text(text: Text) -> Html:
        return render_template(text, state.start)

    parts = []
    if step.notice:
        qualifier = tag("small.gm-muted", " at the starting settings") if state.controls else ""
        title = tag("p", tag("b", "What to notice"), qualifier)
        parts.append(tag("div.gm-notice", title, tag("p", render_initial_text(step.notice))))
    if step.answer:
        parts.append(
            tag("details", tag("summary", "Show the answer"), tag("p", render_initial_text(step.answer)))
        )
    if step.task:
        parts.append(tag("p", tag("b", "Try it. "), render_initial_text(step.task)))
    return tag("div.gm-lesson", *parts)


def _render_controls(state: StepState) -> None:
    with st.container(horizontal=True, key="lesson-controls"):
        for name, setting in state.controls.items():
            parameter = replace(setting.parameter, label=escape_markdown(setting.parameter.label))
            control = page_settings.LESSON_CONTROL.at(name, parameter)
            if setting.is_share and isinstance(parameter, Number):
                slider_values = sorted({*parameter.slider_values, parameter.default, state.values[name]})
                options: dict[str, Any] = {
                    "options": slider_values,
                    "format_func": format_support,
                    "help": parameter.help,
                }
                render_setting(st.select_slider, parameter.label, control, parameter.default, **options)
            else:
                render_parameter(control)


def _render_buttons(state: StepState, study: Study, view: View, lesson: str, number: int) -> None:
    page = site_map.get_page(view.page)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        warning = "This step's dataset and settings take the place of your own."
        if st.button(f"Open in {page.title}", icon=":material/open_in_new:", help=warning):
            _adopt_setup(study.setup, view)
            st.switch_page(page)
        if state.is_modified:
            st.button(
                "Start again",
                icon=":material/undo:",
                type="tertiary",
                on_click=lambda: session.set_setup(
                    navigation.go_to_step(session.get_setup(), lesson, number)
                ),
            )
    if study.setup.dataset in session.get_session().tables:
        render_note("The lesson uses the original table. The full page will use your edited one.")


def _adopt_setup(step_setup: Setup, view: View) -> None:
    """Make `step_setup` the session's Setup. Switching datasets first saves the previous dataset's Setup."""
    session_setup = session.get_session().switch_dataset(session.get_setup(), step_setup.dataset)
    session.set_setup(navigation.adopt_step_setup(session_setup, step_setup, view.page))
