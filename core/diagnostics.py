"""Diagnostics: what was dropped, merged or retyped, and what would make a score misleading.

To report something new, return a `Diagnostic` from one of the sources that `core.study.diagnostics` collects.
The pages, the report, the command line and the library then show it.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

# "warning": the user should act or verify. "info": data was dropped, merged or retyped.
# "hint": an observation that calls for nothing, which the pages with a score and the terminal leave out.
type Severity = Literal["warning", "info", "hint"]

_PACKAGE_DIRECTORY = str(Path(__file__).parent)


class DataWarning(UserWarning):
    """The category under which the library issues a diagnostic whose severity is "warning"."""


@dataclass(frozen=True)
class Diagnostic:
    """One finding about the data. `message` quotes users' text, so a page must escape it."""

    kind: str  # a stable identifier, such as "duplicates" or the kind of a reading's Note
    severity: Severity
    message: str
    columns: tuple[str, ...] = ()
    table: str | None = None  # the title of the second table that it concerns; None for the study's own
    detail: Any = field(default=None, compare=False, repr=False)  # the finding, from which a fix is derived

    @property
    def is_warning(self) -> bool:
        return self.severity == "warning"

    def __str__(self) -> str:
        return self.message if self.table is None else f"{self.table}: {self.message}"


def sort_diagnostics(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Remove repeats and sort by severity, warnings first. The order is otherwise unchanged."""
    ranks = {"warning": 0, "info": 1, "hint": 2}
    return tuple(sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: ranks[diagnostic.severity]))


def issue_warnings(diagnostics: Iterable[Diagnostic], category: type[DataWarning] = DataWarning) -> None:
    """Issue each warning, attributed to the first caller outside this package."""
    for diagnostic in diagnostics:
        if diagnostic.is_warning:
            warnings.warn(str(diagnostic), category, skip_file_prefixes=(_PACKAGE_DIRECTORY,))
