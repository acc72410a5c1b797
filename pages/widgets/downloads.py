"""Download buttons. A file is generated only when its button is clicked."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.export.tables import to_arff, to_csv, to_excel
from pages.widgets.text import escape_markdown

MAX_VISIBLE_CELLS = 200_000  # of a table on the page; its download has them all


def render_download_button(
    label: str, name: str, content: Callable[[], str | bytes], is_main: bool = False
) -> None:
    """Draw a button that saves `content()` as the file `name`. `is_main` makes it a primary button."""
    st.download_button(
        escape_markdown(label),
        content,
        name,
        key=f"download {name}",
        on_click="ignore",
        type="primary" if is_main else "secondary",
        icon=":material/download:",
    )


def render_table_downloads(table: pd.DataFrame, name: str) -> None:
    """Draw CSV, ARFF and Excel buttons for `table`. `name` is the file name without its extension."""
    render_download_button("CSV", f"{name}.csv", partial(to_csv, table))
    render_download_button("ARFF", f"{name}.arff", partial(to_arff, table, name))
    render_download_button("Excel", f"{name}.xlsx", partial(to_excel, table))
