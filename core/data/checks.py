"""Data quality checks: identifier columns, duplicate rows, rare classes and target leakage."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from core.data.duplicates import duplicate_rows as duplicate_rows  # documented as one of the checks
from core.data.encoding import MISSING_CODE, BoolArray, IntArray, encode_table, is_numeric
from core.data.target_detection import is_quantity

# In a smaller table, any column can be all different, or match the target, by accident or by design.
MIN_ROWS = 30
MAX_CLASSES = 50
MAX_SAMPLE_ROWS = 100_000  # a sample of this size is sufficient to detect leakage

_ID_NAME = re.compile(
    r"^id\b|^(#|row|sıra|column 1|unnamed: 0)$"
    r"|\b(id|no|nr|index|key|code|kodu?|numara(sı)?|kimlik|rowid|uuid)$"
    r"|\b(row|serial|case|code|student|customer|account|order|record|phone) number$"
)
_POST_OUTCOME_NAME = re.compile(
    r"\b(surviv\w+|follow ?up|(time|days|months|years) (to|until)|death|outcome|sağ ?kalım|takip|ölüm)\b"
)


@dataclass(frozen=True)
class Identifier:
    """A column that identifies rows and has no predictive value."""

    column: str
    reason: Literal["row_number", "id", "unique_text", "timestamp"]
    distinct: int
    known: int  # the non-missing count


@dataclass(frozen=True)
class RareClass:
    """A class with too few rows: its `label`, its row `count`, and its fraction of the rows, `share`."""

    label: Hashable
    count: int
    share: float


@dataclass(frozen=True)
class LeakyColumn:
    """A column that may leak the target, as it may be unavailable at prediction time.

    `reason` is "copy" if it is a relabelling of the target, "predicts" if it alone predicts the target almost
    perfectly, and "aftermath" if it is the best single predictor and is named like a post-outcome
    measurement.
    """

    column: str
    reason: Literal["copy", "predicts", "aftermath"]
    accuracy: float  # of this column alone, on the test rows
    baseline: float  # of predicting the majority class, on the same rows

    @property
    def certain(self) -> bool:
        """Whether the leak is certain. Only a copy can be distinguished from an excellent predictor."""
        return self.reason == "copy"


def identifier_columns(table: pd.DataFrame) -> list[Identifier]:
    """Find the columns that identify rows: row numbers, ids, timestamps and mostly unique text.

    Parameters
    ----------
    table : DataFrame
        The columns to check. With fewer than MIN_ROWS rows, nothing is reported.
    """
    identifiers = (_detect_identifier(table, index) for index in range(table.shape[1]))
    return [identifier for identifier in identifiers if identifier]


def is_identifier_name(name: str) -> bool:
    """Return whether the column name `name` suggests an identifier, as PassengerId does."""
    return _matches_name(name, _ID_NAME)


def rare_classes(table: pd.DataFrame, target: str) -> list[RareClass]:
    """Find the classes with under 0.5% of the rows, or with under 5% and fewer than ten rows.

    Parameters
    ----------
    table : DataFrame
        The table that contains the target.
    target : str
        The name of the target column. A numeric target has no rare classes.
    """
    counts = table[target].value_counts(ascending=True)
    if is_quantity(table[target]):
        return []
    fractions = counts / counts.sum()
    is_rare = (counts > 0) & ((fractions < 0.005) | ((fractions < 0.05) & (counts < 10)))
    return [
        RareClass(label, int(count), float(count / counts.sum())) for label, count in counts[is_rare].items()
    ]


def giveaway_columns(table: pd.DataFrame, target: str) -> list[LeakyColumn]:
    """Find the columns that may leak the target, in descending order of accuracy.

    Each column alone is fitted on half of the rows and scored on the other half.

    Parameters
    ----------
    table : DataFrame
        The attributes and the target. At most MAX_SAMPLE_ROWS rows are scored.
    target : str
        The name of the target column. With over MAX_CLASSES values, nothing is reported.
    """
    full_table = table = table[table[target].notna()] if table[target].hasnans else table
    if len(table) > MAX_SAMPLE_ROWS:
        table = table.sample(MAX_SAMPLE_ROWS, random_state=0)
    if len(table) < MIN_ROWS or not 1 < table[target].nunique() <= MAX_CLASSES:
        return []
    labels = pd.factorize(table[target])[0].astype(np.int32)
    is_training = np.random.default_rng(0).permutation(len(labels)) % 2 == 0
    baseline = _score_lookup_table(np.zeros_like(labels), labels, is_training, is_ordered=False)
    encoded = encode_table(table.drop(columns=target))
    accuracies = [
        _score_column(codes - MISSING_CODE, labels, is_training, is_ordered=not column.is_nominal)
        for column, codes in zip(encoded.columns, encoded.cells.codes, strict=True)
    ]
    # One error is allowed, as a small table may have no training row next to the threshold.
    min_error_reduction = np.clip(
        1 - 1.5 / max((1 - baseline) * np.count_nonzero(~is_training), 1), 0.9, 0.98
    )
    leaky_columns = []
    for index, (name, accuracy) in enumerate(zip(full_table.columns.drop(target), accuracies, strict=True)):
        if baseline < 1 and accuracy >= baseline + min_error_reduction * (1 - baseline):
            # One half can score high by chance, so swap the halves and average.
            codes, is_ordered = (
                encoded.cells.codes[index] - MISSING_CODE,
                not encoded.columns[index].is_nominal,
            )
            accuracy = (accuracy + _score_column(codes, labels, ~is_training, is_ordered)) / 2
        error_reduction = (accuracy - baseline) / (1 - baseline) if baseline < 1 else 0
        if error_reduction > 0.5 and _is_relabelling(full_table[name], full_table[target]):
            leaky_columns.append(LeakyColumn(name, "copy", accuracy, baseline))
        elif error_reduction >= min_error_reduction:
            leaky_columns.append(LeakyColumn(name, "predicts", accuracy, baseline))
        elif (
            error_reduction >= 0.2
            and accuracy == max(accuracies)
            and _matches_name(str(name), _POST_OUTCOME_NAME)
        ):
            leaky_columns.append(LeakyColumn(name, "aftermath", accuracy, baseline))
    return sorted(leaky_columns, key=lambda leaky_column: -leaky_column.accuracy)


def _detect_identifier(table: pd.DataFrame, index: int) -> Identifier | None:
    name, values = str(table.columns[index]), table.iloc[:, index]
    has_id_name = _matches_name(name, _ID_NAME)
    # Measurements are often unique too, so a numeric column needs an id-like name or index 0.
    is_first_of_wide_table = index == 0 and table.shape[1] > 3
    if len(values) < MIN_ROWS or (is_numeric(values) and not (has_id_name or is_first_of_wide_table)):
        return None
    distinct_count, non_missing_count = values.nunique(), int(values.count())
    if not is_numeric(values):
        if distinct_count < 20 or distinct_count <= non_missing_count / 2:
            return None
        return Identifier(
            name,
            "timestamp" if values.dtype.kind == "M" else "unique_text",
            distinct_count,
            non_missing_count,
        )
    numbers = values.to_numpy(dtype=float, na_value=np.nan)
    if numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
        return Identifier(name, "row_number", distinct_count, non_missing_count)
    if has_id_name and distinct_count >= max(20, 0.9 * non_missing_count) and not (numbers % 1 > 0).any():
        return Identifier(name, "id", distinct_count, non_missing_count)
    return None


def _matches_name(name: str, pattern: re.Pattern[str]) -> bool:
    """Return whether `pattern` matches `name` after splitting camel case and snake case into words."""
    words = re.sub(r"(?<=[a-zçğıöşü])(?=[A-Z])|[_.\-]+", " ", name).replace("İ", "i")
    return bool(pattern.search(words.lower().strip()))


def _is_relabelling(values: pd.Series, classes: pd.Series) -> bool:
    """Return whether `values` and `classes` map one to one, and so factorise to the same codes."""
    return np.array_equal(values.factorize(use_na_sentinel=False)[0], classes.factorize()[0])


def _score_column(codes: IntArray, labels: IntArray, is_training: BoolArray, is_ordered: bool) -> float:
    """Return the test accuracy of one column's `codes`, in which 0 means missing.

    If `is_ordered`, it is the better of exact values, for a sharp threshold, and 20 bins, for a noisy trend.
    """
    accuracy = _score_lookup_table(codes, labels, is_training, is_ordered)
    if is_ordered and codes.max() > 20:
        bins = np.ceil(codes * (20 / codes.max())).astype(np.int32)
        return max(accuracy, _score_lookup_table(bins, labels, is_training, is_ordered))
    return accuracy


def _score_lookup_table(codes: IntArray, labels: IntArray, is_training: BoolArray, is_ordered: bool) -> float:
    """Return the test accuracy of predicting each code's majority class in the `is_training` rows.

    If `is_ordered`, an unseen code takes the prediction of the next lower code.
    """
    n_codes, n_classes = int(codes.max()) + 1, int(labels.max()) + 1
    pairs = codes.astype(np.int64) * n_classes + labels
    counts = np.bincount(pairs, is_training, n_codes * n_classes).reshape(n_codes, n_classes)
    is_seen = counts.sum(axis=1) > 0
    predictions = np.where(is_seen, counts.argmax(axis=1), counts.sum(axis=0).argmax())
    if is_ordered and is_seen[1:].any():
        first_seen_code = 1 + is_seen[1:].argmax()
        predictions[1:] = predictions[
            np.maximum.accumulate(np.where(is_seen, np.arange(n_codes), 0).clip(first_seen_code))
        ][1:]
    return float(((predictions[codes] == labels) & ~is_training).sum() / (~is_training).sum())
