"""The ARFF reader: dense and sparse rows, validated against the attribute declarations."""

import difflib
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.encoding import BoolArray
from core.data.reading.arff_header import (
    Attribute,
    convert_date_format,
    read_header,
    tokenise_line,
    unquote_token,
)
from core.data.reading.date_parsing import to_datetimes
from core.data.reading.limits import MAX_COLUMNS, MAX_NON_DATA_LINES, MAX_ROWS, check_shape
from core.data.reading.notes import Note
from core.data.reading.number_parsing import cast_to_floats, mask_infinities
from core.data.reading.string_arrays import (
    IndexArray,
    build_categorical,
    build_grid,
    count_lines,
    factorize_strings,
    map_columns,
    match_any,
    match_pattern,
    split_uniform_rows,
)
from core.data.weights import WEIGHT_COLUMN, insert_weights
from core.errors import InputError
from core.formatting import format_count, format_quoted


def is_arff(content: bytes) -> bool:
    """Return whether the first token of `content` outside comments is @relation or @attribute."""
    return bool(re.match(rb"(?i)(?:\s++|%[^\n]*+)*+@(relation|attribute)\s", content))


def read_arff(content: bytes, notes: list[Note]) -> pd.DataFrame:
    """Parse the UTF-8 ARFF text `content`, and append any notes to `notes`."""
    n_lines = count_lines(content)
    check_shape(n_lines, 1, spare_rows=MAX_COLUMNS * 10)  # before parsing the header
    stream = io.BytesIO(content)
    lines = enumerate(stream, 1)
    attributes, data_line, first_row = read_header(lines)
    check_shape(n_lines - data_line, len(attributes), MAX_NON_DATA_LINES)
    if n_lines - data_line > MAX_ROWS:  # so near the limit that empty lines and comments decide
        is_row = re.compile(rb"\n[\0-\t\v- ,]*+[^\n%]")
        check_shape(sum(1 for _ in is_row.finditer(content, stream.tell() - 1)), len(attributes))
    if not tokenise_line(first_row.decode()) and (
        columns := _split_at_commas(content, stream.tell(), attributes)
    ):
        try:
            return _build_table(attributes, columns, np.zeros(len(columns[0]), dtype=np.int32), notes)
        except InputError:
            pass  # The tokenising path either parses the rows or reports the error with its line.
    weight_by_line: dict[int, float] = {}
    grid = build_grid(_parse_rows(chain([(data_line, first_row)], lines), attributes, notes, weight_by_line))
    table = _build_table(attributes, grid.columns, grid.lines, notes) if grid.columns else pd.DataFrame()
    if not weight_by_line:
        return table
    if WEIGHT_COLUMN in table:
        raise InputError(f"The rows have weights, and an attribute is named '{WEIGHT_COLUMN}'. Rename it.")
    notes.append(Note("weights", WEIGHT_COLUMN, min(weight_by_line), len(weight_by_line)))
    return insert_weights(table, pd.Series(weight_by_line).reindex(grid.lines, fill_value=1))


def _split_at_commas(content: bytes, start: int, attributes: list[Attribute]) -> list[pa.ChunkedArray] | None:
    """Split the rows from offset `start` as CSV, a fast path. Return None if ARFF's rules could differ."""
    has_escapes = content.find(b"\\", start) >= 0
    if has_escapes and re.compile(rb"\\[^'\"\\%]").search(content, start):
        return None
    quote = "'" if content.find(b"'", start) >= 0 else '"'
    columns = split_uniform_rows(
        memoryview(content)[start:],
        len(attributes),
        null_values=("?", " ?"),
        quote_char=quote,
        double_quote=False,
        escape_char="\\" if has_escapes else False,
        invalid_row_handler=lambda row: "error" if tokenise_line(row.text) or "\n" in row.text else "skip",
    )
    if columns is None:
        return None
    for index, attribute in enumerate(attributes):
        if attribute.type == "category" and attribute.values is None:  # no declaration to check against
            if (
                has_escapes
                or match_pattern(columns[index], r"""(?s)|[\0- '"].*|.*[\0- ]|.*[%{}\n].*""").any()
            ):
                return None
        elif pc.any(pc.starts_with(columns[index].slice(0, 100), " ")).as_py():  # a space after each comma
            if any(value != value.strip() or value == "?" for value in attribute.values or ()):
                return None
            columns[index] = pc.ascii_trim_whitespace(columns[index])
    return columns


def _parse_rows(
    lines: Iterable[tuple[int, bytes]],
    attributes: list[Attribute],
    notes: list[Note],
    weight_by_line: dict[int, float],
) -> Iterator[tuple[int, list[str | None]]]:
    """Each row's line number and values. Adds every weight other than 1 to `weight_by_line`."""
    width, defaults = len(attributes), [_get_sparse_default(attribute) for attribute in attributes]
    overlong_lines, extra = [], ""
    for line_number, line in lines:
        if not (row_tokens := tokenise_line(line.decode())):
            continue
        if len(row_tokens) > 3 and row_tokens[-3] == "{" and row_tokens[-1] == "}":
            if (weight := _parse_weight(row_tokens[-2], line_number)) != 1:
                weight_by_line[line_number] = weight
            del row_tokens[-3:]
        if row_tokens[0] == "{":
            yield line_number, _parse_sparse_row(row_tokens, defaults, line_number)
            continue
        if len(row_tokens) < width:
            raise InputError(
                f"Line {line_number:,} has {format_count(len(row_tokens), 'value')} for "
                f"{format_count(width, 'attribute')}. "
                "Write ? for a missing value, and close every quote."
            )
        if len(row_tokens) > width:
            overlong_lines.append(line_number)
            extra = extra or unquote_token(row_tokens[width])
        yield line_number, list(map(_parse_value, row_tokens[:width]))
    if overlong_lines:
        notes.append(Note("extra_values", None, overlong_lines[0], len(overlong_lines), (extra,)))


def _parse_weight(token: str, line: int) -> float:
    try:
        weight = float(token)
    except ValueError:
        weight = nan
    if not 0 <= weight < inf:
        raise InputError(
            f"Line {line:,}: the weight {format_quoted([token])} is invalid. Use a number of 0 or more."
        )
    return weight


def _parse_value(token: str) -> str | None:
    """Unquote `token`. An unquoted ? is missing, and a quoted one is an ordinary value."""
    return None if token == "?" else unquote_token(token)


def _get_sparse_default(attribute: Attribute) -> str | None:
    """Return the value of `attribute` in a sparse row that omits it."""
    return "0" if attribute.type == "number" else attribute.values[0] if attribute.values else None


def _parse_sparse_row(row_tokens: list[str], defaults: list[str | None], line: int) -> list[str | None]:
    if row_tokens[-1] != "}" or len(row_tokens) % 2:
        raise InputError(f"Line {line:,}: a sparse row holds pairs in braces, as in {{0 5, 3 yes}}.")
    row, previous = defaults.copy(), -1
    for index, token in zip(row_tokens[1:-1:2], row_tokens[2:-1:2], strict=True):
        if not (index.isdecimal() and len(index) < 10 and previous < int(index) < len(row)):
            raise InputError(
                f"Line {line:,}: '{index[:40]}' cannot be the next index in a sparse row. "
                f"Use rising numbers from 0 to {len(row) - 1}."
            )
        previous = int(index)
        row[previous] = _parse_value(token)
    return row


def _build_table(
    attributes: list[Attribute], columns: list[pa.ChunkedArray], lines: IndexArray, notes: list[Note]
) -> pd.DataFrame:
    notes_by_column: list[list[Note]] = [[] for _ in attributes]
    converted = map_columns(
        _convert_column, attributes, columns, repeat(lines), notes_by_column, n_rows=len(lines)
    )
    notes += [*column_notes for column_notes in notes_by_column]
    return pd.DataFrame(
        {attribute.name: values for attribute, values in zip(attributes, converted, strict=True)}, copy=False
    )


def _convert_column(
    attribute: Attribute, cells: pa.ChunkedArray, lines: IndexArray, notes: list[Note]
) -> Any:
    if attribute.type == "number" and (numbers := cast_to_floats(cells)) is not None:
        return mask_infinities(numbers, attribute.name, notes)
    if attribute.values is not None:
        declared = pa.array(attribute.values, pa.string())
        indices = pc.index_in(cells, declared)
        if indices.null_count == cells.null_count:
            return build_categorical(indices.fill_null(-1).to_numpy(), declared)
    strings, codes = factorize_strings(cells)

    def raise_if_invalid(is_invalid: BoolArray, cause: str) -> None:
        if is_invalid.any():
            line, text = (
                lines[(codes == is_invalid.argmax()).argmax()],
                strings[int(is_invalid.argmax())].as_py(),
            )
            raise InputError(
                f"Line {line:,}: {format_quoted([text])} in column '{attribute.name}' {cause}."
                + _suggest_value(text, attribute.values)
            )

    if attribute.type == "number":
        java_number = r" *([-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[dDfF]?|(?i:nan|inf|infinity))) *"
        raise_if_invalid(
            ~match_pattern(strings, java_number),
            "is not a number. Use a decimal point, or ? if it is missing",
        )
        normalised = pc.replace_substring_regex(pc.utf8_trim_whitespace(strings), r"([\d.])[dDfF]$", r"\1")
        return mask_infinities(np.append(normalised.cast(pa.float64()), np.nan)[codes], attribute.name, notes)
    if attribute.type == "date":
        try:
            datetimes = to_datetimes(strings, convert_date_format(attribute.date_format))
        except KeyError, ValueError, re.error:
            raise InputError(
                f"Column '{attribute.name}' has the date format '{attribute.date_format}', which cannot "
                "be read. Use one like yyyy-MM-dd HH:mm:ss."
            ) from None
        raise_if_invalid(
            np.isnat(datetimes), f"is not a date in the declared format, {attribute.date_format}"
        )
        return np.append(datetimes, np.datetime64("NaT", "us"))[codes]
    if attribute.values is not None:
        raise_if_invalid(
            ~match_any(strings, attribute.values),
            f"is not among its declared values: {format_quoted(attribute.values, 12)}",
        )
    return build_categorical(codes, strings)


def _suggest_value(text: str, values: tuple[str, ...] | None) -> str:
    if values is None:
        return ""
    by_lower_case = {value.casefold()[:100]: value for value in values[:5000]}
    close_matches = difflib.get_close_matches(text.casefold()[:100], by_lower_case, n=1)
    return (
        f" Did you mean '{by_lower_case[close_matches[0]]}'?"
        if close_matches
        else " Add it to the @attribute line."
    )
