"""Edits of the Setup's list of steps. Each returns a new Setup, and keeps the selection on its step."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from core.prepare.integration import NoJoinKeyError, list_shared_columns
from core.prepare.preparation import place_for
from core.prepare.stage import StepError
from core.setup import Setup, StepSetup, page_settings
from core.study.study import Study
from pages.widgets import session

MAX_OFFERED_KEYS = 3


def apply_edit(edit: Callable[..., Setup], *arguments: object) -> None:
    """Call `edit` with the current Setup and `arguments`, and store the result.

    The Setup is read when the button is clicked, since that click may also commit a text input.
    """
    session.set_setup(edit(session.get_setup(), *arguments))


def get_selected_index(setup: Setup) -> int:
    """Return the index of the selected step of `setup`. By default it is the last."""
    index = setup.get_setting(page_settings.PREPARE_STEP)
    return index if index is not None and index < len(setup.steps) else len(setup.steps) - 1


def select_step(setup: Setup, index: int) -> Setup:
    """Select the step at `index` of `setup`, and open its section."""
    return setup.with_setting(page_settings.PREPARE_STEP, index).with_setting(
        page_settings.SECTION.at("prepare"), "step"
    )


def add_step(setup: Setup, step: StepSetup) -> Setup:
    """Insert `step` into `setup` at its default position, and select it."""
    index = place_for(step.build(), [other.build() if other.is_on else None for other in setup.steps])
    return select_step(_splice_steps(setup, index, index, [step]), index)


def replace_step(setup: Setup, index: int, step: StepSetup) -> Setup:
    """Replace the step at `index` of `setup` with `step`."""
    return _splice_steps(setup, index, index + 1, [step])


def set_step_enabled(setup: Setup, index: int, is_on: bool) -> Setup:
    """Set `is_on` for the step at `index` of `setup`."""
    return replace_step(setup, index, replace(setup.steps[index], is_on=is_on))


def remove_step(setup: Setup, index: int) -> Setup:
    """Remove the step at `index` of `setup`, and select the one before it."""
    return _splice_steps(setup, index, index + 1, []).with_setting(
        page_settings.PREPARE_STEP, max(index - 1, 0)
    )


def move_step(setup: Setup, index: int, new_index: int) -> Setup:
    """Move the step at `index` of `setup` to `new_index`, and select it."""
    return select_step(
        _splice_steps(remove_step(setup, index), new_index, new_index, [setup.steps[index]]), new_index
    )


def list_fixes(study: Study, error: StepError) -> dict[str, Setup]:
    """Return the Setups that may resolve `error` in `study`, by button label, the likeliest first."""
    setup, index = study.setup, error.place
    step, fixes = setup.steps[index], {}
    if error.move_to is not None:
        fixes[f"Move it above step {error.move_to + 1}"] = move_step(setup, index, error.move_to)
    elif step.settings:
        fixes["Reset its settings"] = select_step(replace_step(setup, index, StepSetup(step.kind)), index)
    if get_selected_index(setup) != index:
        fixes["Show it"] = select_step(setup, index)
    return (
        _list_join_key_fixes(setup, error) | fixes | {"Switch it off": set_step_enabled(setup, index, False)}
    )


def _list_join_key_fixes(setup: Setup, error: StepError) -> dict[str, Setup]:
    """For a join with no safe default key, offer each shared column as the key."""
    if not isinstance(error.__cause__, NoJoinKeyError):
        return {}
    index, step = error.place, setup.steps[error.place]
    table_name = dict(step.settings).get("table") or next(iter(error.context.tables))
    return {
        f"Join on {key}": select_step(replace_step(setup, index, step.with_settings(keys=(key,))), index)
        for key in list_shared_columns(error.context, table_name)[:MAX_OFFERED_KEYS]
    }


def _splice_steps(setup: Setup, start: int, end: int, steps: Iterable[StepSetup]) -> Setup:
    return replace(setup, steps=(*setup.steps[:start], *steps, *setup.steps[end:]))
