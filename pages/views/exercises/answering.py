"""The answer form, its grades and the worked solution. Answers are not stored in the Setup."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.exercises.answers import read_answer
from core.exercises.question import Question
from core.figures.exercises.asking import HOW_TO_ANSWER, format_prompt
from core.figures.exercises.marks import format_correct_answer, render_grade
from core.figures.exercises.working import render_solution
from core.figures.markup import tag
from pages.widgets.text import escape_markdown, render_note

_REVEALED_KEY = "revealed exercise"


def render_answer_form(question: Question, on_next: Callable[[], None] | None) -> None:
    """Draw the form for `question`. Its key depends on the question, so that a new one has empty fields."""
    key = f"exercise {hash((format_prompt(question), question.table.to_csv()))}"
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        answers = [
            st.text_input(part.name, key=f"{key} {part.name}", autocomplete="off") for part in question.parts
        ]
        st.form_submit_button("Check", type="primary")

    grades = {}
    for part, text in zip(question.parts, answers, strict=True):
        if text.strip():
            try:
                grades[part.name] = part.mark(read_answer(text))
            except InputError as error:
                st.warning(escape_markdown(f"{part.name}: {error}"), icon=":material/info:")

    is_revealed = len(grades) == len(answers) or st.session_state.get(_REVEALED_KEY) == key
    for part in question.parts:
        if part.name in grades:
            st.html(render_grade(part, grades[part.name], reveal=is_revealed))
        elif is_revealed:
            st.html(tag("p.gm-mark", f"The {part.name.lower()} is {format_correct_answer(part)}."))
    if is_revealed:
        st.html(render_solution(question))
    else:
        render_note("Answer the other part too, to see the calculation." if grades else HOW_TO_ANSWER)

    with st.container(horizontal=True):
        if not is_revealed:
            st.button("Show the calculation", on_click=st.session_state.update, args=({_REVEALED_KEY: key},))
        if on_next:
            st.button("Next question", on_click=on_next)
