"""Finding the duplicate rows of a study."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from core.data.duplicates import Duplicates, find_copies, select_copies
from core.data.weights import drop_weights
from core.prepare.preparation import Preparation

MIN_DISTINCT_FRACTION = 0.9  # at or above which an unused column counts as an identifier


def find_source_copies(table: pd.DataFrame, columns: Collection[str], target: str) -> Duplicates | None:
    """Find the duplicate rows of `table`, given the attribute `columns` in use and the `target`.

    Rows that differ in an unused column are distinct instances, unless that column is an identifier.
    """
    table = drop_weights(table)
    unused = table.columns.difference([*columns, target])
    identifiers = [name for name in unused if table[name].nunique() >= MIN_DISTINCT_FRACTION * len(table)]
    return find_copies(table, target, identifiers)


def find_prepared_copies(
    preparation: Preparation, source_index: pd.Index, source_copies: Duplicates | None
) -> Duplicates | None:
    """Find the duplicates among the rows of `preparation` that are split into folds.

    `source_copies` are those of the source table, whose index is `source_index`. Rows that a step made equal,
    such as by binning, are not duplicates.
    """
    if any(
        len(stage.after.table) > len(stage.before.table) for stage in preparation.stages if not stage.in_fold
    ):
        return find_copies(
            pd.concat([drop_weights(preparation.X), preparation.y], axis=1), preparation.result.target
        )
    if source_copies is None:
        return None
    index = preparation.X.index  # a source's index is reset if it is not unique
    positions = source_index.get_indexer(index) if source_index.is_unique else np.asarray(index)
    return select_copies(source_copies, positions)
