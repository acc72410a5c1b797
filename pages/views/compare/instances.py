"""The Instances section: errors, the instances in a confusion matrix cell, and disagreements."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.evaluation.metrics import NumericScores, Scores
from core.figures.compare.scores import describe_cell, render_confusion_matrix
from core.figures.markup import tag
from core.formatting import format_count
from core.prepare.dataframe_utils import make_unique_name
from core.setup import page_settings
from core.study.comparison import Entry
from core.study.error_analysis import (
    find_disagreements,
    get_row_numbers,
    select_row_as_instance,
    sort_by_confidence,
)
from core.study.evaluator import create_split_evaluator
from core.study.study import Study
from pages.views.compare.controls import select_entry
from pages.views.compare.scheduler import get_comparison
from pages.widgets import session
from pages.widgets.bound_widgets import (
    render_setting,
)
from pages.widgets.clickable import render_clickable_html
from pages.widgets.instance_table import MAX_VISIBLE_ROWS, render_openable_instances
from pages.widgets.text import render_note


def render_instances(study: Study) -> None:
    """Draw the selected model's test instances that match the selected filter, for `study`."""
    comparison = get_comparison(study)
    with st.container(horizontal=True):
        entry = select_entry(comparison)
        keys = comparison.view_keys
        other_entries: dict[tuple[str, ...], Entry] = {
            ("disagreement", keys[candidate.name]): candidate
            for candidate in comparison.all_entries
            if candidate is not entry
        }
        cells = {} if study.is_numeric else _list_confusion_cells(entry)
        labels: dict[tuple[str, ...], str] = {
            ("errors",): "Largest errors" if study.is_numeric else "Incorrectly classified",
            **{
                option: f"Where {other_entry.name} disagrees" for option, other_entry in other_entries.items()
            },
            **{option: describe_cell(*option[1:]) for option in cells},
        }
        selected = render_setting(
            st.selectbox,
            "Instances",
            page_settings.COMPARE_ROWS,
            options=list(labels),
            format_func=labels.get,
            width=380,
        )

    result, other_entry = entry.result, other_entries.get(selected)
    if selected in cells:
        actual, predicted = cells[selected]
        indices = sort_by_confidence(
            result.as_classification(), (result.actual == actual) & (result.predicted == predicted)
        )
    else:
        indices = find_disagreements(result, other_entry.result.predicted if other_entry else result.actual)
    visible_entries = [entry, other_entry] if other_entry else [entry]
    prediction_columns = {
        candidate.name: _decode_labels(candidate.result, candidate.result.predicted[indices])
        for candidate in visible_entries
    }
    if isinstance(result, NumericScores):
        render_instance_table(study, result, indices, prediction_columns, "largest difference first")
        return

    probability_header = f"{entry.name}'s probability" if other_entry else "Probability"
    prediction_columns[probability_header] = result.proba[indices].max(axis=1)
    correct_counts = (
        f"{candidate.name} is correct on {np.count_nonzero(~candidate.result.losses[indices]):,}"
        for candidate in visible_entries
    )
    render_instance_table(
        study,
        result,
        indices,
        prediction_columns,
        "most confident first" + (f"; {' and '.join(correct_counts)}" if other_entry else ""),
    )
    matrix = render_confusion_matrix(
        result.confusion.to_numpy(), result.classes, entry.name, keys[entry.name]
    )
    render_clickable_html(tag("div.gm-matrices", matrix), "matrix", open_cell)


def open_cell(model: str, actual: int, predicted: int) -> None:
    """Open this section on the cell at class indices (`actual`, `predicted`) of the view key `model`."""
    classes = session.get_study().classes
    if max(actual, predicted) < len(classes):
        setup = (
            session.get_setup()
            .with_setting(page_settings.SECTION.at("compare"), "rows")
            .with_setting(page_settings.COMPARE_MODEL, model)
        )
        session.set_setup(
            setup.with_setting(
                page_settings.COMPARE_ROWS, ("cell", str(classes[actual]), str(classes[predicted]))
            )
        )


def render_instance_table(
    study: Study, result: Any, indices: np.ndarray, prediction_columns: Mapping[str, Any], order: str = ""
) -> None:
    """Draw the predictions of `result` at `indices`, with their attribute values from `study`.

    `prediction_columns` maps a header to one value per index. `order` describes the sort order.
    """
    splits, visible_indices = result.splits, indices[:MAX_VISIBLE_ROWS]
    count = format_count(len(indices), "instance" if splits.n_repeats == 1 else "prediction")
    heading = st.container(horizontal=True, vertical_alignment="center")
    with heading:
        render_note(
            count,
            f", {order}" * bool(order),
            ".",
            f" The first {MAX_VISIBLE_ROWS} are shown." * (len(indices) > MAX_VISIBLE_ROWS),
        )
    if not len(indices):
        return
    rows = splits.rows[visible_indices]
    numbers = get_row_numbers(study, rows)
    columns = {
        "Row": numbers,
        "Open": "",
        **({"Repeat": splits.repeat_indices[visible_indices] + 1} if splits.n_repeats > 1 else {}),
        "Actual": _decode_labels(result, result.actual[visible_indices]),
        **{name: values[:MAX_VISIBLE_ROWS] for name, values in prediction_columns.items()},
    }
    for name, values in create_split_evaluator(study).testing.X.iloc[rows].items():
        columns[make_unique_name(str(name), columns)] = values.array
    column_config: dict[str, Any] = {
        name: st.column_config.NumberColumn(format="%.3f")
        for name, values in prediction_columns.items()
        if values.dtype.kind == "f"
    }
    render_openable_instances(
        pd.DataFrame(columns),
        lambda index: select_row_as_instance(study, int(rows[index])),
        heading,
        column_config,
        f"{count}, with the actual and the predicted {study.target_name}",
    )


def _list_confusion_cells(entry: Entry) -> dict[tuple[str, ...], tuple[int, int]]:
    result = entry.result.as_classification()
    classes = result.classes
    non_empty = np.argwhere(result.confusion.to_numpy()).tolist()
    return {
        ("cell", str(classes[actual]), str(classes[predicted])): (actual, predicted)
        for actual, predicted in non_empty
    }


def _decode_labels(result: Any, values: np.ndarray) -> Any:
    return pd.Categorical.from_codes(values, result.classes) if isinstance(result, Scores) else values
