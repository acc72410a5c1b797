"""Conversion between preparation steps and Weka's filter lines."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from core.data.text import DELIMITERS
from core.errors import InputError
from core.formatting import truncate
from core.parameters import MAX_VALUE_LENGTH, Parameter, Switch
from core.prepare.catalogue import STEPS
from core.prepare.model_attributes import parse_clusterer_flag, parse_model_flag
from core.prepare.nested import MAX_NESTED_STEPS, NestedStep, NestedSteps
from core.prepare.parameters import ALL_POSITIONS, NO_POSITIONS, Amount, Columns, invert_positions
from core.schemes import (
    FlagParser,
    enter_nested_component,
    find_nearest_name,
    format_options,
    join_options,
    matches_name,
    parse_options,
    split_scheme,
)
from core.selection.weka_schemes import EVALUATOR_LINE, SEARCH_LINE, parse_selection

PACKAGE = "weka.filters."
MULTI_FILTER, ALL_FILTER = "MultiFilter", "AllFilter"
_ATTRIBUTE, _INSTANCE = "unsupervised.attribute.", "unsupervised.instance."


def _declare_switch(name: str, flag: str) -> Switch:
    return Switch(name=name, label=name.replace("_", " "), help="", default=False, flag=flag)


_INVERT = _declare_switch("invert", "-V")


@dataclass(frozen=True)
class WekaFilter:
    """Weka's filter `scheme`, without "weka.filters.", as the step `key` with the settings `defaults`.

    `flags` gives the flag of each of the step's parameters by name. If "columns" has one, -V inverts it.
    `extra_parameters` declares flags that are not a parameter of the step: `convert` gets all the parsed
    values, and returns the step's settings. See `parse_options` for `implied_flags` and `flag_parsers`.
    """

    scheme: str
    key: str
    flags: Mapping[str, str] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    implied_flags: tuple[str, ...] = ()
    flag_parsers: tuple[FlagParser, ...] = ()
    extra_parameters: tuple[Parameter, ...] = ()
    convert: Callable[[dict[str, Any]], dict[str, Any]] = dict
    preceding: tuple[NestedStep, ...] = ()  # the steps that Weka's filter applies first

    @property
    def name(self) -> str:
        return self.scheme.rpartition(".")[2]

    @property
    def parameters(self) -> list[Parameter]:
        """The step's parameters, with this filter's flags."""
        declared = STEPS[self.key].step.parameters
        return [replace(item, flag=self.flags.get(item.name, item.flag)) for item in declared]

    def parse(self, tokens: list[str]) -> NestedStep:
        """Return the step that the option `tokens` describe."""
        is_invertible = "columns" in self.flags and _INVERT not in self.extra_parameters
        extras = (*self.extra_parameters, *[_INVERT] * is_invertible)
        defaults = {item.name: item.default for item in extras} | dict(self.defaults)
        parameters = [*self.parameters, *extras]
        values = parse_options(self.name, parameters, tokens, self.implied_flags, defaults, self.flag_parsers)
        if is_invertible and values.pop(_INVERT.name):
            values["columns"] = invert_positions(values.get("columns") or ALL_POSITIONS)
        return NestedStep.from_settings(self.key, self.convert(values))


def _parse_constant(flag: str, **settings: Any) -> FlagParser:
    """Return a parser of the switch `flag`, which sets `settings`."""
    return lambda tokens: (settings, 1) if tokens[0] == flag else None


def _convert_normalize(values: dict[str, Any]) -> dict[str, Any]:
    return {"low": values["translation"], "high": values["translation"] + values["scale"]}


def _convert_math_expression(values: dict[str, Any]) -> dict[str, Any]:
    """Weka's -R lists the attributes to leave unchanged."""
    listed, is_inverted = values.pop("ignored"), values.pop("invert")
    if listed or is_inverted:
        values["columns"] = listed or NO_POSITIONS if is_inverted else invert_positions(listed)
    return values


def _convert_remove_with_values(values: dict[str, Any]) -> dict[str, Any]:
    """A missing value meets no condition, so dropping it too is keeping the opposite condition."""
    drops_missing = values.pop("drop_missing")
    is_negated = values.pop("invert") != drops_missing
    return values | {
        "action": "keep" if drops_missing else "drop",
        "comparison": "ge" if is_negated else "lt",
        "match": "not_in" if is_negated else "in",
    }


def _convert_add_cluster(values: dict[str, Any]) -> dict[str, Any]:
    ignored = values.pop("ignored")
    return values | ({"columns": invert_positions(ignored)} if ignored else {})


def _convert_add_classification(values: dict[str, Any]) -> dict[str, Any]:
    has_prediction, has_distribution = values.pop("classification"), values.pop("distribution")
    if not (has_prediction or has_distribution):
        raise InputError("AddClassification adds nothing without -classification or -distribution.")
    return values | {
        "method": ("both" if has_prediction else "distribution") if has_distribution else "prediction"
    }


def _parse_tokenizer(tokens: list[str]) -> tuple[dict[str, Any], int] | None:
    """Accept -tokenizer only for WordTokenizer with its default delimiters."""
    if tokens[0] != "-tokenizer" or len(tokens) < 2:
        return None
    name, options = split_scheme(tokens[1])
    has_default_delimiters = not options or (
        len(options) == 2 and options[0] == "-delimiters" and set(options[1]) == set(DELIMITERS)
    )
    if not (matches_name("weka.core.tokenizers.WordTokenizer", name) and has_default_delimiters):
        raise InputError("Only WordTokenizer with its default delimiters is offered. Remove -tokenizer.")
    return {}, 2


_BIN_FLAGS = {"columns": "-R", "is_binary": "-D"}
_BIN_NUMBERS = _parse_constant("-Y", label_style="numbers")
_BINARY_FLAGS = {"is_complete": "-A", "is_nominal": "-N"}
_RESAMPLE_FLAGS = {"percent": "-Z", "seed": "-S", "has_replacement": "-no-replacement", "is_inverted": "-V"}
_KEEP_RANGE = _parse_constant("-V", action="keep")

FILTERS = (
    WekaFilter(f"{_ATTRIBUTE}Remove", "choose_columns", {"columns": "-R"}, {"columns": NO_POSITIONS}),
    WekaFilter(
        f"{_ATTRIBUTE}Reorder",
        "choose_columns",
        {"columns": "-R"},
        {"method": "keep", "columns": ALL_POSITIONS},
    ),
    WekaFilter(
        f"{_ATTRIBUTE}Discretize",
        "discretise",
        {**_BIN_FLAGS, "bins": "-B"},
        {"bins": 10, "label_style": "intervals"},
        ("-M -1", "-precision 6"),
        (_parse_constant("-F", method="sequential"), _BIN_NUMBERS),
    ),
    WekaFilter(
        "supervised.attribute.Discretize",
        "discretise",
        _BIN_FLAGS,
        {"method": "mdl", "label_style": "intervals"},
        ("-precision 6",),
        (_BIN_NUMBERS,),
    ),
    WekaFilter(
        f"{_ATTRIBUTE}Normalize",
        "normalise",
        extra_parameters=(
            Amount(name="scale", label="scale", help="", default=1.0, flag="-S"),
            Amount(name="translation", label="translation", help="", default=0.0, flag="-T"),
        ),
        convert=_convert_normalize,
    ),
    WekaFilter(f"{_ATTRIBUTE}Standardize", "normalise", defaults={"method": "z_score"}),
    WekaFilter(f"{_ATTRIBUTE}Center", "normalise", defaults={"method": "centre"}),
    WekaFilter(f"{_ATTRIBUTE}ReplaceMissingValues", "fill_missing"),
    WekaFilter(
        f"{_ATTRIBUTE}ReplaceMissingWithUserConstant",
        "fill_missing",
        {"columns": "-A", "number": "-R", "category": "-N"},
        {"method": "constant"},
        ("-F *",),
    ),
    WekaFilter(f"{_ATTRIBUTE}NominalToBinary", "to_binary", {**_BINARY_FLAGS, "columns": "-R"}),
    WekaFilter("supervised.attribute.NominalToBinary", "to_binary", _BINARY_FLAGS, {"method": "ordered"}),
    WekaFilter(
        f"{_ATTRIBUTE}NumericToNominal", "to_nominal", {"columns": "-R"}, {"columns": ("#first-last",)}
    ),
    WekaFilter(
        f"{_ATTRIBUTE}AddExpression",
        "formula",
        {"expression": "-E", "name": "-N"},
        {"expression": "0.0"},
        ("-N expression",),
    ),
    WekaFilter(
        f"{_ATTRIBUTE}MathExpression",
        "formula",
        {"expression": "-E"},
        {"method": "replace"},
        extra_parameters=(Columns(name="ignored", help="", flag="-R"), _INVERT),
        convert=_convert_math_expression,
    ),
    WekaFilter(
        f"{_ATTRIBUTE}StringToWordVector",
        "word_vector",
        {"columns": "-R", "prefix": "-P"},
        implied_flags=(
            "-R first-last",  # Weka skips the attributes that are not strings
            "-prune-rate -1",
            "-stemmer weka.core.stemmers.NullStemmer",
            "-stopwords-handler weka.core.stopwords.Null",
        ),
        flag_parsers=(_parse_tokenizer,),
    ),
    WekaFilter(
        f"{_ATTRIBUTE}PrincipalComponents",
        "pca",
        {"share": "-R", "standardise": "-C"},
        implied_flags=("-A *", "-M -1"),
        preceding=(NestedStep("fill_missing"), NestedStep("to_binary")),
    ),
    WekaFilter(
        f"{_ATTRIBUTE}AddCluster",
        "add_cluster",
        flag_parsers=(parse_clusterer_flag,),
        extra_parameters=(Columns(name="ignored", help="", flag="-I"),),
        convert=_convert_add_cluster,
    ),
    WekaFilter(
        "supervised.attribute.AddClassification",
        "add_prediction",
        defaults={"classifier": "ZeroR", "regressor": "MeanBaseline"},
        flag_parsers=(parse_model_flag,),
        extra_parameters=(
            _declare_switch("classification", "-classification"),
            _declare_switch("distribution", "-distribution"),
        ),
        convert=_convert_add_classification,
    ),
    WekaFilter(
        f"{_ATTRIBUTE}AddNoise",
        "noise",
        {"column": "-C", "percent": "-P", "seed": "-S", "includes_missing": "-M"},
        {"column": "#last"},
    ),
    WekaFilter(
        f"{_INSTANCE}RemovePercentage",
        "slice",
        {"percent": "-P"},
        {"percent": 50},
        flag_parsers=(_KEEP_RANGE,),
    ),
    WekaFilter(
        f"{_INSTANCE}RemoveRange",
        "slice",
        {"positions": "-R"},
        {"method": "range", "positions": "first-last"},
        flag_parsers=(_KEEP_RANGE,),
    ),
    WekaFilter(
        f"{_INSTANCE}RemoveWithValues",
        "filter",
        {"column": "-C", "number": "-S", "categories": "-L", "drops_unused_values": "-H"},
        {"column": "#last", "number": 0.0, "categories": ALL_POSITIONS},
        extra_parameters=(_INVERT, _declare_switch("drop_missing", "-M")),
        convert=_convert_remove_with_values,
    ),
    WekaFilter(
        "supervised.attribute.AttributeSelection",
        "select_columns",
        extra_parameters=(EVALUATOR_LINE, SEARCH_LINE),
        convert=lambda values: parse_selection(values[EVALUATOR_LINE.name], values[SEARCH_LINE.name]),
    ),
    WekaFilter(f"{_INSTANCE}RemoveDuplicates", "duplicates"),
    WekaFilter(f"{_INSTANCE}Randomize", "shuffle", {"seed": "-S"}),
    WekaFilter(f"{_INSTANCE}Resample", "resample", _RESAMPLE_FLAGS),
    WekaFilter(
        "supervised.instance.Resample", "resample", {**_RESAMPLE_FLAGS, "bias": "-B"}, {"method": "by_class"}
    ),
    WekaFilter(
        "supervised.instance.SpreadSubsample",
        "undersample",
        {"spread": "-M", "max_count": "-X", "keeps_class_weights": "-W", "seed": "-S"},
        {"spread": 0},
    ),
    WekaFilter("supervised.instance.ClassBalancer", "balance", implied_flags=("-num-intervals *",)),
    WekaFilter(
        "supervised.instance.SMOTE",
        "smote",
        {"minority": "-C", "percent": "-P", "neighbours": "-K", "seed": "-S"},
        implied_flags=("-C 0",),
    ),
)


def find_filter(name: str) -> WekaFilter:
    """Return the first entry for the class `name`, or a suffix of it. Raises InputError if there is none."""
    for entry in FILTERS:
        if matches_name(PACKAGE + entry.scheme, name):
            return entry
    nearest = find_nearest_name(name, [entry.scheme for entry in reversed(FILTERS)], cutoff=0.75)
    names = ", ".join(sorted({MULTI_FILTER, *(entry.name for entry in FILTERS)}))
    advice = f"The nearest is {PACKAGE}{nearest}." if nearest else f"Use one of {names}."
    raise InputError(f"The filter '{truncate(name, MAX_VALUE_LENGTH)}' is not offered. {advice}")


def parse_filter(name: str, tokens: list[str]) -> NestedSteps:
    """Return the steps for the filter class `name` and its option `tokens`: one, or a MultiFilter's."""
    if matches_name(PACKAGE + ALL_FILTER, name):
        parse_options(ALL_FILTER, (), tokens)
        return NestedSteps()
    if not matches_name(PACKAGE + MULTI_FILTER, name):
        return NestedSteps([*(entry := find_filter(name)).preceding, entry.parse(tokens)])
    steps: list[NestedStep] = []

    def parse_member(remaining: list[str]) -> tuple[dict[str, Any], int] | None:
        if remaining[0] != "-F" or len(remaining) < 2:
            return None
        with enter_nested_component():
            steps.extend(parse_filter(*split_scheme(remaining[1])))
        if len(steps) > MAX_NESTED_STEPS:
            raise InputError(f"{MULTI_FILTER} takes at most {MAX_NESTED_STEPS} filters. Remove some.")
        return {}, 2

    parse_options(MULTI_FILTER, (), tokens, ("-S 1", "-F FILTER"), flag_parsers=(parse_member,))
    return NestedSteps(steps)


def list_filter_tokens(steps: NestedSteps) -> list[str]:
    """Return the class name and options that `parse_filter` parses as `steps`. Raises InputError if none."""
    lines = [_list_step_tokens(step) for step in steps]
    if len(lines) == 1:
        return lines[0]
    members = [token for line in lines for token in ("-F", join_options(line))]
    return [PACKAGE + (MULTI_FILTER if lines else ALL_FILTER), *members]


def _list_step_tokens(step: NestedStep) -> list[str]:
    for entry in FILTERS:
        if entry.key == step.kind and not entry.preceding:
            with suppress(InputError):
                options = format_options(entry.parameters, dict(step.settings), entry.defaults)
                if entry.parse(options) == step:
                    return [PACKAGE + entry.scheme, *options]
    raise InputError(f"{step} has a setting that no filter line can express.")
