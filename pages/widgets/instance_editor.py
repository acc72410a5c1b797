"""The editor of the instance that pages explain."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from core.errors import InputError
from core.setup import Setup, page_settings
from core.study.cache import cached
from core.study.instance import Instance, get_instance, get_max_magnitude
from core.study.study import Study
from pages.widgets.bound_widgets import bind_widget, paginate
from pages.widgets.text import escape_markdown

MAX_FIELDS = 20
MAX_OPTIONS = 1000  # a longer menu would slow every click; other categories can still be typed
FIELD_HEIGHT, LABEL_HEIGHT = 38, 18  # pixels
MAX_INLINE_WORD_LENGTH = 9  # that fits beside a field; with a longer one, the names go above
MISSING_OPTION = "(missing)"

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def render_instance_editor(study: Study, height: int = 430) -> Instance:
    """Draw the editor and return the instance. The fields scroll beyond `height` pixels."""
    instance, table = get_instance(study), study.encoded_dataset.table
    st.html(f"<style>{_STYLE}</style>")
    with st.container(key="case-editor"):
        bind_widget(
            st.number_input,
            "Pick a row",
            "case.row",
            instance.row,
            lambda setup, row: replace(setup, case_row=row, case=()) if row else setup,
            min_value=1,
            max_value=table.n_rows,
            value=None,
            placeholder="Custom",
            help="Or enter an instance below. A cleared number is missing. Every page shows this instance.",
        )
        steps = _compute_steps(study)
        indices = paginate(range(len(table.columns)), MAX_FIELDS, page_settings.CASE_OFFSET)
        words = (word for index in indices for word in table.columns[index].name.split())
        is_stacked = max(map(len, words), default=0) > MAX_INLINE_WORD_LENGTH
        needs_scrolling = (FIELD_HEIGHT + LABEL_HEIGHT * is_stacked) * len(indices) > height
        key = "case-fields-stacked" if is_stacked else "case-fields"
        with st.container(height=height if needs_scrolling else "content", border=False, key=key):
            for index in indices:
                name, categories = table.columns[index].name, table.columns[index].categories
                key, value = f"case {study.source.fingerprint} {name}", instance.values[name]
                if categories is None:
                    _render_numeric_field(
                        name, f"{key} number", value, steps[index], get_max_magnitude(table, index)
                    )
                else:
                    _render_nominal_field(name, key, value, categories)
    return instance


def _render_numeric_field(
    name: str, key: str, value: float | None, step: float, max_magnitude: float
) -> None:
    def edit(setup: Setup, new_value: float | None) -> Setup:
        if new_value is not None and abs(new_value) > max_magnitude:
            raise InputError(
                f"{new_value:g} is too far beyond the values of '{name}'. Stay within ±{max_magnitude:.3g}."
            )
        return setup.with_case({name: new_value})

    options = {"placeholder": "missing", "value": None, "step": step, "format": "%g"}
    bind_widget(st.number_input, escape_markdown(name), key, value, edit, **options)


def _render_nominal_field(name: str, key: str, value: Any, categories: tuple[Any, ...]) -> None:
    """Draw a menu of `categories`. Missing is an option, because Escape would empty a clearable menu."""

    def edit(setup: Setup, new_value: Any) -> Setup:
        is_user_entered = new_value is not None and new_value not in categories
        return setup.with_case(
            {name: _parse_category(name, new_value, categories) if is_user_entered else new_value}
        )

    menu = [*dict.fromkeys([*categories[:MAX_OPTIONS], value, None])]
    options = {
        "options": menu,
        "format_func": lambda option: MISSING_OPTION if option is None else str(option),
        "placeholder": "missing",
        "accept_new_options": len(menu) <= len(categories),
    }
    bind_widget(st.selectbox, escape_markdown(name), key, value, edit, **options)


def _parse_category(name: str, text: str, categories: tuple[Any, ...]) -> Any:
    for category in categories:
        if str(category) == text.strip():
            return category
    raise InputError(f"'{name}' has no value '{text}'. Type it as the table does, or choose missing.")


@cached
def _compute_steps(study: Study) -> list[float]:
    """For each attribute, a round step of a tenth to a hundredth of the range."""
    steps, table = [], study.encoded_dataset.table
    for index in range(len(table.columns)):
        values = table.get_code_values(index)
        spread = values[-1] / 10 - values[0] / 10 if len(values) else 0
        step = float(10 ** np.floor(np.log10(min(spread, 1e15)))) if spread else 1.0
        steps.append(max(step, 1.0) if (values % 1 == 0).all() else step)
    return steps
