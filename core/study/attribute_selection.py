"""Attribute selection on a study: on all rows, in each fold, and a model's score by the number kept."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from core.concurrency import one_blas_thread
from core.data.encoding import FloatArray
from core.data.size import ProblemSize
from core.data.weights import get_variable_names
from core.evaluation.splits import Validation
from core.models.nested import NestedModel
from core.progress import iterate_cancellably, progress_section
from core.selection.parameters import NUMERIC_TARGET_METHODS
from core.selection.runtime import estimate_selection_seconds
from core.selection.selector import Selection, run_selection
from core.selection.training_data import TrainingData, project_table
from core.selection.wrapper import convert_loss_to_merit, sum_losses
from core.setup import Pairs, Setup, StepSetup
from core.study.cache import cached, is_cached
from core.study.evaluator import create_split_evaluator
from core.study.study import Study

STEP_KIND = "select_columns"
COMPARED_METHODS = ("gain", "gain_ratio", "chi_square", "correlation", "relief")
MAX_CURVE_POINTS = 20


@dataclass(frozen=True)
class SelectionCurve:
    """A model's cross-validated accuracy or RMSE, in `scores`, with each of `counts` attributes."""

    counts: tuple[int, ...]
    scores: FloatArray
    is_numeric: bool

    @property
    def best_index(self) -> int:
        """The index of the best score. The smaller count wins a tie."""
        return int(np.argmin((self.scores if self.is_numeric else -self.scores).round(12)))


def remove_selection_step(setup: Setup) -> Setup:
    """Return `setup` without its last step, if that selects attributes."""
    return (
        replace(setup, steps=setup.steps[:-1]) if setup.steps and setup.steps[-1].kind == STEP_KIND else setup
    )


def append_selection_step(setup: Setup, settings: Pairs) -> Setup:
    """Return `setup` with selection by `settings` as a further, last step."""
    return replace(setup, steps=(*setup.steps, StepSetup(STEP_KIND, settings)))


def list_applicable_methods(study: Study, methods: tuple[str, ...]) -> list[str]:
    """Return those of `methods` that can score attributes against the target of `study`."""
    return [method for method in methods if not study.is_numeric or method in NUMERIC_TARGET_METHODS]


@cached
def number_attributes(study: Study) -> dict[str, int]:
    """Return Weka's number for each attribute: its position in the file, unless steps have added some."""
    names, source_names = list(study.table.columns), get_variable_names(study.source.table)
    ordered = source_names if set(names) <= set(source_names) else names
    return {str(name): number for number, name in enumerate(ordered, 1)}


@cached
def select_on_all_rows(study: Study, settings: Pairs) -> Selection:
    """Return the selection under `settings` on all labelled rows of `study`."""
    dataset = study.encoded_dataset
    with one_blas_thread:
        return run_selection(TrainingData.from_rows(dataset.table, dataset.target), dict(settings))


@cached
def select_in_each_fold(study: Study, settings: Pairs, validation: Validation) -> list[Selection]:
    """Return the selection under `settings` on the prepared training rows of each split of `validation`."""
    evaluator, selections = create_split_evaluator(study, validation), []
    for split in range(evaluator.splits.n_splits):
        with progress_section(split, evaluator.splits.n_splits), one_blas_thread:
            fold = evaluator.get_fold(split)
            data = TrainingData.from_rows(fold.training.table, fold.training.target, fold.training_rows)
            selections.append(replace(run_selection(data, dict(settings)), search=None, explanation=None))
    return selections


@cached
def compute_selection_curve(
    study: Study, settings: Pairs, model: NestedModel, validation: Validation
) -> SelectionCurve:
    """Cross-validate `model` on the top attributes of each fold's own ranking under `settings`."""
    evaluator, estimator = create_split_evaluator(study, validation), model.build()
    with progress_section(0, 2):
        selections = select_in_each_fold(study, settings, validation)
    counts = list_curve_counts(max(len(selection.names) for selection in selections))
    losses, total_weight = np.zeros(len(counts)), 0.0
    for split, selection in enumerate(selections):
        with progress_section(len(selections) + split, 2 * len(selections)), one_blas_thread:
            fold = evaluator.get_model_fold(estimator, split)
            test_rows = evaluator.splits.rows[evaluator.splits.get_test_indices(split)]
            training, testing, target = fold.training, fold.testing, evaluator.testing.target
            total_weight += evaluator.testing.table.fill_weights(test_rows).sum()
            for index, count in enumerate(iterate_cancellably(counts)):
                attributes = sorted(selection.ranking[:count])
                table = project_table(training.table, attributes)
                fitted = copy(estimator).fit_rows(table, training.target, fold.training_rows)
                if testing is not training:
                    table = project_table(testing.table, attributes)
                outputs = replace(testing, table=table).predict_outputs(fitted, fold.testing_rows)
                losses[index] += sum_losses(outputs, evaluator.testing.table, target, test_rows)
    scores = np.abs(convert_loss_to_merit(losses / total_weight, study.is_numeric))
    return SelectionCurve(counts, scores, study.is_numeric)


def list_curve_counts(attribute_count: int) -> tuple[int, ...]:
    """Return 1 to `attribute_count`, or at most MAX_CURVE_POINTS of those on a logarithmic scale."""
    if attribute_count <= MAX_CURVE_POINTS:
        return tuple(range(1, attribute_count + 1))
    return tuple(np.unique(np.geomspace(1, attribute_count, MAX_CURVE_POINTS).round().astype(int)).tolist())


def estimate_seconds(
    study: Study, settings: Pairs, validation: Validation | None = None, model: NestedModel | None = None
) -> float:
    """Estimate the time on all rows, in the folds of `validation`, or for the curve of `model`."""
    size = ProblemSize.from_table(study.encoded_dataset.table, len(study.classes) or 1)
    seconds = estimate_selection_seconds(size, dict(settings), study.is_numeric)
    if validation is None:
        return 0.0 if is_cached(select_on_all_rows, study, settings) else seconds
    if is_cached(select_in_each_fold, study, settings, validation):
        seconds = 0.0
    if model and not is_cached(compute_selection_curve, study, settings, model, validation):
        seconds += model.estimate_runtime(size) * sum(list_curve_counts(size.columns)) / size.columns
    return seconds * validation.folds
