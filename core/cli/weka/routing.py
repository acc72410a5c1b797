"""Applies any Weka command line to the dashboard's Setup, and selects the page that shows the result."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PureWindowsPath
from typing import NamedTuple

from core.association import weka_schemes as associators
from core.cli.weka.options import extract_options, parse_number
from core.clustering import weka_schemes as clusterers
from core.data.catalogue import datasets
from core.data.weights import get_variable_names
from core.errors import InputError
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.splits import TRAIN_PERCENT
from core.formatting import truncate
from core.models import weka_schemes as classifiers
from core.models.catalogue import MODELS, REGRESSORS
from core.models.meta.parameter_search import GRID
from core.parameters import MAX_VALUE_LENGTH
from core.prepare import weka_filters as filters
from core.schemes import find_nearest_name, join_options, matches_name, parse_attribute_index, split_scheme
from core.selection import weka_schemes as evaluators
from core.selection.parameters import RANKING_METHODS
from core.setup import ModelSetup, Setup, StepSetup, list_comparable_kinds, page_settings, selection_settings
from core.setup.ensemble_settings import ENSEMBLE
from core.setup.rule_learner_settings import LEARNER
from core.study import text
from core.study.comparison import get_view_keys
from core.study.ensembles import list_ensemble_kinds
from core.study.evaluator import check_model_supports_target
from core.study.parameter_search import is_search
from core.study.rule_learners import LEARNER_KINDS
from core.study.session import Session
from core.study.study import Study
from core.study.tree_analysis import list_tree_kinds

type Options = dict[str, str]

# The page and section of each model that is not in a page's menu of algorithms. Any other opens on Compare.
_MODEL_SECTIONS = {
    "NaiveBayes": ("naive-bayes", None),
    text.KIND: ("naive-bayes", None),
    "BayesNet": ("naive-bayes", "network"),
    "KNN": ("neighbours", "knn"),
    "KStar": ("neighbours", "kstar"),
    "Logistic": ("regression", None),
    "LinearRegression": ("regression", None),
    "SVM": ("svm", None),
    "NeuralNetwork": ("neural-network", None),
    "NeuralNetworkRegressor": ("neural-network", None),
}
_VALIDATION_FLAGS = {"-T": "test_table", "-split-percentage": "split", "-no-cv": "training"}
_OUTPUT_FLAGS = ("-o", "-v", "-i", "-do-not-output-per-class-statistics")


class Destination(NamedTuple):
    """The `setup` with a line applied, and the address of the `page` that shows it."""

    setup: Setup
    page: str


@dataclass(frozen=True)
class _Request:
    """A line's class `name`, own `tokens` and general `options`. `study` has its dataset and target."""

    name: str
    tokens: list[str]
    options: Options
    study: Study
    session: Session


@dataclass(frozen=True)
class _Package:
    """One of Weka's packages: its dotted class `names`, and its general options."""

    names: Collection[str]
    route: Callable[[_Request], Destination]
    file_flag: str
    value_flags: tuple[str, ...] = ()
    switch_flags: tuple[str, ...] = ()


def apply_weka_line(session: Session, line: str) -> str:
    """Apply `line` to `session`, and return the address of its page. An InputError changes nothing."""
    line, *search = re.split(r"\bSearch\s*:", line, maxsplit=1)  # as in the Explorer's run information
    name, tokens = _split_pasted_line(line)
    package = _find_package(name)
    tokens = [*(["-s", *search] if search else []), *tokens]
    options, tokens = extract_options(tokens, (package.file_flag, *package.value_flags), package.switch_flags)
    setup = session.setup
    key = _find_dataset(session, options.get(package.file_flag)) or setup.dataset
    if key != setup.dataset:
        setup = setup.with_data_of(session.setups_by_dataset.get(key) or Setup(key))
    study = session.build_study(setup, session.tables)
    if "-c" in options:
        study = _select_target(study, options["-c"])
    destination = package.route(_Request(name, tokens, options, study, session))
    if key != session.setup.dataset:
        session.switch_dataset(session.setup, key)  # stores the choices for the previous dataset
    session.setup = destination.setup
    return destination.page


def _split_pasted_line(line: str) -> tuple[str, list[str]]:
    """As `split_scheme`, but `line` may be quoted or redirect its output, and its name may have spaces."""
    name, tokens = split_scheme(line)
    if " " in name and not tokens:
        name, tokens = split_scheme(name)
    if tokens[-2:-1] in ([">"], [">>"]):
        tokens = tokens[:-2]
    words = list(takewhile(str.isalpha, tokens))
    return name + "".join(words), tokens[len(words) :]


def _find_package(name: str) -> _Package:
    packages = _list_packages()
    if not name:
        raise InputError("Paste a line, such as weka.classifiers.trees.J48 -C 0.25 -M 2.")
    for search in evaluators.SEARCHES:
        if matches_name(evaluators.PACKAGE + search, name):
            example = "InfoGainAttributeEval" if search == "Ranker" else "CfsSubsetEval"
            raise InputError(
                f"{search} is a search method. Put an evaluator first: {example} Search: {search}"
            )
    prefix = name.removeprefix("weka.").partition(".")[0]
    if prefix in packages:
        return packages[prefix]
    for package in packages.values():
        if any(matches_name(candidate, name) for candidate in package.names):
            return package
    owners = {candidate: package for package in packages.values() for candidate in package.names}
    nearest = find_nearest_name(name, owners, cutoff=0.75)
    if nearest and owners[nearest] is not packages["classifiers"]:
        raise InputError(f"There is no '{truncate(name, MAX_VALUE_LENGTH)}'. The nearest is {nearest}.")
    return packages["classifiers"]


def _list_packages() -> dict[str, _Package]:
    model_names = [kind.scheme or kind.key for kind in (*MODELS.values(), *REGRESSORS.values())]
    filter_names = [*(entry.scheme for entry in filters.FILTERS), filters.MULTI_FILTER]
    return {
        "classifiers": _Package(
            [classifiers.PACKAGE + name for name in model_names],
            _route_classifier,
            "-t",
            ("-c", "-x", "-s", "-T", "-split-percentage", "-p"),
            ("-no-cv", "-distribution", *_OUTPUT_FLAGS),
        ),
        "filters": _Package(
            [filters.PACKAGE + name for name in filter_names], _route_filter, "-i", ("-c", "-o")
        ),
        "attributeSelection": _Package(
            [evaluators.PACKAGE + name for name in evaluators.EVALUATORS],
            _route_evaluator,
            "-i",
            ("-c", "-s", "-x", "-n"),
        ),
        "clusterers": _Package(
            [clusterers.PACKAGE + name for name in clusterers.CLUSTERERS], _route_clusterer, "-t", ("-c",)
        ),
        "associations": _Package(
            [associators.PACKAGE + name for name in associators.ASSOCIATORS], _route_associator, "-t"
        ),
    }


def _find_dataset(session: Session, path: str | None) -> str | None:
    """Return the key of the open table, or else the built-in dataset, that has the file name in `path`."""
    if path is None:
        return None
    file_name = PureWindowsPath(path).name  # it accepts either separator
    aliases = [
        *((key, source.name) for key, source in session.tables.items()),
        *((key, key) for key in session.list_titles()),
        *((key, dataset.file) for key, dataset in datasets().items()),
    ]
    for key, alias in aliases:
        if _normalise_file_name(alias) == _normalise_file_name(file_name):
            return key
    raise InputError(
        f"No dataset is named '{truncate(file_name, MAX_VALUE_LENGTH)}'. Open that file with "
        "Open your own data, or remove it from the line to use the selected dataset."
    )


def _normalise_file_name(name: str) -> str:
    return re.sub(r"(\.(arff|csv|gz))+$", "", name.lower()).replace(".", "-").removesuffix("-nominal")


def _select_target(study: Study, position: str) -> Study:
    names = get_variable_names(study.source.table)
    target = str(names[parse_attribute_index(position, "-c", len(names))])
    if study.has_target and target == study.target:
        return study
    return study.with_setup(study.setup.with_target(target))


def _open_section(setup: Setup, page: str, section_id: str | None = None) -> Destination:
    return Destination(setup.with_setting(page_settings.SECTION.at(page), section_id), page)


def _set_folds(request: _Request, seed_flag: str) -> Setup:
    setup, options = request.study.setup, request.options
    return replace(
        setup,
        folds=int(parse_number(options, "-x", replace(FOLDS, default=setup.folds))),
        seed=int(parse_number(options, seed_flag, replace(SEED, default=setup.seed))),
    )


def _route_classifier(request: _Request) -> Destination:
    study, options, setup = request.study, request.options, _set_folds(request, "-s")
    model = ModelSetup(*classifiers.parse_model(request.name, request.tokens, study.is_numeric))
    check_model_supports_target(study, model)
    if methods := [method for flag, method in _VALIDATION_FLAGS.items() if flag in options]:
        setup = replace(
            setup,
            validation=methods[0],
            train_percent=parse_number(options, "-split-percentage", TRAIN_PERCENT),
            test_table=_find_dataset(request.session, options.get("-T")) or setup.test_table,
        )
    elif "-x" in options:
        setup = replace(setup, validation="folds")
    if not methods and "-p" not in options:  # the pages of single models always cross-validate
        selected = setup.with_model(replace(model, is_compared=setup.model(model.kind).is_compared))
        for kinds, setting in (
            (list_ensemble_kinds(study.is_numeric), ENSEMBLE),
            (LEARNER_KINDS, LEARNER),
            (list_tree_kinds(study.is_numeric), page_settings.TREE_ALGORITHM),
        ):
            if model.kind in kinds:
                return _open_section(selected.with_setting(setting, model.kind), setting.page)
        if model.kind in _MODEL_SECTIONS and model.kind not in _list_hidden_kinds(study):
            return _open_section(selected, *_MODEL_SECTIONS[model.kind])
    model = replace(model, is_compared=True)
    if model.kind in list_comparable_kinds(study.is_numeric) and model not in setup.models:
        setup = setup.with_compared_model(model)
    compared = list(setup.get_compared_models(study.is_numeric).values())
    if model in compared and ("-p" in options or is_search(model)):
        key = get_view_keys(compared)[compared.index(model)]
        setup = setup.with_setting(page_settings.COMPARE_MODEL, key)
    if "-p" in options:
        return _open_section(setup, "compare", "rows")
    if is_search(model) and model.value(GRID.name):
        return _open_section(setup.with_setting(page_settings.COMPARE_CHART, "search"), "compare", "charts")
    return _open_section(setup, "compare")


def _list_hidden_kinds(study: Study) -> tuple[str, ...]:
    """Return the models that the Naive Bayes page omits for `study`: on words, it is multinomial only."""
    return ("NaiveBayes", "BayesNet") if text.has_only_words(study) else (text.KIND,)


def _append_steps(setup: Setup, steps: list[StepSetup]) -> Destination:
    setup = replace(setup, steps=(*setup.steps, *steps))
    return _open_section(setup.with_setting(page_settings.PREPARE_STEP, None), "prepare")


def _route_filter(request: _Request) -> Destination:
    steps = filters.parse_filter(request.name, request.tokens)
    return _append_steps(request.study.setup, [StepSetup(*step) for step in steps])


def _route_evaluator(request: _Request) -> Destination:
    """A line with a setting that the Select attributes page lacks becomes a preparation step."""
    line, setup = join_options([request.name, *request.tokens]), _set_folds(request, "-n")
    settings = evaluators.parse_selection(line, request.options.get("-s", ""))
    evaluators.check_wrapper_model(settings, request.study.is_numeric)
    step, method = StepSetup("select_columns", tuple(settings.items())), settings["method"]
    page_values = {
        setting.parameter.name: setting
        for setting in (
            selection_settings.COUNT,
            selection_settings.SEARCH,
            selection_settings.DIRECTION,
            selection_settings.LOCALLY_PREDICTIVE,
            selection_settings.CLASSIFIER,
            selection_settings.REGRESSOR,
        )
    }
    defaults = evaluators.parse_selection(request.name)
    changed_names = {name for name, _ in step.settings if settings[name] != defaults.get(name)}
    if changed_names - {*page_values, "limit"}:
        return _append_steps(setup, [step])
    for name, setting in page_values.items():
        setup = setup.with_setting(setting, settings.get(name))
    setup, section_id = setup.with_setting(selection_settings.FOLD_METHOD, method), method
    if method in RANKING_METHODS:
        setup, section_id = setup.with_setting(selection_settings.RANKING, method), "rankings"
    return _open_section(setup, selection_settings.PAGE, "folds" if "-x" in request.options else section_id)


def _route_clusterer(request: _Request) -> Destination:
    """As in Weka, a command that names a file clusters every attribute but the one of -c."""
    method, settings = clusterers.parse_clusterer(request.name, request.tokens)
    has_class = "-c" in request.options
    if request.options:
        settings["with_target"] = not has_class
    setup = request.study.setup.with_clustering(method=method, **settings)
    setup = setup.with_setting(page_settings.CLUSTERS_ITERATION, None)
    return _open_section(setup, "clusters", "classes" if has_class else None)


def _route_associator(request: _Request) -> Destination:
    line, study = associators.parse_associator(request.name, request.tokens), request.study
    if line.class_rules_only and (line.class_index != -1 or not study.has_target):
        study = _select_target(study, "last" if line.class_index == -1 else str(line.class_index))
    setup = study.setup.with_association(
        **vars(line.search),
        find_best=True,
        class_rules_only=line.class_rules_only,
        first_is_absent=line.first_is_absent,
        zero_is_absent=False,
        filter_items=(),
    )
    return _open_section(setup.with_setting(page_settings.RULES_OFFSET, None), "rules")
