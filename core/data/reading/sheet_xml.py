"""What must be known of a sheet before calamine loads it, read from the workbook's XML.

Calamine allocates every cell between a sheet's first and last, so one distant cell can cost gigabytes.
It also does not report the merged cells of OpenDocument files.
"""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from core.data.encoding import BoolArray
from core.data.reading.limits import MAX_COLUMNS
from core.data.reading.string_arrays import IndexArray
from core.errors import InputError

CellRange = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0

_MAX_SPARSE_AREA = 2_000_000  # cells, at 32 bytes each
_MAX_AREA_PER_CELL = 50
_MAX_DISTANT_CELLS = 100
_MIN_DISTANCE = (200, 20)  # empty rows, and empty columns, between the table and a distant cell

_XLSX_CELL = re.compile(rb'<((?:\w+:)?c)\s[^<>]*?\br="([A-Z]{1,3}\d{1,7})"[^<>]*+(?<!/)>(?!</)')
_ODS_TABLE = re.compile(rb'<table:table\s[^<>]*?table:name="([^"]*)"')
_ODS_ELEMENT = re.compile(rb"<table:(table-row|table-cell|covered-table-cell)([\s/][^<>]*+)?>")
_ODS_COUNT = re.compile(rb'table:number-(\w+-\w+)="(\d{1,9})"')
_ODS_IRREGULAR = re.compile(rb'table:number-(\w+-spanned="(?!1")|\w+-repeated="\d{3})')


def get_sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the path of each sheet's XML in the XLSX `archive`, by sheet name."""
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in relationships}
    return {
        sheet.get("name", ""): posixpath.normpath(targets[value]).lstrip("/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id") and value in targets
    }


def remove_distant_cells(xml: bytes, sheet: str) -> tuple[bytes, tuple[str, ...]]:
    """Return `xml` without the few cells far from its table, and their references.

    Raises InputError, with the name `sheet`, if the rest is too sparse to load.
    """
    if _is_compact(xml):
        return xml, ()
    references = [reference.decode() for _, reference in _XLSX_CELL.findall(xml)]
    positions = np.array([xl_cell_to_rowcol(reference) for reference in references]).reshape(-1, 2)
    if not (is_sparse := _is_sparse(positions)) and positions[:, 1].max(initial=0) < MAX_COLUMNS:
        return xml, ()
    is_distant = _find_distant(positions)
    if is_distant.sum() > min(_MAX_DISTANT_CELLS, len(positions) / 2) or _is_sparse(positions[~is_distant]):
        if not is_sparse:
            return xml, ()  # too wide, which the limit on columns reports
        raise _create_sparse_error(sheet, positions)
    distant = tuple(references[index] for index in np.flatnonzero(is_distant))
    pattern = rf'(?s)<((?:\w+:)?c)\s[^<>]*?\br="(?:{"|".join(distant)})"[^<>]*+(?<!/)>.*?</\1>'
    return re.sub(pattern.encode(), b"", xml), distant


def scan_opendocument(xml: bytes) -> dict[str, list[CellRange]]:
    """Return the merged ranges in `xml` by sheet name. Raises InputError if a sheet is too sparse to load."""
    merged: dict[str, list[CellRange]] = {}
    tables = list(_ODS_TABLE.finditer(xml))
    for table, stop in zip(tables, [*(table.start() for table in tables[1:]), len(xml)], strict=False):
        last_value = xml.rfind(b"office:value-type", table.start(), stop)
        if last_value < 0 or not _ODS_IRREGULAR.search(xml, table.start(), last_value):
            continue
        name = html.unescape(table[1].decode())
        cells = list(_iterate_ods_cells(xml, table.start(), xml.find(b">", last_value) + 1))
        positions = np.array([last for last, _ in cells]).reshape(-1, 2)
        if _is_sparse(positions):
            raise _create_sparse_error(name, positions)
        merged[name] = [span for _, span in cells if span[0] != span[1]]
    return merged


def _iterate_ods_cells(xml: bytes, start: int, stop: int) -> Iterator[tuple[tuple[int, int], CellRange]]:
    """For each element with a value: the position of its last repetition, and the range that it spans."""
    row = next_row = column = 0
    for element in _ODS_ELEMENT.finditer(xml, start, stop):
        attributes = element[2] or b""
        counts = {key: int(count) for key, count in _ODS_COUNT.findall(attributes)}
        if element[1] == b"table-row":
            row, next_row, column = next_row, next_row + counts.get(b"rows-repeated", 1), 0
            continue
        first, column = (row, column), column + counts.get(b"columns-repeated", 1)
        if b"office:value-type" in attributes:
            last = (
                row + counts.get(b"rows-spanned", 1) - 1,
                first[1] + counts.get(b"columns-spanned", 1) - 1,
            )
            yield (next_row - 1, column - 1), (first, last)


def _is_compact(xml: bytes) -> bool:
    """Return whether an upper bound on the area of the sheet `xml` makes a cell scan unnecessary."""
    columns = re.findall(rb' r="([A-Z]{1,3})', xml)
    last_row = re.compile(rb' r="[A-Z]*(\d{1,9})').match(xml, max(xml.rfind(b' r="'), 0))
    if not columns or not last_row:
        return not columns
    last_column = max(set(columns), key=lambda letters: (len(letters), letters)).decode()
    width = xl_cell_to_rowcol(f"{last_column}1")[1] + 1
    return width <= MAX_COLUMNS and int(last_row[1]) * width <= max(_MAX_SPARSE_AREA, 4 * len(columns))


def _is_sparse(positions: IndexArray) -> bool:
    area = (positions.max(axis=0, initial=0) + 1.0).prod()
    return bool(area > max(_MAX_SPARSE_AREA, _MAX_AREA_PER_CELL * len(positions)))


def _find_distant(positions: IndexArray) -> BoolArray:
    """A mask of the cells beyond the first wide gap after the median row or column."""
    is_distant = np.zeros(len(positions), dtype=bool)
    for indices, min_distance in zip(positions.T, _MIN_DISTANCE, strict=True):
        used = np.unique(indices[indices >= np.sort(indices)[len(indices) // 2]])
        if len(gaps := np.flatnonzero(np.diff(used) > min_distance)):
            is_distant |= indices > used[gaps[0]]
    return is_distant


def _create_sparse_error(sheet: str, positions: IndexArray) -> InputError:
    reference = xl_rowcol_to_cell(*positions[(positions + 1.0).prod(axis=1).argmax()].tolist())
    return InputError(
        f"The sheet '{sheet[:60]}' has a stray cell far from the table, at {reference}. Delete it, or copy "
        "the table to a new workbook."
    )
