"""Type inference for columns of string cells: number, date or category."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.encoding import BoolArray
from core.data.reading.category_cleaning import ABSENCE_PATTERN, MISSING_MARKERS
from core.data.reading.date_parsing import DATE_PATTERN, parse_dates
from core.data.reading.lookalikes import are_grades, find_converted_dates, has_converted_ranges
from core.data.reading.missing_codes import apply_missing_codes
from core.data.reading.notes import Note
from core.data.reading.number_parsing import (
    AMBIGUOUS_NUMBER_PATTERN,
    OTHER_MARK,
    cast_to_floats,
    parse_numbers,
)
from core.data.reading.options import ColumnType, ReadOptions
from core.data.reading.string_arrays import IndexArray, map_columns, match_any, match_pattern
from core.data.reading.unique_strings import (
    UniqueStrings,
    convert_to_categories,
    convert_to_dates,
    convert_to_numbers,
    downcast_to_integers,
)

_DATE_NAME = re.compile(r"(?i)(\b|_)(date|day$|tarih|birth|doğum)")
_NUMBER_PATTERN = r"[^A-Za-z]{0,2}[0-9０-９].*"
_CODE_PATTERN = r"0\d{2,}|9\d{15}|\d{17,}"  # 007, or more digits than a float holds


def convert_columns(
    columns: dict[str, pa.ChunkedArray], lines: IndexArray, options: ReadOptions, notes: list[Note]
) -> tuple[pd.DataFrame, ReadOptions]:
    """Convert the string `columns` to a typed table, and append any notes to `notes`.

    `lines` holds each row's line number. Return the table, and `options` with the missing markers, decimal
    mark and date order resolved.
    """
    types = dict(options.types or ())
    notes_by_column: dict[str, list[Note]] = {name: [] for name in columns}
    with_commas = set()

    def parse_column(name: str) -> Any:
        cells, requested_type = columns[name], types.get(name)
        for mark in ".," if requested_type in (None, "number") else "":
            if (
                numbers := _parse_numbers_fast(name, cells, mark, options, notes_by_column[name])
            ) is not None:
                if mark == ",":
                    with_commas.add(name)
                return numbers
        column = UniqueStrings.from_cells(name, cells, lines, trim=options.tidy is not False)
        return (
            _parse_as_requested(column, requested_type, options)
            if requested_type
            else _parse_as_inferred(column, options, notes_by_column[name])
        )

    converted = dict(zip(columns, map_columns(parse_column, columns, n_rows=len(lines)), strict=True))
    notes += [*column_notes for column_notes in notes_by_column.values()]
    pending = [column for column in converted.values() if isinstance(column, UniqueStrings)]
    numeric_columns = {
        name: values for name, values in converted.items() if not isinstance(values, UniqueStrings)
    }
    for name, values in numeric_columns.items():
        if name not in types and _DATE_NAME.search(name) and 20_000 < np.fmin.reduce(values) < 60_000:
            notes.append(Note("serial_dates", name, examples=(f"{np.fmin.reduce(values):g}",)))

    # Unambiguous columns resolve the ambiguous values in the others.
    with_fractions = {name for name, values in numeric_columns.items() if (values[:1000] % 1 > 0).any()}
    mark_by_column: dict[str, str | None] = {
        name: "," if name in with_commas else "." for name in with_fractions | with_commas
    }
    mark_by_column |= {column.name: column.numbers.detect_mark() for column in pending if column.numbers}
    marks = Counter(mark_by_column.values())
    orders = {column.dates.detect_order() for column in pending if column.dates} - {None}
    detected_marks = [mark for mark in ".," if marks[mark]]
    default_mark = "," if options.separator == ";" else "."
    resolved = replace(
        options,
        missing=_infer_missing_markers(pending, notes) if options.missing is None else options.missing,
        decimal=options.decimal or max(detected_marks, key=marks.__getitem__, default=default_mark),
        date_order=options.date_order or (orders.pop() if len(orders) == 1 else None),
    )

    other_mark = OTHER_MARK[resolved.decimal or "."]
    if other_columns := tuple(name for name in columns if mark_by_column.get(name) == other_mark):
        notes.append(Note("other_mark", examples=(other_mark,), columns=other_columns))

    is_mark_resolved = options.decimal is not None or len(detected_marks) == 1
    for column in pending:
        if column.numbers:
            converted[column.name] = convert_to_numbers(
                column, column.numbers, resolved, is_mark_resolved, notes
            )
        elif column.dates:
            converted[column.name] = convert_to_dates(column, column.dates, resolved, notes)
        else:
            converted[column.name] = convert_to_categories(column, resolved, notes)
    table = pd.DataFrame(converted, copy=False)
    # The marker -200 also stands for -200.0, which is another text but the same number.
    codes = [float(marker) for marker in options.missing or () if re.fullmatch(r"-?\d+(\.\d+)?", marker)]
    numeric = [str(name) for name, dtype in table.dtypes.items() if dtype.kind in "if"] if codes else []
    apply_missing_codes(table, tuple((name, code) for name in numeric for code in codes), notes)
    return table, resolved


def _parse_numbers_fast(
    name: str, cells: pa.ChunkedArray, mark: str, options: ReadOptions, notes: list[Note]
) -> Any:
    """Parse `cells` as numbers with the decimal `mark`, a fast path. Return None if any is ambiguous."""
    markers = ["", *(MISSING_MARKERS if options.missing is None else options.missing)]
    if any(first[:1].isalpha() and first not in markers for first in cells[:1].to_pylist()):
        return None  # a failing cast is slow, and a table can have a thousand text columns
    numbers = cast_to_floats(cells, mark) if options.missing is None else None
    marked = cells[:0]
    if numbers is None or np.isnan(numbers).any():
        if cast_to_floats(cells[:100].filter(~match_any(cells[:100], markers)), mark) is None:
            return None
        is_missing = pc.is_in(cells, pa.array(markers))
        marked, cells = cells.filter(is_missing), pc.if_else(is_missing, None, cells)
        marked, numbers = marked.filter(pc.not_equal(marked, "")), cast_to_floats(cells, mark)
    if numbers is None or np.count_nonzero(np.isfinite(numbers)) + cells.null_count < len(cells):
        return None
    head = cells[:1000]
    if match_pattern(head.filter(pc.match_substring(head, mark)), AMBIGUOUS_NUMBER_PATTERN).all():
        # Nothing yet shows the mark to be a decimal one, so look for thousands and for codes.
        long_cells = cells.filter(pc.greater(pc.binary_length(cells), 4))
        zero_padded = cells.filter(pc.and_(pc.less(cells, "1"), pc.greater(pc.binary_length(cells), 2)))
        if any(
            match_pattern(subset, f"{AMBIGUOUS_NUMBER_PATTERN}|{_CODE_PATTERN}").any()
            for subset in (long_cells, zero_padded)
        ):
            return None
    if len(marked):
        notes.append(Note("missing", name, None, len(marked), tuple(pc.unique(marked).to_pylist())))
    return downcast_to_integers(numbers)


def _parse_as_requested(
    column: UniqueStrings, requested_type: ColumnType, options: ReadOptions
) -> UniqueStrings:
    trimmed = pc.utf8_trim_whitespace(column.strings)
    if requested_type == "date":
        return replace(column, dates=parse_dates(trimmed, options.century_start))
    return replace(column, numbers=parse_numbers(trimmed)) if requested_type == "number" else column


def _parse_as_inferred(column: UniqueStrings, options: ReadOptions, notes: list[Note]) -> UniqueStrings:
    """Return `column` with its strings parsed as dates or numbers, if a sample suggests that type."""
    trimmed, counts = pc.utf8_trim_whitespace(column.strings), column.counts
    indices = np.arange(0, len(trimmed), max(1, len(trimmed) // 500))
    sample = trimmed.take(indices)
    if not match_pattern(sample, f"(?s){_NUMBER_PATTERN}|{DATE_PATTERN}").any():
        return column
    is_present = ~column.is_missing(options)
    if (
        2 * counts[indices[match_pattern(sample, DATE_PATTERN)]].sum()
        > counts[indices[is_present[indices]]].sum()
    ):
        dates = parse_dates(trimmed, options.century_start)
        if counts[is_present & ~dates.is_parsed()].sum() <= max(1, counts[is_present].sum() / 10):
            return replace(column, dates=dates) if dates.is_parsed().any() else column
    if not match_pattern(sample, _NUMBER_PATTERN).any():
        return column
    if are_grades(trimmed.filter(is_present)):
        notes += column.create_notes("grades", is_present & match_pattern(trimmed, ".*[-−–]"))
        return column
    numbers = parse_numbers(trimmed)
    is_parsed = numbers.is_parsed() & is_present
    is_invalid = is_present & ~is_parsed
    n_invalid, n_numbers = int(counts[is_invalid].sum()), int(counts[is_parsed].sum())
    if (is_code := match_pattern(trimmed, _CODE_PATTERN) & is_present).any() and not match_pattern(
        trimmed, r".*\d[.,]\d.*"
    ).any():
        notes += column.create_notes("codes", is_code, max_examples=1)
    elif _are_entry_errors(n_invalid, int(is_invalid.sum()), n_numbers, int(is_parsed.sum())):
        return replace(column, numbers=numbers)
    elif (converted := _find_excel_dates(trimmed, is_invalid, n_numbers)).any():
        if counts[is_invalid].sum() <= n_numbers and counts[is_invalid & ~converted].sum() <= n_numbers / 10:
            return replace(column, numbers=numbers)
        notes += column.create_notes("excel_dates", converted)
    elif (
        n_invalid < n_numbers
        and is_parsed.sum() > 2
        and match_pattern(trimmed.filter(is_invalid), ABSENCE_PATTERN).all()
    ):
        return replace(column, numbers=numbers)
    elif len(numbers.units) > 1:
        notes.append(Note("mixed_units", column.name, examples=numbers.units))
    elif n_numbers > n_invalid and n_invalid <= max(1, n_numbers / (4 if is_parsed.sum() > 10 else 10)):
        notes += column.create_notes("mixed", is_invalid)
    return column


def _find_excel_dates(strings: pa.Array, is_invalid: BoolArray, number_count: int) -> BoolArray:
    """The dates among `is_invalid` that Excel made of numbers or ranges."""
    converted = is_invalid & find_converted_dates(strings)
    if number_count and converted.sum() >= 0.8 * is_invalid.sum():
        return converted
    return converted & has_converted_ranges(
        strings.filter(converted), strings.filter(is_invalid & ~converted)
    )


def _are_entry_errors(
    n_invalid_cells: int, n_invalid_strings: int, n_numeric_cells: int, n_numeric_strings: int
) -> bool:
    """Return whether the non-numeric strings are entry errors, and not categories like 3+ in 0, 1, 2, 3+."""
    if n_numeric_strings > 10:
        return n_invalid_cells <= n_numeric_cells / 10 or (
            n_invalid_strings <= 3 and n_invalid_cells < n_numeric_cells
        )
    return n_numeric_strings > 0 and n_invalid_cells <= (
        max(1, n_numeric_cells / 100) if n_numeric_strings > 2 else 0
    )


def _infer_missing_markers(columns: list[UniqueStrings], notes: list[Note]) -> tuple[str, ...]:
    """Return the MISSING_MARKERS that occur in `columns`. Among two-letter codes, NA is a valid value."""
    seen = {marker for note in notes if note.kind == "missing" for marker in note.examples}
    valid_values = set()
    for column in columns:
        markers = match_any(column.strings, ["", *MISSING_MARKERS])
        column_markers = column.strings.filter(markers).to_pylist()
        seen.update(column_markers)
        if (
            "NA" in column_markers
            and (~markers).any()
            and match_pattern(column.strings.filter(~markers), "[A-Z]{2}").all()
        ):
            valid_values.add("NA")
    return tuple(marker for marker in MISSING_MARKERS if marker == "?" or marker in seen - valid_values)
