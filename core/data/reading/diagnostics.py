"""Reading notes as diagnostics, and their storage in the DataFrame that `read_table` returns."""

import json
from collections.abc import Iterable, Sequence

import pandas as pd

from core.data.reading.notes import Note
from core.diagnostics import Diagnostic

_ATTRS_KEY = "glassmine_diagnostics"


def convert_notes(notes: Iterable[Note]) -> list[Diagnostic]:
    """Convert each of `notes` to a Diagnostic with the severity "warning" or "info"."""
    return [
        Diagnostic(
            note.kind,
            "warning" if note.doubtful else "info",
            note.sentence,
            note.columns or (() if note.column is None else (note.column,)),
            detail=note,
        )
        for note in notes
    ]


def attach_diagnostics(table: pd.DataFrame, diagnostics: Sequence[Diagnostic]) -> None:
    """Store `diagnostics` in `table.attrs`, as one JSON string because pandas deep-copies `attrs` often."""
    if diagnostics:
        records = [
            [diagnostic.kind, diagnostic.severity, diagnostic.message, diagnostic.columns]
            for diagnostic in diagnostics
        ]
        table.attrs[_ATTRS_KEY] = json.dumps(records)


def get_attached_diagnostics(table: pd.DataFrame) -> list[Diagnostic]:
    """Return the diagnostics that `read_table` attached to `table`, or to the table it derives from."""
    records = json.loads(table.attrs.get(_ATTRS_KEY, "[]"))
    return [
        Diagnostic(kind, severity, message, tuple(columns)) for kind, severity, message, columns in records
    ]
