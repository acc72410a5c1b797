"""Dropping non-data rows and cells: repeated headers, totals, footnotes and isolated cells."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.data.encoding import BoolArray
from core.data.reading.notes import Note
from core.data.reading.row_classification import (
    Row,
    count_non_empty,
    find_numeric_columns,
    get_first_text,
    is_text,
)
from core.data.reading.string_arrays import Grid, IndexArray, match_any, match_pattern, to_mask

_TOTAL = re.compile(r"((grand|genel) )?(totals?|toplam|sum|average|mean|ortalama):?", re.IGNORECASE)
_UNNAMED = r"Unnamed: \d+"  # as pandas names a blank header cell
_MAX_ISOLATED_CELLS = 5
_MIN_ISOLATED_DISTANCE = 5  # rows below the table


def drop_non_data_rows(
    grid: Grid, rows: IndexArray, header_block: list[Row], sample: list[Row], notes: list[Note]
) -> IndexArray:
    """Return the indices `rows` of `grid` without footers, totals and repeats of `header_block`.

    `sample` holds the table's first rows, from the header on. Appends to `notes`.
    """
    margin = min(row.index(get_first_text(row)) for row in sample)  # empty columns to the left of the table
    rows = _drop_distant_cells(grid, _drop_footer(grid, rows, margin, notes), notes)
    if header_block:
        rows = _drop_repeated_headers(grid, rows, header_block, sample[len(header_block) :][:20], notes)
    return _drop_totals(grid, rows, notes)


def drop_margin_columns(grid: Grid, sample: list[Row]) -> Grid:
    """Return `grid` without a few cells that an empty column separates from the table in `sample`."""
    counts = [sum(map(bool, cells)) for cells in zip(*sample, strict=True)]
    last_used = max((index for index, count in enumerate(counts) if 2 * count > len(sample)), default=None)
    if last_used is None or 0 not in counts[last_used:-1] or np.ptp(grid.widths[grid.widths > 0]):
        return grid
    width = counts.index(0, last_used)
    if any(next((row for row in sample if count_non_empty(row) > 1), [])[width:]):
        return grid  # those columns have names
    texts = [cells.filter(pc.not_equal(cells, "")) for cells in grid.columns[width:]]
    if len(texts[0]) or not 0 < sum(map(len, texts)) <= _MAX_ISOLATED_CELLS:
        return grid
    examples = tuple(text for cells in texts for text in cells.to_pylist())
    notes = (*grid.notes, Note("stray_cells", count=len(examples), examples=examples))
    return replace(grid, columns=grid.columns[:width], widths=grid.widths.clip(max=width), notes=notes)


def _drop_footer(grid: Grid, rows: IndexArray, margin: int, notes: list[Note]) -> IndexArray:
    """Drop trailing one-cell `rows` that follow an empty row, or start like a source line or a total."""
    start, texts = len(rows), []
    for index in range(len(rows) - 1, max(0, len(rows) - 20), -1):
        row = grid.rows(rows[index])[0][margin:]
        if count_non_empty(row) > 1 or len(row) == 1 or not is_text(row[0]):
            break
        texts.append(row[0])
        is_comment = re.match(r"```|#|\*|(source|notes?|kaynak|not) ?:", row[0], re.IGNORECASE)
        if is_comment or _TOTAL.fullmatch(row[0]) or rows[index] > rows[index - 1] + 1:
            start = index
    if count := len(rows) - start:
        notes.append(Note("footer", None, int(grid.lines[rows[start]]), count, tuple(texts[:count][::-1])))
    return rows[:start]


def _drop_distant_cells(grid: Grid, rows: IndexArray, notes: list[Note]) -> IndexArray:
    """Last rows that hold one cell each, far below a table of several columns."""
    start = len(rows)
    for index in range(len(rows) - 1, max(0, len(rows) - _MAX_ISOLATED_CELLS - 1), -1):
        if count_non_empty(grid.rows(rows[index])[0]) > 1 or len(grid.columns) == 1:
            break
        if rows[index] - rows[index - 1] > _MIN_ISOLATED_DISTANCE:
            start = index
    if start < len(rows):
        texts = tuple(map(get_first_text, grid.take_rows(rows[start:])))
        notes.append(Note("stray_cells", None, int(grid.lines[rows[start]]), len(texts), texts))
    return rows[:start]


def _drop_repeated_headers(
    grid: Grid, rows: IndexArray, block: list[Row], sample: list[Row], notes: list[Note]
) -> IndexArray:
    """Drop each repeat of the block's fullest row, and the rest of the block around it."""
    if not len(rows):
        return rows
    offset = (
        0 if 2 * count_non_empty(block[0]) > len(block[0]) else block.index(max(block, key=count_non_empty))
    )
    numeric_columns = find_numeric_columns([row for row in sample if row not in block])
    is_candidate = _find_candidates(grid, block[offset], numeric_columns)[rows]
    if not is_candidate.any():
        return rows
    starts = np.flatnonzero(is_candidate)
    # Where values are named like their columns, as "milk" under milk, only an exact repeat is one.
    allow_renaming = bool(numeric_columns) or len(starts) <= max(1, len(rows) / 10)
    starts = starts[_match_header(grid, rows[starts], block[offset], allow_renaming)] - offset
    is_repeat = np.zeros(len(rows), dtype=bool)
    for index, header_row in enumerate(block):
        indices = starts[(starts + index >= 0) & (starts + index < len(rows))] + index
        is_repeat[indices[_match_header(grid, rows[indices], header_row, index == offset)]] = True
    if len(starts):
        notes.append(Note("repeated_header", line=int(grid.lines[rows[is_repeat][0]]), count=len(starts)))
    return rows[~is_repeat]


def _find_candidates(grid: Grid, names: Row, numeric_columns: list[int]) -> BoolArray:
    """The rows that may repeat `names`, from a pass over one or two columns."""
    if probes := [index for index in numeric_columns if names[index][:1].isalpha()]:
        return to_mask(pc.greater_equal(pc.ascii_trim_whitespace(grid.columns[probes[-1]]), "A"))
    probes = [index for index in map(names.index, dict.fromkeys(names)) if names[index]]
    is_candidate = np.zeros(len(grid.lines), dtype=bool)
    for index in probes[-2:]:
        name, cells = names[index], pc.ascii_trim_whitespace(grid.columns[index])
        is_candidate |= match_any(cells, {name, name.lower(), name.upper(), name.title(), f"\ufeff{name}"})
    return is_candidate


def _match_header(grid: Grid, rows: IndexArray, names: Row, allow_renaming: bool) -> BoolArray:
    """Which `rows` repeat `names`, in any letter case, and with any word where a name is blank or repeated.

    With `allow_renaming`, a third of the other names may be different words too.
    """
    is_match, renamed_counts = np.ones(len(rows), dtype=bool), np.zeros(len(rows), dtype=np.int64)
    max_renamed = len(set(names) - {""}) // 3 if allow_renaming else 0
    for index, name in enumerate(names):
        if not len(remaining := np.flatnonzero(is_match)):
            break
        # Files that were joined end to end each bring their byte-order mark.
        cells = pc.utf8_trim(pc.utf8_trim_whitespace(grid.columns[index].take(rows[remaining])), '\ufeff"')
        differs = to_mask(pc.not_equal(pc.utf8_lower(cells), pc.utf8_lower(name.strip('"'))))
        if name and name not in names[:index]:
            renamed_counts[remaining] += differs & ~match_pattern(cells, _UNNAMED)
        is_number = match_pattern(cells, r"[-+]?[.,]?\d[\d.,]*")
        is_match[remaining] = ~(differs & is_number) & (renamed_counts[remaining] <= max_renamed)
    return is_match


def _drop_totals(grid: Grid, rows: IndexArray, notes: list[Note]) -> IndexArray:
    """Drop trailing numeric `rows` with a label such as Total, unless earlier rows have that label too."""
    while len(rows) > 2:
        row = grid.rows(rows[-1])[0]
        label, *values = filter(None, row) if any(row) else [""]
        if not (_TOTAL.fullmatch(label) and values) or any(map(is_text, values)):
            break
        if _count_occurrences(grid, row.index(label), label) > 1:
            break
        notes.append(Note("totals_row", line=int(grid.lines[rows[-1]]), examples=(label,)))
        rows = rows[:-1]
    return rows


def _count_occurrences(grid: Grid, column: int, text: str) -> int:
    return int(to_mask(pc.equal(pc.utf8_trim_whitespace(grid.columns[column]), text)).sum())
