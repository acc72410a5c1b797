"""Reading a second file as the first was read: a test set, new instances, or a table to append or join.

A few rows are too little evidence for inference, so the first table resolves what is ambiguous in the second.
"""

import json
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Self

import pandas as pd

from core.data.encoding import MISSING_CODE, is_numeric
from core.data.matching import describe_merged_values, list_merged_values, match_names, match_values
from core.data.reading.dispatch import Reading, read_file
from core.data.reading.number_parsing import OTHER_MARK
from core.data.reading.options import NO_HEADER, ColumnType, ReadOptions
from core.diagnostics import Diagnostic
from core.errors import InputError

type Read = Callable[[ReadOptions], Reading]
type Matches = dict[Hashable, Hashable]  # the first table's name for each shared column of the second

_ATTRS_KEY = "glassmine.conventions"
_INHERITED_OPTIONS = ("tidy", "skip_bad_lines", "century_start")
_AMBIGUOUS_MARK_KINDS = ("decimal_or_thousands", "thousands_or_decimal")


@dataclass(frozen=True)
class Conventions:
    """How the first file was read, beyond the column types that its table shows."""

    format: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    other_mark_columns: tuple[str, ...] = ()  # whose decimal mark is not `options.decimal`
    ambiguous_mark_columns: tuple[str, ...] = ()  # whose decimal mark was ambiguous
    invalid_strings: tuple[str, ...] = ()  # non-numeric strings that were read as missing

    @classmethod
    def from_reading(cls, reading: Reading | None) -> Self:
        """Extract the conventions of `reading`. None gives the defaults."""
        if reading is None:
            return cls()
        notes = reading.notes
        return cls(
            reading.format,
            replace(reading.options, types=None),
            tuple(name for note in notes if note.kind == "other_mark" for name in note.columns),
            tuple(str(note.column) for note in notes if note.kind in _AMBIGUOUS_MARK_KINDS),
            tuple(word for note in notes if note.kind == "stray_words" for word in note.examples),
        )

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        """Return the conventions that `attach_to` stored in `table`, or the defaults."""
        if _ATTRS_KEY not in table.attrs:
            return cls()
        file_format, options, *lists = json.loads(table.attrs[_ATTRS_KEY]).values()
        return cls(file_format, ReadOptions(**options), *map(tuple, lists))

    def attach_to(self, table: pd.DataFrame) -> None:
        """Store the conventions in `table.attrs`, as one string because pandas deep-copies `attrs` often."""
        table.attrs[_ATTRS_KEY] = json.dumps(asdict(self))

    def get_decimal_mark(self, column: Hashable) -> str | None:
        """Return the decimal mark with which `column` was read."""
        mark = self.options.decimal
        return OTHER_MARK[mark] if mark and column in self.other_mark_columns else mark


def check_read_alike(first: pd.DataFrame, second: pd.DataFrame, parameter: str) -> None:
    """Raise InputError if a decimal mark inferred for `second` differs from that of `first`.

    Both tables are from `read_table`. `parameter` is the name of `second` in the message.
    """
    expected, used = Conventions.from_table(first), Conventions.from_table(second)
    for name, known in match_names(second.columns.tolist(), first.columns.tolist()).items():
        is_guessed = name in used.ambiguous_mark_columns and used.format == expected.format
        if is_guessed and used.get_decimal_mark(name) != expected.get_decimal_mark(known):
            raise InputError(
                f"In {parameter}, '{name}' was read with the decimal mark {used.get_decimal_mark(name)!r}, "
                f"but in table with {expected.get_decimal_mark(known)!r}. Read its file with "
                "core.read_table(path, like=table), or pass decimal."
            )


def read_like(
    content: bytes, name: str, options: ReadOptions, first: pd.DataFrame, conventions: Conventions
) -> Reading:
    """Read the bytes `content` of the file `name` like the table `first`, which was read with `conventions`.

    Every field that is set in `options` takes precedence.
    """
    read = partial(read_file, content, name)
    inherited = {option: getattr(conventions.options, option) for option in _INHERITED_OPTIONS}
    options, guessed = _read_layout(read, _fill_options(options, **inherited), first, conventions.options)
    matches = match_names(guessed.table.columns.tolist(), first.columns.tolist())

    types = _choose_types(guessed, first, matches) | dict(options.types or ())
    resolved = _fill_options(
        replace(options, types=tuple(types.items()) or None),
        decimal=_choose_decimal_mark(guessed, conventions),
        missing=_choose_missing_markers(guessed, first, conventions.options),
        missing_codes=_rename_missing_codes(conventions.options, matches),
        date_order=None if guessed.options.date_order else conventions.options.date_order,
    )
    reading = guessed if resolved == options else read(resolved)
    if text_columns := _list_text_columns(reading, types.keys() - dict(options.types or ()), conventions):
        # Reading their text as missing would lose it. As categories, it is rejected or matched.
        resolved = replace(
            resolved, types=tuple(pair for pair in types.items() if pair[0] not in text_columns)
        )
        reading = read(resolved)
    if options.decimal is None and resolved.decimal is not None:
        columns = [name for name, known in matches.items() if known in conventions.other_mark_columns]
        if columns:
            other = read(replace(resolved, decimal=OTHER_MARK[resolved.decimal]))
            reading.table[columns] = other.table[columns]
        reading = _retain_decimal_warnings(reading, guessed, first, matches)
    return reading


def respell_like(table: pd.DataFrame, first: pd.DataFrame) -> list[Diagnostic]:
    """Give the columns and categories of `table` the spelling that they have in `first`, in place."""
    matches = match_names(table.columns.tolist(), first.columns.tolist())
    table.columns = pd.Index([matches.get(name, name) for name in table.columns])
    merged = []
    for name in matches.values():
        if table[name].dtype == "category" and not is_numeric(first[name]) and first[name].dtype.kind != "M":
            categories, known = (
                table[name].cat.categories.tolist(),
                pd.Categorical(first[name]).categories.tolist(),
            )
            indices = match_values(categories, known, one_to_one=True)
            merged += list_merged_values(name, categories, known, indices)
            pairs = zip(categories, indices, strict=True)
            table[name] = table[name].cat.rename_categories(
                [value if index == MISSING_CODE else known[index] for value, index in pairs]
            )
    return [Diagnostic("merged_values", "info", message) for message in describe_merged_values(merged)]


def _fill_options(options: ReadOptions, **defaults: Any) -> ReadOptions:
    return replace(options, **{name: defaults[name] for name in defaults if getattr(options, name) is None})


def _read_layout(
    read: Read, options: ReadOptions, first: pd.DataFrame, first_options: ReadOptions
) -> tuple[ReadOptions, Reading]:
    """Use the detected encoding, separator and header, unless `first_options` matches `first` better."""
    best, error = None, None
    try:
        best = options, read(options)
    except InputError as read_error:
        error = read_error
    is_encoding_guessed = best and any(note.kind == "encoding" for note in best[1].notes)
    if is_encoding_guessed and not (first_options.encoding or "utf").startswith("utf"):
        with suppress(InputError):
            encoded = replace(options, encoding=first_options.encoding)
            best, options = (encoded, read(encoded)), encoded

    def count_shared(reading: Reading) -> int:
        return len(match_names(reading.table.columns.tolist(), first.columns.tolist()))

    for candidate in _generate_layouts(options, first_options):
        if best and count_shared(best[1]) == min(best[1].table.shape[1], first.shape[1]):
            break
        with suppress(InputError):
            reading = read(candidate)
            is_better = count_shared(reading) > (count_shared(best[1]) if best else 0)
            if is_better and (candidate.header_row != NO_HEADER or _starts_with_data(reading, first)):
                best = candidate, reading
    if best is None:
        raise error or InputError("The file cannot be read.")
    return best


def _generate_layouts(options: ReadOptions, first_options: ReadOptions) -> Iterator[ReadOptions]:
    header = {"header_row": first_options.header_row, "header_row_count": first_options.header_row_count}
    separator = {"separator": first_options.separator}
    layouts = (_fill_options(options, **names) for names in (separator, header, separator | header))
    return (layout for layout in dict.fromkeys(layouts) if layout != options)


def _starts_with_data(reading: Reading, first: pd.DataFrame) -> bool:
    """Whether most of the first row fits the columns of `first`, as a header would not."""
    cells = zip(reading.table.iloc[0], first.items(), strict=False)
    fits = [
        pd.notna(pd.to_numeric(cell, errors="coerce"))
        if is_numeric(values)
        else match_values([cell], values.dropna().unique().tolist())[0] != MISSING_CODE
        for cell, (_, values) in cells
    ]
    has_dropped_values = any(note.kind == "stray_words" and note.line == 1 for note in reading.notes)
    return 2 * sum(fits) > len(fits) and not has_dropped_values


def _choose_types(guessed: Reading, first: pd.DataFrame, matches: Matches) -> dict[str, ColumnType]:
    """Return the type in `first` of each column whose inferred type differs, except codes such as 007."""
    inferred_types = dict(guessed.options.types or ())
    code_columns = {note.column for note in guessed.notes if note.kind == "codes"}
    types: dict[str, ColumnType] = {}
    for name, known in matches.items():
        values = first[known]
        expected: ColumnType = (
            "number" if is_numeric(values) else "date" if values.dtype.kind == "M" else "category"
        )
        if expected != inferred_types[str(name)] and name not in code_columns and values.notna().any():
            types[str(name)] = expected
    return types


def _choose_decimal_mark(guessed: Reading, conventions: Conventions) -> str | None:
    """Return the first file's decimal mark, if the formats are equal and the second's is ambiguous."""
    is_ambiguous = conventions.other_mark_columns or any(
        note.kind in _AMBIGUOUS_MARK_KINDS for note in guessed.notes
    )
    return conventions.options.decimal if is_ambiguous and guessed.format == conventions.format else None


def _choose_missing_markers(
    guessed: Reading, first: pd.DataFrame, first_options: ReadOptions
) -> tuple[str, ...] | None:
    """The markers of both files, except those that `first` has as categories. None if that is no change."""
    if guessed.options.missing is None:
        return None
    markers = pd.Index([*guessed.options.missing, *(first_options.missing or ())], dtype=object).unique()
    for _, values in first.select_dtypes("category").items():
        markers = markers[~markers.isin(values.cat.categories)]
    return None if set(markers) == set(guessed.options.missing) else tuple(markers)


def _rename_missing_codes(first_options: ReadOptions, matches: Matches) -> tuple[Any, ...] | None:
    names = {known: name for name, known in matches.items()}
    codes = first_options.missing_codes or ()
    return tuple((names[column], code) for column, code in codes if column in names) or None


def _list_text_columns(reading: Reading, retyped: set[str], conventions: Conventions) -> set[str | None]:
    """Return the `retyped` columns that lost strings which the first file did not contain."""
    return {
        note.column
        for note in reading.notes
        if note.kind in ("stray_words", "stray_dates")
        and note.column in retyped
        and not set(note.examples) <= set(conventions.invalid_strings)
    }


def _retain_decimal_warnings(
    reading: Reading, guessed: Reading, first: pd.DataFrame, matches: Matches
) -> Reading:
    """Restore the decimal mark warnings for the columns in which `first` has only integers."""
    warnings = [
        replace(note, kind="decimal_or_thousands")
        for note in guessed.notes
        if note.kind in _AMBIGUOUS_MARK_KINDS
        and (note.column not in matches or not _has_fractions(first[matches[note.column]]))
        and _has_fractions(reading.table[note.column])
    ]
    return replace(reading, notes=(*warnings, *reading.notes))


def _has_fractions(values: pd.Series) -> bool:
    return is_numeric(values) and bool((values % 1).any())
