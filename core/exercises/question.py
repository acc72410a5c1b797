"""The base class of the four kinds of question."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd

from core.exercises.grading import Part


@dataclass(frozen=True, eq=False)
class Question:
    table: pd.DataFrame  # all that the student is given; its index holds the rows' indices in the pool
    parts: tuple[Part, ...]

    @property
    def target(self) -> str:
        return str(self.table.columns[-1])

    @property
    def deduplication_key(self) -> Hashable:
        """Questions with the same row count and the same answers count as duplicates."""
        return len(self.table), tuple(sorted(round(part.right, 9) for part in self.parts))
