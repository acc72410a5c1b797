"""The parameter types that steps need beyond a model's.

Each may be left blank (None, "" or an empty tuple), and then gets a default that suits the table.
"""

import math
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from core.errors import InputError
from core.parameters import Number, Parameter, Settings
from core.prepare.context import ColumnKind, Context, MissingColumnError
from core.prepare.dataframe_utils import to_text_categories
from core.schemes import parse_positions

# In place of a name, "#" and one of Weka's ranges selects by position, and "#not " selects the others.
_POSITIONAL = re.compile(r"#(not )?((?:first|last|[0-9]|[-, ])+)")
ALL_POSITIONS, NO_POSITIONS = ("#first-last",), ("#not first-last",)


@dataclass(frozen=True, kw_only=True)
class Amount(Number):
    """A number without a slider, because its scale depends on the table. It may be None if its default is."""

    default: float | None = None
    low: float = -1e15
    high: float = 1e15

    def validate(self, value: Any) -> Any:
        return None if value is None and self.default is None else super().validate(value)


@dataclass(frozen=True, kw_only=True)
class Text(Parameter):
    """A string, stripped of surrounding whitespace."""

    default: str = ""

    def validate(self, value: Any) -> str:
        if not isinstance(value, str):
            raise self.make_error(value, "a string")
        return value.strip()

    def parse_flag(self, tokens: list[str]) -> tuple[str, int] | None:
        return (self.validate(_get_argument(tokens)), 2) if self.flag and tokens[0] == self.flag else None


@dataclass(frozen=True, kw_only=True)
class Texts(Parameter):
    """A list of non-empty strings."""

    default: tuple[str, ...] = ()

    def validate(self, value: Any) -> tuple[str, ...]:
        if not _is_list(value, item_type=str) or not all(text.strip() for text in value):
            raise self.make_error(value, "a list of non-empty strings")
        return tuple(text.strip() for text in value)


@dataclass(frozen=True, kw_only=True)
class Numbers(Parameter):
    """A list of finite numbers, sorted and without duplicates."""

    default: tuple[float, ...] = ()

    def validate(self, value: Any) -> tuple[float, ...]:
        if not _is_list(value, item_type=Real) or not all(map(math.isfinite, value)):
            raise self.make_error(value, "a list of finite numbers")
        return tuple(sorted(set(map(float, value))))


@dataclass(frozen=True, kw_only=True)
class DynamicChoice(Parameter):
    """A parameter whose options come from the table."""

    @abstractmethod
    def list_options(self, context: Context, settings: Settings) -> tuple[str, ...]:
        """Return the options for the table in `context`, given the step's other `settings`."""

    def resolve_positions(self, value: Any, context: Context, settings: Settings) -> Any:
        """Return `value` with any selection by position, such as "#1,3-last", replaced by names."""
        return value


@dataclass(frozen=True, kw_only=True)
class PickOne(DynamicChoice):
    """One of the options, or None."""

    default: str | None = None

    def validate(self, value: Any) -> str | None:
        if value is not None and not isinstance(value, str):
            raise self.make_error(value, "a name")
        return value

    def parse_flag(self, tokens: list[str]) -> tuple[str, int] | None:
        return (_parse_range(tokens), 2) if self.flag and tokens[0] == self.flag else None

    def format_flag(self, value: Any) -> list[str]:
        return _format_range(self.flag, value or "")


@dataclass(frozen=True, kw_only=True)
class PickSeveral(DynamicChoice):
    """Some of the options, in the order of selection."""

    default: tuple[str, ...] = ()

    def validate(self, value: Any) -> tuple[str, ...]:
        if not _is_list(value, item_type=str):
            raise self.make_error(value, "a list of names")
        return tuple(dict.fromkeys(value))

    def parse_flag(self, tokens: list[str]) -> tuple[tuple[str, ...], int] | None:
        if not self.flag or tokens[0] != self.flag:
            return None
        selection = (_parse_range(tokens),)
        return self.default if selection == ALL_POSITIONS and self._selects_all_by_default else selection, 2

    def format_flag(self, value: Any) -> list[str]:
        return _format_range(self.flag, value[0]) if len(value) == 1 else []

    @property
    def _selects_all_by_default(self) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class Renaming(DynamicChoice):
    """Pairs of an option and its new name. An option with no pair, or an empty new name, is unchanged."""

    default: tuple[tuple[str, str], ...] = ()

    def validate(self, value: Any) -> tuple[tuple[str, str], ...]:
        pairs = list(value.items()) if isinstance(value, Mapping) else value
        if not _is_list(pairs) or not all(_is_list(pair, item_type=str) and len(pair) == 2 for pair in pairs):
            raise self.make_error(value, "pairs of an old name and a new name")
        return tuple((old, new.strip() or old) for old, new in dict(pairs).items())

    def format_value(self, value: tuple[tuple[str, str], ...]) -> str:
        return super().format_value([f"{old} → {new}" for old, new in value])


@dataclass(frozen=True, kw_only=True)
class _ColumnChoice(DynamicChoice):
    """Its options are the columns of `kind`, including the target if `with_target`."""

    kind: ColumnKind = "any"
    with_target: bool = False

    def list_options(self, context: Context, settings: Settings) -> tuple[str, ...]:
        return context.columns(self.kind, self.with_target)

    def _check_options(self, names: Sequence[str], context: Context, settings: Settings) -> None:
        options = set(self.list_options(context, settings))
        for name in names:
            context.check_has_column(name)
            if name == context.target and not self.with_target:
                raise InputError(
                    f"'{name}' is the target, which this step may not use. Choose another attribute."
                )
            if name not in options:
                raise InputError(
                    f"'{name}' is not {self.kind} at this point. Choose a {self.kind} attribute."
                )


@dataclass(frozen=True, kw_only=True)
class Column(PickOne, _ColumnChoice):
    """One column name."""

    def _get_fallback(self, context: Context, settings: Settings) -> str:
        return select_default_column(context, self.kind)

    def resolve_positions(self, value: str, context: Context, settings: Settings) -> str:
        names = resolve_positions([value], context.names_by_position)
        if len(names) != 1:
            raise InputError(f"'{value}' selects {len(names)} attributes. Select one.")
        return names[0]

    def validate_against(self, value: str, context: Context, settings: Settings) -> str:
        value = self.resolve_positions(value, context, settings)
        self._check_options([value], context, settings)
        return value


@dataclass(frozen=True, kw_only=True)
class Columns(PickSeveral, _ColumnChoice):
    """Several column names. By default, all of the options."""

    name: str = "columns"
    label: str = "Attributes"

    def _get_fallback(self, context: Context, settings: Settings) -> tuple[str, ...]:
        return self.list_options(context, settings)

    @property
    def _selects_all_by_default(self) -> bool:
        return self.suggest is None

    def resolve_positions(self, value: Any, context: Context, settings: Settings) -> tuple[str, ...]:
        """As in Weka, a range skips the columns that are not options."""
        if not any(map(is_positional, value)):
            return tuple(value)
        allowed = {*value, *self.list_options(context, settings)}
        return tuple(name for name in resolve_positions(value, context.names_by_position) if name in allowed)

    def validate_against(
        self, value: tuple[str, ...], context: Context, settings: Settings
    ) -> tuple[str, ...]:
        value = self.resolve_positions(value, context, settings)
        names = tuple(name for name in value if name in context.table or not context.columns_vary)
        self._check_options(names, context, settings)
        return names


@dataclass(frozen=True, kw_only=True)
class ColumnNames(Renaming, _ColumnChoice):
    """Pairs of a column name and its new name."""

    with_target: bool = True

    def validate_against(self, value: Any, context: Context, settings: Settings) -> Any:
        pairs = tuple(pair for pair in value if pair[0] in context.table or not context.columns_vary)
        self._check_options([old for old, _ in pairs], context, settings)
        return pairs


@dataclass(frozen=True, kw_only=True)
class _CategoryChoice(DynamicChoice):
    """Its options are the values of the column that the step's parameter `column_parameter` names."""

    column_parameter: str = "column"

    def list_options(self, context: Context, settings: Settings) -> tuple[str, ...]:
        return tuple(to_text_categories(context.column(settings[self.column_parameter])).cat.categories)

    def _check_options(self, names: Sequence[str], context: Context, settings: Settings) -> None:
        column = settings[self.column_parameter]
        if column in context.columns("numeric", with_target=True):
            return  # Numbers are not declared, so a fold may lack any of them.
        if context.categories_vary:
            return  # The names were validated on all rows.
        options = set(self.list_options(context, settings))
        if absent := [name for name in names if name not in options]:
            raise InputError(f"'{column}' has no value '{absent[0]}'. Choose the values again.")


@dataclass(frozen=True, kw_only=True)
class Categories(PickSeveral, _CategoryChoice):
    """Some of the values of the step's `column`."""

    def resolve_positions(self, value: Any, context: Context, settings: Settings) -> tuple[str, ...]:
        if not any(map(is_positional, value)):
            return tuple(value)
        return resolve_positions(value, self.list_options(context, settings))

    def validate_against(self, value: Any, context: Context, settings: Settings) -> Any:
        value = self.resolve_positions(value, context, settings)
        self._check_options(value, context, settings)
        return value


@dataclass(frozen=True, kw_only=True)
class CategoryNames(Renaming, _CategoryChoice):
    """Pairs of a value of the step's `column` and its new name."""

    def validate_against(self, value: Any, context: Context, settings: Settings) -> Any:
        self._check_options([old for old, _ in value], context, settings)
        return value


@dataclass(frozen=True, kw_only=True)
class SecondTable(PickOne):
    """The name of one of the context's second tables. By default, the first."""

    def list_options(self, context: Context, settings: Settings) -> tuple[str, ...]:
        return tuple(context.tables)

    def _get_fallback(self, context: Context, settings: Settings) -> str:
        if not context.tables:
            raise InputError("There is no second table yet. Open the file that you want to combine.")
        return next(iter(context.tables))

    def validate_against(self, value: str, context: Context, settings: Settings) -> str:
        if value not in context.tables:
            raise InputError(f"The second table '{value}' is not open. Open that file, or choose another.")
        return value


def select_default_column(context: Context, kind: ColumnKind, excluded: str | None = None) -> str:
    """Return the first attribute of `kind` other than `excluded`, preferring a measurement to a code."""
    candidates = [name for name in context.columns(kind) if name != excluded]
    if not candidates:
        adjective = "" if kind == "any" else f"{kind} "
        raise MissingColumnError(
            f"The table has too few {adjective}attributes at this point. Move or remove the step."
        )
    measurements = (name for name in candidates if kind == "numeric" and context.table[name].nunique() > 10)
    return next(measurements, candidates[0])


def is_positional(item: str) -> bool:
    """Return whether `item` is a selection by position, such as "#1,3-last"."""
    return bool(_POSITIONAL.fullmatch(item))


def resolve_positions(items: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """Return `items` with each selection by position replaced by those of `names`. A real name wins."""
    resolved: list[str] = []
    for item in items:
        if not (match := _POSITIONAL.fullmatch(item)) or item in names:
            resolved.append(item)
            continue
        indices = parse_positions(match[2], "A range", len(names))
        resolved += (
            names[index] for index in (sorted({*range(len(names))} - {*indices}) if match[1] else indices)
        )
    return tuple(dict.fromkeys(resolved))


def invert_positions(selection: tuple[str, ...]) -> tuple[str, ...]:
    """Return the complement of `selection`, which is one selection by position."""
    (item,) = selection
    return (item.replace("#not ", "#") if item.startswith("#not ") else item.replace("#", "#not "),)


def _get_argument(tokens: list[str]) -> str:
    if len(tokens) < 2:
        raise InputError(f"{tokens[0]} needs a value after it.")
    return tokens[1]


def _parse_range(tokens: list[str]) -> str:
    text = _get_argument(tokens).replace(" ", "")
    if text and not is_positional(f"#{text}"):
        raise InputError(f"{tokens[0]} needs positions after it, as in {tokens[0]} 1,3-last.")
    return f"#{text}" if text else NO_POSITIONS[0]


def _format_range(flag: str, item: str) -> list[str]:
    match = _POSITIONAL.fullmatch(item)
    return [flag, match[2], *["-V"] * bool(match[1])] if flag and match else []


def _is_list(value: Any, item_type: type = object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, item_type) for item in value)
