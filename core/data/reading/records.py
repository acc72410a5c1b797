"""Delimited text split record by record, with recovery from quotes that are never closed."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from core.data.reading.errors import MalformedLineError
from core.data.reading.notes import Note

# A label after the last tab of a line of numbers is one cell, although it may hold spaces.
_TRAILING_LABEL = re.compile(r'(?<=[\d.?])\t([^\W\d][^\s"]*(?: [^\s"]+)+)$')


def normalize_whitespace(line: str) -> str:
    """Strip `line` and replace its tabs with spaces, for the separator " "."""
    line = line.strip()
    return _TRAILING_LABEL.sub(r' "\1"', line).replace("\t", " ") if "\t" in line else line


def split_records(
    content: bytes, dialect: dict[str, Any], width: int, skip_bad_lines: bool, notes: list[Note]
) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line number and cells, from the UTF-8 `content` in the csv `dialect`.

    `width` is the expected cell count. Programs that write commas also quote their cells, so there an
    unclosed quote is an error, unless `skip_bad_lines`. With other separators it is text. Appends to `notes`.
    """
    separator = dialect["delimiter"]
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8")
    lines = [normalize_whitespace(line) + "\n" for line in text] if separator == " " else list(text)
    quotes_are_text = separator not in ", " and width > 1
    unmatched: list[int] = []
    suspects: list[int] = []
    index = 0
    while index < len(lines):
        start, remaining = index, map(lines.__getitem__, range(index, len(lines)))
        reader = csv.reader(remaining, strict=separator == "\t" and quotes_are_text, **dialect)
        try:
            for cells in reader:
                stop = start + reader.line_num
                if stop > index + 1 or (cells and "\n" in cells[-1]):
                    list(csv.reader(lines[index:stop], strict=True, **dialect))
                    if _resemble_rows(lines[index:stop], separator, width):
                        if quotes_are_text:
                            break
                        suspects.append(index)
                yield index + 1, cells
                index = stop
            else:
                break
        except csv.Error:
            is_too_long = len(lines[index]) > csv.field_size_limit()
            if not skip_bad_lines and (is_too_long or not quotes_are_text):
                raise MalformedLineError(
                    f"Line {index + 1:,} opens a quote that is never closed, or has a cell of over "
                    f"{csv.field_size_limit():,} characters. Close or remove the quote, or shorten the cell."
                ) from None
        if quotes_are_text:
            yield index + 1, [_unquote_cell(cell) for cell in lines[index].rstrip("\n").split(separator)]
        unmatched.append(index)
        index += 1
    if unmatched:
        examples = tuple(lines[index].strip() for index in unmatched[:5])
        kind = "lone_quotes" if quotes_are_text else "bad_lines"
        notes.append(Note(kind, None, unmatched[0] + 1, len(unmatched), examples))
    if suspects:
        notes.append(Note("swallowed_rows", line=suspects[0] + 1))


def _resemble_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record would each make a row, if its quotes were text."""
    lines = [line for line in lines if line.strip()]
    if width < 2 or len(lines) < 2 or any(line.count(separator) != width - 1 for line in lines):
        return False
    return len({line.lstrip('"')[:1].isdigit() for line in lines}) == 1


def _unquote_cell(cell: str) -> str:
    match = re.fullmatch(r' *"((?:[^"]|"")*+)" *', cell)
    return match[1].replace('""', '"') if match else cell
