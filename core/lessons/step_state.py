"""The study of a lesson step, which is separate from the visitor's: its initial and its current state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from core.lessons.schema import Step, error_context, resolve_name
from core.lessons.settings import Family, Setting, resolve_setting
from core.setup import Setup
from core.setup.page_settings import LESSON_CONTROL, TREE_ALGORITHM
from core.sharing import v1
from core.study.result_cache import ResultCache
from core.study.source import built_in_source
from core.study.study import Study


@dataclass(frozen=True)
class StepState:
    start: Study
    now: Study
    controls: dict[str, Setting]  # by name, each with its starting value as the default
    values: dict[str, Any]  # the controls' current values

    @classmethod
    def from_step(
        cls, step: Step, families: Mapping[str, Family], memo: ResultCache, user_setup: Setup
    ) -> Self:
        """Apply to `step` the control values that `user_setup` stores.

        `families` resolves setting names, and `memo` caches results.
        """
        current = start = build_initial_study(step, families, memo)
        controls, values = {}, {}
        for control in step.controls:
            with error_context(f"control {control.name}"):
                setting = resolve_setting(control.name, start, families).as_control(control)
            controls[control.name] = setting
            values[control.name] = user_setup.get_setting(LESSON_CONTROL.at(control.name, setting.parameter))
            if values[control.name] != setting.parameter.default:
                current = current.with_setup(setting.write(current.setup, values[control.name]))
        return cls(start, current, controls, values)

    @property
    def is_modified(self) -> bool:
        return self.now is not self.start


def build_initial_study(step: Step, families: Mapping[str, Family], memo: ResultCache) -> Study:
    """Return the study of `step` with its initial settings, whose names `families` resolves."""
    setup = v1.upgrade_setup(step.data, built_in_source).with_setting(TREE_ALGORITHM, "J48")
    study = Study(setup, built_in_source(setup.dataset), memo)
    if step.data.target is not None:
        resolve_name(step.data.target, study.source.table.columns, "target column")
    for name, value in step.settings.items():
        with error_context(f"set {name}"):
            setting = resolve_setting(name, study, families)
            study = study.with_setup(setting.write(study.setup, setting.read(value)))
    return study
