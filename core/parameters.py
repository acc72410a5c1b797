"""Parameters declared as data, and the one way to validate and complete their values.

Widgets, validation and Weka's scheme lines all read these declarations. A parameter can state when it
applies (`active_when`) and how to derive its default from the data (`suggest`).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, ClassVar

from core.errors import InputError
from core.formatting import format_list, truncate

MAX_VALUE_LENGTH = 80  # of a rejected value in an error message

type Settings = Mapping[str, Any]
"""Parameter values by parameter name."""

type Requirement = Collection[Any] | Callable[[Any, Any], bool]
"""The values that another parameter may have, or a predicate of its value and the data."""


class ParameterError(InputError):
    """A rejected value. The message names the parameter, and `label` is its caption on a page."""

    label: str = ""


@dataclass(frozen=True, kw_only=True)
class Parameter(ABC):
    """The declaration of one argument of a model, a preparation step or another algorithm.

    Parameters
    ----------
    name : str
        The keyword argument. Links and setup files store it.
    label, help : str
        The caption and the tooltip of its widget.
    default : object
        The value used when none is given and `suggest` provides none.
    is_primary : bool
        Whether a page shows it beside the result, and not among the advanced settings.
    flag : str
        Its option in a Weka scheme line.
    active_when : mapping
        It has an effect only if each parameter named here meets its requirement, as in
        `{"method": ("width", "frequency")}`.
    suggest : callable, optional
        `suggest(data, settings)` returns a default that suits the data, or None for `default`. In
        `settings`, the parameters declared before this one are already resolved.
    """

    has_widget: ClassVar[bool] = True  # False if only a page that knows the data can edit it

    name: str
    label: str
    help: str
    default: Any
    is_primary: bool = False
    flag: str = ""
    active_when: Mapping[str, Requirement] = field(default_factory=dict, hash=False)
    suggest: Callable[[Any, Settings], Any] | None = field(default=None, compare=False)

    @abstractmethod
    def validate(self, value: Any) -> Any:
        """Return `value` as a hashable Python value. Raises ParameterError if it is not allowed."""

    def validate_against(self, value: Any, data: Any, settings: Settings) -> Any:
        """Return the `value` to use on `data`. Raises InputError if it names something that `data` lacks."""
        return value

    def get_default(self, data: Any, settings: Settings) -> Any:
        """Return the value to use on `data` if none is given, given the other `settings`."""
        suggested = self.suggest(data, settings) if self.suggest else None
        return self._get_fallback(data, settings) if suggested is None else suggested

    def is_active(self, settings: Settings, data: Any = None) -> bool:
        """Return whether it has an effect under `settings`. Only a predicate needs `data`."""
        return self.find_deactivator(settings, data) is None

    def find_deactivator(self, settings: Settings, data: Any = None) -> str | None:
        """Return the first name in `active_when` whose value in `settings` fails its requirement, if any."""
        for name, requirement in self.active_when.items():
            value = settings[name]
            if not (requirement(value, data) if callable(requirement) else value in requirement):
                return name
        return None

    def format_value(self, value: Any) -> str:
        """Return `value` as a page or a report shows it."""
        return format_setting(value)

    def list_flags(self) -> list[str]:
        """Return the Weka options that set this parameter."""
        return [self.flag] if self.flag else []

    def parse_flag(self, tokens: list[str]) -> tuple[Any, int] | None:
        """If `tokens` start with this parameter's Weka option, return its value and its token count."""
        return None

    def regroup_tokens(self, tokens: list[str]) -> list[str]:
        """Return all the option `tokens` of a scheme, reordered so that this parameter's are adjacent."""
        return tokens

    def format_flag(self, value: Any) -> list[str]:
        """Return the tokens that `parse_flag` parses as `value`, which is not the default; or none."""
        return [self.flag, str(value)] if self.flag else []

    def to_argument(self, value: Any) -> Any:
        """Return the validated `value` as the constructor's argument."""
        return value

    def make_error(self, value: Any, expected: str) -> ParameterError:
        """Return the error for `value`. `expected` completes the phrase "must be"."""
        error = ParameterError(
            f"{self.name} must be {expected}; got {truncate(repr(value), MAX_VALUE_LENGTH)}."
        )
        error.label = self.label
        return error

    def _get_fallback(self, data: Any, settings: Settings) -> Any:
        """Return the default on `data` if `suggest` provides none."""
        return self.default


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    """A number from `low` to `high`, inclusive, and an integer if `is_integer`.

    A slider offers the `slider_values`. Without any, the widget is a number input.
    """

    low: float
    high: float
    is_integer: bool = False
    slider_values: tuple[float, ...] = ()
    zero_label: str = ""  # what a slider shows for 0, if that has a special meaning

    def validate(self, value: Any) -> float:
        is_in_range = isinstance(value, Real) and self.low <= value <= self.high  # type: ignore[operator]
        if not is_in_range or isinstance(value, bool) or (self.is_integer and value != int(value)):
            kind = "an integer" if self.is_integer else "a number"
            raise self.make_error(value, f"{kind} from {self.low:,.12g} to {self.high:,.12g}")
        return int(value) if self.is_integer else float(value)

    def format_slider_value(self, value: float) -> str:
        """Return the label of `value` on a slider."""
        return self.zero_label if self.zero_label and not value else f"{value:,.10g}"

    def parse_flag(self, tokens: list[str]) -> tuple[float, int] | None:
        if not self.flag or tokens[0] != self.flag:
            return None
        try:
            number = float(tokens[1])
        except IndexError, ValueError:
            raise InputError(
                f"{self.flag} needs a number after it, as in {self.flag} {self.default}."
            ) from None
        return self.validate(int(number) if number.is_integer() else number), 2


SEED = Number(
    name="seed",
    label="Seed",
    help="The same seed gives the same random choices.",
    default=1,
    low=0,
    high=2**31 - 1,
    is_integer=True,
)
WEKA_SEED = replace(SEED, low=-(2**31))  # for Weka's shuffle, which takes any of Java's integers


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    """A boolean. Its Weka option negates the default."""

    def validate(self, value: Any) -> bool:
        if value not in (True, False):
            raise self.make_error(value, "True or False")
        return bool(value)

    def parse_flag(self, tokens: list[str]) -> tuple[bool, int] | None:
        return (not self.default, 1) if self.flag and tokens[0] == self.flag else None

    def format_flag(self, value: Any) -> list[str]:
        return self.list_flags()


@dataclass(frozen=True)
class Option:
    """An entry of a Choice: the stored `value`, the displayed `label`, and the Weka option `flag`."""

    value: str
    label: str
    flag: str = ""


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    """The value of one of `options`."""

    options: tuple[Option, ...]

    def validate(self, value: Any) -> str:
        values = [option.value for option in self.options]
        if value not in values:
            raise self.make_error(value, "one of " + ", ".join(map(repr, values)))
        return str(value)

    def format_value(self, value: Any) -> str:
        return next((option.label for option in self.options if option.value == value), format_setting(value))

    def list_flags(self) -> list[str]:
        return [option.flag for option in self.options if option.flag]

    def parse_flag(self, tokens: list[str]) -> tuple[str, int] | None:
        for option in self.options:
            flag = option.flag.split()
            if flag and tokens[: len(flag)] == flag:
                return option.value, len(flag)
        return None

    def format_flag(self, value: Any) -> list[str]:
        return next(option.flag.split() for option in self.options if option.value == value)


def make_choice(name: str, label: str, help: str, options: Mapping[str, str], **fields: Any) -> Choice:
    """Build a Choice from `options`, a mapping of values to labels. The first value is the default.

    `name`, `label`, `help` and any other `fields` are those of Parameter.
    """
    fields.setdefault("default", next(iter(options)))
    return Choice(
        name=name, label=label, help=help, options=tuple(Option(*pair) for pair in options.items()), **fields
    )


def is_blank(value: Any) -> bool:
    """Return whether `value` is None, "" or (), each of which asks for a default that suits the data."""
    return value is None or (isinstance(value, str | tuple) and not value)


def check_names(parameters: Sequence[Parameter], names: Collection[str]) -> None:
    """Raise InputError if any of `names` is not declared in `parameters`."""
    declared = [parameter.name for parameter in parameters]
    if unknown := set(names) - set(declared):
        raise InputError(
            f"There is no setting named {min(unknown)!r}. The settings are: {', '.join(declared) or 'none'}."
        )


def resolve_settings(parameters: Sequence[Parameter], values: Settings, data: Any = None) -> dict[str, Any]:
    """Return a validated value for each of `parameters`, in declared order.

    A name that `values` omits gets its default, and an undeclared name raises InputError. If `data` is
    given, each active parameter that is omitted or blank gets the default that suits the data, and every
    active value is validated against the data.
    """
    check_names(parameters, values)
    settings = {
        parameter.name: parameter.validate(values.get(parameter.name, parameter.default))
        for parameter in parameters
    }
    if data is not None:
        for parameter in parameters:
            if parameter.is_active(settings, data):
                value = settings[parameter.name]
                if parameter.name not in values or is_blank(value):
                    value = parameter.get_default(data, settings)
                settings[parameter.name] = parameter.validate_against(value, data, settings)
    return settings


def resolve_attributes(parameters: Sequence[Parameter], owner: object, data: Any = None) -> dict[str, Any]:
    """Call `resolve_settings` on the attributes of `owner` that `parameters` name."""
    values = {parameter.name: getattr(owner, parameter.name) for parameter in parameters}
    return resolve_settings(parameters, values, data)


def validate_fields(parameters: Sequence[Parameter], record: object) -> None:
    """Replace each field of the frozen dataclass `record` that `parameters` name with its validated value."""
    for name, value in resolve_attributes(parameters, record).items():
        object.__setattr__(record, name, value)


def get_overrides(parameters: Sequence[Parameter], values: Settings) -> dict[str, Any]:
    """Return the validated `values` that differ from their defaults, in the order of `parameters`."""
    settings = resolve_settings(parameters, values)
    return {
        parameter.name: settings[parameter.name]
        for parameter in parameters
        if parameter.name in values and settings[parameter.name] != parameter.default
    }


def to_arguments(parameters: Sequence[Parameter], values: Settings) -> dict[str, Any]:
    """Return the validated `values` of some of `parameters` as a constructor's keyword arguments."""
    return {item.name: item.to_argument(values[item.name]) for item in parameters if item.name in values}


def list_active(
    parameters: Sequence[Parameter], settings: Settings, data: Any = None
) -> tuple[Parameter, ...]:
    """Return those of `parameters` that have an effect under `settings`, on `data`."""
    return tuple(parameter for parameter in parameters if parameter.is_active(settings, data))


def format_setting(value: Any) -> str:
    """Format any parameter's `value`. Prefer `Parameter.format_value`, which knows a Choice's labels."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if type(value) in (list, tuple):  # a subclass has a format of its own
        return format_list([format_setting(item) for item in value], max(len(value), 1)) or "none"
    if value is None or value == "":
        return "blank"
    return f"{value:,.10g}" if isinstance(value, float) else format(value)


def describe_error(error: InputError) -> str:
    """Return the message of `error` for a page, preceded by the widget's label if it is a ParameterError."""
    return f"{error.label}: {error}" if isinstance(error, ParameterError) else str(error)
