"""A supplied test set, matched to the training table and prepared in the same way."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import pandas as pd

from core.data.encoding import NumericTarget, Target, encode_numeric_target, encode_table, encode_target
from core.data.matching import describe_merged_values
from core.data.weights import get_weights, insert_weights
from core.diagnostics import Diagnostic
from core.errors import InputError
from core.evaluation.dataset import EncodedDataset
from core.evaluation.schema_alignment import UnseenValue, apply_preparation, match_instances, respell_values
from core.formatting import format_quoted
from core.prepare.preparation import Preparation


@dataclass(frozen=True, eq=False)
class PreparedTestSet:
    """An encoded test set, with the `diagnostics` from matching it."""

    encoded_dataset: EncodedDataset
    diagnostics: tuple[Diagnostic, ...]

    @classmethod
    def from_table(cls, test: pd.DataFrame, preparation: Preparation, training: EncodedDataset) -> Self:
        """Match `test` to the training table, apply `preparation`, and encode it like `training`."""
        start = preparation.stages[0].before if preparation.stages else preparation.result
        training_X = start.table.drop(columns=start.target)
        matched = match_instances(test.reset_index(drop=True), training_X, start.target)
        if matched.actual is None:
            raise InputError(f"The test file has no column '{start.target}' with the actual values. Add it.")
        table, merged = apply_preparation(matched, start.table[start.target], preparation)
        X, y = table[list(training.X.columns)], table[preparation.result.target]
        target = _encode_target_like(y, training)
        n_unscored = len(y) - len(target.get_labelled_rows())
        if n_unscored == len(y):
            raise InputError(f"'{y.name}' is empty in the test file, so no answer can be marked. Fill it in.")

        diagnostics = [
            Diagnostic(
                "unseen_values",
                "warning",
                f"In the test file, '{column}' has values that no model has seen: {_format_unseen(unseen)}.",
                (str(column),),
            )
            for column, unseen in groupby(matched.unseen, lambda value: value.column)
            if column not in preparation.text_columns
        ]
        for message in describe_merged_values(merged):
            diagnostics.append(Diagnostic("merged_values", "info", message))
        if n_unscored:
            message = f"Test instances with no '{y.name}' are not scored: {n_unscored:,} of {len(y):,}."
            diagnostics.append(Diagnostic("missing_target", "info", message, (str(y.name),)))
        if any(stage.step and stage.step.chooses_rows for stage in preparation.stages):
            message = "Steps that select instances apply to the training set only."
            diagnostics.append(Diagnostic("training_only_steps", "info", message))
        encoded = encode_table(insert_weights(X, get_weights(test)), like=training.table.columns)
        return cls(EncodedDataset(X, encoded, target), tuple(diagnostics))


def _encode_target_like(y: pd.Series, training: EncodedDataset) -> Target | NumericTarget:
    if isinstance(training.target, NumericTarget):
        return encode_numeric_target(y)
    classes, unseen_classes, _ = respell_values(y, training.target.classes, y.name)
    if unseen_classes:
        class_names = format_quoted([str(name) for name in training.target.classes])
        raise InputError(
            f"The test file has the class {_format_unseen(unseen_classes)}, "
            f"and the training table has only {class_names}. "
            "Spell them alike, or remove those instances."
        )
    return encode_target(classes.astype(pd.CategoricalDtype(list(training.target.classes))))


def _format_unseen(unseen: Iterable[UnseenValue]) -> str:
    return format_quoted(
        [f"{entry.value:.15g}" if isinstance(entry.value, float) else str(entry.value) for entry in unseen]
    )
