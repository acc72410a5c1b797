"""A workspace in the setup file's format, split so that a large table is transferred only once.

The manifest holds the settings, and a table identifier in place of each table. Tables are encrypted, so that
a copy which outlives its browser tab cannot be read without that tab's key.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cryptography.fernet import Fernet, InvalidToken

from core.errors import InputError
from core.setup import Setup
from core.sharing.json_values import to_hashable, to_json
from core.sharing.serialisation import VERSION, to_fields
from core.sharing.setup_file import FORMAT, check_document, convert_format_errors, read_fields
from core.sharing.table_serialisation import pack_source, unpack_source
from core.study.source import MAX_UPLOADED_TABLES, Source
from core.study.workspace import Workspace

MAX_BACKUP_BYTES = 100 << 20  # of all tables, as `measure_backup_bytes` counts them
MAX_TABLE_COUNT = 4 * MAX_UPLOADED_TABLES  # uploaded and edited tables, and a pinned version of each


def create_key() -> str:
    """Return a new random encryption key."""
    return Fernet.generate_key().decode()


def measure_backup_bytes(source: Source) -> int:
    """Return the size of the table's file, or of its cells if it has no file."""
    return len(source.file.content) if source.file else source.table_bytes


def encrypt_table(source: Source, key: str) -> str:
    """Return `source`, including its original file, as a token encrypted with `key`."""
    return Fernet(key).encrypt(to_json(pack_source(source, include_original=True)).encode()).decode()


def decrypt_tables(tokens: Mapping[str, str], key: str) -> dict[str, Source]:
    """Return the tables by identifier, without those that are damaged or were not encrypted with `key`."""
    with convert_format_errors():
        cipher = Fernet(key)
    if len(tokens) > MAX_TABLE_COUNT:
        raise InputError(f"A backup holds at most {MAX_TABLE_COUNT} tables; got {len(tokens)}.")
    sources = {}
    for table_id, token in tokens.items():
        with suppress(InputError, InvalidToken), convert_format_errors():
            sources[table_id] = unpack_source(json.loads(cipher.decrypt(token)))
    return sources


def encode_manifest(manifest: Mapping[str, Any]) -> str:
    """Return ASCII JSON, in which an offset in characters equals the offset in bytes."""
    return json.dumps(json.loads(to_json(manifest)), separators=(",", ":"))


def write_manifest(workspace: Workspace, table_ids: Mapping[str, str]) -> dict[str, Any]:
    """`table_ids` maps a table's fingerprint to its identifier in the backup."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "setup": to_fields(workspace.setup),
        "earlier": [to_fields(setup) for setup in workspace.setups_by_dataset.values()],
        "tables": {key: table_ids[source.fingerprint] for key, source in workspace.tables.items()},
    }


def read_setups(manifest: Any, name: str) -> dict[str, Setup]:
    """Return the Setups that `manifest[name]` holds as fields, by identifier."""
    with convert_format_errors():
        return {key: read_fields(fields, manifest["version"]).setup for key, fields in manifest[name].items()}


def read_manifest(manifest: Any, sources: Mapping[str, Source]) -> tuple[Workspace, list[str]]:
    """Return the workspace, and the keys of its tables whose identifiers are not in `sources`."""
    with convert_format_errors():
        check_document(manifest)
        table_ids = {to_hashable(key): table_id for key, table_id in manifest["tables"].items()}
        tables = {key: sources[table_id] for key, table_id in table_ids.items() if table_id in sources}
        other_setups = [read_fields(fields, manifest["version"]).setup for fields in manifest["earlier"]]
        workspace = Workspace(
            read_fields(manifest["setup"], manifest["version"]).setup,
            frozendict(tables),
            frozendict({setup.dataset: setup for setup in other_setups}),
        )
    return workspace, [key for key in table_ids if key not in tables]
