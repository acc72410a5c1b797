"""Copies of one instance with other values in some columns."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from core.data.encoding import is_numeric
from core.errors import InputError
from core.evaluation.schema_alignment import convert_like

MAX_CANDIDATE_CATEGORIES = 200


def list_candidate_values(
    reference: pd.DataFrame, column: Hashable, n_points: int, max_categories: int = MAX_CANDIDATE_CATEGORIES
) -> pd.Index:
    """Return `n_points` evenly spaced values of `column` in `reference`, or its categories.

    Only the `max_categories` most frequent categories are returned.
    """
    if column not in reference:
        raise InputError(f"There is no attribute '{column}'. Choose one of the model's attributes.")
    values = reference[column]
    if isinstance(values.dtype, pd.CategoricalDtype) and len(values.dtype.categories) <= max_categories:
        return values.dtype.categories.rename(column)
    if not is_numeric(values):
        counts = values.value_counts(sort=False)
        frequent = np.sort(np.argsort(-counts.to_numpy(), kind="stable")[:max_categories])
        return pd.Index(counts.index[frequent].tolist(), name=column)
    non_missing = values.dropna().to_numpy(float)
    grid = np.linspace(non_missing.min(), non_missing.max(), n_points) if len(non_missing) else non_missing
    return pd.Index(
        np.unique(grid.round() if np.array_equal(non_missing, non_missing.round()) else grid), name=column
    )


def perturb_instance(
    case: pd.DataFrame, reference: pd.DataFrame, n_rows: int, changes: Mapping[Hashable, tuple[int, pd.Index]]
) -> pd.DataFrame:
    """Return `n_rows` copies of `case` in the dtypes of `reference`.

    `changes` maps a column to a start row and the values that it takes from that row onwards.
    """
    if len(case) == 0:
        raise InputError("case must be a DataFrame with one row; got no row.")
    if missing_names := [name for name in reference if name not in case]:
        raise InputError(f"case has no column '{missing_names[0]}'. Add it, even if it is empty.")
    columns = {}
    instance_values = dict(zip(case.columns, case.iloc[:1].to_numpy(object)[0], strict=True))
    for name, model_column in reference.items():
        value_indices, distinct = np.zeros(n_rows, np.intp), []
        if name in changes:
            start, values = changes[name]
            codes, uniques = values.factorize()
            value_indices[start : start + len(values)], distinct = 1 + codes, uniques.tolist()
        columns[name] = convert_like(model_column, [instance_values[name], *distinct]).take(value_indices)
    return pd.DataFrame(columns, copy=False)
