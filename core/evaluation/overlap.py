"""Test rows that are also training rows."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtrc

from core.data.duplicates import SIGNIFICANT_FRACTION, group_equal_rows
from core.data.encoding import Target
from core.diagnostics import Diagnostic
from core.evaluation.dataset import EncodedDataset

MAX_P_VALUE = 0.001  # of so large an overlap between independent tables


def diagnose_overlap(
    training: EncodedDataset, testing: EncodedDataset, has_copies: bool
) -> Iterator[Diagnostic]:
    """Yield a diagnostic if rows of `testing` also occur in `training`.

    If `has_copies`, equal training rows are duplicates, and do not estimate the rate of chance matches.
    """
    training_count, test_count = training.table.n_rows, testing.table.n_rows
    columns = map(np.concatenate, zip(_list_columns(training), _list_columns(testing), strict=True))
    groups = group_equal_rows(columns, training_count + test_count)
    training_groups, test_groups = groups[:training_count], groups[training_count:]
    sizes = np.bincount(training_groups, minlength=groups.max() + 1)
    overlap_count = int(np.count_nonzero(sizes[test_groups]))
    if np.array_equal(np.sort(training_groups), np.sort(test_groups)):
        message = "The test file holds the training instances themselves, so the figures are optimistic."
        yield Diagnostic("test_overlap", "warning", message)
    elif overlap_count:
        # An independent test row matches a training row as often as one training row matches another.
        matched_count = 0 if has_copies else sizes[sizes > 1].sum()
        match_probability = (matched_count + 1) / (training_count + 2)
        overlap = f"{overlap_count:,} of {test_count:,} test instances also occur in the training set"
        is_excessive = overlap_count / test_count > match_probability + SIGNIFICANT_FRACTION
        if is_excessive and bdtrc(overlap_count - 1, test_count, match_probability) < MAX_P_VALUE:
            yield Diagnostic("test_overlap", "warning", f"{overlap}, so the figures are optimistic.")
        else:
            yield Diagnostic("test_overlap", "hint", f"{overlap}, which is few, or as chance explains.")


def _list_columns(dataset: EncodedDataset) -> Iterator[np.ndarray]:
    table, target = dataset.table, dataset.target
    rows = table.get_all_rows()
    yield from (table.numbers(column, rows) for column in range(len(table.columns)))
    yield target.labels if isinstance(target, Target) else target.numbers
