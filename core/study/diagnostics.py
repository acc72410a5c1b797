"""The one list of a study's diagnostics: from its files, its steps, its table and its test set."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.dates import list_date_columns
from core.data.matching import describe_merged_values
from core.data.reading.diagnostics import convert_notes, get_attached_diagnostics
from core.data.table_diagnostics import diagnose_table
from core.data.weights import drop_weights
from core.diagnostics import Diagnostic, sort_diagnostics
from core.errors import InputError
from core.evaluation.overlap import diagnose_overlap
from core.formatting import format_quoted
from core.prepare.integration import Append, Join
from core.prepare.stage import Stage
from core.study.cache import cached
from core.study.source import Source
from core.study.study import Study


def collect_diagnostics(study: Study, with_test_set: bool = True) -> tuple[Diagnostic, ...]:
    """Return the diagnostics of `study`, and of its test set if `with_test_set`, warnings first.

    A part that raises, such as a failing step, is skipped; the code that needs it reports the error.
    """
    source = study.source
    diagnostics = diagnose_source(source)
    if not source.holds_baskets:
        with suppress(InputError):
            diagnostics += _diagnose_study(study)
    if with_test_set and (test := study.test_source) and study.setup.validation == "test_table":
        diagnostics += _diagnose_second_source(test)
        with suppress(InputError):
            diagnostics += _diagnose_test_set(study, test)
    return sort_diagnostics(diagnostics)


def diagnose_source(source: Source) -> list[Diagnostic]:
    """Return the diagnostics from reading the file of `source`."""
    return convert_notes(source.reading.notes) if source.reading else get_attached_diagnostics(source.table)


def _diagnose_second_source(source: Source) -> list[Diagnostic]:
    return [replace(diagnostic, table=source.name) for diagnostic in diagnose_source(source)]


@cached
def _diagnose_study(study: Study) -> list[Diagnostic]:
    diagnostics = list(_diagnose_columns(study))
    for stage in study.preparation.stages:
        diagnostics += _diagnose_step(study, stage)
    if study.has_target:
        table = _get_checked_table(study)
        diagnostics += diagnose_table(table, study.target_name, study.is_numeric, study.copies)
    texts = study.preparation.text_columns  # documents are all different, and yet are no identifiers
    return [item for item in diagnostics if item.kind != "identifier" or texts.isdisjoint(item.columns)]


def _diagnose_columns(study: Study) -> Iterator[Diagnostic]:
    source, used = study.source, [*study.columns, *study.target_columns]
    for name, reason in source.left_out.items():
        if name not in used:
            # A dataset's catalogue entry declares its unused columns; for a file, they are inferred.
            message = f"Left out {format_quoted([name])}. {reason}"
            yield Diagnostic("left_out", "hint" if source.dataset else "info", message, (name,))
    for name in list_date_columns(source.table[list(study.columns)]):
        message = f"Models see the date {format_quoted([name])} as year, month and weekday."
        yield Diagnostic("split_date", "hint" if source.dataset else "info", message, (name,))


def _diagnose_step(study: Study, stage: Stage) -> Iterator[Diagnostic]:
    if not isinstance(step := stage.step, Append | Join):
        return
    name = step.settings_.table
    yield from _diagnose_second_source(study.second_sources[name])
    for message in describe_merged_values(step.merged_):
        yield Diagnostic("merged_values", "info", message, table=name)
    if isinstance(step, Join) and (unmatched_count := np.count_nonzero(~step.matched_)):
        outcome = "were dropped" if step.chooses_rows else "have missing values for its attributes"
        message = (
            f"Instances with no match in this table {outcome}: {unmatched_count:,} of {len(step.matched_):,}."
        )
        yield Diagnostic("unmatched_rows", "info", message, table=name)


def _get_checked_table(study: Study) -> pd.DataFrame:
    """The rows that are split into folds, without any column that is dropped in every fold."""
    preparation = study.preparation
    X = drop_weights(preparation.X)
    for stage in preparation.stages:
        if stage.in_fold and stage.step and not stage.step.learns:
            before, after = stage.before.table.columns, stage.after.table.columns
            if after.isin(before).all():
                X = X.drop(columns=before.difference(after), errors="ignore")
    return pd.concat([X.drop(columns=study.target_name, errors="ignore"), preparation.y], axis=1)


@cached
def _diagnose_test_set(study: Study, test: Source) -> list[Diagnostic]:
    test_set = study.test_table
    overlap = diagnose_overlap(
        study.encoded_dataset, test_set.encoded_dataset, has_copies=study.copies is not None
    )
    return [
        *overlap,
        *(
            replace(diagnostic, table=test.name) if diagnostic.kind == "merged_values" else diagnostic
            for diagnostic in test_set.diagnostics
        ),
    ]
