"""The diagnostics of a cross-validation that a script asks for directly, without a study."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from core.data.duplicates import Duplicates, find_copies, may_have_copies
from core.data.encoding import NumericTarget
from core.data.reading.diagnostics import get_attached_diagnostics
from core.data.table_diagnostics import describe_copies, diagnose_leakage, diagnose_table
from core.diagnostics import Diagnostic, issue_warnings
from core.evaluation.dataset import EncodedDataset
from core.evaluation.metrics import AnyScores, Scores
from core.evaluation.results import AnyEvaluation
from core.prepare.dataframe_utils import make_unique_name

SUSPICIOUS_RELATIVE_LOSS = 0.05  # of the baseline's loss, under which a score is checked for leakage at once


def add_diagnostics(result: AnyEvaluation, dataset: EncodedDataset, X: Any, y: Any) -> AnyEvaluation:
    """Return `result` with the `diagnostics` of `dataset`, and warn if its score is likely to mislead.

    `X` and `y` are the caller's inputs. Duplicate rows are always checked, and leakage if the score is nearly
    perfect. The other checks can take longer than the cross-validation, so they run on first access.
    """
    table = dataset.X.set_axis([str(name) for name in dataset.X.columns], axis=1)
    target = make_unique_name(str(getattr(y, "name", None) or "target"), table.columns)
    table = table.assign(**{target: dataset.y(dataset.table.get_all_rows()).array})
    copies = find_copies(table, target) if may_have_copies(dataset.table.cells.codes) else None
    if copies:
        warning = describe_copies(copies, table.index)
        issue_warnings([replace(warning, message=f"{warning} core.compare keeps copies in one fold.")])
    if result.mean_loss < SUSPICIOUS_RELATIVE_LOSS * _get_baseline_loss(result):
        issue_warnings(diagnose_leakage(table, target, copies))
    from_reading = get_attached_diagnostics(X) if isinstance(X, pd.DataFrame) else []
    is_numeric = isinstance(dataset.target, NumericTarget)
    return replace(result, diagnose=partial(_diagnose, from_reading, table, target, is_numeric, copies))


def _diagnose(
    from_reading: list[Diagnostic],
    table: pd.DataFrame,
    target: str,
    is_numeric: bool,
    copies: Duplicates | None,
) -> Iterator[Diagnostic]:
    yield from from_reading
    yield from diagnose_table(table, target, is_numeric, copies)


def _get_baseline_loss(result: AnyScores) -> float:
    if isinstance(result, Scores):
        return 1 - result.n_actual.max() / result.n_actual.sum()
    return result.average(np.abs(result.actual - result.average(result.actual)))
