"""One question of a sheet, the controls that choose it, and the sheet's export."""

from functools import partial

import streamlit as st

from core.exercises.sheet import Sheet
from core.export.exercise_sheet import answer_key, question_sheet
from core.figures.exercises.asking import describe_conventions, format_prompt, render_question_table
from core.formatting import format_count
from core.setup import page_settings
from core.study.preconditions import RecoverableInputError
from core.study.study import Study
from pages.views.exercises.answering import render_answer_form
from pages.widgets import page_shell, session
from pages.widgets.bound_widgets import render_lazy_popover, render_parameter
from pages.widgets.downloads import render_download_button
from pages.widgets.jobs import show_spinner
from pages.widgets.text import render_note, render_page_headline


def render_practice(study: Study) -> None:
    controls = st.columns([1.3, 1, 1, 1.3], vertical_alignment="bottom")
    with controls[0]:
        kind = render_parameter(page_settings.EXERCISE_KIND)
    with controls[1]:
        number = render_parameter(page_settings.EXERCISE_NUMBER)
    with controls[2]:
        sheet = Sheet(study, kind, render_parameter(page_settings.EXERCISE_SEED))

    with page_shell.catch_input_errors("exercises"):
        with st.container(), show_spinner():
            questions = sheet.questions(number)
        with controls[3]:
            _render_downloads(sheet)
        if len(questions) < number:
            raise RecoverableInputError(
                f"This data and seed give only {format_count(len(questions), 'different question')}.",
                {"Go back to the first": study.setup.with_setting(page_settings.EXERCISE_NUMBER, 1)},
            )
        question = questions[-1]
        render_page_headline(format_prompt(question))
        question_column, answer_column = st.columns([1, 1.25], gap="medium")
        with question_column:
            render_note(describe_conventions(question))
            st.html(render_question_table(question))
        with answer_column:
            render_answer_form(
                question,
                partial(_open_question, number + 1) if number < page_settings.MAX_EXERCISE_COUNT else None,
            )


def _open_question(number: int) -> None:
    session.set_setup(session.get_setup().with_setting(page_settings.EXERCISE_NUMBER, number))


def _render_downloads(sheet: Sheet) -> None:
    if not (menu := render_lazy_popover("Sheet and key", "sheet", icon=":material/print:", width="stretch")):
        return
    with menu:
        length, seed = render_parameter(page_settings.EXERCISE_COUNT), sheet.seed
        render_download_button(
            "Sheet", f"exercises-{seed}.html", partial(question_sheet, sheet, length), is_main=True
        )
        render_download_button("Answer key", f"answers-{seed}.html", partial(answer_key, sheet, length))
        render_note("Each opens offline and prints. The key has the calculations, and each mistake's result.")
