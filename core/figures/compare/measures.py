"""The evaluation measures of a comparison, and the results grid that every output format shares."""

from math import isnan
from typing import Any

from core.evaluation.metrics import compute_relative_error
from core.figures.inflation import format_weka_score, name_weka_splits
from core.formatting import (
    UNDEFINED,
    format_duration,
    format_exact,
    format_number,
    format_percent,
    format_quantity,
)
from core.study.comparison import Comparison
from core.study.decision import get_cost_matrix

MEASURES = {
    "accuracy": "Accuracy",
    "error_rate": "Error rate",
    "precision": "Precision",
    "recall": "Recall",
    "f_measure": "F-measure",
    "roc_area": "ROC area",
    "kappa": "Kappa",
    "mean_absolute_error": "MAE",
    "root_mean_squared_error": "RMSE",
}
NUMERIC_MEASURES = {
    "mean_absolute_error": "MAE",
    "root_mean_squared_error": "RMSE",
    "relative_absolute_error": "Relative MAE",
    "root_relative_squared_error": "Relative RMSE",
    "correlation": "Correlation",
}
TOTAL_COST_TITLE = "Total cost"
RELATIVE_TO = {
    "relative_absolute_error": "mean_absolute_error",
    "root_relative_squared_error": "root_mean_squared_error",
}


def get_measures(comparison: Comparison) -> dict[str, str]:
    """Return the title, by name, of each measure that applies to the target of `comparison`."""
    return NUMERIC_MEASURES if comparison.study.is_numeric else MEASURES


def compute_measure(measure: str, scores: Any, baseline: Any) -> float:
    """Return `measure` from `scores`. A relative error is divided by the error of `baseline`."""
    if measure in RELATIVE_TO:
        return compute_relative_error(RELATIVE_TO[measure], scores, baseline)
    return getattr(scores, measure)


def format_measure(measure: str, value: float, is_numeric: bool = False) -> str:
    """Format `value` as `measure` is displayed. `is_numeric` says whether the target is numeric."""
    if measure in ("accuracy", "error_rate", *RELATIVE_TO):
        return format_percent(value)
    if is_numeric and measure != "correlation":
        return format_number(value)
    return UNDEFINED if isnan(value) else f"{value:z.3f}"


def build_results_grid(comparison: Comparison) -> list[list[str]]:
    """Return a header and a row of formatted measures for each model in `comparison`."""
    measures, is_numeric = get_measures(comparison), comparison.study.is_numeric
    grid = [["Model", *([] if is_numeric else ["Correct"]), *measures.values(), "Time"]]
    for entry in comparison.all_entries:
        correct = [] if is_numeric else [format_quantity(entry.result.as_classification().n_correct)]
        cells = (
            format_measure(
                measure, compute_measure(measure, entry.result, comparison.baseline.result), is_numeric
            )
            for measure in measures
        )
        grid.append([entry.name, *correct, *cells, format_duration(entry.result.seconds)])
    if matrix := get_cost_matrix(comparison):
        grid[0].insert(-1, TOTAL_COST_TITLE)
        for grid_row, entry in zip(grid[1:], comparison.all_entries, strict=True):
            total_cost = entry.result.as_classification().compute_total_cost(matrix.to_array(len(matrix)))
            grid_row.insert(-1, format_exact(total_cost))
    if comparison.is_grouped:
        index = grid[0].index("MAE" if is_numeric else "Accuracy") + 1
        grid[0].insert(index, name_weka_splits(comparison.baseline.result))
        for grid_row, entry in zip(grid[1:], comparison.all_entries, strict=True):
            grid_row.insert(index, format_weka_score(entry.result))
    return grid


def describe_measures(comparison: Comparison) -> str:
    """Return the caption that defines the measures of `comparison`."""
    n_repeats = comparison.baseline.result.splits.n_repeats
    if comparison.study.is_numeric:
        return (
            "MAE and RMSE are the mean absolute and root mean squared errors. "
            "The relative errors are percentages of the baseline's."
        )
    matrix = get_cost_matrix(comparison)
    repeats = f"Counts add up all {n_repeats} repeats. " * (n_repeats > 1)
    costs = f" The cost matrix is {matrix}, with a row for each actual class." if matrix else ""
    return (
        f"{repeats}Precision, recall, F-measure and ROC area are weighted by class size; precision and "
        "F-measure are undefined if a class is never predicted. "
        f"MAE and RMSE are the errors of the probabilities.{costs}"
    )


def convert_loss_to_score(is_numeric: bool, loss: Any) -> Any:
    """Return `loss` itself if `is_numeric`, or else the accuracy, 1 - `loss`."""
    return loss if is_numeric else 1 - loss


def build_score_axis(is_numeric: bool) -> dict[str, Any]:
    """Return a Plotly axis for the mean absolute error if `is_numeric`, or else for accuracy."""
    if is_numeric:
        return {"title": {"text": "Mean absolute error"}, "hoverformat": ",.4g", "rangemode": "tozero"}
    return {"title": {"text": "Accuracy"}, "tickformat": ".1~%", "hoverformat": ".2%"}
