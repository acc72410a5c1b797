"""A parameter whose value is a list of preparation steps, for a model that holds its own."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from core.errors import InputError
from core.parameters import Parameter, get_overrides
from core.prepare.base import Step
from core.prepare.parameters import DynamicChoice, SecondTable, Text, Texts, is_positional
from core.schemes import enter_nested_component, join_options, split_scheme
lazy from core.prepare import catalogue, weka_filters

MAX_NESTED_STEPS = 20


class NestedStep(NamedTuple):
    """The catalogue key `kind` and the non-default `settings` of a step. Links store it as a JSON list."""

    kind: str
    settings: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def from_settings(cls, kind: str, settings: Any = ()) -> NestedStep:
        """Return the step `kind` with the validated non-default values of `settings`, a mapping or pairs."""
        return cls(kind, tuple(get_overrides(catalogue.make_step(kind).parameters, dict(settings)).items()))

    def build(self) -> Step:
        """Return a new, unfitted step."""
        return catalogue.make_step(self.kind, dict(self.settings))

    def list_user_values(self) -> list[Any]:
        """Return the settings that can quote a table, such as the names of its columns and values."""
        quoting = {
            item.name for item in self.build().parameters if isinstance(item, DynamicChoice | Text | Texts)
        }
        return [value for name, value in self.settings if name in quoting and not _is_by_position(value)]

    def __repr__(self) -> str:
        """Return the literal that an exported script has."""
        return repr((self.kind, dict(self.settings)))

    def __format__(self, _: str) -> str:
        """Return the title, with the values of the non-default settings."""
        kind = catalogue.STEPS[self.kind]
        parameters = {parameter.name: parameter for parameter in kind.step.parameters}
        settings = ", ".join(
            f"{parameters[name].label.lower()} {parameters[name].format_value(value)}".removeprefix("method ")
            for name, value in self.settings
        )
        return f"{kind.title} ({settings})" if settings else kind.title


class NestedSteps(tuple[NestedStep, ...]):
    """The value of a StepListParameter."""

    def __format__(self, _: str) -> str:
        return " → ".join(map(format, self)) or "none"


def is_nestable(kind: str) -> bool:
    """Return whether a model can hold the step `kind`. It cannot hold one that reads a second table."""
    return not any(isinstance(item, SecondTable) for item in catalogue.STEPS[kind].step.parameters)


@dataclass(frozen=True, kw_only=True)
class StepListParameter(Parameter):
    """A list of steps, each a Step, a catalogue key, or a key with its settings. None is `default`."""

    def validate(self, value: Any) -> NestedSteps:
        value = self.default if value is None else value
        if not isinstance(value, list | tuple) or len(value) > MAX_NESTED_STEPS:
            raise self.make_error(value, f"a list of at most {MAX_NESTED_STEPS} steps")
        with enter_nested_component():
            return NestedSteps(map(self._validate_step, value))

    def _validate_step(self, value: Any) -> NestedStep:
        match value:
            case Step():
                step = NestedStep.from_settings(catalogue.get_step_kind(value).key, value.get_params())
            case str(kind) | [str(kind)]:
                step = NestedStep.from_settings(kind)
            case [str(kind), dict(settings)] if all(isinstance(name, str) for name in settings):
                step = NestedStep.from_settings(kind, settings)
            case [str(kind), [*pairs]] if all(map(_is_setting, pairs)):
                step = NestedStep.from_settings(kind, pairs)
            case _:
                raise self.make_error(value, 'steps such as ("discretise", {"bins": 3})')
        if not is_nestable(step.kind):
            raise self.make_error(step.kind, "steps that need no second table")
        return step

    def format_value(self, value: Any) -> str:
        return format(self.validate(value))

    def parse_flag(self, tokens: list[str]) -> tuple[NestedSteps, int] | None:
        if not self.flag or tokens[0] != self.flag:
            return None
        if len(tokens) < 2:
            raise InputError(f"{self.flag} needs a filter after it, as in {self.flag} Standardize.")
        return self.validate(weka_filters.parse_filter(*split_scheme(tokens[1]))), 2

    def format_flag(self, value: Any) -> list[str]:
        return [self.flag, join_options(weka_filters.list_filter_tokens(value))] if self.flag else []


def _is_setting(pair: Any) -> bool:
    return isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str)


def _is_by_position(value: Any) -> bool:
    items = value if isinstance(value, tuple) else (value,)
    return all(isinstance(item, str) and is_positional(item) for item in items)
