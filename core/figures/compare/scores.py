"""Models' scores side by side: a chart, a table and confusion matrices."""

import json
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from core.figures.compare.colours import get_comparison_colours
from core.figures.compare.derivation import render_cost_derivation, render_measure_derivation
from core.figures.compare.measures import (
    MEASURES,
    TOTAL_COST_TITLE,
    build_results_grid,
    format_measure,
    get_measures,
)
from core.figures.markup import Html, model_swatch, row, swatch, table, tag
from core.figures.style import create_figure, escape_plotly, get_class_colour
from core.formatting import format_count, format_number, format_quantity, truncate
from core.study.comparison import Comparison
from core.study.decision import get_cost_matrix

# Recall is omitted, because weighted recall equals accuracy.
_PLOTTED_MEASURES = ("accuracy", "precision", "f_measure", "roc_area", "kappa")
_PLOTTED_ERRORS = ("mean_absolute_error", "root_mean_squared_error")
MAX_CLASSES_SIDE_BY_SIDE = 20


def plot_measures(comparison: Comparison, height: int = 250) -> go.Figure:
    """Plot the main measures of `comparison` as grouped bars. `height` is in pixels."""
    is_numeric, colours, bars = comparison.study.is_numeric, get_comparison_colours(comparison), []
    plotted, heights = _PLOTTED_ERRORS if is_numeric else _PLOTTED_MEASURES, [0.0]
    for entry in comparison.all_entries:
        values = np.array([getattr(entry.result, measure) for measure in plotted])
        heights += np.nan_to_num(values).tolist()
        labels = [
            format_number(value) if is_numeric else f"{value:z.2f}".replace("0.", ".") for value in values
        ]
        bars.append(
            {
                "type": "bar",
                "name": escape_plotly(entry.name),
                "x": [get_measures(comparison)[measure] for measure in plotted],
                "y": values.tolist(),
                "marker": {"color": colours[entry.name]},
                "text": labels,
                "textposition": "outside",
                "cliponaxis": False,
                "constraintext": "outside",
                "textangle": 0,
                "textfont": {"size": 12},
                "hovertemplate": "%{x}: %{y:,.4~g}",
            }
        )
    uniform_text = {"minsize": 10, "mode": "hide"}  # hide labels that are too small to read
    y_range = [min(heights) * 1.3, 1.12 * (max(heights) or 1 if is_numeric else 1)]
    return create_figure(
        bars, height, barmode="group", bargap=0.18, yaxis={"range": y_range}, uniformtext=uniform_text
    )


def render_grid(grid: Sequence[Sequence[str]], colours: Mapping[str, str]) -> Html:
    """Render `grid`, whose first column holds model names, with a swatch from `colours` for each."""
    header, *rows = grid
    return table(header, (row(model_swatch(colours, name), *cells) for name, *cells in rows))


def render_measures_table(comparison: Comparison) -> Html:
    """Render the results grid of `comparison` as a static table."""
    return render_grid(build_results_grid(comparison), get_comparison_colours(comparison))


def render_expandable_measures_table(comparison: Comparison, expanded: object) -> Html:
    """Render the results grid of `comparison` with each value as a button that sends [model, measure].

    `expanded` is the (model, measure) pair whose calculation is displayed beneath its row, or None.
    """
    (header, *grid), colours = build_results_grid(comparison), get_comparison_colours(comparison)
    measures, rows = {title: measure for measure, title in get_measures(comparison).items()}, []
    measures[TOTAL_COST_TITLE], matrix = "total_cost", get_cost_matrix(comparison)
    for entry, (name, *values) in zip(comparison.all_entries, grid, strict=True):
        cells, detail_rows = [], []
        for title, text in zip(header[1:], values, strict=True):
            if measure := measures.get(title):
                key = comparison.view_keys[name]
                payload, is_open = json.dumps([key, measure]), expanded == (key, measure)
                text = tag("button", text, data_pick=payload, aria_expanded=json.dumps(is_open))
                if is_open:
                    calculation = (
                        render_cost_derivation(entry.result.as_classification(), matrix.to_array(len(matrix)))
                        if matrix and title == TOTAL_COST_TITLE
                        else render_measure_derivation(measure, entry.result, comparison.baseline.result)
                    )
                    detail_rows.append(tag("tr", tag("td", calculation, colspan=len(header))))
            cells.append(text)
        rows += [row(model_swatch(colours, name), *cells), *detail_rows]
    return table(header, rows, ".gm-measures")


def render_class_table(comparison: Comparison) -> Html:
    """Render precision, recall, F-measure and ROC area for each class and model in `comparison`."""
    measures, colours = ("precision", "recall", "f_measure", "roc_area"), get_comparison_colours(comparison)
    values = {
        entry.name: [entry.result.as_classification().per_class(measure) for measure in measures]
        for entry in comparison.all_entries
    }
    rows = (
        row(
            swatch(get_class_colour(label), name),
            model_swatch(colours, model),
            *(
                format_measure(measure, column[label])
                for measure, column in zip(measures, columns, strict=True)
            ),
        )
        for label, name in enumerate(comparison.baseline.result.as_classification().classes)
        for model, columns in values.items()
    )
    return table(["Class", "Model", *(MEASURES[measure] for measure in measures)], rows, ".gm-left")


def render_confusion_matrices(comparison: Comparison, with_buttons: bool = True) -> Html:
    """Render each model's matrix, or only the best model's beyond MAX_CLASSES_SIDE_BY_SIDE classes.

    With `with_buttons`, non-empty cells are clickable.
    """
    colours, classes = (
        get_comparison_colours(comparison),
        comparison.baseline.result.as_classification().classes,
    )
    entries = comparison.all_entries if len(classes) <= MAX_CLASSES_SIDE_BY_SIDE else comparison.ranked[:1]
    matrices = (
        render_confusion_matrix(
            entry.result.as_classification().confusion.to_numpy(),
            classes,
            model_swatch(colours, entry.name),
            comparison.view_keys[entry.name] * with_buttons,
        )
        for entry in entries
    )
    return tag("div.gm-matrices", *matrices)


def render_confusion_matrix(
    counts: np.ndarray, classes: Sequence[Hashable], title: object, model: str
) -> Html:
    """Render `counts`, indexed [actual, predicted] in the order of `classes`, under `title`.

    A cell is shaded by its fraction of the actual class: green on the diagonal, orange elsewhere.
    Unless `model` is empty, a non-empty cell is a button that sends [model, actual, predicted].
    """
    rows = []
    for actual, row_counts in enumerate(counts.tolist()):
        cells, total = [], sum(row_counts)
        for predicted, count in enumerate(row_counts):
            if not count:
                cells.append(Html("<td>0</td>"))
                continue
            colour = "0 158 115" if predicted == actual else "213 94 0"
            tooltip = (
                f"{format_count(count, 'instance')}: {describe_cell(classes[actual], classes[predicted])}"
            )
            button = tag(
                "button",
                format_quantity(count),
                data_pick=json.dumps([model, actual, predicted]),
                title=tooltip,
            )
            cells.append(
                tag(
                    "td",
                    button if model else format_quantity(count),
                    style=f"background:rgb({colour} / {0.08 + 0.45 * count / total:.2f})",
                )
            )
        rows.append(tag("tr", tag("th", truncate(classes[actual]), scope="row"), *cells))
    names = [tag("span", truncate(name, 16 if len(rows) < 6 else 6), title=name) for name in classes]
    corner = tag("small.gm-muted", "actual ↓  predicted →")
    return tag("div", tag("b", title), table([corner, *names], rows, ".gm-matrix"))


def describe_cell(actual: Hashable, predicted: Hashable) -> str:
    """Describe the confusion matrix cell for the class names `actual` and `predicted`."""
    return f"{actual}, predicted as {predicted}"
