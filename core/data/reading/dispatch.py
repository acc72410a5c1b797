"""The reader's entry points: unpack a file, detect its format, and dispatch to that format's parser."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.reading import limits
from core.data.reading.archives import ARCHIVE_TYPES, ZIP_SIGNATURE, UnpackedFile, unpack_archive
from core.data.reading.arff import is_arff, read_arff
from core.data.reading.decoding import convert_to_utf8
from core.data.reading.delimited import read_delimited
from core.data.reading.diagnostics import attach_diagnostics, convert_notes
from core.data.reading.excel import XLS_SIGNATURE, read_workbook
from core.data.reading.header_detection import Layout, build_named_layout, find_table
from core.data.reading.json_records import is_json, read_json
from core.data.reading.missing_codes import apply_missing_codes, find_missing_codes
from core.data.reading.notes import Note, ReadingWarning
from core.data.reading.options import ColumnType, ReadOptions
from core.data.reading.parquet import PARQUET_SIGNATURE, read_parquet
from core.data.reading.statistics_files import detect_statistics_format, read_statistics_file
from core.data.reading.type_inference import convert_columns
from core.diagnostics import issue_warnings
from core.errors import InputError
lazy from core.data.second_file import Conventions, read_like, respell_like  # it imports this module

FILE_TYPES = (
    *("csv", "tsv", "tab", "txt", "data", "dat", "arff", "xlsx", "xlsm", "xls", "ods", "parquet"),
    *("json", "jsonl", "sav", "zsav", "dta", *ARCHIVE_TYPES),
)
_DEFAULT_OPTIONS = ReadOptions()


@dataclass(frozen=True, eq=False)
class Reading:
    """A parsed table, with its resolved options and the notes on how it was read."""

    table: pd.DataFrame
    format: str  # "text", "workbook", "arff", "parquet", "json", "spss" or "stata"
    options: ReadOptions  # with the detected values; None where an option does not apply
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()  # warnings first
    declared_target: str | None = None  # the column that the file itself marks as its class
    declared_unused: tuple[str, ...] = ()  # the columns that the file itself marks as no attributes
    members: tuple[str, ...] = ()  # the tables in a zip or tar archive


def read_table(
    source: str | PathLike[str] | IO[bytes], *, like: pd.DataFrame | None = None, **options: Any
) -> pd.DataFrame:
    """Read a file as a DataFrame, and issue a ReadingWarning for each uncertain inference.

    Parameters
    ----------
    source : str, path or binary file
        The file to read.
    like : DataFrame, optional
        A table from an earlier call, whose read options, column types and spellings are applied.
    **options
        The fields of ReadOptions.
    """
    if isinstance(source, str | PathLike):
        try:
            content, name = limits.read_bytes(Path(source)), Path(source).name
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror}. Check the path.") from None
    else:
        content, name = source.read(limits.MAX_BYTES + 1), str(getattr(source, "name", ""))
        if isinstance(content, str):
            raise InputError("The file was opened as text. Open it with mode 'rb', or give its path.")
    if like is None:
        reading = read_file(content, name, ReadOptions(**options))
    elif isinstance(like, pd.DataFrame):
        reading = read_like(content, name, ReadOptions(**options), like, Conventions.from_table(like))
    else:
        raise InputError(f"like must be a DataFrame, not {type(like).__name__}. Pass the first file's table.")
    Conventions.from_reading(reading).attach_to(reading.table)
    diagnostics = convert_notes(reading.notes)
    if like is not None:
        diagnostics += respell_like(reading.table, like)
    attach_diagnostics(reading.table, diagnostics)
    issue_warnings(diagnostics, ReadingWarning)
    return reading.table


def read_file(content: bytes, name: str, options: ReadOptions = _DEFAULT_OPTIONS) -> Reading:
    """Read a file's bytes as a Reading. Raises InputError if they hold no valid table.

    Parameters
    ----------
    content : bytes
        The file's bytes, or pasted text encoded as UTF-8.
    name : str
        The file name. Its extension is used only if the bytes do not determine the format.
    options : ReadOptions
        The options that override detection.
    """
    return read_unpacked(unpack_file(content, name, options), options)


def unpack_file(content: bytes, name: str, options: ReadOptions) -> UnpackedFile:
    """Check the size of the bytes `content` of the file `name`, and extract `options.member` from them."""
    limits.check_bytes(len(content))
    return unpack_archive(content, name, options.member, FILE_TYPES)


def read_unpacked(unpacked: UnpackedFile, options: ReadOptions) -> Reading:
    """Parse `unpacked`, the result of `unpack_file`, with `options`."""
    notes = list(unpacked.notes)
    reading = _read_content(unpacked.content, unpacked.name.lower(), options, notes)
    table = reading.table
    limits.check_shape(*table.shape)
    if not table.size:
        raise InputError("The file declares columns but has no rows. Add some.")
    if unknown := tuple(column for column, _ in options.types or () if column not in table):
        notes.append(Note("unknown_columns", examples=unknown))
    apply_missing_codes(table, options.missing_codes or (), notes)
    notes += find_missing_codes(table)
    resolved = replace(
        reading.options,
        types=tuple(_get_column_types(table).items()),
        missing_codes=options.missing_codes,
        member=unpacked.member,
    )
    notes.sort(key=lambda note: not note.doubtful)
    return replace(reading, options=resolved, notes=tuple(notes), members=unpacked.members)


def _read_content(content: bytes, name: str, options: ReadOptions, notes: list[Note]) -> Reading:
    if content.startswith(PARQUET_SIGNATURE) and b"\0" in content[-8:]:
        return Reading(
            _override_types(read_parquet(content, notes), options, notes), "parquet", ReadOptions()
        )
    if format := detect_statistics_format(content):
        table = read_statistics_file(content, format, options, notes)
        return Reading(_override_types(table, options, notes), format, ReadOptions())
    if content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        grid, sheet, sheets = read_workbook(content, options.sheet)
        resolved = replace(options, encoding=None, separator=None, sheet=sheet, skip_bad_lines=None)
        return replace(
            _convert_layout(find_table(grid, resolved, notes), "workbook", resolved, notes), sheets=sheets
        )
    content, encoding = convert_to_utf8(content, options.encoding, notes)
    if name.endswith(".arff") or is_arff(content):
        return Reading(
            _override_types(read_arff(content, notes), options, notes), "arff", ReadOptions(encoding=encoding)
        )
    if is_json(content):
        record_notes: list[Note] = []
        resolved = replace(options, encoding=encoding, separator=None, sheet=None, skip_bad_lines=None)
        reading = _convert_layout(
            build_named_layout(read_json(content), notes), "json", resolved, record_notes
        )
        notes += (replace(note, by_row=True) for note in record_notes)
        return reading
    grid, separator = read_delimited(content, name, options.separator, bool(options.skip_bad_lines))
    resolved = replace(options, encoding=encoding, separator=separator, sheet=None)
    return _convert_layout(find_table(grid, resolved, notes), "text", resolved, notes)


def _convert_layout(layout: Layout, format: str, options: ReadOptions, notes: list[Note]) -> Reading:
    limits.check_shape(len(layout.lines), len(layout.columns))
    options = replace(options, types=tuple((layout.declared_types | dict(options.types or ())).items()))
    table, resolved = convert_columns(layout.columns, layout.lines, options, notes)
    resolved = replace(
        resolved,
        header_row=layout.header_row,
        header_row_count=layout.header_row_count,
        tidy=options.tidy is not False,
    )
    return Reading(
        table,
        format,
        resolved,
        declared_target=layout.declared_target,
        declared_unused=layout.declared_unused,
    )


def _get_column_types(table: pd.DataFrame) -> dict[str, ColumnType]:
    by_kind: dict[str, ColumnType] = {"M": "date", "O": "category"}
    return {str(name): by_kind.get(dtype.kind, "number") for name, dtype in table.dtypes.items()}


def _override_types(table: pd.DataFrame, options: ReadOptions, notes: list[Note]) -> pd.DataFrame:
    """Apply `options.types` to a `table` with declared types, by parsing those columns again as strings."""
    declared = _get_column_types(table)
    changed = [
        name
        for name, requested_type in options.types or ()
        if declared.get(name, requested_type) != requested_type
    ]
    if not changed:
        return table
    texts = {name: table[name].astype("str").fillna("") for name in changed}
    cells = {
        name: pa.chunked_array(
            [text.str.removesuffix(".0") if declared[name] == "number" else text], pa.string()
        )
        for name, text in texts.items()
    }
    conversion_options = replace(options, decimal=options.decimal or ".", missing=(), tidy=False)
    conversion_notes: list[Note] = []
    table[changed], _ = convert_columns(
        cells, np.arange(1, len(table) + 1), conversion_options, conversion_notes
    )
    notes += (replace(note, by_row=True) for note in conversion_notes)
    return table
