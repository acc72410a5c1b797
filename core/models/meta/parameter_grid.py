"""The candidate values of a parameter search, and Weka's notation for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite, prod
from typing import Any

import numpy as np

from core.errors import InputError
from core.formatting import truncate
from core.parameters import Choice, Number, Parameter, Switch, format_setting, list_active, resolve_settings
from core.schemes import move_flag_to_front

MAX_GRID_PARAMETERS = 3
MAX_GRID_POINTS = 1_000
SUGGESTED_VALUE_COUNT = 3

type Axis = tuple[Parameter, tuple[Any, ...]]
"""A parameter of the base model, and its candidate values."""


class Grid(tuple[tuple[str, tuple[Any, ...]], ...]):
    """Pairs of a parameter's name, or its Weka flag without the dash, and its candidate values."""

    def __format__(self, _: str) -> str:
        axes = (f"{name.replace('_', ' ')} {'/'.join(map(format_setting, values))}" for name, values in self)
        return " × ".join(axes) or "none"


@dataclass(frozen=True, kw_only=True)
class GridParameter(Parameter):
    """A Grid, given as a mapping or as pairs. None lets `resolve_axes` choose one."""

    def validate(self, value: Any) -> Grid | None:
        if value is None:
            return None
        try:
            pairs = [
                (
                    name,
                    tuple(
                        dict.fromkeys(item.item() if isinstance(item, np.generic) else item for item in items)
                    ),
                )
                for name, items in (value.items() if isinstance(value, Mapping) else value)
                if isinstance(name, str) and not isinstance(items, str) and len(items) <= MAX_GRID_POINTS
            ]
        except TypeError, ValueError:
            pairs = []
        is_complete = isinstance(value, Mapping | list | tuple) and len(dict(pairs)) == len(value)
        if not (is_complete and all(items and all(map(_is_scalar, items)) for _, items in pairs)):
            raise self.make_error(value, "the values for each parameter, such as {'min_leaf': [2, 5, 10]}")
        if len(pairs) > MAX_GRID_PARAMETERS or prod(len(items) for _, items in pairs) > MAX_GRID_POINTS:
            raise self.make_error(
                value, f"at most {MAX_GRID_PARAMETERS} parameters with {MAX_GRID_POINTS:,} combinations"
            )
        return Grid(pairs)

    def format_value(self, value: Any) -> str:
        return "automatic" if value is None else format(self.validate(value))

    def regroup_tokens(self, tokens: list[str]) -> list[str]:
        return move_flag_to_front(tokens, self.flag)

    def parse_flag(self, tokens: list[str]) -> tuple[Grid | None, int] | None:
        pairs: list[tuple[str, list[float]]] = []
        while (rest := tokens[2 * len(pairs) :])[:1] == [self.flag]:
            pairs.append(self._parse_range("".join(rest[1:2])))
        return (self.validate(pairs), 2 * len(pairs)) if pairs else None

    def format_flag(self, value: Any) -> list[str]:
        ranges = (f"{name} {values[0]} {values[-1]} {len(values)}" for name, values in value or ())
        return [token for text in ranges for token in (self.flag, text)]

    def _parse_range(self, text: str) -> tuple[str, list[float]]:
        """Parse "C 0.1 0.5 5": a flag, the two bounds and the number of steps. A final R rounds them."""
        try:
            name, *numbers = text.removesuffix(" R").split()
            low, high, step_count = map(float, numbers)
        except ValueError:
            low = high = step_count = np.nan
        if not (isfinite(high - low) and low <= high and step_count in range(1, MAX_GRID_POINTS + 1)):
            raise InputError(
                f"{self.flag} needs a flag, a lower and an upper bound, and 1 to {MAX_GRID_POINTS:,} steps, "
                f"""as in {self.flag} "C 0.1 0.5 5"; got '{truncate(text)}'."""
            )
        values = np.linspace(low, high, int(step_count))
        return name, [
            float(f"{value:.12g}") for value in (np.floor(values + 0.5) if text.endswith(" R") else values)
        ]


def list_tunable_parameters(parameters: Sequence[Parameter], settings: Mapping[str, Any]) -> list[Parameter]:
    """Return those of `parameters` that a search can vary and that are active under `settings`."""
    active = list_active(parameters, resolve_settings(parameters, settings))
    return [item for item in active if isinstance(item, Number | Choice | Switch) and item.name != "seed"]


def list_candidate_values(parameter: Parameter) -> list[Any]:
    """Return the values that a page offers for the tunable `parameter`."""
    if isinstance(parameter, Choice):
        return [option.value for option in parameter.options]
    if not isinstance(parameter, Number):
        return [False, True]
    values = parameter.slider_values or [
        (max(parameter.default, 0) or 1) * 10.0**power for power in range(-2, 3)
    ]
    allowed = np.clip(np.round(values) if parameter.is_integer else values, parameter.low, parameter.high)
    return sorted({parameter.validate(value) for value in (*allowed.tolist(), parameter.default)})


def suggest_values(parameter: Parameter) -> tuple[Any, ...]:
    """Return a few of the candidate values of `parameter`: its default, and others spread over its range."""
    values = list_candidate_values(parameter)
    if not isinstance(parameter, Number) or len(values) <= SUGGESTED_VALUE_COUNT:
        return tuple(values)
    indices = np.round(np.linspace(0.1, 0.8, SUGGESTED_VALUE_COUNT) * (len(values) - 1)).astype(int)
    default_index = values.index(parameter.default)
    indices[np.abs(indices - default_index).argmin()] = default_index
    return tuple(values[index] for index in np.unique(indices))


def resolve_axes(
    grid: Grid | None, parameters: Sequence[Parameter], settings: Mapping[str, Any], title: str
) -> list[Axis]:
    """Match `grid` to the `parameters` of the base model `title`, which has the non-default `settings`.

    For a `grid` of None, the first two primary parameters get their suggested values.
    """
    if grid is None:
        primary = [item for item in list_tunable_parameters(parameters, settings) if item.is_primary]
        return [(item, suggest_values(item)) for item in primary[:2]]
    tunable = [item for item in parameters if isinstance(item, Number | Choice | Switch)]
    by_name = {item.flag[1:]: item for item in tunable if item.flag} | {item.name: item for item in tunable}
    axes: dict[str, Axis] = {}
    for name, values in grid:
        if (parameter := by_name.get(name)) is None:
            names = ", ".join(f"{item.name} ({item.flag})" if item.flag else item.name for item in tunable)
            raise InputError(
                f"{title} has no parameter '{truncate(name)}' to tune. It has: {names or 'none'}."
            )
        if parameter.name in axes:
            raise InputError(f"The grid names the parameter {parameter.name} twice. Keep one of the two.")
        if isinstance(parameter, Number) and parameter.is_integer:
            values = tuple(
                int(value + 0.5) if isinstance(value, float) and value >= 0 else value for value in values
            )
        axes[parameter.name] = parameter, tuple(dict.fromkeys(map(parameter.validate, values)))
    return list(axes.values())


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))
