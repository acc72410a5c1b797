"""A raw table of new instances, matched and prepared in the same way as the training table."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from core.data.matching import MergedValue, match_names
from core.evaluation.schema_alignment import (
    UnseenValue,
    apply_preparation,
    list_unused_keys,
    match_instances,
    respell_values,
)
from core.prepare.preparation import Preparation
from core.what_if.answers import Answers
from core.what_if.scoring import append_columns


@dataclass(frozen=True, eq=False)
class NewInstances:
    """New instances as uploaded (`original`) and as the models take them (`X`)."""

    original: pd.DataFrame
    X: pd.DataFrame  # with a row for every original one
    actual: pd.Series  # the target after the steps; missing where it was not given
    unknown: tuple[UnseenValue, ...]  # unseen values that the models treat as missing
    absorbed: tuple[UnseenValue, ...]  # unseen values that a step replaced
    new_classes: tuple[UnseenValue, ...]
    unused: tuple[Hashable, ...]
    merged: tuple[MergedValue, ...]

    @classmethod
    def from_table(
        cls, original: pd.DataFrame, raw: pd.DataFrame, preparation: Preparation, classes: Sequence[Hashable]
    ) -> Self:
        """Match `original` to `raw`, the training table before any step, and apply `preparation`.

        The target is the last column of `raw`. `classes` is empty if it is numeric.
        """
        target, result = raw.columns[-1], preparation.result
        before = match_instances(original, raw.iloc[:, :-1], target)
        table, merged = apply_preparation(before, raw[target], preparation)

        after = match_instances(table[result.X.columns], result.X)
        actual, new_classes = table[result.target], list[UnseenValue]()
        if classes:
            actual, new_classes, _ = respell_values(actual, classes, result.target)
        still_unseen = {(entry.value, entry.n_rows) for entry in after.unseen}
        absorbed = tuple(entry for entry in before.unseen if (entry.value, entry.n_rows) not in still_unseen)
        X = after.to_reference_types(result.X)
        keys = match_names(list(before.unused), list_unused_keys(preparation))
        unused = tuple(name for name in before.unused if name not in keys)
        return cls(original, X, actual, after.unseen, absorbed, tuple(new_classes), unused, merged)

    @property
    def n_known(self) -> int:
        """The number of instances that have a target value."""
        return int(self.actual.count())

    def n_correct(self, answers: Answers) -> int:
        """Return the number of instances whose class `answers` predicts correctly."""
        return int((self.actual.astype(object) == answers.verdicts.astype(object)).sum())

    def compute_mean_error(self, answers: Answers) -> float:
        """Return the mean absolute error of `answers`."""
        return float((self.actual - answers.verdicts).abs().mean())

    def table(self, answers: Mapping[str, Answers]) -> pd.DataFrame:
        """Return `original`, then the predictions of each model in `answers`, then their probabilities."""
        verdicts = [(f"{name} prediction", predictions.verdicts) for name, predictions in answers.items()]
        proba = [
            (f"{name} P({label})", values)
            for name, predictions in answers.items()
            for label, values in predictions.proba.items()
        ]
        return append_columns(self.original, [*verdicts, *proba])
