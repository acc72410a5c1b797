"""CSV, TSV and pasted text as a grid of cells."""

import csv
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from core.data.reading.header_evidence import starts_with_header
from core.data.reading.limits import MAX_NON_DATA_LINES, MAX_ROWS, check_shape
from core.data.reading.notes import Note
from core.data.reading.options import SEPARATORS
from core.data.reading.records import normalize_whitespace, split_records
from core.data.reading.row_classification import find_numeric_columns, is_text
from core.data.reading.string_arrays import Grid, IndexArray, build_grid, count_lines, split_uniform_rows

_SAMPLE_BYTES = 2**17
_SAMPLE_LINES = 100
_NUMBER_RUN = re.compile(r"(\S+ +)?(-?[\d.]+|\?|NA)( +(-?[\d.]+|\?|NA))+")
_QUOTATION = re.compile(r'(^|\t)"[^"\t]+" *[^"\s]')
_GROUPED = re.compile(r"-?[1-9]\d{0,2}( \d{3})+(\.\d+)?|0[\d ]+")  # 12 500, or a phone number


def read_delimited(
    content: bytes, name: str, separator: str | None, skip_bad_lines: bool = False
) -> tuple[Grid, str]:
    """Split the UTF-8 text `content` into a Grid, and return it with the separator that was used.

    If `separator` is None, it is detected from the text and the file `name`. With `skip_bad_lines`, a line
    with an unclosed quote is skipped.
    """
    if hint := re.match(rb'"?sep=([\t;|,])"?\r?\n', content):  # Excel's way to declare it
        separator = separator or hint[1].decode()
    sample = content[:_SAMPLE_BYTES].decode(errors="ignore").split("\n")[:_SAMPLE_LINES]
    sample = [line.strip("\r")[: csv.field_size_limit()] for line in sample if line.strip()]
    separator = separator or _detect_separator(sample, name)
    dialect = _detect_dialect(sample, separator)
    if short_header := _find_short_header(sample, separator):
        content = content.replace(
            short_header.encode(), f'""{separator}{short_header.lstrip(" ")}'.encode(), 1
        )
    n_lines, (width, _) = count_lines(content), _find_modal_width(sample, separator)
    check_shape(n_lines, width, MAX_NON_DATA_LINES)
    # Arrow neither skips spaces before quotes nor reports the line numbers of multi-line cells.
    can_use_arrow = separator != " " and dialect["quotechar"] == '"'
    # It would also drop the quotes from a text such as: "Hello" he said
    can_use_arrow = can_use_arrow and not (separator == "\t" and any(map(_QUOTATION.search, sample)))
    if can_use_arrow and (b'"' not in content or not re.search(rb' "(?<=[\t;|,\n ] ")', content)):
        split = partial(split_uniform_rows, width=width, delimiter=separator, ignore_empty_lines=False)
        widths = np.full(n_lines, width)
        columns = split(content) or split(_pad_outer_lines(content, separator, widths))
        ends_in_quote = content.count(b'"', content.rfind(b"\n", 0, -1) + 1) % 2  # Arrow would close it
        if columns and len(columns[0]) == n_lines and not ends_in_quote:
            lines = np.arange(1, n_lines + 1)
            return Grid(columns, lines, widths, has_row_names=bool(short_header)), separator
    if n_lines - 1 > MAX_ROWS:  # row by row it would take seconds to find out, so count the lines with text
        check_shape(n_lines - 1 - len(re.findall(rb"\n[\r\t ,;]*+(?=\n)", content)), width)
    notes: list[Note] = []
    grid = build_grid(split_records(content, dialect, width, skip_bad_lines, notes))
    return replace(grid, notes=tuple(notes), has_row_names=bool(short_header)), separator


def _pad_outer_lines(content: bytes, separator: str, widths: IndexArray) -> bytes:
    """Pad short titles and footnotes, which Arrow rejects, and store their original `widths`."""
    *top, rest = content.removesuffix(b"\n").split(b"\n", _SAMPLE_LINES)
    middle, *bottom = rest.rsplit(b"\n", _SAMPLE_LINES)

    def pad_line(index: int, line: bytes) -> bytes:
        line = line.removesuffix(b"\r")
        if b"\n" in line or len(line) > csv.field_size_limit():  # the middle, which stays as it is
            return line
        expected_width, widths[index] = (
            widths[index],
            len(next(csv.reader([line.decode()], delimiter=separator))),
        )
        return line + separator.encode() * (expected_width - max(widths[index], 1))

    lines = [*enumerate([*top, middle]), *enumerate(bottom, -len(bottom))]
    return b"\n".join([*starmap(pad_line, lines), b""])


def _detect_separator(sample: list[str], name: str) -> str:
    """The separator that splits the most lines into the same number of cells."""
    if (
        len(sample) > 1
        and "," not in sample[0]
        and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in sample[1:])
    ):
        return ";"  # one column with decimal commas
    widths_by_separator = {mark: _find_modal_width(sample, mark) for mark in SEPARATORS}
    if _is_whitespace_separated(sample, name, widths_by_separator):
        return " "
    splitting = [mark for mark, (width, _) in widths_by_separator.items() if width > 1 and mark != " "]
    if splitting:
        return max(splitting, key=lambda mark: widths_by_separator[mark][1])
    # A header that splits, above rows that do not, is a ragged table and not one column.
    in_header = [mark for mark in "\t;," if sample and mark in sample[0]]
    in_rows = [mark for mark in in_header if any(mark in line for line in sample[1:])]
    unused = [mark for mark in ",;\t" if not any(mark in line for line in sample)]
    return (in_rows or unused or [","])[0]


def _find_modal_width(sample: list[str], separator: str) -> tuple[int, int]:
    """Return the most frequent cell count in the lines of `sample`, and its frequency."""
    if not any(separator in line or (separator == " " and "\t" in line) for line in sample):
        return 1, len(sample)
    dialect = _detect_dialect(sample, separator)
    widths = Counter(len(_split_line(line, dialect)) for line in sample)
    return max(widths.items(), key=lambda pair: (pair[1], pair[0]), default=(1, 0))


def _detect_dialect(sample: list[str], separator: str) -> dict[str, Any]:
    """Weka saves CSV with single quotes. They count as quotes only if every one of them is closed."""
    dialect = {"delimiter": separator, "skipinitialspace": True, "quotechar": '"'}
    text, boundary = "\n".join(sample), f"[{re.escape(separator)}\n]"
    if separator == " " and '\\"' in text:
        dialect["escapechar"] = "\\"  # as R writes a quote within text
    if "'" not in text:
        return dialect
    rest, n_quoted = re.subn(rf"(?<={boundary})'(?:[^'\\\n]|\\.)*'(?={boundary})", "", f"\n{text}\n")
    has_single_quotes = n_quoted and not re.search(f"{boundary}['\"]", rest)
    return dialect | {"quotechar": "'", "escapechar": "\\"} if has_single_quotes else dialect


def _is_whitespace_separated(
    sample: list[str], name: str, widths_by_separator: dict[str, tuple[int, int]]
) -> bool:
    """Return whether whitespace splits `sample` better than the others in `widths_by_separator`."""
    width, line_count = widths_by_separator[" "]
    header_count = _find_short_header(sample, " ") is not None
    if width < 2 or line_count + header_count < len(sample):
        return False
    if (
        all(re.fullmatch(r'(("(\\.|[^"])*+"|[^\s",;|]+)( +|$))++', line) for line in sample)
        and '" "' in sample[0]
    ):
        return True  # as R writes it
    marks = [mark for mark in SEPARATORS if mark != " " and widths_by_separator[mark][0] > 1]
    has_numbers = any(re.search(r"(^|\s)-?[\d.]+(\s|$)", line) for line in sample)
    if not marks:
        return has_numbers and not name.endswith((".csv", ".tsv"))
    if marks != ["\t"] or not has_numbers:
        return False
    tab_width, tab_line_count = widths_by_separator["\t"]
    if width > tab_width:  # spaces within the cells: between numbers, unless they group thousands
        cells = [[cell.strip() for cell in line.split("\t")] for line in sample]
        run_count = sum(
            any(_NUMBER_RUN.fullmatch(cell) and not _GROUPED.fullmatch(cell) for cell in row) for row in cells
        )
        return 2 * run_count >= len(sample)
    return tab_line_count + header_count < len(sample)  # doubled tabs, or spaces in place of some


def _find_short_header(sample: list[str], separator: str) -> str | None:
    """The header line, if it is one cell short because the rows start with their names, as R writes them."""
    header, *lines = [line for line in sample if not line.startswith("#")] or [""]
    lines = (
        lines[:-1] if len(sample) > 2 and sum(map(len, sample)) > _SAMPLE_BYTES / 2 else lines
    )  # may be cut
    dialect = _detect_dialect(sample, separator)
    names = _split_line(header, dialect)
    if not lines or len(_split_line(lines[0], dialect)) != len(names) + 1 or not all(map(is_text, names)):
        return None
    rows = [row for line in lines if len(row := _split_line(line, dialect)) == len(names) + 1]
    labels = [row[0] for row in rows]
    if len(rows) < 0.9 * len(lines) or len(set(labels)) < len(labels) or not any(row[-1] for row in rows):
        return None
    if find_numeric_columns(rows[1:]) and starts_with_header(rows):
        return None  # the short line is a title
    if header.startswith('"') and all(line.startswith('"') for line in lines):
        return header if len(names) > 1 or labels[0] == "1" else None
    is_numbered = len(rows) > 1 and labels == [str(number + 1) for number in range(len(rows))]
    is_labelled = separator in "\t " and all(re.fullmatch(r"\d+|.*[^\W\d].*", label) for label in labels)
    return (
        header if len(names) > 1 and (is_numbered or (is_labelled and find_numeric_columns(rows))) else None
    )


def _split_line(line: str, dialect: dict[str, Any]) -> list[str]:
    line = normalize_whitespace(line) if dialect["delimiter"] == " " else line.strip(" ")
    return next(csv.reader([line.replace("\r", "")], **dialect))
