"""Instance weights. They are a column of their table, so they follow their rows, but never an attribute."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.errors import InputError

WEIGHT_COLUMN = "(instance weight)"

type Weights = NDArray[np.float64]


def get_variable_names(table: pd.DataFrame) -> list[str]:
    """Return the names of the columns of `table` that can be an attribute or the target."""
    return [name for name in table.columns.tolist() if name != WEIGHT_COLUMN]


def get_weights(table: pd.DataFrame) -> Weights | None:
    """Return the weight column of `table`, or None. An empty cell is a weight of 1, as in ARFF."""
    if WEIGHT_COLUMN not in table.columns:
        return None
    cells = table[WEIGHT_COLUMN].to_numpy(na_value=np.nan)
    return validate_weights(np.where(pd.isna(cells), 1, cells), len(table), f"Column '{WEIGHT_COLUMN}'")


def drop_weights(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` without its weight column."""
    return table.drop(columns=WEIGHT_COLUMN) if WEIGHT_COLUMN in table.columns else table


def insert_weights(table: pd.DataFrame, weights: Any) -> pd.DataFrame:
    """Return `table` with `weights`, by position, as its first column, so that the target stays last."""
    if weights is None:
        return table
    weighted = table.copy(deep=False)
    weighted.insert(0, WEIGHT_COLUMN, np.asarray(weights, dtype=float))
    return weighted


def validate_weights(values: Any, row_count: int, name: str) -> Weights:
    """Return `values` as `row_count` finite, non-negative floats. `name` starts the error message."""
    try:
        weights = np.asarray(values, dtype=float)
    except TypeError, ValueError:
        raise InputError(f"{name} holds text. Give each row a numeric weight of 0 or more.") from None
    if weights.ndim == 0:
        weights = np.full(row_count, weights)
    if weights.shape != (row_count,):
        raise InputError(f"{name} has shape {weights.shape} for {row_count:,} rows. Give one weight per row.")
    if (is_invalid := ~(np.isfinite(weights) & (weights >= 0))).any():
        row = int(is_invalid.argmax())
        raise InputError(f"{name} is {weights[row]:g} in row {row + 1:,}. Use a finite weight of 0 or more.")
    return weights


def round_counts(counts: NDArray[Any]) -> NDArray[Any]:
    """Remove the rounding error from the weight sums `counts`, and cast them to integers if that is exact."""
    if counts.dtype.kind == "f" and (largest := counts.max(initial=0)) > 0:
        counts = counts.round(12 - int(np.log10(largest)))
    return counts.astype(np.int64) if are_integers(counts) and counts.sum() < 2**53 else counts


def are_integers(weights: Weights) -> bool:
    """Return whether all `weights` are integers."""
    return bool((weights == np.rint(weights)).all())
