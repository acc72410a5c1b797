"""A search over subsets, step by step."""

import numpy as np
import plotly.graph_objects as go

from core.figures.markup import Html, join_html, row, table
from core.figures.selection.labels import (
    SELECTED_COLOUR,
    Numbers,
    build_attribute_label,
    build_score_bar,
    format_model_score,
    format_names,
)
from core.figures.style import NEUTRAL, create_axis, create_figure
from core.formatting import format_count, format_fixed
from core.selection.search import SearchResult, Subset, toggle_attribute
from core.selection.selector import Selection

MAX_CANDIDATES = 8  # rows of a step's table
MAX_POINTS = 1500  # of the chart


def get_search(selection: Selection) -> SearchResult:
    """Return the search of `selection`, which must come from CFS or the wrapper."""
    assert selection.search is not None
    return selection.search


def find_decisive_step(selection: Selection) -> int:
    """Return the index of the step that found the best subset, or 0 if no step improved on the start."""
    steps = get_search(selection).steps
    return max((index for index, step in enumerate(steps) if not step.stale_count), default=0)


def describe_selection(selection: Selection) -> str:
    """Return the headline for the subset of `selection`."""
    subject = "CFS" if selection.settings.method == "cfs" else "The wrapper"
    if not selection.indices:
        return f"{subject} selects no attribute: no subset that it tried is better than none."
    total = format_count(len(selection.names), "attribute")
    return f"{subject} selects {len(selection.indices):,} of {total}: {format_names(selection.selected)}."


def describe_step(selection: Selection, step_index: int) -> str:
    """Return sentences on what the step at `step_index` expands, and on what it finds."""
    steps = get_search(selection).steps
    step, measure = steps[step_index], _get_measure_name(selection)
    previous = steps[step_index - 1] if step_index else None
    is_backtracking = previous and len(set(previous.subset) ^ set(step.subset)) != 1
    sentences = [
        f"Step {step_index + 1} {'backtracks to' if is_backtracking else 'starts from'} "
        f"{_format_subset(selection, step.subset)} ({measure} {_format_merit(selection, step.merit)})."
    ]
    best = f"{_format_subset(selection, step.best_subset)} ({_format_merit(selection, step.best_merit)})"
    if not step.stale_count:
        sentences.append(f"The new best subset is {best}.")
    elif selection.settings.search == "greedy":
        sentences.append("No change improves it, so the search stops.")
    else:
        limit = selection.settings.max_stale
        sentences.append(f"Nothing beats {best}: {step.stale_count} of {limit} steps without gain.")
    return " ".join(sentences)


def describe_local_additions(selection: Selection) -> str:
    """Return a sentence on the locally predictive attributes of `selection`, or "" if it has none."""
    if not selection.locally_predictive:
        return ""
    names = format_names([selection.names[index] for index in selection.locally_predictive])
    return (
        f"After the search, CFS adds {names} as locally predictive: "
        "correlated with the target at least as much as with any selected attribute."
    )


def build_candidate_table(selection: Selection, step_index: int, numbers: Numbers) -> Html:
    """Return the best changes that the step at `step_index` tried, with their merits."""
    step = get_search(selection).steps[step_index]
    largest, rows = float(np.abs(step.merits).max(initial=0)) or 1.0, []
    for index in np.argsort(-step.merits, kind="stable")[:MAX_CANDIDATES]:
        attribute, merit = int(step.attributes[index]), float(step.merits[index])
        is_best = not step.stale_count and toggle_attribute(step.subset, attribute) == step.best_subset
        label = build_attribute_label(selection.names[attribute], numbers)
        bar = build_score_bar(
            _format_merit(selection, merit), abs(merit) / largest, is_best, "best" * is_best, True
        )
        rows.append(row(join_html(["− " if attribute in step.subset else "+ ", label]), bar))
    heading = (
        f"Change (best {len(rows)} of {len(step.merits):,})" if len(rows) < len(step.merits) else "Change"
    )
    return table([heading, _get_axis_title(selection)], rows, ".gm-selection")


def draw_search(selection: Selection, step_index: int) -> go.Figure:
    """Return the merit of the subsets that each step tried, and the best so far. `step_index` is marked."""
    steps = get_search(selection).steps
    tried = [np.abs(np.sort(step.merits)[::-1][: max(MAX_POINTS // len(steps), 1)]) for step in steps]
    step_numbers = np.arange(1, len(steps) + 1)
    is_accuracy = _get_measure_name(selection) == "accuracy"
    hover = f"Step %{{x}}: %{{y:{'.1%' if is_accuracy else '.4g'}}}<extra></extra>"
    traces = [
        {
            "name": "Subsets tried",
            "x": np.repeat(step_numbers, [len(merits) for merits in tried]),
            "y": np.concatenate(tried),
            "mode": "markers",
            "marker": {"color": NEUTRAL, "size": 7, "opacity": 0.7},
        },
        {
            "name": "Best so far",
            "x": step_numbers,
            "y": [abs(step.best_merit) for step in steps],
            "mode": "lines+markers",
            "line": {"color": SELECTED_COLOUR, "width": 3},
        },
    ]
    band = {
        "x0": step_index + 0.55,
        "x1": step_index + 1.45,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "layer": "below",
    }
    return create_figure(
        [trace | {"type": "scatter", "hovertemplate": hover} for trace in traces],
        xaxis=create_axis("Step", dtick=1 if len(steps) <= 15 else None, showgrid=False, zeroline=False),
        yaxis=create_axis(_get_axis_title(selection), tickformat=".1~%" if is_accuracy else ""),
        shapes=[{"type": "rect", "fillcolor": "rgba(136,136,136,0.16)", "line": {"width": 0}, **band}],
    )


def _get_measure_name(selection: Selection) -> str:
    if selection.settings.method == "cfs":
        return "merit"
    return "RMSE" if selection.is_numeric else "accuracy"


def _get_axis_title(selection: Selection) -> str:
    titles = {"merit": "Merit", "RMSE": "RMSE (inner folds)", "accuracy": "Accuracy (inner folds)"}
    return titles[_get_measure_name(selection)]


def _format_merit(selection: Selection, merit: float) -> str:
    if selection.settings.method == "cfs":
        return format_fixed(merit, 4)
    return format_model_score(merit, selection.is_numeric)


def _format_subset(selection: Selection, subset: Subset) -> str:
    return format_names([selection.names[index] for index in subset]) if subset else "the empty subset"
