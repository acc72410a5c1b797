"""JSON records as a grid of cells: an array of objects, one object a line, or an array in an object."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from core.data.reading.limits import check_shape
from core.data.reading.notes import Note
from core.data.reading.number_parsing import format_float
from core.data.reading.string_arrays import Grid, build_grid
from core.errors import InputError

_JSON_PREFIX = re.compile(rb'\s*+(\[\s*+\{\s*+["}]|\{\s*+"[^"\n]*+"\s*+:)')
_WHITESPACE = re.compile(r"\s*")


def is_json(content: bytes) -> bool:
    """Return whether `content` starts like a JSON object or an array of objects."""
    return bool(_JSON_PREFIX.match(content))


def read_json(content: bytes) -> Grid:
    """Parse the UTF-8 JSON `content` as a Grid, with the field names on line 0 and record n on line n."""
    notes: list[Note] = []
    nested: dict[str, None] = {}
    lists: dict[str, None] = {}
    try:
        records = _find_records(list(_decode_documents(content.decode())), notes)
        check_shape(len(records), 1)
        rows = [_flatten_record(record, "", nested, lists) for record in records]
        names = list(dict.fromkeys(chain.from_iterable(rows)))
        check_shape(len(rows), len(names))
        if not names:
            raise InputError(
                'The JSON file holds no records. Give a list such as [{"age": 21}, {"age": 34}].'
            )
        grid = build_grid(enumerate(chain([names], ([row.get(name, "") for name in names] for row in rows))))
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {error.lineno:,} is not valid JSON: {error.msg}, at column {error.colno:,}."
        ) from None
    except RecursionError:
        raise InputError("The JSON file is nested too deeply. Give a list of flat records.") from None
    except UnicodeError:
        raise InputError("The JSON file has an escape that is no Unicode character. Remove it.") from None
    notes += (
        Note(kind, columns=tuple(paths))
        for kind, paths in (("flattened", nested), ("json_lists", lists))
        if paths
    )
    return replace(grid, notes=tuple(notes))


def _decode_documents(text: str) -> Iterator[Any]:
    decoder, index = json.JSONDecoder(parse_int=str), 0
    while (index := _WHITESPACE.match(text, index).end()) < len(text):  # type: ignore[union-attr]
        document, index = decoder.raw_decode(text, index)
        yield document


def _find_records(documents: list[Any], notes: list[Note]) -> list[dict[str, Any]]:
    records = documents if len(documents) > 1 else documents[0]
    if isinstance(records, dict):
        records = _unwrap_records(records, notes)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f'Record {number:,} is not a JSON object. Give each as {{"name": value}}.')
    return list(records)


def _unwrap_records(document: dict[str, Any], notes: list[Note]) -> list[Any]:
    """The records in a top-level object: under a key, or in one of the layouts that pandas writes."""
    values = list(document.values())
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        if len(set(map(str, names))) < len(names) or any(len(row) != len(names) for row in rows):
            raise InputError(
                'In the JSON file, each row of "data" needs one value for each distinct name in "columns".'
            )
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    if candidates := dict(_find_record_lists(document, "")):
        path = max(candidates, key=lambda path: (path == "data", len(candidates[path])))
        if skipped := tuple(key for key in document if not f"{path}.".startswith(f"{key}.")):
            notes.append(Note("json_path", path, examples=skipped))
        return candidates[path]
    if all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) > 1:
            raise InputError(
                "The JSON file's columns differ in length. Give each a value, or null, for every row."
            )
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if all(isinstance(value, dict) for value in values):
        keys = list(dict.fromkeys(chain.from_iterable(values)))
        check_shape(max(len(keys), len(values)), min(len(keys), len(values)))
        if all(key.isdigit() for key in keys):  # by column, then by row number
            return [{name: column.get(key) for name, column in document.items()} for key in keys]
        return (
            values if all(map(str.isdigit, document)) else [{"key": key} | document[key] for key in document]
        )
    return [document]


def _find_record_lists(document: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _find_record_lists(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value


def _flatten_record(
    record: dict[str, Any], prefix: str, nested: dict[str, None], lists: dict[str, None]
) -> dict[str, str]:
    """Each field as text, by dotted path. Adds objects' paths to `nested`, and arrays' to `lists`."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            nested[prefix + key] = None
            cells |= _flatten_record(value, f"{prefix}{key}.", nested, lists)
        else:
            if isinstance(value, list):
                lists[prefix + key] = None
            cells[prefix + key] = _format_value(value)
    return cells


def _format_value(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case float():
            return format_float(value)
        case list():
            return ", ".join(map(_format_value, value))
    return json.dumps(value, ensure_ascii=False)
