"""Attribute selection repeated in each fold of a cross-validation."""

import numpy as np

from core.data.weka_shuffle import FoldOrder
from core.errors import InputError
from core.parameters import Settings
from core.progress import progress_section
from core.selection.selector import Selection, run_selection
from core.selection.training_data import TrainingData


def select_in_folds(data: TrainingData, settings: Settings, fold_count: int, seed: int) -> list[Selection]:
    """Return the selection under `settings` on the training rows of each of Weka's folds for `seed`."""
    if fold_count > len(data.rows):
        raise InputError(
            f"{fold_count:,} folds need as many instances; got {len(data.rows):,}. Use fewer folds."
        )
    order = FoldOrder(len(data.rows), None if data.is_numeric else data.labels, fold_count, seed)
    selections = []
    for fold in range(fold_count):
        with progress_section(fold, fold_count):
            rows = data.rows[order.order_training_rows(fold)]
            selections.append(run_selection(TrainingData(data.table, data.target, rows), settings))
    return selections


def compute_ranks(selection: Selection) -> np.ndarray:
    """Return each attribute's rank in the ranking of `selection`, from 1."""
    return np.argsort(selection.ranking) + 1
