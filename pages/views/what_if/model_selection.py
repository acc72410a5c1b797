"""Adding, removing and setting the models. The Compare page has the same list."""

import streamlit as st

from core.errors import InputError
from core.models.catalogue import get_menu_labels
from core.setup import Setup, list_comparable_kinds, page_settings
from core.study.comparison import get_view_keys, index_by_label
from core.study.study import Study
from pages.widgets import session
from pages.widgets.bound_widgets import (
    bind_widget,
    render_lazy_popover,
    render_model_controls,
    render_setting,
)
from pages.widgets.model_settings import render_inactive_note


def render_model_menu(study: Study) -> None:
    """Draw the menu that adds, removes and configures the compared models of `study`."""
    numeric = study.is_numeric
    session.amend_setup(setup := study.setup.with_default_comparison(numeric))
    compared = setup.get_compared_models(numeric)
    menu = render_lazy_popover(
        f"Models: {len(compared)}", "what-if models", icon=":material/tune:", width="stretch"
    )
    if menu is None:
        return

    def with_kinds(setup: Setup, kinds: list[str]) -> Setup:
        if not kinds:
            raise InputError("At least one model is needed. Add another before removing this one.")
        if not set(kinds) <= set(list_comparable_kinds(numeric)):
            raise InputError("ZeroR is the baseline, so it is always included.")
        for index, model in reversed(setup.get_compared_models(numeric).items()):
            if model.kind not in kinds:
                setup = setup.without_compared_model(index)
        present = {model.kind for model in setup.get_compared_models(numeric).values()}
        for kind in kinds:
            if kind not in present:
                setup = setup.with_compared_model(setup.model(kind))
        return setup

    with menu:
        titles = get_menu_labels(numeric)
        selected_kinds = list(dict.fromkeys(model.kind for model in compared.values()))
        options = {"options": list(titles), "format_func": titles.get, "width": 380}
        bind_widget(st.multiselect, "Compared models", "what-if kinds", selected_kinds, with_kinds, **options)
        keys = get_view_keys(models := list(compared.values()))
        labels = dict(zip(keys, index_by_label(models), strict=True))
        key = render_setting(
            st.selectbox, "Settings of", page_settings.WHAT_IF_MODEL, options=keys, format_func=labels.get
        )
        index = list(compared)[keys.index(key)]
        render_model_controls(compared[index], index=index)
        render_inactive_note(compared[index])
