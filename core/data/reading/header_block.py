"""The header as a block of rows: group labels, names, and then units, questions or declarations."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from core.data.reading.header_evidence import (
    YEAR,
    are_units,
    classify_row,
    completes_names,
    has_answer_captions,
)
from core.data.reading.notes import Note
from core.data.reading.options import MAX_HEADER_ROWS, SEPARATORS, ReadOptions
from core.data.reading.orange import (
    Declarations,
    count_declaration_rows,
    parse_declaration_rows,
    parse_prefixed_names,
)
from core.data.reading.row_classification import NUMBER_OR_DATE, Row, count_non_empty, get_first_text, is_text
from core.errors import InputError

Spans = Mapping[int, int]  # a row's merged cells: the last column index by the first

_IMPORT_ID = re.compile(r"""\{ ?["']ImportId["'] ?:.*\}""")  # Qualtrics
_PLACEHOLDER = re.compile(
    r"(Open-Ended )?Response|Unnamed: \d+(_level_\d+)?|\[?-*\]?"
)  # SurveyMonkey, pandas
_MAX_LABEL_LENGTH = 60


@dataclass(frozen=True)
class Header:
    """The column names, the rows that they were read from, and any declared types and roles."""

    names: Row
    rows: list[Row]  # the block, as written
    declarations: Declarations = field(default_factory=Declarations)


def read_header_block(
    rows: list[Row],
    lines: list[int],
    spans: Mapping[int, Spans],
    min_row_count: int,
    options: ReadOptions,
    notes: list[Note],
) -> Header:
    """Parse the header that starts at `rows[0]` and has at least `min_row_count` rows.

    `lines` holds the line numbers of `rows`, and `spans` the merged cells by line. `options.header_row_count`
    overrides the detected row count. Notes are appended to `notes`.
    """
    row_count = options.header_row_count
    if row_count is not None and row_count >= len(rows):
        raise InputError(
            f"No rows are left below {row_count} header rows from line {lines[0]:,}. Lower header_row_count."
        )
    if declaration_count := min(count_declaration_rows(rows[1:]), (row_count or 3) - 1):
        notes.append(Note("declared_types", line=lines[1], count=declaration_count))
        declarations = parse_declaration_rows(rows[1 : 1 + declaration_count])
        return Header(rows[0], rows[: row_count or 1 + declaration_count], declarations)

    for index, row in enumerate(rows[:4]):
        if all(map(_IMPORT_ID.fullmatch, filter(None, row))):
            min_row_count = max(min_row_count, index + 1)
    names, count, joined_count = rows[0], 1, 1
    while count < (row_count or min(len(rows) - 1, MAX_HEADER_ROWS)) or (
        not row_count and count < min_row_count
    ):
        row, classification = rows[count], "header"
        if row_count is None and count >= min_row_count:
            if options.tidy is False:
                break
            classification = classify_row(row, names, rows[count + 1 :])
            if classification == "data" and not (joined_count > 1 and _is_index_name_row(names, row)):
                break
        if _is_name_row(names, row):
            names, joined_count = join_names(names, row, spans.get(lines[count - 1], {})), joined_count + 1
            if classification == "doubtful_header":
                notes.append(Note("header_or_row", None, lines[count], count, tuple(filter(None, row))))
        else:
            cells = list(filter(None, row))
            kind = "units_row" if are_units(cells) else "header_annotation"
            kind = "header_or_row" if classification == "doubtful_header" else kind
            notes.append(Note(kind, line=lines[count], count=count, examples=tuple(cells)))
        count += 1
    if joined_count > 1:
        notes.append(Note("joined_header", None, lines[0], joined_count, tuple(filter(None, names))))
    names, declarations = parse_prefixed_names(names)
    if declarations != Declarations():
        notes.append(Note("declared_types", line=lines[0], count=1))
    return Header(names, rows[:count], declarations)


def is_group_row(row: Row, names: Row, spans: Spans) -> bool:
    """Return whether `row`, above `names` and with the merged cells `spans`, labels column groups."""
    labels = list(filter(None, row))
    if any(len(label) > _MAX_LABEL_LENGTH for label in labels) or not completes_names(row, names):
        return False
    if any(NUMBER_OR_DATE.fullmatch(label) and not YEAR.fullmatch(label) for label in labels):
        return False
    is_indented = row.index(labels[0]) > names.index(get_first_text(names))
    if len(labels) > 1 and (is_indented or spans or has_answer_captions(names)):
        return True
    return (len(labels) > 1 or is_indented) and len({"", *join_names(row, names, spans)}) > len({"", *names})


def join_names(upper: Row, lower: Row, spans: Spans) -> Row:
    """Prefix each name in `lower` with its group label in `upper`, whose merged cells are `spans`."""
    upper, lower = ([_drop_placeholder(cell) for cell in row] for row in (upper, lower))
    pairs = zip(_expand_group_labels(upper, lower, spans), lower, strict=True)
    return [label if label == name else f"{label} {name}".strip() for label, name in pairs]


def split_packed_names(row: Row, rows_below: list[Row]) -> tuple[Row, str] | None:
    """Split a header `row` that is one cell because its separator differs from that of `rows_below`.

    Return the names and the separator, or None.
    """
    if count_non_empty(row) != 1 or not row[0] or not rows_below or "\n" in row[0] or len(row[0]) > 100_000:
        return None
    width = max(index + 1 for other in rows_below for index, cell in enumerate(other) if cell)
    for separator in SEPARATORS:
        names = [
            name.strip() for name in next(csv.reader([row[0]], delimiter=separator, skipinitialspace=True))
        ]
        is_sentence = separator == " " and names[0].istitle() and names[-1].islower()
        if len(names) == width > 1 and all(map(is_text, names)) and not is_sentence:
            return names + [""] * (len(row) - width), separator
    return None


def _is_name_row(names: Row, row: Row) -> bool:
    """Whether `row` is a further part of the names, and no annotation of names that are complete."""
    cells = [cell for cell in map(_drop_placeholder, row) if cell]
    if not cells or any(map(_IMPORT_ID.fullmatch, cells)):
        return False
    if completes_names(list(map(_drop_placeholder, names)), row):
        return True
    repeated = [cell for cell in cells if cells.count(cell) > 1]
    return bool(repeated) and not are_units(repeated) and max(map(len, cells)) <= 20


def _is_index_name_row(names: Row, row: Row) -> bool:
    """pandas writes the name of the index on a row of its own, below a header of several rows."""
    return not names[0] and count_non_empty(row) == 1 and is_text(row[0])


def _expand_group_labels(upper: Row, lower: Row, spans: Spans) -> Row:
    """Repeat each group's label over its columns. Without merged cells, their extent is inferred."""
    labels, starts, group_width = list(upper), [index for index, label in enumerate(upper) if label], 1
    for start, next_start in zip(starts, [*starts[1:], len(upper)], strict=False):
        if spans:
            stop = min(spans.get(start, start) + 1, next_start)
        elif lower[start] in ("", upper[start]):
            stop = start + 1  # a name of its own
        elif next_start < len(upper):
            stop, group_width = next_start, next_start - start
        else:  # the last group is as wide as the one before, or as long as the names repeat
            stop = min(start + group_width, next_start)
            while stop < next_start and lower.count(lower[stop]) > 1:
                stop += 1
        for index in range(start + 1, stop):
            labels[index] = upper[start] if lower[index] else ""
    return labels


def _drop_placeholder(cell: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(cell) else cell
