from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

from core.data.reading import ReadOptions, read_file


@pytest.fixture(scope="session")
def read():
    def read_text(text, name="table.csv", **options):
        return read_file(text.encode() if isinstance(text, str) else text, name, ReadOptions(**options))

    return read_text


@pytest.fixture(scope="session")
def sample(read):
    return lambda name, **options: read(
        (Path(__file__).parent / "samples" / name).read_bytes(), name, **options
    )


@pytest.fixture(scope="session")
def cells():
    """A reading's columns as lists, with None for missing."""
    return lambda reading: reading.table.astype(object).where(reading.table.notna(), None).to_dict("list")


@pytest.fixture(scope="session")
def get_kinds():
    return lambda reading: {note.kind for note in reading.notes}


@pytest.fixture(scope="session")
def check_round_trip(read):
    """Check that a reading's resolved options give the same table again."""

    def check(content, reading, name="table.csv"):
        pd.testing.assert_frame_equal(read(content, name, **asdict(reading.options)).table, reading.table)

    return check


@pytest.fixture(scope="session")
def get_warnings():
    return lambda reading: [(note.kind, note.line) for note in reading.notes if note.doubtful]
