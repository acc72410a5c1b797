"""A grid of instances, each of which can be opened in What-if."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.setup import Setup
from pages.widgets import session, site_map

MAX_VISIBLE_ROWS = 500
_OPEN_LABEL = "Open an instance in What-if"


def render_openable_instances(
    rows: pd.DataFrame,
    select_instance: Callable[[int], Setup],
    menu_container: DeltaGenerator,
    column_config: dict[str, Any],
    alt: str,
) -> None:
    """Draw `rows`, whose first columns are "Row" and "Open", and a menu of them in `menu_container`.

    `select_instance` returns the Setup whose instance is the row at a position. `column_config` and `alt`
    are those of `st.dataframe`.
    """
    button = st.column_config.ButtonColumn(key="opened row", type="tertiary", width=100, alignment="left")
    st.dataframe(
        rows.assign(Open=":material/tune: What-if"),
        height=min(300, 38 + 35 * len(rows)),
        hide_index=True,
        placeholder="missing",
        column_config=column_config | {"Open": button},
        alt=alt,
    )
    # The table's own buttons cannot be pressed from the keyboard.
    index_by_label = {f"Row {number}": index for index, number in enumerate(rows["Row"])}
    menu_options: dict[str, Any] = {"placeholder": _OPEN_LABEL, "label_visibility": "collapsed", "width": 250}
    selected_label = menu_container.selectbox(
        _OPEN_LABEL, index_by_label, None, key="row to open", **menu_options
    )
    click = st.session_state.get("opened row")
    index = click.row if click else index_by_label.get(selected_label or "")
    if index is not None and index < len(rows):
        session.set_setup(select_instance(index))
        st.switch_page(site_map.get_page("what-if"))
