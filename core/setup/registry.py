"""How a page setting is declared: its stable key, type, default and scope, in one registry."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Self

from core.errors import InputError
from core.parameters import Parameter

_IDENTIFIER = re.compile(r"[\w-]{1,80}", re.ASCII)


class Scope(Enum):
    """What a stored value belongs to, and so when it is stored or reset."""

    SESSION = auto()  # it applies to every dataset
    DATASET = auto()  # it stays with its dataset, and returns with it
    TARGET = auto()  # as DATASET, and it is reset when another target is chosen


@dataclass(frozen=True, kw_only=True)
class ValueType(Parameter):
    """A parameter whose widget, label and options the page supplies."""

    name: str = "value"
    label: str = "The setting"
    help: str = ""
    default: Any = None


@dataclass(frozen=True, kw_only=True)
class Identifier(ValueType):
    """A stable id, such as a section's or a model's. The page checks it against those that it offers."""

    def validate(self, value: Any) -> str:
        if not (isinstance(value, str) and _IDENTIFIER.fullmatch(value)):
            raise self.make_error(value, "an identifier")
        return value


@dataclass(frozen=True, kw_only=True)
class Text(ValueType):
    """Any text, such as a column's name. A number is accepted, as a typed link does not quote 2024."""

    def validate(self, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise self.make_error(value, "text")
        return str(value)


@dataclass(frozen=True, kw_only=True)
class Index(ValueType):
    """A non-negative integer, whose upper bound depends on the data."""

    def validate(self, value: Any) -> int:
        if type(value) is not int or value < 0:
            raise self.make_error(value, "an integer from 0")
        return value


@dataclass(frozen=True, kw_only=True)
class Scalar(ValueType):
    """Text, a number or a boolean."""

    def validate(self, value: Any) -> Hashable:
        if not isinstance(value, str | int | float):
            raise self.make_error(value, "text, a number, true or false")
        return value


@dataclass(frozen=True, kw_only=True)
class ListOf(ValueType):
    """Values of type `item`, at most `max_length` if that is given. A single value is a list of one."""

    item: Parameter
    max_length: int | None = None

    def validate(self, value: Any) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple) else [value]
        if self.max_length is not None and len(items) > self.max_length:
            raise InputError(
                f"{self.label} can have at most {self.max_length:,} entries; got {len(items):,}."
            )
        return tuple(map(self.item.validate, items))


@dataclass(frozen=True, kw_only=True)
class Record(ValueType):
    """A tuple with one value of each type in `fields`. The fields at `nullable` indices can be None."""

    fields: tuple[Parameter, ...]
    nullable: tuple[int, ...] = ()

    def validate(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) != len(self.fields):
            raise self.make_error(value, f"a list of {len(self.fields)} values")
        return tuple(
            None if item is None and index in self.nullable else field.validate(item)
            for index, (field, item) in enumerate(zip(self.fields, value, strict=True))
        )


@dataclass(frozen=True)
class PageSetting:
    """One entry of `Setup.view`. Create it with `declare`.

    `parameter` is its type and default; a default of None means that the page derives one from the data.
    `page` is the address of the page that it configures. `holds_user_text` says that a value can quote a
    table's name, columns or categories. A setting with `is_family` has one value for each member; see `at`.
    """

    key: str
    parameter: Parameter
    page: str = ""
    scope: Scope = Scope.SESSION
    holds_user_text: bool = False
    is_family: bool = False

    def at(self, member: str, parameter: Parameter | None = None) -> Self:
        """Return a family's setting for `member`. `parameter` narrows its type."""
        return replace(self, key=f"{self.key}.{member}", parameter=parameter or self.parameter)

    def with_parameter(self, **changes: Any) -> Self:
        """Return the setting with a label, default or bounds that depend on the data."""
        return replace(self, parameter=replace(self.parameter, **changes))


REGISTRY: dict[str, PageSetting] = {}


def declare(
    key: str,
    parameter: Parameter,
    page: str = "",
    scope: Scope = Scope.SESSION,
    *,
    holds_user_text: bool = False,
    is_family: bool = False,
) -> PageSetting:
    """Register a setting. `key` is stored in links and files, so it must never change."""
    setting = PageSetting(key, parameter, page, scope, holds_user_text, is_family)
    if REGISTRY.setdefault(key, setting) != setting:
        raise ValueError(f"The page setting {key!r} is already declared differently.")
    return setting


def find_declaration(key: str) -> PageSetting | None:
    """Return the setting with this `key`, or the family that has it as a member."""
    if (setting := REGISTRY.get(key)) and not setting.is_family:
        return setting
    families = (setting for setting in REGISTRY.values() if setting.is_family)
    return next((family for family in families if key.startswith(f"{family.key}.")), None)


def validate_setting(key: str, value: Any) -> Any:
    """Return `value` in the declared type of `key`. Raise InputError if either is invalid."""
    if (setting := find_declaration(key)) is None:
        raise InputError("There is no such setting.")
    return setting.parameter.validate(value)


def get_scope(key: str) -> Scope:
    """Return the scope of the setting `key`, or SESSION if it is not declared."""
    setting = find_declaration(key)
    return setting.scope if setting else Scope.SESSION
