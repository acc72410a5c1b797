"""The runner for weka.attributeSelection: runs an evaluator with a search, and returns Weka's text."""

from core.cli.sources import open_source
from core.cli.terminal import show_progress, warn
from core.cli.weka.options import extract_options, parse_number
from core.data.encoding import is_numeric
from core.data.reading import ReadOptions
from core.data.target_detection import is_quantity
from core.data.weights import get_variable_names
from core.errors import InputError
from core.evaluation.dataset import EncodedDataset
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.schema_alignment import expand_dates
from core.schemes import join_options, parse_attribute_index
from core.selection.parameters import METHODS, NUMERIC_TARGET_METHODS
from core.selection.selector import run_selection
from core.selection.stability import select_in_folds
from core.selection.training_data import TrainingData
from core.selection.weka_schemes import EVALUATORS, SEARCHES, check_wrapper_model, parse_selection
from core.selection.weka_text import format_fold_text, format_selection_text
from core.study.diagnostics import diagnose_source

USAGE = f"""usage: glassmine weka weka.attributeSelection.EVALUATOR -i FILE [OPTIONS] [ITS OWN OPTIONS]

  -i FILE                 the table: a file, or a built-in dataset such as iris
  -c INDEX                the class attribute: first, last (default), or a number from 1
  -s "SEARCH OPTIONS"     {", ".join(SEARCHES)} (default: the first that suits the evaluator)
  -x FOLDS                also select in each fold of a cross-validation
  -n SEED                 the seed of its shuffle (default: 1)

  Evaluators: {", ".join(EVALUATORS)}
"""


def run(name: str, tokens: list[str]) -> str:
    """Return Weka's output for the evaluator `name`, given its general and own option `tokens`."""
    options, evaluator_tokens = extract_options(tokens, ("-i", "-c", "-s", "-x", "-n"))
    settings = parse_selection(join_options([name, *evaluator_tokens]), options.get("-s", ""))
    if "-i" not in options:
        raise InputError("Name the table with -i FILE, before any --.")
    fold_count, seed = int(parse_number(options, "-x", FOLDS)), int(parse_number(options, "-n", SEED))
    source = open_source(options["-i"], ReadOptions())
    names = get_variable_names(source.table)
    target_index = parse_attribute_index(options.get("-c", "last"), "-c", len(names))
    target, values = str(names[target_index]), source.table[names[target_index]]
    is_regression = is_numeric(values) and (
        settings["method"] in NUMERIC_TARGET_METHODS or is_quantity(values)
    )
    check_wrapper_model(settings, is_regression)
    dataset = EncodedDataset.from_data(expand_dates(source.table.drop(columns=target)), values, is_regression)
    data = TrainingData.from_rows(dataset.table, dataset.target)
    for diagnostic in diagnose_source(source):
        if diagnostic.is_warning:
            warn(f"{options['-i']}: warning: {diagnostic.message}")
    with show_progress([METHODS[settings["method"]]]):
        text = format_selection_text(run_selection(data, settings), target, target_index + 1)
        if "-x" in options:
            text += format_fold_text(
                select_in_folds(data, settings, fold_count, seed), target_index + 1, seed
            )
    return f"{text}\n\n"
