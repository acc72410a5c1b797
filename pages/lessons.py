"""Lessons: guided steps over the other pages' views, and exercises that mark themselves."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.views.exercises import practice
from pages.views.lessons import shelf
from pages.widgets import session
from pages.widgets.sections import Page, Section


def render_lessons(bar: DeltaGenerator) -> None:
    replace(page, has_fixed_headline=True, has_own_study=True).activate()
    shelf.render_lessons(bar)


page = Page[DeltaGenerator](
    "lessons",
    [
        Section("lessons", "Lessons", render_lessons),
        Section("exercises", "Exercises", lambda _: practice.render_practice(session.get_study())),
    ],
)
page.activate()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    section = page.select_section()
section.render(bar)
