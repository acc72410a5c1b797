"""A table as JSON: its displayed cells, and optionally its original file."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from core.data.reading import ReadOptions, limits
from core.data.table_edits import MAX_EDITABLE_CELLS
from core.errors import InputError
from core.sharing.columns import compress, decompress, pack_columns, unpack_columns
from core.sharing.json_values import to_hashable
from core.study.source import AS_TABLE, Source, SourceFile, built_in_source, read_file_source


def pack_source(source: Source, include_original: bool = False) -> dict[str, Any]:
    """`include_original` adds what the table no longer shows: its file, with deleted rows and other sheets.

    That lets the owner reset edits and change reading options. It must not be passed on to anyone else.
    """
    original = source.unedited or source
    packed: dict[str, Any] = {
        "title": source.name,
        "target": source.target,
        "target_guessed": source.is_target_guessed,
        "edited": original is not source,
        "rows": len(source.table),
        "left_out": list(source.left_out),
        "baskets": source.holds_baskets,
    }
    if original.is_public:
        packed["dataset"] = original.dataset.id if original.dataset else _get_directory_key(original)
    elif include_original and original.file:
        packed["file"] = _pack_file(original.file)
    elif include_original and packed["edited"]:
        packed["original"] = pack_source(original)
    if packed["edited"] or "file" not in packed or source.table.size <= MAX_EDITABLE_CELLS:
        packed["columns"] = pack_columns(source.table)
    return packed


def _get_directory_key(source: Source) -> str:
    return source.title + AS_TABLE if source.fingerprint.endswith(AS_TABLE) else source.title


def unpack_source(packed: dict[str, Any]) -> Source:
    """Stored cells take precedence over the file, in case a later release reads the file differently."""
    title, target = str(to_hashable(packed["title"])), str(to_hashable(packed["target"]))
    if "columns" not in packed:
        source = replace(_unpack_original(packed), title=title)
        if len(source.table) != packed["rows"] or target not in source.table:
            raise InputError(f"The table '{title}' no longer reads as it was saved. Open its own file.")
        return _apply_roles(source, target, packed)

    table = unpack_columns(packed["columns"], packed["rows"])
    if target not in table:
        raise KeyError(target)
    with suppress(InputError):
        source = _unpack_original(packed)
        if list(source.table) == list(table):
            source = _apply_roles(replace(source, title=title), target, packed)
            is_as_read = (
                not packed["edited"] and not source.is_public and are_tables_equal(source.table, table)
            )
            return source if is_as_read else source.with_edited_table(table)
    source = Source(title, table, target, {}, holds_baskets=packed.get("baskets") is True)
    return _apply_roles(source, target, packed)


def are_tables_equal(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Return whether `first` and `second` are equal, including category order, which breaks ties."""
    orders = (
        [list(column.cat.categories) for _, column in table.select_dtypes("category").items()]
        for table in (first, second)
    )
    return first.equals(second) and next(orders) == next(orders)


def _apply_roles(source: Source, target: str, packed: dict[str, Any]) -> Source:
    """Set the default target and the unused columns as they were stored, whatever today's defaults are."""
    names = [
        name for name in to_hashable(packed.get("left_out", list(source.left_out))) if name in source.table
    ]
    reasons = {name: source.left_out.get(name, "It was left out when it was saved.") for name in names}
    is_guessed = packed.get("target_guessed") is True
    return replace(source, target=target, left_out=reasons, is_target_guessed=is_guessed)


def _unpack_original(packed: dict[str, Any]) -> Source:
    if "dataset" in packed:
        return built_in_source(str(packed["dataset"]))
    if "original" in packed:
        return unpack_source(
            {name: value for name, value in packed["original"].items() if name != "original"}
        )
    if "file" not in packed:
        raise InputError("The setup file lacks one of its tables. Save it again.")
    return read_file_source(_unpack_file(packed["file"]))


def _pack_file(file: SourceFile) -> dict[str, Any]:
    return {
        "name": file.name,
        "options": _pack_options(file.options),
        "other_sheets": list(map(_pack_options, file.other_sheets)),
        "layout": file.layout,
        "pair": file.pair,
        "gzip_base64": compress(file.content),
    }


def _unpack_file(packed: dict[str, Any]) -> SourceFile:
    content = decompress(packed["gzip_base64"], limits.MAX_BYTES)
    limits.check_bytes(len(content), " once unpacked")
    return SourceFile(
        str(to_hashable(packed["name"])),
        content,
        _unpack_options(packed["options"]),
        packed["layout"],
        to_hashable(packed["pair"]),
        tuple(map(_unpack_options, packed.get("other_sheets", ()))),
    )


def _pack_options(options: ReadOptions) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if value is not None}


def _unpack_options(packed: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**{name: to_hashable(value) for name, value in packed.items()})
