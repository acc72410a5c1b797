"""Fitting and evaluating a model on a study's data, with every result cached."""

from collections.abc import Hashable
from dataclasses import replace
from math import sqrt

from sklearn.base import is_regressor

from core.concurrency import one_blas_thread
from core.data.encoding import encode_table
from core.data.sparse import CODE_BYTES
from core.estimator import Estimator
from core.evaluation.dataset import EncodedDataset
from core.evaluation.inflation import select_leading_result
from core.evaluation.metrics import AnyScores
from core.evaluation.results import AnyEvaluation
from core.evaluation.split_evaluator import SplitCache, SplitEvaluator, no_cache
from core.evaluation.splits import Splits, Validation
from core.progress import progress_section
from core.setup import ModelSetup, Setup
from core.study.cache import cached, get_cache_key, is_cached
from core.study.first_launch import avoid_waiting_for_compiler
from core.study.preconditions import check_folds, check_model
from core.study.source import Source
from core.study.study import TEXT_STEP, Study

MIN_RESUMABLE_SPLIT_SECONDS = 0.25  # above this estimate, the predictions of each finished split are cached
MAX_PREPARED_FOLD_BYTES = 100 << 20  # above this total, prepared folds are not shared between models


def check_model_supports_target(study: Study, model: ModelSetup) -> None:
    """Raise an InputError if `model` is a classifier and the target of `study` is numeric, or the reverse."""
    check_model(study.setup, study.table, study.is_numeric, model.title, is_regressor(model.build()))


@cached
def fit_model(study: Study, model: ModelSetup) -> Estimator:
    """Return `model`, fitted on every labelled row of `study.table`."""
    check_model_supports_target(study, model)
    with one_blas_thread, avoid_waiting_for_compiler(study.table.size, model.kind):
        return study.encoded_dataset.fit(model.build(), study.encoded_dataset.target.get_labelled_rows())


def fit_without_row(study: Study, model: ModelSetup, row_index: int) -> Estimator:
    """Return `model`, fitted on every labelled row of `study.table` except `row_index`. It is not cached.

    Copies of that row from resampling are left out too.
    """
    check_model_supports_target(study, model)
    rows = study.encoded_dataset.target.get_labelled_rows()
    sources = study.preparation.result.source_index.to_numpy()
    return study.encoded_dataset.fit(model.build(), rows[sources[rows] != sources[row_index]])


@cached
def score_training_set(study: Study, model: ModelSetup) -> AnyScores:
    """Return the scores of `model` on the rows that it was fitted on."""
    return study.encoded_dataset.score_rows(
        fit_model(study, model), study.encoded_dataset.target.get_labelled_rows()
    )


def _get_training_test_set(study: Study) -> EncodedDataset:
    """Return the rows that a test on the training set scores: as they were before any resampling or noise."""
    is_perturbed = any(stage.step and stage.step.is_training_only for stage in study.preparation.stages)
    return _encode_unperturbed_rows(study) if is_perturbed else study.encoded_dataset


@cached
def _encode_unperturbed_rows(study: Study) -> EncodedDataset:
    dataset, training = study.dataset_to_split, study.encoded_dataset
    X = dataset.X
    for stage in study.preparation.stages:
        X = stage.step.apply(X) if stage.step and stage.in_fold else X
    table = replace(encode_table(X, like=training.table.columns), weights=dataset.table.weights)
    return replace(dataset, X=X, table=table)


def evaluate_model(study: Study, model: ModelSetup, validation: Validation | None = None) -> AnyEvaluation:
    """Return the result of `model` under `validation`, which defaults to that of `study.setup`.

    If `study.copies` is set, the model is also evaluated with duplicate rows grouped in one fold. That result
    is returned if the result on Weka's splits is inflated.
    """
    return _evaluate(study, model, *_resolve_validation(study, validation))


def get_evaluation_key(study: Study, model: ModelSetup, validation: Validation | None = None) -> Hashable:
    """Return the cache key of `evaluate_model` for these arguments."""
    return get_cache_key(_evaluate, study, model, *_resolve_validation(study, validation))


def get_fold_validation(setup: Setup) -> Validation:
    """Return k-fold cross-validation with the folds and seed of `setup`, whatever its validation method."""
    return Validation(folds=setup.folds, seed=setup.seed)


def cross_validate_model(study: Study, model: ModelSetup) -> AnyEvaluation:
    """Return `evaluate_model` under `get_fold_validation`."""
    return evaluate_model(study, model, get_fold_validation(study.setup))


def get_cross_validation_key(study: Study, model: ModelSetup) -> Hashable:
    """Return the cache key of `cross_validate_model` for these arguments."""
    return get_evaluation_key(study, model, get_fold_validation(study.setup))


def estimate_evaluation_seconds(
    study: Study, model: ModelSetup, validation: Validation | None = None
) -> float:
    """Estimate the time of `evaluate_model` for these arguments. It is 0 if the result is cached."""
    validation, test = _resolve_validation(study, validation)
    if is_cached(_evaluate, study, model, validation, test):
        return 0.0
    evaluator, table = create_split_evaluator(study, validation), study.encoded_dataset.table
    splits, estimator = evaluator.splits, model.build()
    # The catalogue's estimate assumes a test set of a tenth of the rows; lazy learners spend it all there.
    test_tenths = 10 * len(splits.rows) / splits.n_splits / table.n_rows
    split_seconds = model.spec.seconds(table, len(study.classes) or 1, estimator)
    split_seconds *= sqrt(max(test_tenths, 1)) * splits.training_fraction
    split_count = splits.n_splits * len(_list_variants(study, validation))
    return split_seconds * split_count / evaluator.count_threads(estimator)


def create_split_evaluator(study: Study, validation: Validation | None = None) -> SplitEvaluator:
    """Return the splits and per-split preparation of `validation`, which all models of `study` share."""
    validation, test = _resolve_validation(study, validation)
    steps = None
    if validation.method == "test_table":
        training, testing = study.encoded_dataset, study.test_table.encoded_dataset
    elif validation.method == "training":
        training, testing = study.encoded_dataset, _get_training_test_set(study)
    else:
        training = testing = study.dataset_to_split
        steps = study.preparation.in_fold
    splits = _create_splits(study, validation, test)
    fold_cache: SplitCache = no_cache
    if splits.n_splits * CODE_BYTES * study.encoded_dataset.table.cell_count <= MAX_PREPARED_FOLD_BYTES:
        fold_cache = _cache_by_split(study, get_cache_key(_create_splits, study, validation, test))
    return SplitEvaluator(training, testing, splits, steps, fold_cache)


def _defer_to_model_word_vector(study: Study, model: ModelSetup) -> Study:
    """Return `study` with its default word-vector step switched off, if `model` has such a step itself."""
    if not any(step.kind == TEXT_STEP.kind for step in dict(model.settings).get("steps", ())):
        return study
    steps = tuple(replace(step, is_on=False) if step == TEXT_STEP else step for step in study.setup.steps)
    return study.with_setup(replace(study.setup, steps=steps))


def _resolve_validation(study: Study, validation: Validation | None) -> tuple[Validation, Source | None]:
    """Return `validation` or its default, and the test set if it uses one, since both are in cache keys."""
    validation = validation or study.setup.selected_validation
    return validation, study.test if validation.method == "test_table" else None


@cached
def _evaluate(study: Study, model: ModelSetup, validation: Validation, test: Source | None) -> AnyEvaluation:
    study = _defer_to_model_word_vector(study, model)
    check_model_supports_target(study, model)
    variants, results = _list_variants(study, validation), []
    estimated_seconds = estimate_evaluation_seconds(study, model, validation)
    for index, variant in enumerate(variants):
        evaluator = create_split_evaluator(study, variant)
        split_count = evaluator.splits.n_splits
        prediction_cache: SplitCache = no_cache
        if split_count > 1 and estimated_seconds > MIN_RESUMABLE_SPLIT_SECONDS * split_count:
            prediction_cache = _cache_by_split(study, get_cache_key(_evaluate, study, model, variant, test))
        with progress_section(index, len(variants)):
            results.append(evaluator.evaluate(model.build(), prediction_cache))
    return results[0] if len(results) == 1 else select_leading_result(*results)


@cached
def _create_splits(study: Study, validation: Validation, test: Source | None) -> Splits:
    if validation.method == "test_table":
        return validation.splits(study.encoded_dataset.target, study.test_table.encoded_dataset.target)
    if validation.method == "training":
        return validation.splits(study.encoded_dataset.target, _get_training_test_set(study).target)
    target = study.dataset_to_split.target
    if validation.method in ("folds", "repeated"):
        check_folds(study.setup, validation.folds, len(target.get_labelled_rows()))
    if validation.is_grouped and study.copies:
        return validation.split_groups(target, study.copies.groups)
    return validation.splits(target, target)


def _list_variants(study: Study, validation: Validation) -> list[Validation]:
    """Return `validation` and, if `study` has duplicate rows, its variant that groups them."""
    if validation.holds_out_rows and study.copies:
        return [validation, replace(validation, is_grouped=True)]
    return [validation]


def _cache_by_split(study: Study, call_key: Hashable) -> SplitCache:
    """Return a cache for the per-split parts of the cached call with `call_key`."""
    return lambda split, compute: study.cache.get((call_key, split), compute)
