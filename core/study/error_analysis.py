"""Error analysis: selecting test rows by their predictions, and finding them in the table."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.evaluation.metrics import AnyScores, NumericScores, Scores
from core.evaluation.schema_alignment import expand_dates
from core.prepare.stage import Stage
from core.setup import Setup
from core.study.evaluator import create_split_evaluator
from core.study.study import Study


def find_disagreements(result: AnyScores, reference: np.ndarray) -> np.ndarray:
    """Return the indices at which the predictions of `result` differ from `reference`.

    They are sorted by descending absolute difference or, for classes, by descending probability.
    """
    if isinstance(result, NumericScores):
        differences = np.abs(result.predicted - reference)
        return np.argsort(-differences, kind="stable")[: np.count_nonzero(differences)]
    return sort_by_confidence(result, result.predicted != reference)


def sort_by_confidence(result: Scores, mask: np.ndarray) -> np.ndarray:
    """Return the indices that `mask` selects, by descending probability of the prediction in `result`."""
    indices = np.flatnonzero(mask)
    return indices[np.argsort(-result.proba[indices].max(axis=1), kind="stable")]


def get_row_numbers(study: Study, rows: np.ndarray) -> np.ndarray:
    """Return the one-based position of each of the test `rows` of `study` in its table as it was opened."""
    index = create_split_evaluator(study).testing.X.index
    return index.to_numpy()[rows] + 1 if pd.api.types.is_integer_dtype(index) else rows + 1


def select_row_as_instance(study: Study, row: int) -> Setup:
    """Return the Setup of `study` with the test `row` as its instance.

    A row that is not in the prepared table, such as one of a test set, is stored by its values.
    """
    X = create_split_evaluator(study).testing.X.iloc[[row]]
    if study.setup.validation == "test_table":
        return _store_instance_values(study, X)
    return _select_training_row(study, X, [stage for stage in study.preparation.stages if stage.in_fold])


def select_labelled_row_as_instance(study: Study, label: Hashable) -> Setup:
    """Return the Setup of `study` with the row whose index is `label` as its instance.

    The row is one of the prepared table, or one of the source that a step dropped.
    """
    X = expand_dates(study.source.table[list(study.columns)].reindex([label]))
    return _select_training_row(study, X, study.preparation.stages)


def _select_training_row(study: Study, X: pd.DataFrame, remaining_stages: Sequence[Stage]) -> Setup:
    """Select the one row of `X` by its position or, if a step dropped it, after `remaining_stages`."""
    if len(positions := np.flatnonzero(study.table.index == X.index[0])):
        return replace(study.setup, case_row=int(positions[0]) + 1, case=())
    for stage in remaining_stages:
        X = stage.step.transform(X) if stage.step else X
    return _store_instance_values(study, X)


def _store_instance_values(study: Study, X: pd.DataFrame) -> Setup:
    values = {str(name): None if pd.isna(value) else value for name, value in X.to_dict("records")[0].items()}
    return replace(study.setup, case_row=None, case=tuple(values.items()))
