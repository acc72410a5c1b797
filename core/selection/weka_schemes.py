"""Conversion between the settings of attribute selection and Weka's evaluator and search lines."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from core.errors import InputError
from core.formatting import truncate
from core.models.nested import NestedModel
from core.parameters import Option, Parameter, Settings, list_active, resolve_settings
from core.schemes import (
    enter_nested_component,
    find_nearest_name,
    format_options,
    join_options,
    matches_name,
    parse_options,
    split_scheme,
)
from core.selection import parameters as declared
lazy from core.models import weka_schemes as model_schemes

PACKAGE = "weka.attributeSelection."
EVALUATORS = {
    "InfoGainAttributeEval": "gain",
    "GainRatioAttributeEval": "gain_ratio",
    "ChiSquaredAttributeEval": "chi_square",
    "CorrelationAttributeEval": "correlation",
    "ReliefFAttributeEval": "relief",
    "SymmetricalUncertAttributeEval": "uncertainty",
    "OneRAttributeEval": "one_r",
    "CfsSubsetEval": "cfs",
    "WrapperSubsetEval": "wrapper",
}
SEARCHES = ("Ranker", "BestFirst", "GreedyStepwise")
_NO_THRESHOLD = "-T -1.7976931348623157E308"
_OPTIONS: dict[str, tuple[Parameter, ...]] = {
    "correlation": (),
    "relief": (
        replace(declared.SAMPLE_SIZE, flag="-M"),
        replace(declared.SEED, flag="-D"),
        *(declared.NEIGHBOURS, declared.WEIGHTS_BY_RANK, declared.SIGMA),
    ),
    "one_r": (replace(declared.SEED, flag="-S"), declared.ONE_R_FOLDS, declared.MIN_BUCKET),
    "cfs": (declared.SEPARATE_MISSING, declared.LOCALLY_PREDICTIVE),
    "wrapper": (declared.FOLDS, declared.TOLERANCE, replace(declared.SEED, flag="-R")),
    "Ranker": (replace(declared.COUNT, flag="-N"), replace(declared.THRESHOLD, flag="-T")),
    "BestFirst": (
        replace(
            declared.DIRECTION,
            options=(
                Option("backward", "", "-D 0"),
                Option("forward", "", "-D 1"),
                Option("both", "", "-D 2"),
            ),
        ),
        declared.MAX_STALE,
    ),
    "GreedyStepwise": (
        replace(declared.DIRECTION, options=(Option("forward", ""), Option("backward", "", "-B"))),
    ),
}
_IMPLIED_FLAGS = {
    "relief": ("-M -1",),
    "cfs": ("-P *", "-E *", "-Z"),
    "wrapper": ("-E DEFAULT", "-E default", "-E acc", "-E rmse"),
    "Ranker": ("-N -1", _NO_THRESHOLD),
    "BestFirst": ("-S 1",),
    "GreedyStepwise": ("-N -1", _NO_THRESHOLD),
}


@dataclass(frozen=True, kw_only=True)
class SchemeLine(Parameter):
    """An option whose argument is a class name with its own options, such as -S "BestFirst -D 0"."""

    def validate(self, value: Any) -> str:
        return str(value)

    def parse_flag(self, tokens: list[str]) -> tuple[str, int] | None:
        if tokens[0] != self.flag:
            return None
        if len(tokens) < 2:
            raise InputError(f"{self.flag} needs a class name after it, as in {self.flag} {self.default}.")
        return tokens[1], 2


EVALUATOR_LINE = SchemeLine(name="evaluator", label="Evaluator", help="", default="CfsSubsetEval", flag="-E")
SEARCH_LINE = SchemeLine(name="search_line", label="Search", help="", default="", flag="-S")


def parse_selection(evaluator_line: str, search_line: str = "") -> dict[str, Any]:
    """Return the settings for Weka's `evaluator_line` and `search_line`, by default Ranker or BestFirst."""
    name, tokens = split_scheme(evaluator_line)
    evaluator = _resolve_name(name, tuple(EVALUATORS), "evaluator")
    method = EVALUATORS[evaluator]
    is_ranking = method in declared.RANKING_METHODS
    name, search_tokens = split_scheme(search_line or ("Ranker" if is_ranking else "BestFirst"))
    search = _resolve_name(name, SEARCHES, "search")
    if is_ranking != (search == "Ranker"):
        expected = "Ranker" if is_ranking else "BestFirst or GreedyStepwise"
        raise InputError(f"{evaluator} does not work with the search {search}. Use {expected}.")
    settings: dict[str, Any] = {"method": method}
    if method == "wrapper":
        settings |= _extract_model(tokens)
    elif method == "relief":
        settings["sample_size"] = declared.ALL_ROWS
    parsers = [lambda rest: ({"one_r_folds": 1}, 1) if rest[0] == "-D" else None] * (method == "one_r")
    options = _OPTIONS.get(method, (declared.SEPARATE_MISSING,))
    settings |= parse_options(evaluator, options, tokens, _IMPLIED_FLAGS.get(method, ()), None, parsers)
    settings |= parse_options(search, _OPTIONS[search], search_tokens, _IMPLIED_FLAGS[search])
    if is_ranking:
        limit = next((name for name in ("count", "threshold") if name in settings), "all")
        return settings | {"limit": limit, "sorts": True}
    return settings | {"search": "greedy" if search == "GreedyStepwise" else "best_first"}


def format_selection(values: Settings) -> tuple[str, str]:
    """Return the evaluator and search lines for the settings `values`. Raises InputError if none."""
    settings = resolve_settings(declared.PARAMETERS, values)
    method = settings["method"]
    with suppress(InputError, StopIteration):
        evaluator = next(name for name, candidate in EVALUATORS.items() if candidate == method)
        options = _OPTIONS.get(method, (declared.SEPARATE_MISSING,))
        tokens = format_options(options, settings, {"sample_size": declared.ALL_ROWS})
        if method == "wrapper":
            is_numeric = settings["regressor"] != declared.REGRESSOR.default
            name, *rest = model_schemes.list_scheme_tokens(
                settings["regressor" if is_numeric else "classifier"]
            )
            tokens += ["-B", name, "--", *rest]
        if method in declared.RANKING_METHODS:
            limits = [item for item in _OPTIONS["Ranker"] if item.name == settings["limit"]]
            search = [
                "Ranker",
                *(token for item in limits for token in item.format_flag(settings[item.name])),
            ]
        else:
            name = "GreedyStepwise" if settings["search"] == "greedy" else "BestFirst"
            search = [name, *format_options(_OPTIONS[name], settings)]
        lines = PACKAGE + join_options([evaluator, *tokens]), PACKAGE + join_options(search)
        parsed = resolve_settings(declared.PARAMETERS, parse_selection(*lines))
        if all(
            parsed[item.name] == settings[item.name] for item in list_active(declared.PARAMETERS, settings)
        ):
            return lines
    raise InputError("These settings of attribute selection have no Weka line.")


def check_wrapper_model(settings: Settings, is_numeric: bool) -> None:
    """Raise InputError if the parsed `settings` name a wrapper's model for the other type of target only."""
    if settings["method"] == "wrapper" and ("regressor" if is_numeric else "classifier") not in settings:
        target_type = "numeric" if is_numeric else "nominal"
        raise InputError(f"The model after -B cannot predict a {target_type} target. Choose one that can.")


def _resolve_name(name: str, candidates: tuple[str, ...], noun: str) -> str:
    if matches := [candidate for candidate in candidates if matches_name(PACKAGE + candidate, name)]:
        return matches[0]
    nearest = find_nearest_name(name, candidates, cutoff=0.8)
    advice = f"The nearest is {nearest}" if nearest else f"Use one of: {', '.join(candidates)}"
    raise InputError(f"The {noun} '{truncate(name, 80)}' is not offered. {advice}.")


def _extract_model(tokens: list[str]) -> dict[str, NestedModel]:
    """Remove `-B CLASS` and the options after "--" from `tokens`, and return the model by target type."""
    end = tokens.index("--") if "--" in tokens else len(tokens)
    model_tokens, tokens[end:] = tokens[end + 1 :], []
    name, inline_tokens = "rules.ZeroR", list[str]()
    if "-B" in tokens[:-1]:
        start = tokens.index("-B")
        (name, inline_tokens), tokens[start : start + 2] = split_scheme(tokens[start + 1]), []
    models, errors = {}, []
    for parameter in declared.CLASSIFIER, declared.REGRESSOR:
        try:
            with enter_nested_component():
                model = model_schemes.parse_model(name, inline_tokens + model_tokens, parameter.is_numeric)
        except InputError as error:
            errors.append(error)
        else:
            if model.kind in parameter.get_kinds():
                models[parameter.name] = model
    if not models:
        raise errors[0]
    return models
