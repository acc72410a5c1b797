"""The server's dataset directory. An untrusted name is looked up in its listing, never joined to a path."""

import os
from pathlib import Path

from core.data.reading import FILE_TYPES, limits
from core.errors import InputError

ENVIRONMENT_VARIABLE = "GLASSMINE_DATASETS"

_EXTENSIONS = tuple(f".{extension}" for extension in (*FILE_TYPES, "basket"))
_HIDDEN_PREFIXES = (".", "~$")  # the second is Excel's lock on an open workbook


def list_file_names() -> list[str]:
    """Return the sorted dataset names. Not cached, so that files can be added while the server runs."""
    return sorted(_scan_directory(), key=str.casefold)


def get_file_signature(name: str) -> str:
    """Return a string that changes whenever the file `name` does, even if its mtime is preserved."""
    try:
        status = _resolve_path(name).stat()
    except OSError as error:
        raise _create_read_error(error) from None
    return f"{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def read_content(name: str) -> bytes:
    """Return the bytes of the file `name`. Raises InputError if it is unreadable or too large."""
    try:
        return limits.read_bytes(_resolve_path(name))
    except OSError as error:
        raise _create_read_error(error) from None


def _scan_directory() -> dict[str, Path]:
    if not (directory := os.environ.get(ENVIRONMENT_VARIABLE)):
        return {}
    try:
        with os.scandir(Path(directory).expanduser()) as entries:
            return {
                entry.name: Path(entry)
                for entry in entries
                if _is_dataset_name(entry.name) and entry.is_file()
            }
    except OSError:  # for example, an unmounted drive
        return {}


def _is_dataset_name(name: str) -> bool:
    """Return whether the file `name` is listed. With a colon, it could collide with an upload's key."""
    is_valid_key = ":" not in name and name.encode(errors="replace").decode() == name
    return is_valid_key and name.lower().endswith(_EXTENSIONS) and not name.startswith(_HIDDEN_PREFIXES)


def _resolve_path(name: str) -> Path:
    if (path := _scan_directory().get(name)) is None:
        raise InputError(f"The dataset '{name[:60]}' is not here. Pick one in the sidebar.")
    return path


def _create_read_error(error: OSError) -> InputError:
    """Convert `error` to an InputError that does not disclose the server's path."""
    return InputError(f"The server cannot read the file: {error.strerror}. Tell whoever runs it.")
