"""A step's columns before and after, and what it learned, as HTML."""

from numbers import Real

import numpy as np
import pandas as pd

from core.figures.markup import Html, join_html, row, table, tag
from core.formatting import format_count, format_number, truncate
from core.prepare.stage import Stage

MAX_ROWS = 60
MAX_COLUMNS = 20
MAX_NAMES = 40


def build_column_lists(stage: Stage) -> Html:
    """List the attributes before and after `stage`, marking those removed, added or renamed."""
    change = stage.change
    renamed = dict(change.columns_renamed)
    before_styles = dict.fromkeys(change.columns_removed, ".gm-removed") | dict.fromkeys(renamed, ".gm-new")
    after_styles = dict.fromkeys([*change.columns_added, *renamed.values()], ".gm-new")
    sides = (
        _build_chips("Before", stage.before.table, before_styles),
        _build_chips("After", stage.after.table, after_styles),
    )
    return tag("div.gm-sides", *sides)


def build_fitted_table(summary: pd.DataFrame) -> Html:
    """Return the first rows and columns of `summary`, a result of `Step.working`, as an HTML table."""
    visible = summary.iloc[:MAX_ROWS, :MAX_COLUMNS]
    rows = (
        row(
            " · ".join(map(_format_cell, key)) if isinstance(key, tuple) else _format_cell(key),
            *map(_format_cell, cells),
        )
        for key, *cells in visible.itertuples(name=None)
    )
    header = [" · ".join(str(name) for name in summary.index.names if name), *map(truncate, visible.columns)]
    full_size = f"{format_count(len(summary), 'row')} and {format_count(summary.shape[1], 'column')}"
    footer = tag("p.gm-note", f"This is the start of {full_size}.") if visible.shape != summary.shape else ""
    return join_html([table(header, rows, ".gm-learned"), footer])


def _build_chips(side: str, frame: pd.DataFrame, styles: dict[str, str]) -> Html:
    names = frame.columns
    chips = (tag("span.gm-chip" + styles.get(name, ""), truncate(name)) for name in names[:MAX_NAMES])
    overflow = f"and {len(names) - MAX_NAMES:,} more" if len(names) > MAX_NAMES else ""
    return tag(
        "div",
        tag("b", f"{side}: {format_count(len(names), 'attribute')}"),
        tag("div.gm-chips", *chips, overflow),
    )


def _format_cell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Real):
        return "" if np.isnan(float(value)) else format_number(float(value), 6)
    return truncate(value, 40)
