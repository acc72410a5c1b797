"""The sidebar's list of attributes: a checkbox for each, numbered from 1 in the file's order, as in Weka.

The browser builds the list, so a run sends only the names, and the indices of those that are left out.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from core.data.weights import get_variable_names
from core.study.cache import cached
from core.study.study import Study
from pages.widgets import session

_KEY = "attributes"
_LAST_REQUEST = "attribute request"
_SOURCES: dict[str, Any] = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text(encoding="utf-8") for kind in ("css", "js")
}


def render_attribute_list(study: Study) -> None:
    """Draw the attributes of the source of `study`, with those in use checked."""
    data = _describe_attributes(study) | {"request": st.session_state.get(_LAST_REQUEST)}
    component = st.components.v2.component("attribute_list", **_SOURCES)
    component(key=_KEY, data=data, on_selection_change=_apply_selection)


@cached
def _describe_attributes(study: Study) -> dict[str, Any]:
    names = get_variable_names(study.source.table)
    used_names = {*study.columns, *study.target_columns}
    return {
        "table": study.source.fingerprint,
        "names": names,
        "target": names.index(study.target) if study.has_target else None,
        "leftOut": [index for index, name in enumerate(names) if name not in used_names],
    }


def _apply_selection() -> None:
    """Store the browser's selection, unless it was made for another table."""
    source = session.get_source()
    match st.session_state[_KEY].selection:
        case {"request": str(request), "table": source.fingerprint, "leftOut": list(indices)}:
            st.session_state[_LAST_REQUEST] = request
            index_set = {index for index in indices if isinstance(index, int)}
            names = (
                name for index, name in enumerate(get_variable_names(source.table)) if index in index_set
            )
            session.set_setup(replace(session.get_setup(), left_out=tuple(names)))
