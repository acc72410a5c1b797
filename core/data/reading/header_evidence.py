"""Whether a row near the top of a table belongs to the header or is data, judged by the rows below it."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import Literal

from core.data.reading.category_cleaning import ABSENCE_PATTERN
from core.data.reading.row_classification import (
    NUMBER_OR_DATE,
    Row,
    count_non_empty,
    find_numeric_columns,
    is_text,
)

Classification = Literal["data", "header", "doubtful_header"]

YEAR = re.compile(r"(19|20)\d\d")
_NO_UNIT = ("", "-", "–", "—", "[-]", "(-)")
_HORIZONTAL_RULE = re.compile(r":?(-{3,}|={3,}):?")
_ABSENCE = re.compile(ABSENCE_PATTERN)
_CODED_NAME = re.compile(r"[A-Za-z]{1,3}\d+([._]\w+)?")  # Q1 or V2_1, which a further row may explain
_MEASURE = re.compile(r"(?i)(score|mark|grade|index|value|total|mean|price|rate|amount|min|max)s?")
_TYPE_NAME = re.compile(
    r"(?i)(u?int(eger)?|float|double|real|decimal|num(eric|ber)?|string|str|text|(var)?char|bool(ean)?"
    r"|nominal|ordinal|categor(y|ical)|factor|date(time)?|time)\d*"
)
_UNIT = re.compile(
    r"(?i)[(\[<].*[)\]>]|.*[%°$€£₺²³µ].*|\w{1,5}/[\w^/]{1,6}|[kcmn]?m\^?[23]?|[km]?(g|l|s|w|v|j|hz|pa|b)"
    r"|h|hrs?|hours?|min(ute)?s?|sec(ond)?s?|days?|weeks?|months?|y(ea)?rs?|lbs?|in|ft|mph|rpm|bpm|pp[mb]"
    r"|deg\w*|k?cal|kwh|hpa|mmhg|usd|eur|gbp|tl|try|count|percent|points?|pts|units?"
    r"|yıl|yaş|gün|saat|dk|puan|adet"
)


def starts_with_header(rows: list[Row]) -> bool:
    """Return whether the first of `rows` is a header, by comparing it with the others."""
    first, others = rows[0], [row for row in rows[1:] if not _is_copy(row, rows[0])]
    numeric_columns = find_numeric_columns(others)
    if any(first[index] for index in numeric_columns):
        words = [(index, first[index]) for index in numeric_columns if is_text(first[index])]
        min_count = max(2, len(others) / 10)
        if words and all(sum(row[index] == word for row in others) > min_count for index, word in words):
            return False  # a common value, such as >=60 beside 30-59
        if 2 * len({word for _, word in words if not word[0].isdigit()}) > len(first):
            return True  # a majority, whatever the other columns say
        others = [row for row in others if not any(row[index] == word for index, word in words)] or others
        return _has_names_above_numbers(first, others, numeric_columns)
    if 4 * (len(rows) - 1 - len(others)) > len(rows):  # too many copies to be a repeated header
        return False
    dissimilar = [row for row in others if 3 * sum(map(str.__eq__, row, first, strict=True)) < 2 * len(first)]
    if len(dissimilar) > 7 * (len(others) - len(dissimilar)):
        others = dissimilar  # the few rows that resemble it may be repeats with a name changed
    columns = zip(first, *others, strict=True)
    return 2 * sum(bool(name) and name in cells for name, *cells in columns) < max(1, count_non_empty(first))


def find_ambiguous_names(names: Row, rows_below: list[Row]) -> tuple[str, ...]:
    """Return the `names` that are numbers within the range of their columns in `rows_below`."""
    if not any(map(NUMBER_OR_DATE.fullmatch, names)):
        return ()
    numeric_columns = [
        index for index in find_numeric_columns(rows_below) if NUMBER_OR_DATE.fullmatch(names[index])
    ]
    if _are_numbered_names(names, rows_below, numeric_columns):
        return ()
    return tuple(
        names[index] for index in numeric_columns if _is_in_range(names[index], _get_cells(rows_below, index))
    )


def classify_row(row: Row, names: Row, rows_below: list[Row]) -> Classification:
    """Classify `row`, just below the header rows that gave `names`, by comparing it with `rows_below`."""
    if all(map(_HORIZONTAL_RULE.fullmatch, filter(None, row))):
        return "header"
    rows_below = [other for other in rows_below if other != row]  # a repeated header proves nothing
    if len(row) < 2 or not rows_below:
        return "data"
    fills_names = completes_names(names, row, ignore_first=True)
    has_captions = has_answer_captions(row) or (fills_names and "Response" in row)
    if has_captions and not any("Response" in other for other in rows_below):
        return "header"
    if numbers := [index for index, cell in enumerate(row) if NUMBER_OR_DATE.fullmatch(cell)]:
        are_years = all(_is_year_label(row[index], _get_cells(rows_below, index)) for index in numbers)
        return "header" if fills_names and are_years and len(numbers) > 1 else "data"

    numeric_columns = set(find_numeric_columns(rows_below))
    cells = {index: cell for index, cell in enumerate(row) if cell not in _NO_UNIT and cell != names[index]}
    labels = [
        (cell, _get_cells(rows_below, index)) for index, cell in cells.items() if index not in numeric_columns
    ]
    if any(_resembles_values(cell, values) for cell, values in labels):
        return "data"
    has_coded_names = 2 * sum(map(bool, map(_CODED_NAME.fullmatch, names))) > len(names)
    if not numeric_columns:
        return _classify_above_text(labels, fills_names, has_coded_names)

    words = [cell for index, cell in cells.items() if index in numeric_columns and is_text(cell)]
    if not words:
        return "data" if cells else "header"
    if fills_names:
        return "header"
    if all(map(_ABSENCE.fullmatch, words)):
        return "data"
    if are_units(words) or all(map(_MEASURE.fullmatch, words)):
        return "header"
    if len(words) > 1 and len(set(words)) == 1:
        return "data"  # one reason for several missing numbers
    if len(cells) > 1 and (has_coded_names or _are_phrases(list(cells.values()))):
        return "header"
    # A new value proves nothing in a column of names, where every value is new.
    is_new = [
        _is_categorical(values) or _resembles_values(values[0], values[1:]) for _, values in labels if values
    ]
    return "doubtful_header" if any(is_new) or not labels else "data"


def completes_names(names: Row, row: Row, ignore_first: bool = False) -> bool:
    """Whether `row` has text below a name that is blank or repeated.

    With `ignore_first`, a blank first name does not count, since pandas and R write one above row labels.
    """
    counts = Counter(names)
    return any(
        cell not in _NO_UNIT and cell != name and (counts[name] > 1 if name else index >= ignore_first)
        for index, (name, cell) in enumerate(zip(names, row, strict=True))
    )


def has_answer_captions(row: Row) -> bool:
    """Whether `row` is the second header row of a SurveyMonkey export."""
    return "Open-Ended Response" in row or row.count("Response") > 1


def are_units(words: list[str]) -> bool:
    """Whether at least half of `words` are units or type names."""
    return 2 * sum(bool(_UNIT.fullmatch(word) or _TYPE_NAME.fullmatch(word)) for word in words) >= len(words)


def _classify_above_text(
    labels: list[tuple[str, list[str]]], fills_names: bool, has_coded_names: bool
) -> Classification:
    """Classify a row of a table without numbers. `labels` pairs each cell with the values below it."""
    cells = [cell for cell, _ in labels]
    if len(cells) > 1 and (all(map(_TYPE_NAME.fullmatch, cells)) or _are_questions(labels)):
        return "header"
    if sum(_is_categorical(values) for _, values in labels) < 2:
        return "data"
    if fills_names or (has_coded_names and _are_phrases(cells)):
        return "header"
    longer_count = sum(len(cell) > max(map(len, values), default=0) for cell, values in labels)
    return "doubtful_header" if _are_phrases(cells) and 3 * longer_count > 2 * len(cells) else "data"


def _are_phrases(cells: list[str]) -> bool:
    return 2 * sum(" " in cell for cell in cells) > len(cells)


def _is_copy(row: Row, names: Row) -> bool:
    """As a repeated header is: with any letter case or byte-order mark, and any text for a blank name."""
    pairs = zip(row, names, strict=True)
    return all(cell.lstrip("\ufeff").lower() == name.lower() for cell, name in pairs if name)


def _has_names_above_numbers(first: Row, others: list[Row], numeric_columns: list[int]) -> bool:
    """Each column votes, so that one mistyped value does not turn a row of data into a header."""
    numbers = [index for index in numeric_columns if NUMBER_OR_DATE.fullmatch(first[index])]
    if _are_numbered_names(first, others, numbers):
        return True
    words = {first[index] for index in numeric_columns if is_text(first[index])}
    if not words:
        return False
    if len(numbers) > 2 and [first[index] for index in numbers] == [
        str(index + 1) for index in range(len(numbers))
    ]:
        return True  # id, 1, 2, 3
    header_votes = sum(not word[0].isdigit() for word in words)
    data_votes = sum(_is_in_range(first[index], _get_cells(others, index)) for index in numbers)
    # A value may equal its column's name, as "milk" under milk, so below names alone that is no evidence.
    has_values = any(first[index] and not is_text(first[index]) for index in numeric_columns)
    for index, cell in enumerate(first):
        if cell and index not in numeric_columns:
            values = _get_cells(others, index)
            resembles = _resembles_values(cell, values)
            data_votes += resembles and (has_values or cell not in values)
            header_votes += not resembles and _is_categorical(values)
    return header_votes > data_votes or not data_votes


def _are_numbered_names(row: Row, rows_below: list[Row], indices: list[int]) -> bool:
    """Return whether `row` holds years above other numbers, or the 0, 1, 2 of unnamed pandas columns."""
    cells = [row[index] for index in indices]
    if len(cells) > 1 and all(map(YEAR.fullmatch, cells)):
        is_increasing = all(earlier < later for earlier, later in pairwise(cells))
        is_grouped = not all(row[indices[0] : indices[-1]]) or len(set(cells)) < len(cells)
        return (is_increasing or is_grouped) and _is_year_label(cells[0], _get_cells(rows_below, indices[0]))
    return len(cells) > 2 and cells == [str(number) for number in range(len(cells))]


def _is_year_label(cell: str, values: list[str]) -> bool:
    return bool(YEAR.fullmatch(cell)) and not all(map(YEAR.fullmatch, values))


def _is_in_range(cell: str, values: list[str]) -> bool:
    """Return whether `cell` is near the range of `values`. True if it is not a float, such as a date."""
    numbers = []
    for value in values:
        with suppress(ValueError):
            numbers.append(float(value.replace(",", ".")))
    try:
        low, high, number = min(numbers), max(numbers), float(cell.replace(",", "."))
    except ValueError:
        return True
    margin = max(high - low, abs(high), 1)
    return low - margin <= number <= high + margin


def _resembles_values(cell: str, values: list[str]) -> bool:
    """Whether `cell` is among `values`, or differs from most of them only in its digits, as P1 from P2."""
    if cell in values:
        return True
    shape = re.sub(r"\d+", "0", cell)
    return "0" in shape and 2 * sum(re.sub(r"\d+", "0", value) == shape for value in values) > len(values)


def _is_categorical(values: list[str]) -> bool:
    return 0 < len(set(values)) <= 0.75 * len(values)


def _are_questions(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether most cells are questions, or sentences that are longer than every value below them."""
    count = sum(
        (cell.endswith("?") and len(cell) > 5 and not any(value.endswith("?") for value in values))
        or (cell.count(" ") > 1 and _is_categorical(values) and len(cell) > 1.5 * max(map(len, values)))
        for cell, values in columns
    )
    return count > 1 and 2 * count >= len(columns)


def _get_cells(rows: list[Row], index: int) -> list[str]:
    return [row[index] for row in rows if row[index]]
