"""Results laid out as Weka's Explorer prints them, for checking against lab sheets."""

from math import isnan
from string import ascii_lowercase
from typing import Any

from core.data.encoding import FloatArray
from core.estimator import Estimator
from core.evaluation.metrics import Scores
from core.figures.compare.conclusion import describe_validation
from core.figures.compare.measures import RELATIVE_TO, compute_measure
from core.formatting import format_quantity, truncate
from core.models import weka_schemes
from core.models.nested import NestedModel
from core.setup import ModelSetup
from core.setup.custom import CustomModelSetup
from core.study.comparison import Comparison, Entry, Failure, call_or_fail, describe_settings
from core.study.evaluator import fit_model

_HEADINGS = {
    "split": "Error on test split",
    "test_table": "Error on test data",
    "training": "Error on training data",
}
_BY_CLASS = (
    ("TP Rate  ", "recall"),
    ("FP Rate  ", "false_positive_rate"),
    ("Precision  ", "precision"),
    ("Recall   ", "recall"),
    ("F-Measure  ", "f_measure"),
    ("MCC      ", "mcc"),
    ("ROC Area  ", "roc_area"),
    ("PRC Area  ", "prc_area"),
)
_MAX_NAME_LENGTH = 200


def format_scheme(model: ModelSetup) -> str | None:
    """Return a scheme line that `from_weka` parses as `model`, or None if a setting has no flag."""
    if isinstance(model, CustomModelSetup):
        return None
    return weka_schemes.format_scheme(NestedModel(model.kind, model.settings))


def format_weka_output(comparison: Comparison) -> str:
    """Return the run information, model and evaluation of each model in `comparison`."""
    return "\n\n".join(_format_run(comparison, entry) for entry in comparison.all_entries)


def format_evaluation(
    result: Any, baseline: Any, costs: FloatArray | None = None, has_class_details: bool = True
) -> str:
    """Return Weka's evaluation output for `result`. `baseline` scales the relative errors.

    A matrix of `costs` adds the total and average cost. `has_class_details` adds the measures by class.
    """
    has_classes = isinstance(result, Scores)
    absolute, squared = (compute_measure(measure, result, baseline) for measure in RELATIVE_TO)
    if has_classes:
        correct = _format_aligned(result.n_correct)
        incorrect = _format_aligned(result.n_rows - result.n_correct)
        lines = [
            f"Correctly Classified Instances     {correct}     {_format_percentage(result.accuracy)}",
            f"Incorrectly Classified Instances   {incorrect}     {_format_percentage(result.error_rate)}",
            f"Kappa statistic                    {_format_aligned(result.kappa)}",
        ]
        if costs is not None:
            total_cost = result.compute_total_cost(costs)
            lines += [
                f"Total Cost                         {_format_aligned(total_cost)}",
                f"Average Cost                       {_format_aligned(total_cost / result.n_rows)}",
            ]
    else:
        lines = [f"Correlation coefficient            {_format_aligned(result.correlation)}"]
    lines += [
        f"Mean absolute error                {_format_aligned(result.mean_absolute_error)}",
        f"Root mean squared error            {_format_aligned(result.root_mean_squared_error)}",
        f"Relative absolute error            {_format_percentage(absolute)}",
        f"Root relative squared error        {_format_percentage(squared)}",
        f"Total Number of Instances          {_format_aligned(result.n_rows)}",
    ]
    if has_classes and has_class_details:
        lines += ["", "", "=== Detailed Accuracy By Class ===", "", *_format_class_details(result)]
    if has_classes:
        lines += ["", "", "=== Confusion Matrix ===", "", *_format_confusion_matrix(result)]
    return "".join(line.rstrip() + "\n" for line in lines)


def format_decimal(value: float, decimals: int) -> str:
    """Format `value` with at most `decimals` decimal places, or as "?" if it is NaN."""
    return _round_half_up(value, decimals).rstrip("0").rstrip(".")


def _format_run(comparison: Comparison, entry: Entry) -> str:
    study = comparison.study
    fitted = call_or_fail(fit_model, study, entry.model)
    folds = "Cross-validation" if study.is_numeric else "Stratified cross-validation"
    scheme = format_scheme(entry.model) or f"{entry.model.kind} ({describe_settings(entry.model)})"
    evaluations = [(_HEADINGS.get(study.setup.validation, folds), False)]
    if comparison.is_grouped:
        evaluations.insert(0, ("With duplicate instances kept together", True))
    sections = (
        f"=== {heading} ===\n\n"
        + format_evaluation(
            entry.result.on_splits(is_grouped), comparison.baseline.result.on_splits(is_grouped)
        )
        for heading, is_grouped in evaluations
    )
    return (
        "=== Run information ===\n\n"
        f"Scheme:       {scheme}\n"
        f"Relation:     {truncate(study.source.title, _MAX_NAME_LENGTH)}\n"
        f"Instances:    {len(study.table)}\n"
        f"Attributes:   {study.table.shape[1]}\n"
        f"Test mode:    {truncate(describe_validation(study), _MAX_NAME_LENGTH)}\n\n"
        "=== Classifier model (full training set) ===\n\n"
        f"{fitted.reason if isinstance(fitted, Failure) else _describe_model(fitted)}\n\n"
    ) + "\n\n".join(sections)


def _describe_model(fitted: Any) -> str:
    return fitted.to_text().rstrip() if isinstance(fitted, Estimator) else repr(fitted)


def _format_class_details(result: Any) -> list[str]:
    def format_cells(values: Any) -> str:
        return "".join(
            _round_half_up(value, 3).ljust(len(title))
            for value, (title, _) in zip(values, _BY_CLASS, strict=True)
        )

    columns = [result.per_class(measure) for _, measure in _BY_CLASS]
    return [
        " " * 17 + "".join(title for title, _ in _BY_CLASS) + "Class",
        *(
            " " * 17 + format_cells(column[label] for column in columns) + truncate(name, _MAX_NAME_LENGTH)
            for label, name in enumerate(result.classes)
        ),
        "Weighted Avg.    " + format_cells(result.average_over_classes(measure) for _, measure in _BY_CLASS),
    ]


def _format_confusion_matrix(result: Any) -> list[str]:
    counts = [
        [format_quantity(count).replace(",", "") for count in row_counts]
        for row_counts in result.confusion.to_numpy()
    ]
    letters = [
        ["", *ascii_lowercase][index // 26] + ascii_lowercase[index % 26] for index in range(len(counts))
    ]
    width = max(*(len(count) for row_counts in counts for count in row_counts), len(letters[-1]))
    return [
        "".join(f" {letter:>{width}}" for letter in letters) + "   <-- classified as",
        *(
            "".join(f" {count:>{width}}" for count in row_counts)
            + f" | {letter:>{width}} = {truncate(name, _MAX_NAME_LENGTH)}"
            for row_counts, letter, name in zip(counts, letters, result.classes, strict=True)
        ),
    ]


def _format_aligned(value: float) -> str:
    """Format `value` aligned on the decimal point, without trailing zeros."""
    integer_part, _, decimals = _round_half_up(value, 4).partition(".")
    return f"{integer_part:>7}" + f".{decimals}".rstrip("0").rstrip(".").ljust(5)


def _format_percentage(value: float) -> str:
    return f"{_format_aligned(100 * value)} %"


def _round_half_up(value: float, decimals: int) -> str:
    """Java rounds a half up, where Python would round it to even."""
    return "?" if isnan(value) else f"{value * (1 + 1e-14):z.{decimals}f}"
