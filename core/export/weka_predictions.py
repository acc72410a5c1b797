"""A table of predictions, as Weka prints it for the option -p."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, FloatArray, IntArray, NumericTarget, Target
from core.estimator import find_most_probable
from core.export.weka_text import format_decimal


def format_predictions(
    target: Target | NumericTarget,
    attributes: pd.DataFrame,
    row_groups: Sequence[IntArray],
    outputs: FloatArray,
    has_distribution: bool = False,
) -> str:
    """Return a header and one line for each predicted row.

    Parameters
    ----------
    target : Target or NumericTarget
        The actual values of all rows.
    attributes : DataFrame
        The values to print after each prediction, for all rows. It may have no columns.
    row_groups : sequence of arrays of int
        The predicted rows of each split. The numbering restarts with each group.
    outputs : array of float
        The predicted number or class probabilities of each row of the concatenated groups.
    has_distribution : bool
        Whether to print every class's probability, and not only the predicted class's.
    """
    rows = np.concatenate(row_groups)
    if isinstance(target, Target):
        header = f"error {'distribution' if has_distribution else 'prediction'}"
        cells = _format_classes(target, rows, outputs, has_distribution)
    else:
        header, cells = "     error", _format_numbers(target.numbers[rows], outputs)
    suffixes = [""] * len(rows)
    if len(attributes.columns):
        header += f" ({','.join(map(str, attributes.columns))})"
        values = attributes.iloc[rows].itertuples(index=False)
        suffixes = [f"({','.join(map(_format_value, row_values))})" for row_values in values]
    numbers = (number for group in row_groups for number in range(1, len(group) + 1))
    lines = [f"{number:>9} {text} {end}" for number, text, end in zip(numbers, cells, suffixes, strict=True)]
    return "".join(f"{line}\n" for line in (f"    inst#     actual  predicted {header}", *lines))


def _format_classes(target: Target, rows: IntArray, proba: FloatArray, has_distribution: bool) -> list[str]:
    names = [f"{number}:{name}" for number, name in enumerate(target.classes, 1)]
    width, cells = max(10, *map(len, names)), []
    for actual, predicted, row_proba in zip(
        target.labels[rows], find_most_probable(proba), proba, strict=True
    ):
        texts = [
            "*" * int(label == predicted) + format_decimal(value, 3) for label, value in enumerate(row_proba)
        ]
        actual_name = "1:?" if actual == MISSING_CODE else names[actual]
        error_mark = " " if actual in (MISSING_CODE, predicted) else "+"
        probabilities = ",".join(texts) if has_distribution else texts[predicted][1:]
        cells.append(f"{actual_name:>{width}} {names[predicted]:>{width}}   {error_mark}   {probabilities}")
    return cells


def _format_numbers(actual: FloatArray, predicted: FloatArray) -> list[str]:
    def align(value: float) -> str:
        integer_part, point, decimals = format_decimal(value, 3).partition(".")
        return f"{integer_part:>6}{point + decimals:<4}"

    return [
        " ".join(map(align, values)) for values in zip(actual, predicted, predicted - actual, strict=True)
    ]


def _format_value(value: object) -> str:
    if isinstance(value, float):
        return format_decimal(value, 6)
    return str(value)
