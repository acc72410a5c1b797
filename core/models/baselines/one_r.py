"""OneR: the most accurate rule on a single attribute (Holte 1993)."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from core.compiled import kernel
from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier
from core.memory import FLOAT_BYTES
from core.models.contingency import SparseCounts, count_categories, count_numbers
from core.parameters import Number
from core.progress import report_progress

MIN_BUCKET = Number(
    name="min_bucket",
    label="Smallest bucket",
    help="A range needs this many instances of its largest class, or the rule would overfit.",
    default=6,
    low=1,
    high=1_000_000,
    is_integer=True,
    slider_values=(*range(1, 11), 15, 20, 30, 50, 100),
    flag="-B",
    is_primary=True,
)


@dataclass(frozen=True)
class Rule:
    """A branch per category or interval, and one for missing values. Each predicts its majority class."""

    column: Column
    cuts: FloatArray  # a cut point belongs to the upper interval; empty for a nominal column
    counts: FloatArray  # [branch, class]

    @property
    def predicted_labels(self) -> np.ndarray:
        """The index of each branch's majority class."""
        return self.counts.argmax(axis=1)

    @property
    def n_correct(self) -> int:
        """The number of training rows that the rule classifies correctly."""
        return int(self.counts.max(axis=1).sum())

    def find_branches(self, values: FloatArray) -> np.ndarray:
        """Return the branch index of each of `values`."""
        indices = values if self.column.is_nominal else np.searchsorted(self.cuts, values, "right")
        return np.where(np.isnan(values), len(self.counts) - 1, indices).astype(np.intp)

    def format_branches(self) -> list[str]:
        """Return each branch's condition, in Weka's format."""
        if self.column.categories is not None:
            return [*map(str, self.column.categories), "?"]
        return [*(f"< {cut}" for cut in self.cuts), f">= {self.cuts[-1]}" if len(self.cuts) else "not ?", "?"]


@dataclass(frozen=True)
class Lookup:
    """The explanation of one OneR prediction: the selected `rule`, and the instance's `branch` in it."""

    classes: tuple[Hashable, ...]
    rule: Rule
    branch: int
    candidate_rules: tuple[Rule, ...]  # every column's rule, including the selected one


class OneR(Classifier):
    """Builds a rule from each attribute, and selects the one with the highest training accuracy.

    Parameters
    ----------
    min_bucket : int, default=6
        The minimum number of instances of the majority class in an interval of a numeric attribute.
    """

    parameters = (MIN_BUCKET,)

    def __init__(self, min_bucket: int = MIN_BUCKET.default) -> None:
        self.min_bucket = min_bucket

    def estimate_memory(self, size: ProblemSize) -> float:
        bucket_count = min(max(size.numbers, default=0), size.rows / self.min_bucket)
        line_count = (
            size.categories + max(size.category_counts, default=0) + (size.numeric + 2) * bucket_count / 2
        )
        return FLOAT_BYTES * (10 * size.rows + line_count * size.classes)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        class_counts = np.bincount(labels[rows], minlength=len(self.class_names_))
        rules = []
        for column_index, column in enumerate(table.columns):
            report_progress(column_index / len(table.columns))
            training = table, column_index, labels, rows, len(class_counts)
            if column.is_nominal:
                cuts, counts = np.empty(0), count_categories(*training)
            else:
                sparse_counts = count_numbers(*training)
                cuts, counts = _build_buckets(
                    table.get_code_values(column_index),
                    sparse_counts,
                    len(class_counts),
                    int(self.min_bucket),
                )
                changes_class = np.diff(counts.argmax(axis=1)) != 0  # merge adjacent buckets of one class
                cuts, counts = (
                    cuts[changes_class],
                    np.add.reduceat(counts, np.flatnonzero(np.append(True, changes_class))),
                )
            rules.append(Rule(column, cuts, np.vstack([counts, class_counts - counts.sum(axis=0)])))
        self.rules_ = tuple(rules)
        self.best_column_ = int(np.argmax([rule.n_correct for rule in rules]))

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        rule = self.rules_[self.best_column_]
        predicted_labels = rule.predicted_labels[rule.find_branches(table.numbers(self.best_column_, rows))]
        return (predicted_labels[:, np.newaxis] == np.arange(len(self.class_names_))).astype(float)

    def explain(self, case: pd.DataFrame) -> Lookup:
        """Explain the prediction for the first row of `case`."""
        table, rule = self.encode(case.iloc[:1]), self.rules_[self.best_column_]
        branch = rule.find_branches(table.numbers(self.best_column_, table.get_all_rows()))[0]
        return Lookup(self.class_names_, rule, int(branch), self.rules_)

    def to_text(self) -> str:
        rule = self.rules_[self.best_column_]
        branches = zip(rule.format_branches(), rule.predicted_labels, strict=True)
        lines = [f"\t{name}\t-> {self.class_names_[label]}\n" for name, label in branches]
        body = "".join(lines if rule.counts[-1].any() else lines[:-1])
        return f"{rule.column.name}:\n{body}({rule.n_correct}/{rule.counts.sum():.0f} instances correct)\n"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


@kernel
def _build_buckets(
    numbers: FloatArray, sparse_counts: SparseCounts, n_classes: int, min_bucket: int
) -> tuple[FloatArray, FloatArray]:
    """Return the cut points and the class counts, [bucket, class], of a numeric column.

    A bucket ends once its majority class has `min_bucket` rows and the next value has another majority class.
    """
    values, labels, counts = numbers[sparse_counts.codes], sparse_counts.labels, sparse_counts.counts
    cuts, buckets = np.empty(len(values)), np.empty((len(values) + 1, n_classes))  # an upper bound
    buckets[0] = bucket = majority_label = start = 0
    while start < len(values):
        end = majority_index = start
        while end < len(values) and values[end] == values[start]:
            majority_index = end if counts[end] > counts[majority_index] else majority_index
            end += 1
        if buckets[bucket, majority_label] >= min_bucket and labels[majority_index] != majority_label:
            midpoint = (values[start - 1] + values[start]) / 2
            cuts[bucket] = midpoint if midpoint > values[start - 1] else values[start]
            bucket += 1
            buckets[bucket] = 0
        for index in range(start, end):
            label = labels[index]
            buckets[bucket, label] += counts[index]
            if (buckets[bucket, label], majority_label) > (
                buckets[bucket, majority_label],
                label,
            ):  # the first class wins a tie
                majority_label = label
        start = end
    return cuts[:bucket], buckets[: bucket + 1]
