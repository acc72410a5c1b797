"""Whether two preparations define the same problem, so that their scores are comparable."""

from typing import Literal

import pandas as pd

from core.data.target_detection import is_quantity

Mismatch = Literal["rows", "target"]


def find_mismatches(old: pd.Series, new: pd.Series) -> tuple[Mismatch, ...]:
    """Return what differs between the targets `old` and `new`, which are indexed by row.

    Renaming the classes is not a difference.
    """
    old, new = old.dropna(), new.dropna()
    shared = old.index.intersection(new.index)
    differences: list[Mismatch] = [] if old.index.equals(new.index) else ["rows"]
    old_shared, new_shared = old.loc[shared], new.loc[shared]
    if is_quantity(old) or is_quantity(new):
        is_same = old_shared.equals(new_shared)
    else:
        is_same = (pd.factorize(old_shared)[0] == pd.factorize(new_shared)[0]).all()
    return tuple(differences if is_same else [*differences, "target"])
