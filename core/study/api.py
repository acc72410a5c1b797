"""The library's entry points for comparing models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from sklearn.base import is_regressor

from core.data.frames import to_frame
from core.data.reading.diagnostics import get_attached_diagnostics
from core.data.second_file import check_read_alike
from core.data.weights import get_variable_names
from core.diagnostics import Diagnostic, issue_warnings
from core.errors import InputError
from core.estimator import Estimator, select_for_target_type
from core.formatting import format_quoted
from core.setup import Setup, StepSetup
from core.setup.custom import create_model_setup
from core.study.comparison import Comparison
from core.study.multi_dataset import MultiDatasetComparison
from core.study.source import Source
from core.study.study import Study


def compare(
    table: pd.DataFrame,
    models: Sequence[Estimator],
    target: str | None = None,
    *,
    left_out: Sequence[str] = (),
    steps: Sequence[tuple[str, Mapping[str, Any]]] = (),
    others: Mapping[str, pd.DataFrame] | None = None,
    test: pd.DataFrame | None = None,
    target_type: str = "auto",
    **validation: Any,
) -> Comparison:
    """Evaluate several models on the same splits of one table, beside a baseline.

    Parameters
    ----------
    table : DataFrame
        The attributes and the target.
    models : sequence of estimators
        GlassMine's or scikit-learn's, unfitted.
    target : str, optional
        The column to predict. By default, the last one.
    left_out : sequence of str
        Columns that are not used as attributes.
    steps : sequence of (str, mapping)
        The key and settings of each preparation step. A step that learns is fitted in each split.
    others : mapping of str to DataFrame, optional
        Tables that the steps append or join, by name.
    test : DataFrame, optional
        A test set. It makes "test_table" the default validation.
    target_type : {"auto", "nominal", "numeric"}
        Whether a column of numbers is predicted as classes or as a number.
    **validation
        `validation`, `folds`, `repeats`, `train_percent` and `seed`, as in `Setup`.
    """
    table, test = to_frame(table), None if test is None else to_frame(test, strict=False)
    others = {name: to_frame(other) for name, other in (others or {}).items()}
    if test is not None:
        validation.setdefault("validation", "test_table")
    for name, other in {
        "test": test,
        **{f"others[{key!r}]": frame for key, frame in (others or {}).items()},
    }.items():
        if other is not None:
            check_read_alike(table, other, name)
    validation["target_type"] = choose_target_type(models, target_type)
    step_setups = tuple(StepSetup(kind, tuple(settings.items())) for kind, settings in steps)
    source = _create_source("table", table)
    check_columns(source, [*left_out, *([] if target is None else [target])])
    study = Study(
        Setup(target=target, left_out=tuple(left_out), steps=step_setups, **validation),
        source,
        others={name: _create_source(name, other) for name, other in (others or {}).items()},
        test=None if test is None else _create_source("the test table", test),
    )
    models = [select_for_target_type(model, study.is_numeric) for model in models]
    comparison = Comparison.run(study, [create_model_setup(model) for model in models])
    _issue_new_warnings(comparison.diagnostics, [study])
    return comparison


def compare_datasets(
    tables: Mapping[str, pd.DataFrame], models: Sequence[Estimator], **validation: Any
) -> MultiDatasetComparison:
    """Evaluate several models on each of several tables, and rank them.

    Parameters
    ----------
    tables : mapping of str to DataFrame
        The datasets by title. The target of each is its last column.
    models : sequence of estimators
        GlassMine's or scikit-learn's, unfitted.
    **validation
        `target_type`, `validation`, `folds`, `repeats`, `train_percent` and `seed`, as in `compare`.
    """
    validation["target_type"] = choose_target_type(models, validation.get("target_type", "auto"))
    studies = {
        title: Study(Setup(**validation), _create_source(title, to_frame(table)))
        for title, table in tables.items()
    }
    if studies and all(study.is_numeric for study in studies.values()):
        models = [select_for_target_type(model, is_numeric=True) for model in models]
    is_numeric = any(map(is_regressor, models))
    comparison = MultiDatasetComparison.run(
        studies, [create_model_setup(model) for model in models], is_numeric
    )
    _issue_new_warnings(comparison.diagnostics, studies.values())
    return comparison


def choose_target_type(models: Sequence[Estimator], target_type: str) -> str:
    """Return `target_type`, with "auto" as "numeric" if some of `models` need that and all allow it."""
    numeric_models = (select_for_target_type(model, is_numeric=True) for model in models)
    is_regression = any(map(is_regressor, models)) and all(map(is_regressor, numeric_models))
    return "numeric" if is_regression and target_type == "auto" else target_type


def check_columns(source: Source, names: Sequence[str]) -> None:
    """Raise InputError if any of `names` is not a column of `source`."""
    if missing_names := [name for name in names if name not in source.table]:
        column_names = format_quoted(list(source.table.columns), max_items=30)
        raise InputError(f"There is no column {format_quoted(missing_names)}. Use one of {column_names}.")


def _issue_new_warnings(diagnostics: Iterable[Diagnostic], studies: Iterable[Study]) -> None:
    """Issue `diagnostics`, except those that `read_table` has issued for the tables of `studies`."""
    sources = [
        item for study in studies for item in (study.source, study.test, *study.others.values()) if item
    ]
    issued = {item.message for source in sources for item in get_attached_diagnostics(source.table)}
    issue_warnings(diagnostic for diagnostic in diagnostics if diagnostic.message not in issued)


def _create_source(title: str, table: pd.DataFrame) -> Source:
    return Source(title, table.rename(columns=str), str(get_variable_names(table)[-1]), {})
