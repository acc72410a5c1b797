"""A column as its unique strings, and their conversion to numbers, dates or categories."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.encoding import BoolArray, FloatArray
from core.data.reading.category_cleaning import MISSING_PLACEHOLDERS, clean_strings, group_spellings
from core.data.reading.date_parsing import ParsedDates, convert_serial_dates
from core.data.reading.lookalikes import find_converted_dates
from core.data.reading.notes import Note
from core.data.reading.number_parsing import ParsedNumbers, mask_infinities, parse_numbers
from core.data.reading.options import ReadOptions
from core.data.reading.string_arrays import (
    IndexArray,
    build_categorical,
    factorize_strings,
    match_any,
    match_pattern,
    to_mask,
)
from core.errors import InputError
from core.formatting import format_quoted

_FIRST_CERTAIN_YEAR = 1990  # a two-digit year from then until today is unambiguous


@dataclass
class UniqueStrings:
    """A dictionary-encoded column, so that each unique string is parsed only once."""

    name: str
    strings: pa.Array
    codes: IndexArray  # each row's index in `strings`
    counts: IndexArray
    lines: IndexArray
    n_trimmed: int  # cells whose whitespace was trimmed
    numbers: ParsedNumbers | None = None
    dates: ParsedDates | None = None

    @classmethod
    def from_cells(cls, name: str, cells: pa.ChunkedArray, lines: IndexArray, trim: bool) -> Self:
        """Encode the `cells` of the column `name`, which are on `lines`. With `trim`, strip them."""
        original, codes = factorize_strings(cells)
        strings, n_trimmed = clean_strings(original, trim), 0
        if not strings.equals(original):
            n_trimmed = int(to_mask(pc.not_equal(strings, clean_strings(original, trim=False)))[codes].sum())
            strings, merged = factorize_strings(pa.chunked_array([strings]))
            codes = merged[codes]
        return cls(name, strings, codes, np.bincount(codes, minlength=len(strings)), lines, n_trimmed)

    def is_missing(self, options: ReadOptions) -> BoolArray:
        """Return a mask of the strings that are in MISSING_PLACEHOLDERS or `options.missing`."""
        return match_any(
            pc.utf8_trim_whitespace(self.strings), [*MISSING_PLACEHOLDERS, *(options.missing or ())]
        )

    def create_notes(self, kind: str, mask: BoolArray, max_examples: int = 5) -> list[Note]:
        """Return a note of `kind` on the strings in `mask`, if any, with up to `max_examples` of them."""
        if not mask.any():
            return []
        line, count = int(self.lines[mask[self.codes].argmax()]), int(self.counts[mask].sum())
        return [
            Note(kind, self.name, line, count, tuple(self.strings.filter(mask)[:max_examples].to_pylist()))
        ]


def convert_to_numbers(
    column: UniqueStrings,
    numbers: ParsedNumbers,
    options: ReadOptions,
    is_mark_resolved: bool,
    notes: list[Note],
) -> Any:
    """Return the rows of `column` as numbers, from its parsed strings `numbers`. Appends to `notes`.

    Ambiguous strings use `options.decimal`, with a warning unless `is_mark_resolved`.
    """
    is_missing, column_mark = column.is_missing(options), numbers.detect_mark()
    mark = column_mark or options.decimal or "."
    values = np.where(is_missing, np.nan, numbers.get_values(mark))
    if numbers.requires_mark(".").any() and numbers.requires_mark(",").any():
        notes += column.create_notes(
            "mixed_marks", numbers.requires_mark("," if mark == "." else "."), max_examples=1
        )
    if not (column_mark or is_mark_resolved):
        with_mark = match_pattern(column.strings, f".*[{mark}].*")
        notes += column.create_notes(
            "decimal_or_thousands", numbers.is_ambiguous() & with_mark, max_examples=1
        )
        notes += column.create_notes(
            "thousands_or_decimal", numbers.is_ambiguous() & ~with_mark, max_examples=1
        )
    if len(numbers.units) == 1:
        notes.append(Note("unit", column.name, examples=numbers.units))
    notes += column.create_notes("missing", is_missing & ~match_any(column.strings, [""]))
    notes += column.create_notes("negatives", numbers.rewritten_signs & (values < 0))
    if (is_invalid := np.isnan(values) & ~is_missing).any():
        converted = is_invalid & find_converted_dates(column.strings)
        notes += column.create_notes("excel_dates_missing", converted) + column.create_notes(
            "stray_words", is_invalid & ~converted
        )
    return downcast_to_integers(mask_infinities(values[column.codes], column.name, notes))


def convert_to_dates(
    column: UniqueStrings, dates: ParsedDates, options: ReadOptions, notes: list[Note]
) -> Any:
    """Return the rows of `column` as datetimes, from its parsed strings `dates`. Appends to `notes`.

    If neither the strings nor `options` determine the date order, return categories, or raise InputError if
    `options.types` requests dates.
    """
    order = dates.detect_order() or options.date_order or ("day-first" if dates.has_dots else None)
    is_requested = (column.name, "date") in (options.types or ())
    if order is None and (
        order_notes := column.create_notes("date_order", dates.is_ambiguous(), max_examples=1)
    ):
        if is_requested:
            note = order_notes[0]
            raise InputError(
                f"In {format_quoted([column.name])}, {format_quoted(note.examples)} on line {note.line} "
                "could have the day or the month first. Choose the date order."
            )
        notes += order_notes
        return convert_to_categories(column, options, notes)
    datetimes = dates.by_order[order or "day-first"]
    if is_requested and np.isnat(datetimes).all():
        datetimes = convert_serial_dates(parse_numbers(column.strings).get_values(options.decimal or "."))
    is_missing = column.is_missing(options)
    if dates.has_utc_offset:
        notes.append(Note("time_zone", column.name))
    if dates.zone_names:
        notes.append(Note("zone_name", column.name, examples=dates.zone_names))
    if years := dates.short_years:
        is_recent = years[0] >= _FIRST_CERTAIN_YEAR and years[-1] <= date.today().year
        kind = "two_digit_years" if is_recent or options.century_start else "century"
        year_range = " to ".join(map(str, sorted({years[0], years[-1]})))
        notes.append(Note(kind, column.name, examples=(year_range,)))
    notes += column.create_notes("missing", is_missing & ~match_any(column.strings, [""]))
    notes += column.create_notes("stray_dates", np.isnat(datetimes) & ~is_missing)
    return np.where(is_missing, np.datetime64("NaT", "us"), datetimes)[column.codes]


def convert_to_categories(column: UniqueStrings, options: ReadOptions, notes: list[Note]) -> pd.Categorical:
    """Return the rows of `column` as a Categorical in first-seen order. Appends to `notes`.

    The markers in `options.missing` become missing, and spellings are merged unless `options.tidy` is False.
    """
    trimmed = pc.utf8_trim_whitespace(column.strings)
    is_marker, is_empty = match_any(trimmed, options.missing or ()), to_mask(pc.equal(trimmed, ""))
    notes += column.create_notes("missing", is_marker & ~is_empty)
    if column.n_trimmed:
        notes.append(Note("spaces", column.name, count=column.n_trimmed))
    non_missing = np.flatnonzero(~is_marker & ~is_empty)
    spellings = non_missing
    if options.tidy is not False:
        canonical, case_warnings = group_spellings(
            column.strings.take(non_missing), column.counts[non_missing]
        )
        spellings = non_missing[canonical]
        respelled = np.zeros(len(trimmed), dtype=bool)
        respelled[non_missing] = spellings != non_missing
        notes += (Note(kind, column.name, examples=tuple(texts[:6])) for kind, texts in case_warnings.items())
        notes += column.create_notes("spellings", respelled)
    recoded = np.full(len(trimmed), -1, dtype=np.min_scalar_type(-len(trimmed) - 1))
    recoded[non_missing], retained = pd.factorize(spellings)
    return build_categorical(recoded.take(column.codes), column.strings.take(retained))


def downcast_to_integers(numbers: FloatArray) -> Any:
    """Return `numbers` as int64 if all are integers below 2**53 in magnitude, or else unchanged."""
    are_integers = all((np.rint(subset) == subset).all() for subset in (numbers[:100], numbers))
    is_exact = are_integers and numbers.min() > -(2**53) and numbers.max() < 2**53
    return numbers.astype(np.int64) if is_exact else numbers
