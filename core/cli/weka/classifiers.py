"""The runner for weka.classifiers: fits and evaluates a model of the catalogue, and returns Weka's text."""

from collections.abc import Iterator
from dataclasses import replace
from math import floor
from pathlib import Path
from time import perf_counter

import numpy as np

from core.cli.sources import open_source
from core.cli.terminal import show_progress, warn
from core.cli.weka.options import extract_options, parse_number
from core.data.encoding import IntArray, Target, is_numeric
from core.data.reading import ReadOptions
from core.data.target_detection import is_quantity
from core.data.weights import get_variable_names
from core.data.weka_shuffle import shuffle_rows
from core.errors import InputError
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.metrics import AnyScores
from core.evaluation.split_evaluator import SplitEvaluator
from core.evaluation.splits import TRAIN_PERCENT, Validation, create_single_split
from core.export.weka_predictions import format_predictions
from core.export.weka_text import format_evaluation
from core.models.catalogue import BASELINE, REGRESSION_BASELINE, REGRESSORS
from core.models.meta.cost_matrix import CostMatrix, read_cost_file
from core.models.meta.filtered import set_target_position
from core.models.weka_schemes import find_kinds, parse_model
from core.schemes import find_nearest_name, join_options, parse_attribute_index, parse_attribute_range
from core.setup import ModelSetup, Setup
from core.study.diagnostics import collect_diagnostics
from core.study.evaluator import check_model_supports_target, create_split_evaluator, fit_model
from core.study.study import TEXT_STEP, Study

USAGE = """usage: glassmine weka weka.classifiers.CLASS -t FILE [OPTIONS] [THE CLASSIFIER'S OPTIONS]

  -t FILE                 the training set: a file, or a built-in dataset such as iris
  -T FILE                 a test set, instead of cross-validation
  -c INDEX                the class attribute: first, last (default), or a number from 1
  -x FOLDS                the number of folds (default: 10)
  -s SEED                 the seed of the shuffle (default: 1)
  -split-percentage N     train on this percentage and test on the rest
  -preserve-order         do not shuffle before that split
  -no-cv                  do not cross-validate
  -m FILE                 a cost matrix, for the total and average cost
  -o                      omit the model
  -v                      omit the error on the training set
  -do-not-output-per-class-statistics
  -p RANGE                print only the predictions, with these attributes (0 for none)
  -distribution           with -p, print every class's probability
"""
_VALUE_FLAGS = ("-t", "-T", "-c", "-x", "-s", "-split-percentage", "-m", "-p", "-d", "-l")
_OMIT_CLASS_DETAILS = "-do-not-output-per-class-statistics"
# Older versions of Weka needed -i for the statistics by class, which are now the default.
_SWITCH_FLAGS = ("-o", "-v", "-i", "-no-cv", "-preserve-order", "-distribution", _OMIT_CLASS_DETAILS)
_TEST_SET_NAMES = {"training": "training data", "test_table": "test data", "split": "test split"}


def run(name: str, tokens: list[str]) -> str:
    """Return Weka's output for the classifier `name`, given its general and own option `tokens`."""
    options, scheme_tokens = extract_options(tokens, _VALUE_FLAGS, _SWITCH_FLAGS)
    accepted_types = {kind.key in REGRESSORS for kind in find_kinds(name)}
    _check_options(options, scheme_tokens)
    study = _build_study(options, accepted_types)
    parsed, names = parse_model(name, scheme_tokens, study.is_numeric), get_variable_names(study.source.table)
    if study.target != names[-1]:
        parsed = set_target_position(parsed, names.index(study.target) + 1)
    model = ModelSetup(*parsed)
    check_model_supports_target(study, model)
    for diagnostic in collect_diagnostics(study):
        if diagnostic.is_warning:
            warn(f"{diagnostic.table or options['-t']}: warning: {diagnostic.message}")
    with show_progress([model.title]):
        if "-p" in options:
            return _format_predictions(study, model, options)
        header = [f"Options: {join_options(scheme_tokens)}"] if scheme_tokens and "-o" not in options else []
        return "".join(f"\n{block}\n" for block in (*header, *_generate_blocks(study, model, options))) + "\n"


def _check_options(options: dict[str, str], scheme_tokens: list[str]) -> None:
    if options.keys() & {"-d", "-l"}:
        raise InputError("-d and -l are not offered, as models are not saved. Give -t and -T in one command.")
    for token in scheme_tokens:
        long_flags = [flag for flag in (*_VALUE_FLAGS, *_SWITCH_FLAGS) if len(flag) > 2 and flag != token]
        if token.startswith("-") and (nearest := find_nearest_name(token, long_flags, cutoff=0.85)):
            raise InputError(f"There is no option '{token}'. The nearest is {nearest}.")
    if "-t" not in options:
        advice = " Put it before --, which starts the base model's options." * ("-t" in scheme_tokens)
        raise InputError(f"Name the training set with -t FILE.{advice}")
    if {"-T", "-split-percentage"} <= options.keys():
        raise InputError("-T and -split-percentage each define the test set. Keep one of the two.")
    for flag, required_flag in ("-preserve-order", "-split-percentage"), ("-distribution", "-p"):
        if flag in options and required_flag not in options:
            raise InputError(f"{flag} goes only with {required_flag}. Add that, or remove {flag}.")


def _build_study(options: dict[str, str], accepted_types: set[bool]) -> Study:
    """`accepted_types` holds True if the scheme takes a numeric target, and False for a nominal one."""
    source = open_source(options["-t"], ReadOptions())
    names = get_variable_names(source.table)
    target = str(names[parse_attribute_index(options.get("-c", "last"), "-c", len(names))])
    values = source.table[target]
    is_regression = is_numeric(values) and (True in accepted_types or is_quantity(values))
    methods = {"-T": "test_table", "-split-percentage": "split", "-no-cv": "training"}
    setup = Setup(
        steps=(replace(TEXT_STEP, is_on=False),)
        if source.text_columns
        else (),  # only the line's filter applies
        target=target,
        target_type="numeric" if is_regression else "nominal",
        left_out=(),
        validation=next((method for flag, method in methods.items() if flag in options), "folds"),
        folds=int(parse_number(options, "-x", FOLDS)),
        seed=int(parse_number(options, "-s", SEED)),
        train_percent=parse_number(options, "-split-percentage", TRAIN_PERCENT),
    )
    return Study(setup, source, test=open_source(options["-T"], ReadOptions()) if "-T" in options else None)


def _create_evaluator(study: Study, method: str, options: dict[str, str]) -> SplitEvaluator:
    validation = replace(study.setup.selected_validation, method=method)
    evaluator = create_split_evaluator(study, validation)
    if method != "split" or "-preserve-order" not in options:
        return evaluator
    target = evaluator.training.target
    rows, training_count = (
        target.get_labelled_rows(),
        floor(target.n_rows * validation.train_percent / 100 + 0.5),
    )
    training, testing = rows[rows < training_count], rows[rows >= training_count]
    if not (len(training) and len(testing)):
        raise InputError("One side of the split has no row with a known target. Remove -preserve-order.")
    return replace(evaluator, splits=create_single_split(training, testing))


def _generate_blocks(study: Study, model: ModelSetup, options: dict[str, str]) -> Iterator[str]:
    """Yield the paragraphs of the output, in Weka's order."""
    costs = _read_costs(study, options)
    if "-o" not in options:
        start = perf_counter()
        full_model = fit_model(study, model)
        build_time = _format_seconds("build model", start)
        yield from ("=== Classifier model (full training set) ===", full_model.to_text().rstrip(), build_time)
    if costs:
        yield from ("=== Evaluation Cost Matrix ===", costs.to_text().rstrip())
    baseline = ModelSetup(REGRESSION_BASELINE if study.is_numeric else BASELINE)
    for method in dict.fromkeys(["training", study.setup.validation]):
        if method == "training" and "-v" in options:
            continue
        evaluator = _create_evaluator(study, method, options)
        fitted = fit_model(study, model) if method in ("training", "test_table") else None
        start = perf_counter()
        scores: AnyScores
        if fitted is None:
            scores = evaluator.evaluate(model.build())
        else:
            scores = evaluator.testing.score_rows(fitted, evaluator.splits.rows)
        if test_set := _TEST_SET_NAMES.get(method):
            yield from (_format_seconds(f"test model on {test_set}", start), f"=== Error on {test_set} ===")
        else:
            yield _format_seconds("perform cross-validation", start) + "\n"
            yield f"=== {'Cross-validation' if study.is_numeric else 'Stratified cross-validation'} ==="
        yield format_evaluation(
            scores,
            evaluator.evaluate(baseline.build()),
            costs.to_array(len(study.classes)) if costs else None,
            has_class_details=_OMIT_CLASS_DETAILS not in options,
        ).rstrip()


def _read_costs(study: Study, options: dict[str, str]) -> CostMatrix:
    if "-m" not in options:
        return CostMatrix()
    if study.is_numeric:
        raise InputError("-m needs a nominal class. Remove it, or choose another class with -c.")
    costs = read_cost_file(Path(options["-m"]))
    costs.to_array(len(study.classes))  # rejects a wrong size before the model is fitted
    return costs


def _format_seconds(action: str, start: float) -> str:
    return f"Time taken to {action}: {round(perf_counter() - start, 2):g} seconds"


def _format_predictions(study: Study, model: ModelSetup, options: dict[str, str]) -> str:
    method, names = study.setup.validation, get_variable_names(study.source.table)
    indices = [] if options["-p"] == "0" else parse_attribute_range(options["-p"], "-p", len(names))
    evaluator = _create_evaluator(study, method, options)
    testing, splits = evaluator.testing, evaluator.splits
    if method in ("training", "test_table"):  # rows without a target are predicted too
        row_groups = [testing.table.get_all_rows()]
        outputs = testing.predict_outputs(fit_model(study, model), row_groups[0])
    else:
        row_groups = _list_test_rows(evaluator, study.setup.selected_validation, "-preserve-order" in options)
        result = evaluator.evaluate(model.build())
        all_outputs = (
            result.as_regression().predicted if study.is_numeric else result.as_classification().proba
        )
        outputs = all_outputs[np.searchsorted(splits.rows, np.concatenate(row_groups))]
    heading = f"on {_TEST_SET_NAMES[method]}" if method in _TEST_SET_NAMES else "under cross-validation"
    attributes = testing.X[[names[index] for index in indices if names[index] in testing.X]]
    has_distribution = "-distribution" in options and isinstance(testing.target, Target)
    table = format_predictions(testing.target, attributes, row_groups, outputs, has_distribution)
    return f"\n\n=== Predictions {heading} ===\n\n{table}\n"


def _list_test_rows(evaluator: SplitEvaluator, validation: Validation, is_ordered: bool) -> list[IntArray]:
    """Return the scored rows of each split, in the order in which Weka predicts them."""
    splits = evaluator.splits
    if splits.fold_orders:
        order = splits.fold_orders[0].rows
    else:
        order = splits.rows if is_ordered else shuffle_rows(evaluator.testing.target.n_rows, validation.seed)
    order = order[np.isin(order, splits.rows)]
    split_indices = splits.split_indices[np.searchsorted(splits.rows, order)]
    return np.split(order, np.flatnonzero(np.diff(split_indices)) + 1)
