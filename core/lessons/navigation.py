"""The current lesson and step. They are stored as page settings of the visitor's Setup."""

from dataclasses import replace

from core.lessons.schema import Lesson
from core.setup import Setup
from core.setup.page_settings import LESSON, LESSON_STEP, RULES_OFFSET
from core.setup.registry import find_declaration


def get_step_number(setup: Setup, lesson: Lesson) -> int:
    """Return the step of `lesson` that `setup` stores, from 1, or 1 if it is out of range."""
    number = setup.get_setting(LESSON_STEP)
    return number if 1 <= number <= len(lesson.steps) else 1


def go_to_step(setup: Setup, lesson: str, number: int = 1) -> Setup:
    """Return `setup` at step `number` of `lesson`, with that step's controls reset."""
    return reset_lesson_settings(setup).with_setting(LESSON, lesson).with_setting(LESSON_STEP, number)


def reset_lesson_settings(setup: Setup) -> Setup:
    """Return `setup` without any lesson setting."""
    return _reset_page(setup, LESSON.page)


def adopt_step_setup(user_setup: Setup, step_setup: Setup, page: str) -> Setup:
    """Return `step_setup` with the page settings of `user_setup`, except those of `page`."""
    view = dict([*_reset_page(user_setup, page).view, *reset_lesson_settings(step_setup).view])
    keeps_association = user_setup.dataset == step_setup.dataset and page != RULES_OFFSET.page
    association = (user_setup if keeps_association else step_setup).association
    return replace(step_setup, view=tuple(view.items()), association=association)


def _reset_page(setup: Setup, page: str) -> Setup:
    """Return `setup` without the settings that are declared for `page`."""
    view = (pair for pair in setup.view if not (setting := find_declaration(pair[0])) or setting.page != page)
    return replace(setup, view=tuple(view))
