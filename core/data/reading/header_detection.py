"""Locating the header and the data rows in a grid, without the surrounding titles, totals and empty rows."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.encoding import BoolArray
from core.data.reading.errors import MalformedLineError
from core.data.reading.header_block import (
    Header,
    is_group_row,
    join_names,
    read_header_block,
    split_packed_names,
)
from core.data.reading.header_evidence import find_ambiguous_names, starts_with_header
from core.data.reading.non_data_rows import drop_margin_columns, drop_non_data_rows
from core.data.reading.notes import Note
from core.data.reading.options import NO_HEADER, ColumnType, ReadOptions
from core.data.reading.orange import count_declaration_rows
from core.data.reading.row_classification import (
    Row,
    count_non_empty,
    find_numeric_columns,
    get_first_text,
    is_text,
)
from core.data.reading.string_arrays import Grid, IndexArray, match_pattern, to_mask
from core.errors import InputError
from core.formatting import format_count

_SAMPLE_ROWS = 60
_MAX_NAME_ROWS = 3
_ROW_NAME = "row name"


@dataclass(frozen=True)
class Layout:
    """The data cells by column name, their line numbers, and what the header declares."""

    columns: dict[str, pa.ChunkedArray]
    lines: IndexArray
    header_row: int | None = None
    header_row_count: int | None = None
    declared_types: dict[str, ColumnType] = field(default_factory=dict)
    declared_target: str | None = None
    declared_unused: tuple[str, ...] = ()


def find_table(grid: Grid, options: ReadOptions, notes: list[Note]) -> Layout:
    """Locate the header and data rows of `grid`, as far as `options` leaves them open. Appends to `notes`."""
    indices, sample = _sample_rows(grid)
    if options.tidy is not False and (trimmed := drop_margin_columns(grid, sample)) is not grid:
        grid, (indices, sample) = trimmed, _sample_rows(trimmed)
    notes += grid.notes
    top, min_row_count = _locate_header(grid, indices, sample, options)
    if titles := [get_first_text(row) for row in sample[:top]]:
        notes.append(Note("title", count=top, examples=tuple(titles)))
    if top:
        sample = grid.take_rows(indices[top : top + _SAMPLE_ROWS])
    lines = grid.lines[indices[top : top + _SAMPLE_ROWS]].tolist()
    header = Header([""] * len(grid.columns), [])
    if min_row_count:
        header = _read_header(grid, sample, lines, min_row_count, options, notes)
    elif options.header_row is None:
        notes.append(Note("no_header", line=lines[0]))

    rows: IndexArray = indices[top + len(header.rows) :]
    if len(rows) and (empty_row_count := int(rows[-1] - indices[top]) + 1 - len(header.rows) - len(rows)):
        notes.append(Note("empty_rows", count=empty_row_count))
    if options.tidy is not False:
        rows = drop_non_data_rows(grid, rows, header.rows, sample, notes)
    if not len(rows):
        raise InputError(f"There are no rows below the column names on line {lines[0]:,}. Add some.")
    names = header.names if header.rows else sample[0]
    width = max(count_non_empty(names), *grid.widths[indices[top : top + max(len(header.rows), 1)]].tolist())
    rows = _drop_malformed_rows(grid, rows, lines[0], names, width, bool(options.skip_bad_lines), notes)
    return _select_columns(grid, rows, header, width, lines[0] if header.rows else NO_HEADER, notes)


def build_named_layout(grid: Grid, notes: list[Note]) -> Layout:
    """Use the first row of `grid` as the header and all other rows as data. Appends to `notes`."""
    notes += grid.notes
    names = make_unique_names(grid.rows(0)[0], notes)
    columns = {name: cells.slice(1) for name, cells in zip(names, grid.columns, strict=True)}
    return Layout(columns, grid.lines[1:])


def _sample_rows(grid: Grid) -> tuple[IndexArray, list[Row]]:
    """The indices of the rows with text, and the first of those rows."""
    indices = np.flatnonzero(_find_non_empty_rows(grid.columns, len(grid.lines)))
    if not len(indices):
        raise InputError("The file is empty. Give a line of column names, and then one line for each row.")
    return indices, grid.take_rows(indices[:_SAMPLE_ROWS])


def _locate_header(
    grid: Grid, indices: IndexArray, sample: list[Row], options: ReadOptions
) -> tuple[int, int]:
    """The table's first row, as a position in `indices`, and how many rows from there are known headers."""
    lines = grid.lines[indices]
    if options.header_row:
        top = int(np.searchsorted(lines, options.header_row))
        if top == len(lines) or lines[top] != options.header_row:
            raise InputError(f"Line {options.header_row:,} holds no column names. Choose another header row.")
        return top, 1
    top = _find_first_table_row(sample, indices)
    if options.header_row == NO_HEADER:
        return top, 0
    if not (
        grid.has_row_names or starts_with_header(sample[top:]) or count_declaration_rows(sample[top + 1 :])
    ):
        if top and split_packed_names(sample[top - 1], sample[top:]):
            return top - 1, 1
        return top, int(options.header_row_count is not None)
    names, row_count = sample[top], 1
    while (
        top and lines[top - 1] == lines[top] - 1 and row_count < (options.header_row_count or _MAX_NAME_ROWS)
    ):
        spans = grid.spans.get(int(lines[top - 1]), {})
        is_requested = options.header_row_count is not None and count_non_empty(sample[top - 1]) > 1
        if not (is_requested or is_group_row(sample[top - 1], names, spans)):
            break
        top, names, row_count = top - 1, join_names(sample[top - 1], names, spans), row_count + 1
    return top, row_count


def _read_header(
    grid: Grid,
    sample: list[Row],
    lines: list[int],
    min_row_count: int,
    options: ReadOptions,
    notes: list[Note],
) -> Header:
    first, *others = sample
    if packed := split_packed_names(first, others):
        first, separator = packed
        notes.append(Note("header_separator", line=lines[0], examples=(separator,)))
    header = read_header_block([first, *others], lines, grid.spans, min_row_count, options, notes)
    if options.header_row is None and len(header.rows) == 1:
        if first in others and not find_numeric_columns(sample):
            notes.append(Note("header_or_data", line=lines[0]))
        elif numbers := find_ambiguous_names(first, others):
            notes.append(Note("header_numbers", line=lines[0], examples=numbers))
    return header


def _select_columns(
    grid: Grid, rows: IndexArray, header: Header, width: int, header_line: int, notes: list[Note]
) -> Layout:
    is_contiguous = rows[-1] - rows[0] + 1 == len(rows)
    body = [
        cells.slice(rows[0], len(rows)) if is_contiguous else cells.take(rows)
        for cells in grid.columns[:width]
    ]
    raw_names, declarations = list(header.names), header.declarations
    used = [
        index
        for index, cells in enumerate(body)
        if raw_names[index] or _find_non_empty_rows([cells], len(rows)).any()
    ]
    if len(used) < len(body):
        notes.append(Note("empty_columns", count=len(body) - len(used)))
    unused = list(declarations.unused)
    if grid.has_row_names and header.rows and not raw_names[0] and used[0] == 0:
        if match_pattern(body[0], r"\d+(\.\d+)?").all():  # R numbers a resampled row 3.1
            notes.append(Note("row_numbers", line=header_line))
            used.remove(0)
        else:
            raw_names[0] = _ROW_NAME
            notes.append(Note("row_names", _ROW_NAME, header_line))
            unused.append(0)
    names = dict(
        zip(
            used,
            make_unique_names([raw_names[index] for index in used], notes if header.rows else []),
            strict=True,
        )
    )
    if marked := tuple(names[index] for index in declarations.unused if index in names):
        notes.append(Note("declared_unused", columns=marked))
    return Layout(
        {name: body[index] for index, name in names.items()},
        grid.lines[rows],
        header_line,
        len(header.rows) or None,
        {names[index]: declared for index, declared in declarations.types.items() if index in names},
        next((names[index] for index in declarations.targets if index in names), None),
        tuple(names[index] for index in unused if index in names),
    )


def make_unique_names(raw_names: list[str], notes: list[Note]) -> list[str]:
    """Normalise `raw_names`, and number the blank and duplicate ones. Appends to `notes`."""
    raw_names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in raw_names]
    raw_names = [re.sub(r"^'(?='*[-=+@])", "", name) for name in raw_names]  # as in clean_strings
    names: dict[str, None] = {}
    reserved, copies = set(raw_names), Counter[str]()
    for position, original in enumerate(raw_names, 1):
        name = stem = original or f"column {position}"
        while name in names or (name != original and name in reserved):
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        names[name] = None
    if generated := tuple(name for name in names if name not in reserved):
        notes.append(Note("renamed", count=len(generated), examples=generated))
    return list(names)


def _find_non_empty_rows(columns: list[pa.ChunkedArray], n_rows: int) -> BoolArray:
    has_text = np.zeros(n_rows, dtype=bool)
    for cells in columns:
        if not has_text.any():
            has_text = to_mask(pc.greater_equal(cells, "!"))  # starts with something visible
        if not len(undecided := np.flatnonzero(~has_text)):
            break
        has_text[undecided] = to_mask(pc.not_equal(pc.utf8_trim_whitespace(cells.take(undecided)), ""))
    return has_text


def _find_first_table_row(sample: list[Row], indices: IndexArray) -> int:
    """Return the table's first index in `sample`, after one-cell titles and partly filled metadata rows."""
    median_width = median_high(map(count_non_empty, sample[len(sample) // 2 :]))
    multi_cell_rows = [index for index, row in enumerate(sample) if count_non_empty(row) > 1]
    if not multi_cell_rows or (median_width == 1 and multi_cell_rows[0] > 3):
        return 0
    top = multi_cell_rows[0]
    if top and not sample[top - 1][0] and sample[top][0] and count_non_empty(sample[top]) == 2:
        return top - 1  # two columns, and the first has no name
    numeric_columns = find_numeric_columns(sample[len(sample) // 2 :])
    for index in range(top + 1, min(len(sample) - 1, top + 20)):
        row, above = sample[index], sample[top:index]
        is_fuller = len(set(row) - {""}) > max(len(set(other) - {""}) for other in above)
        has_names = numeric_columns and all(is_text(row[column]) for column in numeric_columns)
        follows_metadata = indices[index] > indices[index - 1] + 1 and all(
            other[0] and count_non_empty(other) <= 2 for other in above
        )
        if (
            is_fuller
            and (has_names or (follows_metadata and not numeric_columns))
            and starts_with_header(sample[index:])
        ):
            return index
        if count_non_empty(row) >= median_width and not has_names:
            break
    return top


def _drop_malformed_rows(
    grid: Grid, rows: IndexArray, top_line: int, names: Row, width: int, skip: bool, notes: list[Note]
) -> IndexArray:
    """Drop, if `skip`, or else reject the `rows` whose cells cannot be aligned with `width` columns."""
    if grid.widths.min() == len(grid.columns):
        return rows
    last_named = max((index for index, name in enumerate(names) if name), default=0)
    too_long = _find_non_empty_rows(grid.columns[width:], len(grid.lines))
    is_malformed = (too_long | (grid.widths <= last_named))[rows]
    if not len(malformed := rows[is_malformed]):
        return rows
    is_minority = 2 * len(malformed) <= len(rows)
    if skip and is_minority:
        examples = tuple(", ".join(filter(None, row)) for row in grid.take_rows(malformed[:5]))
        notes.append(Note("bad_lines", None, int(grid.lines[malformed[0]]), len(malformed), examples))
        return rows[~is_malformed]
    suggestion = (
        "If a value holds the separator, put it in double quotes."
        if too_long[malformed[0]]
        else "Give every cell, with ? or nothing between the separators for a missing one."
    )
    if skip:
        suggestion = "Most lines differ, which is too many to skip. Check the separator and the header row."
    elif len(malformed) > 1:
        suggestion = f"{len(malformed):,} of {len(rows):,} lines have the wrong number. {suggestion}"
    raise MalformedLineError(
        f"Line {grid.lines[malformed[0]]:,} has {format_count(grid.widths[malformed[0]], 'cell')}, but line "
        f"{top_line:,} has {format_count(width, 'column')}. {suggestion}"
    )
