"""A DataFrame as a scrollable grid."""

from typing import Any

import pandas as pd
import streamlit as st

ROW_HEIGHT, HEADER_HEIGHT = 28, 33  # pixels


def render_dataframe(rows: pd.DataFrame, max_height: int) -> None:
    """Draw `rows`, at most `max_height` pixels high. An integer index is displayed from 1."""
    visible_rows = rows.set_axis(rows.index + 1) if rows.index.dtype.kind == "i" else rows
    st.dataframe(
        visible_rows,
        height=min(max_height, ROW_HEIGHT * len(rows) + HEADER_HEIGHT + 5),
        **get_display_options(rows),
    )


def get_display_options(table: pd.DataFrame) -> dict[str, Any]:
    """Return the `st.dataframe` options that show missing values in `table` as ? and dates without a time.

    Streamlit's default for a missing value is None, which can also be a category.
    """
    dates = (values.dropna() for _, values in table.select_dtypes("datetime").items())
    date_columns = [values.name for values in dates if (values == values.dt.normalize()).all()]
    date_config = st.column_config.DatetimeColumn(format="YYYY-MM-DD")
    return {
        "placeholder": "?",
        "column_config": dict.fromkeys(date_columns, date_config),
        "row_height": ROW_HEIGHT,
    }
