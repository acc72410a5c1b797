"""The list of lessons, and the navigation between the steps of one lesson."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.figures.lessons.text import render_template
from core.figures.markup import tag
from core.formatting import format_count
from core.lessons import navigation
from core.lessons.loader import MAX_STEPS, find_lesson_files, read_lesson
from core.lessons.schema import Lesson, error_context
from core.lessons.step_state import build_initial_study
from core.setup import page_settings
from pages.views.lessons import step
from pages.views.lessons.vocabulary import SETTINGS, VIEWS
from pages.widgets import glossary, page_shell, session
from pages.widgets.bound_widgets import (
    bind_widget,
)
from pages.widgets.scroll_reset import reset_scroll_on_change
from pages.widgets.text import render_heading, render_note, render_page_headline

CARDS_PER_ROW = 3

_STYLE = Path(__file__).with_name("step.css").read_text(encoding="utf-8")


def render_lessons(bar: DeltaGenerator) -> None:
    """Draw the open lesson, or else the list. The lesson's title and step menu go in the container `bar`."""
    files, key = find_lesson_files(), session.get_setup().get_setting(page_settings.LESSON)
    with st.container(key="out-of-flow-lesson"):
        reset_scroll_on_change(f"{key} {session.get_setup().get_setting(page_settings.LESSON_STEP)}")
    if key not in files:
        with _create_step_container(0):
            if key is not None:
                st.info("The link names a lesson that is not here. Pick one below.", icon=":material/info:")
            _render_lesson_list(files)
        return

    with bar:
        st.button("All lessons", icon=":material/arrow_back:", type="tertiary", on_click=_close_lesson)
        glossary.render_button()
    lesson = read_lesson(files[key], VIEWS)
    number = navigation.get_step_number(session.get_setup(), lesson)
    with bar:
        _render_step_menu(key, lesson, number)
    st.html(f"<style>{_STYLE}</style>")
    step_container = _create_step_container(number)
    with st.container(horizontal=True, horizontal_alignment="distribute", key="lesson-footer"):
        _render_back_button(key, number, "footer")
        _render_next_button(key, lesson, number, "footer")
    with step_container, error_context(lesson.file), error_context(f"step {number}"):
        step.render_step(lesson.steps[number - 1], key, number)


def _create_step_container(number: int) -> DeltaGenerator:
    """Return the container of step `number`. Emptying the others clears the previous step immediately."""
    return [st.container() if index == number else st.empty() for index in range(MAX_STEPS + 1)][number]


def _render_lesson_list(files: dict[str, Path]) -> None:
    render_page_headline("Pick a question, and work it out in a few short steps.")
    render_note("A lesson has its own data and settings. Yours stay as they are.")
    for index, (key, path) in enumerate(files.items()):
        if index % CARDS_PER_ROW == 0:
            cards = st.columns(CARDS_PER_ROW)
        with (
            cards[index % CARDS_PER_ROW].container(border=True, height="stretch"),
            page_shell.catch_input_errors(key),
        ):
            lesson = read_lesson(path, VIEWS)
            with error_context(lesson.file):
                with error_context("step 1"):
                    study = build_initial_study(lesson.steps[0], SETTINGS, session.get_study().cache)
                about = render_template(lesson.about, study)
            render_heading(lesson.title)
            st.html(tag("p.gm-note", about))
            st.space("stretch")
            st.button(
                f"Start: {format_count(len(lesson.steps), 'step')}",
                f"start {key}",
                on_click=_open_step,
                args=(key, 1),
            )


def _render_step_menu(key: str, lesson: Lesson, number: int) -> None:
    st.html(tag("p.gm-lesson-title", lesson.title))
    last = len(lesson.steps)
    with st.container(horizontal=True, width="content", gap="xsmall", vertical_alignment="center"):
        _render_back_button(key, number, "bar")
        bind_widget(
            st.segmented_control,
            "Step",
            f"step of {key}",
            number,
            lambda setup, step_number: navigation.go_to_step(setup, key, step_number),
            options=range(1, last + 1),
            required=True,
            label_visibility="collapsed",
        )
        _render_next_button(key, lesson, number, "bar")


def _render_back_button(key: str, number: int, location: str) -> None:
    st.button("Back", f"back {location}", on_click=_open_step, args=(key, number - 1), disabled=number == 1)


def _render_next_button(key: str, lesson: Lesson, number: int, location: str) -> None:
    if number < len(lesson.steps):
        st.button("Next", f"next {location}", type="primary", on_click=_open_step, args=(key, number + 1))
    else:
        st.button("Finish", f"finish {location}", type="primary", on_click=_close_lesson)


def _open_step(key: str, number: int) -> None:
    session.set_setup(navigation.go_to_step(session.get_setup(), key, number))


def _close_lesson() -> None:
    session.set_setup(navigation.reset_lesson_settings(session.get_setup()))
