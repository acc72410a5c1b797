"""Attribute selection as one library call."""

from typing import Any

from core.prepare.feature_selection import SelectColumns
from core.selection.selector import Selection


def select_attributes(X: Any, y: Any, method: str = "cfs", **settings: Any) -> Selection:
    """Select attributes on all rows. To evaluate a model on them, use the step "select_columns" instead.

    Parameters
    ----------
    X : DataFrame or array-like of shape (n_rows, n_columns)
        The attributes, which may be nominal and may have missing values.
    y : array-like of shape (n_rows,)
        The target. Rows whose target is missing are ignored.
    method : str, default="cfs"
        "cfs" or "wrapper" to search for a subset. "gain", "gain_ratio", "chi_square", "correlation",
        "relief", "uncertainty", "one_r" or "tree" to rank the attributes.
    **settings
        The step's other settings, such as `count=5`, `search="greedy"` or `classifier=core.J48()`.
    """
    return SelectColumns(method=method, **settings).fit(X, y).selection_
