"""The list of steps, divided at the split into folds, with the menu and the suggestions that add to it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.figures.prepare.descriptions import describe_suggestion, summarise_change
from core.prepare.catalogue import GROUPS, STEPS, StepKind
from core.prepare.stage import Stage, StepError
from core.prepare.suggestions import Suggestion, suggest_steps
from core.setup import StepSetup
from core.study.cache import cached
from core.study.study import Study
from pages.views.prepare import edits
from pages.widgets.bound_widgets import close_menu, render_lazy_popover, render_single_click_button
from pages.widgets.text import escape_markdown, render_heading, render_note

MAX_SUGGESTIONS = 5
_MENU, _SEARCH = "add a step", "find a step"


def render_step_list(
    study: Study, stages: Sequence[Stage], failure: StepError | None, selected_index: int | None
) -> None:
    """Draw the steps of `study`, highlighting `selected_index`. After a `failure`, `stages` stops short."""
    steps, is_in_fold = study.setup.steps, None
    for index, step in enumerate(steps):
        stage = stages[index] if index < len(stages) else None
        if stage and stage.step and is_in_fold != stage.in_fold:
            is_in_fold = stage.in_fold
            render_note(
                "Inside each fold, on its training set" if is_in_fold else "Once, before the split into folds"
            )
        if not step.is_on:
            status = "switched off"
        elif failure and index == failure.place:
            status = "cannot run"
        else:
            status = summarise_change(stage.change) if stage else "waits for the step above"
        title = f"{index + 1}. {STEPS[step.kind].title}"
        _render_entry(
            title, status, f"step {index}", (edits.select_step, index), index == selected_index, step.is_on
        )
    _render_add_menu()
    if not failure:
        _render_suggestions(study, max(MAX_SUGGESTIONS - len(steps), 0))


def _render_entry(
    title: str, status: str, key: str, edit: tuple[Any, ...], is_selected: bool = False, is_on: bool = True
) -> None:
    emphasis = "**" if is_on else "~~"
    render_single_click_button(
        f"{emphasis}{escape_markdown(title)}{emphasis}  \n:small[{escape_markdown(status)}]",
        key,
        partial(edits.apply_edit, *edit),
        type="primary" if is_selected else "secondary",
        width="stretch",
        wrap=True,
    )


def _render_add_menu() -> None:
    def add(key: str) -> None:
        edits.apply_edit(edits.add_step, StepSetup(key))
        close_menu(_MENU)

    def add_search_result() -> None:
        if key := st.session_state[_SEARCH]:
            st.session_state[_SEARCH] = None
            add(key)

    if not (menu := render_lazy_popover("Add a step", _MENU, icon=":material/add:", width="stretch")):
        return
    with menu:
        st.selectbox(
            "Find a step",
            list(STEPS),
            index=None,
            format_func=lambda key: STEPS[key].menu_label,
            key=_SEARCH,
            on_change=add_search_result,
            placeholder="Find a step by its name, or Weka's",
            label_visibility="collapsed",
        )
    with menu, st.container(key="step-menu"):
        for group in GROUPS:
            with st.container(gap=None):
                render_heading(group)
                for kind in STEPS.values():
                    if kind.group == group:
                        render_single_click_button(
                            _format_menu_label(kind),
                            f"add {kind.key}",
                            partial(add, kind.key),
                            type="tertiary",
                        )


def _format_menu_label(kind: StepKind) -> str:
    weka_filter = next(iter(kind.weka_names), "")
    return escape_markdown(kind.title) + (
        f" :gray[:small[({escape_markdown(weka_filter)})]]" if weka_filter else ""
    )


def _render_suggestions(study: Study, max_count: int) -> None:
    if not max_count:
        return
    used_keys = {step.kind for step in study.setup.steps}
    candidates = _suggest_steps(study)
    if unused := [suggestion for suggestion in candidates if suggestion.key not in used_keys][:max_count]:
        render_note("Suggested for this table")
    for suggestion in unused:
        step = StepSetup(suggestion.key, tuple(suggestion.settings.items()))
        _render_entry(
            *describe_suggestion(suggestion), f"suggestion {suggestion.reason}", (edits.add_step, step)
        )


@cached
def _suggest_steps(study: Study) -> list[Suggestion]:
    return suggest_steps(study.preparation.result, study.source.table)
