"""One sheet of an Excel or OpenDocument workbook as a grid of cells."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.data.reading.archives import ZIP_SIGNATURE
from core.data.reading.limits import check_bytes, check_shape
from core.data.reading.notes import Note
from core.data.reading.number_parsing import format_float
from core.data.reading.row_classification import find_numeric_columns
from core.data.reading.sheet_xml import CellRange, get_sheet_paths, remove_distant_cells, scan_opendocument
from core.data.reading.string_arrays import Grid, build_grid
from core.errors import InputError
from core.formatting import format_quoted

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# In CSV such an apostrophe escapes a formula, and is removed. In a workbook it is part of the text.
_ESCAPED_FORMULA_PREFIXES = ("'=", "'+", "'-", "'@")
_NOTES_NAME = re.compile(
    r"(?i)(read ?me|notes?|info(rmation)?|about|cover|instructions?|code ?book|meta ?data|legend|contents"
    r"|(data[ _])?(dictionary|description)s?|variables?|açıklama(lar)?|bilgi|kapak)"
)
_MAX_NOTES_ROWS = 50


@dataclass(frozen=True)
class _Sheet:
    cells: CalamineSheet
    merged_ranges: list[CellRange]
    distant_cells: tuple[str, ...]


class _Workbook:
    """Loads each sheet at most once, and only after its extent has been checked."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(ZIP_SIGNATURE) else None
        self._sheet_paths: dict[str, str] = {}
        self._opendocument_ranges: dict[str, list[CellRange]] | None = None
        self._loaded: dict[str, _Sheet] = {}
        if archive := self._archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), " once unpacked")
            if "content.xml" in archive.namelist():
                self._opendocument_ranges = scan_opendocument(archive.read("content.xml"))
            elif "xl/workbook.xml" in archive.namelist():
                self._sheet_paths = get_sheet_paths(archive)
            # Reading verifies the checksum, and so finds a member that is larger than it declares.
            # A sheet is verified when it is loaded, and content.xml was above.
            for path in set(archive.namelist()) - {"content.xml", *self._sheet_paths.values()}:
                archive.read(path)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible_names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def get_sheet(self, name: str) -> _Sheet:
        if name not in self._loaded:
            self._loaded[name] = self._load_sheet(name)
        return self._loaded[name]

    def _load_sheet(self, name: str) -> _Sheet:
        if self._opendocument_ranges is not None:
            cells = self._book.get_sheet_by_name(name, load_merged_cells=False)
            return _Sheet(cells, self._opendocument_ranges.get(name, []), ())
        book, distant_cells, has_merged_cells = self._book, tuple[str, ...](), True
        if self._archive and (path := self._sheet_paths.get(name)):
            xml, distant_cells = remove_distant_cells(self._archive.read(path), name)
            has_merged_cells = b"mergeCell" in xml  # loading them parses the sheet a second time
            if distant_cells:
                book = CalamineWorkbook.from_filelike(_replace_member(self._archive, path, xml))
        cells = book.get_sheet_by_name(name, load_merged_cells=has_merged_cells)
        return _Sheet(cells, cells.merged_cell_ranges if has_merged_cells else [], distant_cells)


def read_workbook(content: bytes, requested_sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """Parse the workbook `content`. Return one sheet's Grid, that sheet's name, and all sheet names.

    The sheet is `requested_sheet`, or by default the first that holds data.
    """
    try:
        book = _Workbook(content)
        if requested_sheet is not None and requested_sheet not in book.names:
            raise InputError(
                f"There is no sheet named '{requested_sheet}'. Choose from {format_quoted(book.names, 20)}."
            )
        name = _select_sheet(book) if requested_sheet is None else requested_sheet
        if name is None or (sheet := book.get_sheet(name)).cells.end is None:
            raise InputError(
                f"The sheet is empty. Choose one with a table from {format_quoted(book.names, 20)}."
            )
        grid = _convert_sheet(sheet)
        if requested_sheet is None and (others := tuple(other for other in book.names if other != name)):
            grid = replace(grid, notes=(Note("sheet", name, examples=others), *grid.notes))
        return grid, name, book.names
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # corruption raises many types; a Rust panic is no Exception
        raise InputError(
            f"The workbook cannot be opened ({error}). It may be damaged, have a password, or have a "
            "stray cell far from the table. Copy the table to a new workbook, or save it as CSV."
        ) from None


def _select_sheet(book: _Workbook) -> str | None:
    """The first visible sheet with a table of data; failing that, the tallest."""
    names = sorted(book.visible_names, key=lambda name: bool(_NOTES_NAME.fullmatch(name.strip())))

    @cache
    def get_largest_area() -> int:
        areas = [0]
        for name in names:
            with suppress(InputError):  # an error in another sheet must not reject this one
                areas.append(_get_area(book.get_sheet(name).cells))
        return max(areas)

    tables: list[str] = []
    for name in names:
        cells = book.get_sheet(name).cells
        if cells.height > 1 and cells.width > 1 and not (tables and _NOTES_NAME.fullmatch(name.strip())):
            is_small = cells.height <= _MAX_NOTES_ROWS
            if not _is_prose(cells) and not (is_small and 20 * _get_area(cells) <= get_largest_area()):
                return name
            tables.append(name)
    return max(tables or names, key=lambda name: book.get_sheet(name).cells.height, default=None)


def _get_area(cells: CalamineSheet) -> int:
    return cells.height * cells.width


def _is_prose(cells: CalamineSheet) -> bool:
    """Return whether `cells` look like notes or a codebook: few columns, no numbers, few repeated texts."""
    if cells.width > 4:
        return False
    rows = [row for row in map(_format_row, islice(cells.iter_rows(), 200)) if row]
    if not rows or find_numeric_columns(rows):
        return False
    texts = [text for row in rows for text in row if text]
    has_sentences = 5 * sum(text.count(" ") > 1 for text in texts) > len(texts)
    return len(set(texts)) > (0.6 if has_sentences else 0.9) * len(texts)


def _convert_sheet(sheet: _Sheet) -> Grid:
    (_, first_column), (last_row, last_column) = sheet.cells.start or (0, 0), sheet.cells.end or (0, 0)
    check_shape(last_row + 1, last_column + 1)
    spans: dict[int, dict[int, int]] = defaultdict(dict)
    last_lines: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, right) in sheet.merged_ranges:
        if first_column <= left <= last_column:
            if right > left:
                spans[top + 1][left - first_column] = right - first_column
            if bottom > top:
                last_lines[top + 1][left - first_column] = bottom + 1
    rows: Iterator[tuple[int, list[str]]] = enumerate(
        map(_format_row, sheet.cells.iter_rows(preserve_errors=True)), 1
    )
    filled: list[str] = []
    grid = build_grid(_fill_merged_cells(rows, last_lines, filled) if last_lines else rows)
    notes = [
        Note(kind, count=len(texts), examples=tuple(dict.fromkeys(texts))[:5])
        for kind, texts in (("stray_cells", sheet.distant_cells), ("merged_cells", filled))
        if texts
    ]
    return replace(grid, notes=tuple(notes), spans=dict(spans))


def _fill_merged_cells(
    rows: Iterator[tuple[int, list[str]]], last_lines: dict[int, dict[int, int]], filled: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Repeat a merged cell's text in each further row that has cells of its own, and append it to `filled`.

    `last_lines` gives each merged cell's last line, by its first line and column.
    """
    active: dict[int, tuple[int, str]] = {}
    for line, row in rows:
        if row:
            active = {column: merged for column, merged in active.items() if merged[0] >= line}
            for column, (_, text) in active.items():
                if text and not row[column]:
                    row[column] = text
                    filled.append(text)
            active |= {column: (last, row[column]) for column, last in last_lines.get(line, {}).items()}
        yield line, row


def _replace_member(archive: zipfile.ZipFile, path: str, content: bytes) -> io.BytesIO:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, content if name == path else archive.read(name))
    file.seek(0)
    return file


def _format_row(row: list[Any]) -> list[str]:
    """Format the cells of `row`. An empty row gives [], as a sheet can have a million of them."""
    return [] if row.count("") == len(row) else list(map(_format_cell, row))


def _format_cell(cell: Any) -> str:
    if isinstance(cell, float):
        return format_float(cell)
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_ESCAPED_FORMULA_PREFIXES) else cell
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(getattr(cell, "value", cell))  # an error's value is its text, such as #DIV/0!
