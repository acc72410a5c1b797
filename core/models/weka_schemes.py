"""Conversion between the catalogue's models and Weka's scheme lines."""

from contextlib import suppress

from core.errors import InputError
from core.estimator import Classifier, Estimator
from core.formatting import truncate
from core.models.catalogue import MODELS, REGRESSORS, ModelKind
from core.models.nested import NestedModel
from core.parameters import MAX_VALUE_LENGTH, get_overrides
from core.schemes import (
    find_nearest_name,
    format_options,
    join_options,
    matches_name,
    parse_options,
    split_scheme,
)

PACKAGE = "weka.classifiers."
_OWN_PREFIXES = ("core.", "sklearn.")  # before a catalogue key, they select the constructor's defaults
_SUBSTITUTES = {  # for Weka's classifiers that are not offered, the catalogue key of the most similar model
    "LMT": "J48",
    "HoeffdingTree": "J48",
    "DecisionTable": "OneR",
    "M5Rules": "M5P",
    "SimpleLogistic": "Logistic",
    "SGD": "Logistic",
    "SimpleLinearRegression": "LinearRegression",
    "SMOreg": "LinearRegression",
    "GaussianProcesses": "LinearRegression",
    "LibSVM": "SVM",
    "LibLINEAR": "SVM",
    "VotedPerceptron": "NeuralNetwork",
    "LogitBoost": "AdaBoost",
    "RandomCommittee": "RandomForest",
    "RandomSubSpace": "RandomForest",
    "ClassificationViaRegression": "MultiResponse",
    "LWL": "KNN",
    "IB1": "KNN",
}


def from_weka(scheme: str, is_numeric: bool | None = None) -> Estimator:
    """Return the unfitted model that a Weka scheme line describes.

    Parameters
    ----------
    scheme : str
        A classifier's name and flags, such as "trees.J48 -C 0.25". An unknown name or flag raises InputError.
    is_numeric : bool, optional
        Whether the target is numeric. It selects the model for a scheme such as IBk, which takes either type.
        By default that is the classifier, which turns into the regressor if it is fitted on a numeric target.
    """
    name, tokens = split_scheme(scheme)
    regressor = None
    if is_numeric is None and len(find_kinds(name)) > 1:
        with suppress(InputError):
            regressor = parse_model(name, tokens, is_numeric=True).build()
    try:
        model = parse_model(name, tokens, is_numeric).build()
    except InputError:
        if regressor is None:
            raise
        return regressor
    if isinstance(model, Classifier):
        model.reports_weka_distribution, model.numeric_counterpart = True, regressor
    return model


def parse_model(name: str, tokens: list[str], is_numeric: bool | None = None) -> NestedModel:
    """Return the kind and settings for the class `name` and its option `tokens`.

    If a classifier and a regressor share the name, the regressor is chosen if `is_numeric`.
    """
    kinds = find_kinds(name)
    kind = kinds[-1] if is_numeric else kinds[0]
    parameters = kind.estimator.parameters
    defaults = dict(kind.weka_defaults) if _is_weka_name(kind, name) else {}
    settings = parse_options(kind.key, parameters, tokens, kind.implied_flags, defaults, kind.flag_parsers)
    return NestedModel(kind.key, tuple(get_overrides(parameters, settings).items()))


def find_kinds(name: str) -> list[ModelKind]:
    """Return the catalogue entries for the class `name`, classifiers first. Raises InputError if none."""
    kinds = [*MODELS.values(), *REGRESSORS.values()]
    for kind in kinds:
        if kind.similar_scheme and matches_name(PACKAGE + kind.similar_scheme, name):
            raise InputError(
                f"Weka's {kind.similar_scheme} is not offered. The nearest is scikit-learn's, "
                f"whose numbers differ: ask for {kind.scheme}."
            )
    if matches := [kind for kind in kinds if _is_weka_name(kind, name) or _is_own_name(kind, name)]:
        return matches
    names = {kind.key: kind.scheme or kind.key for kind in kinds}
    nearest = names.get(_SUBSTITUTES.get(name.rpartition(".")[2], "")) or find_nearest_name(
        name, names.values()
    )
    advice = f"The nearest is {nearest}." if nearest else f"Use one of {', '.join(MODELS)}."
    raise InputError(f"There is no classifier named '{truncate(name, MAX_VALUE_LENGTH)}'. {advice}")


def format_scheme(model: NestedModel) -> str | None:
    """Return a scheme line that `from_weka` parses as `model`, or None if a setting has no flag."""
    with suppress(InputError):
        return join_options(list_scheme_tokens(model))
    return None


def has_weka_scheme(model: NestedModel) -> bool:
    """Return whether a scheme line with Weka's own class name describes `model`."""
    with suppress(InputError):
        return list_scheme_tokens(model)[0] == model.spec.scheme
    return False


def list_scheme_tokens(model: NestedModel) -> list[str]:
    """Return the class name and options for `model`. Raises InputError if a setting has no flag."""
    kind = model.spec
    candidates = [(kind.scheme or kind.key, dict(kind.weka_defaults)), (_OWN_PREFIXES[0] + kind.key, {})]
    for name, defaults in candidates:
        with suppress(InputError):
            options = format_options(kind.estimator.parameters, dict(model.settings), defaults)
            if parse_model(name, options, kind.key in REGRESSORS) == model:
                return [name, *options]
    raise InputError(f"{model} has a setting that no scheme line can express.")


def _is_weka_name(kind: ModelKind, name: str) -> bool:
    return bool(kind.scheme) and matches_name(PACKAGE + kind.scheme, name)


def _is_own_name(kind: ModelKind, name: str) -> bool:
    return any(name.lower() == (prefix + kind.key).lower() for prefix in ("", PACKAGE, *_OWN_PREFIXES))
