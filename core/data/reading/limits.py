"""File size limits. Each is checked before the computation that it guards."""

from pathlib import Path

from core.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
# As many as a CSV file of MAX_BYTES can hold. Sparse and compressed formats could describe far more.
MAX_CELLS = 100_000_000
# Titles, comments and empty lines, which are not rows.
MAX_NON_DATA_LINES = 1_000


def read_bytes(path: Path) -> bytes:
    """Read the file at `path`, after checking its size. A pipe is read to one byte past MAX_BYTES."""
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def check_bytes(size: int, qualifier: str = "") -> None:
    """Raise InputError if `size` exceeds MAX_BYTES. `qualifier` follows the limit in the message."""
    if size > MAX_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_BYTES >> 20} MB{qualifier}. "
            "Keep fewer rows or columns."
        )


def check_shape(n_rows: int, n_columns: int, spare_rows: int = 0) -> None:
    """Raise InputError if `n_rows`, less `spare_rows`, or `n_columns` or their product exceeds its limit."""
    if n_columns > MAX_COLUMNS:
        raise InputError(f"The file has more than the limit of {MAX_COLUMNS:,} columns. Keep fewer.")
    if n_rows - spare_rows > MAX_ROWS:
        raise InputError(f"The file has more than the limit of {MAX_ROWS:,} rows. Keep a sample of them.")
    if n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"{n_rows:,} rows of {n_columns:,} columns are more than the limit of {MAX_CELLS:,} cells. "
            "Keep fewer rows or columns."
        )
