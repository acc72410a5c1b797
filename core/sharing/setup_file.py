"""The setup file: the fields of a link, plus uploaded and edited tables."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from core.data.reading.limits import MAX_BYTES
from core.errors import InputError
from core.prepare.dataframe_utils import make_unique_name
from core.setup import Setup, StepSetup
from core.sharing import v1, v2
from core.sharing.json_values import to_hashable, to_json
from core.sharing.serialisation import VERSION, DecodedSetup, from_fields, to_fields
from core.sharing.table_serialisation import are_tables_equal, pack_source, unpack_source
from core.study.second_tables import read_tables_as_used
from core.study.source import MAX_UPLOADED_TABLES, UPLOAD_PREFIX, Source

FORMAT = "glassmine-setup"
MAX_SETTINGS = 5_000
MAX_SETTINGS_BYTES = 2**20
MAX_JSON_VALUES = 3_000_000  # parsed, each takes far more memory than its few bytes in the file

_WRONG_FORMAT_MESSAGE = "This is not a GlassMine setup file. To open a table, use 'Open your own data'."


@dataclass(frozen=True)
class SetupFile:
    """The content of a setup file: its decoded Setup, its `tables` by key, and the `page` it was saved on."""

    shared: DecodedSetup
    tables: dict[str, Source]
    page: str

    def merge_tables(self, open_tables: Mapping[str, Source]) -> tuple[dict[str, Source], list[str]]:
        """Return the file's tables merged with `open_tables`, and a notice for each one that was renamed."""
        tables, notices = dict(self.tables), []
        for key, source in open_tables.items():
            if key in self.tables and are_tables_equal(self.tables[key].table, source.table):
                continue
            is_edit_of_its_dataset = key == self.shared.setup.dataset and not key.startswith(UPLOAD_PREFIX)
            if key in self.tables or is_edit_of_its_dataset:
                title = make_unique_name(
                    f"{source.title} (earlier)",
                    {table_key.removeprefix(UPLOAD_PREFIX) for table_key in (*tables, *open_tables)},
                )
                notices.append(f"Your own {source.title} is now called {title}.")
                tables[UPLOAD_PREFIX + title] = Source(
                    title, source.table, source.target, source.left_out, holds_baskets=source.holds_baskets
                )
            else:
                tables[key] = source
        if sum(key.startswith(UPLOAD_PREFIX) for key in tables) > MAX_UPLOADED_TABLES:
            raise InputError(
                f"With its tables, over {MAX_UPLOADED_TABLES} would be open. Close some on the Data page."
            )
        return tables, notices


def write_setup_file(
    setup: Setup, tables: Mapping[str, Source], page: str = "", other_setups: Iterable[Setup] = ()
) -> bytes:
    """Return a setup file with `setup`, `tables` as displayed, the current `page` and `other_setups`.

    Raises InputError if the result would exceed the limits of `read_setup_file`.
    """
    other_setups = list(other_setups)
    tables = read_tables_as_used(tables, [*other_setups, setup])
    fields = to_fields(setup, other_setups)
    _check_settings(fields)
    header = to_json({"format": FORMAT, "version": VERSION, "page": page, "setup": fields}, indent=2)
    # The settings are indented for readability, and the tables are compact.
    packed = to_json({key: pack_source(source) for key, source in tables.items()})
    content = (header.removesuffix("\n}") + f',\n  "tables": {packed}\n}}\n').encode()
    _check_size(content)
    return content


def is_setup_file(content: bytes) -> bool:
    """Return whether `content` starts as a setup file does."""
    return re.search(rf'"format":\s*"{FORMAT}"'.encode(), content[:200]) is not None


def read_setup_file(content: bytes) -> SetupFile:
    """Parse `content`. An invalid setting is dropped and reported; an invalid table raises InputError."""
    _check_size(content)
    try:
        document = json.loads(content)
    except ValueError, RecursionError:
        has_format_marker = is_setup_file(content)
        raise InputError(
            "The setup file is damaged or cut short. Save it again."
            if has_format_marker
            else _WRONG_FORMAT_MESSAGE
        ) from None
    with convert_format_errors():
        check_document(document)
        return _parse_document(document)


def read_fields(fields: Mapping[str, Any], version: int) -> DecodedSetup:
    """Read the `fields` of a document of format `version`."""
    readers = {v1.VERSION: v1.read_fields, v2.VERSION: v2.read_fields}
    return readers[version](fields) if version in readers else from_fields(fields)


def check_document(document: Any) -> None:
    """Raise InputError unless `document` has this format and version, and is within its limits."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(_WRONG_FORMAT_MESSAGE)
    if document.get("version") not in (v1.VERSION, v2.VERSION, VERSION):
        raise InputError(
            f"The file is not of version 1 to {VERSION}, which this release opens. Update GlassMine."
        )
    _check_settings(document["setup"])
    if (
        len(document.get("tables", {})) > 2 * MAX_UPLOADED_TABLES
    ):  # edited datasets count in addition to uploads
        raise InputError(
            "The setup file holds more tables than can be open at once. Close some, and save it."
        )


@contextmanager
def convert_format_errors() -> Iterator[None]:
    """Convert the exceptions that a malformed document causes into one InputError."""
    try:
        yield
    except InputError:
        raise
    except LookupError, TypeError, ValueError, AttributeError, OverflowError, OSError, EOFError, zlib.error:
        raise InputError("The setup file is damaged. Save it again.") from None


def _parse_document(document: dict[str, Any]) -> SetupFile:
    fields, packed = document["setup"], document.get("tables", {})
    tables = {to_hashable(key): unpack_source(table) for key, table in packed.items()}
    decoded = read_fields(fields, document["version"])
    decoded.setup = _migrate_table_names(decoded.setup, tables)
    decoded.setups_by_dataset = {
        key: _migrate_table_names(setup, tables) for key, setup in decoded.setups_by_dataset.items()
    }
    page = str(document.get("page", ""))
    return SetupFile(decoded, tables, decoded.moved_pages.get(page, page))


def _migrate_table_names(setup: Setup, tables: Mapping[str, Source]) -> Setup:
    """A stored step can refer to an edited table by its title, "NAME (edited)". Steps use the name."""
    names = {source.title: source.name for source in tables.values()}

    def migrate_step(step: StepSetup) -> StepSetup:
        title = dict(step.settings).get("table")
        return step.with_settings(table=names[title]) if title in names else step

    return replace(setup, steps=tuple(map(migrate_step, setup.steps)))


def _check_settings(fields: Mapping[str, Any]) -> None:
    if len(fields) > MAX_SETTINGS or len(to_json(fields)) > MAX_SETTINGS_BYTES:
        raise InputError(
            f"The setup is over the limit of {MAX_SETTINGS:,} settings or 1 MB. Remove some steps."
        )


def _check_size(content: bytes) -> None:
    if len(content) > MAX_BYTES or sum(map(content.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise InputError(
            f"The setup file is over the limit of {MAX_BYTES >> 20} MB or {MAX_JSON_VALUES:,} values. "
            "Close a table that it does not need, and save it again."
        )
