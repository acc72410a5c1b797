"""A Setup as a flat list of named values: format version 3 of links and setup files.

What users have stored must open in every later release. So no name here may change its meaning, and a
change of name or default anywhere in a Setup needs a new VERSION that still reads the older ones. A value
is a stable identifier or the user's own text, never a label. The modules v1 and v2 read the older versions.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from core.errors import InputError
from core.setup import ModelSetup, Setup, StepSetup, label_models
from core.setup.clustering import list_threshold_names
from core.setup.page_settings import COMPARE_DATASETS
from core.setup.registry import (
    Identifier,
    ListOf,
    Record,
    Scalar,
    Scope,
    get_scope,
    validate_setting,
)
from core.sharing.json_values import to_hashable, to_json

VERSION = 3
MAX_MODELS = 200

Fields = dict[str, Any]

_SCALAR_FIELDS = {  # Setup attributes by stored name
    "data": "dataset",
    "target": "target",
    "target_type": "target_type",
    "left_out": "left_out",
    "row": "case_row",
    "validation": "validation",
    "folds": "folds",
    "repeats": "repeats",
    "train_percent": "train_percent",
    "seed": "seed",
    "test": "test_table",
}
_STEP_PATTERN = re.compile(r"step[1-9]\d{0,3}")
_MODEL_ID_PATTERN = re.compile(r"([A-Za-z]\w*)(?:-\d+)?")
_DEFAULT_SETUP = Setup()
_THRESHOLDS = ListOf(  # of other metrics than the current one: a name, a value and the metric's settings
    name="thresholds",
    item=Record(fields=(Identifier(), Scalar(), ListOf(item=Record(fields=(Identifier(), Scalar()))))),
)


@dataclass
class DecodedSetup:
    """A Setup decoded from a link or a setup file, with the fields that were rejected."""

    setup: Setup = _DEFAULT_SETUP
    setups_by_dataset: dict[str, Setup] = field(default_factory=dict)  # of the other datasets
    dropped: dict[str, str] = field(default_factory=dict)  # by name, with the reason
    notices: list[str] = field(default_factory=list)
    v1_fields: Fields | None = None  # as stored, if it is of version 1 and so has that version's defaults
    moved_pages: dict[str, str] = field(default_factory=dict)  # by page: where its stored section now is

    @contextmanager
    def drop_on_error(self, name: str) -> Iterator[None]:
        """Suppress an InputError in the block, and record its message in `dropped` under `name`."""
        try:
            yield
        except InputError as error:
            self.dropped[name] = str(error)


def to_fields(setup: Setup, other_setups: Iterable[Setup] = ()) -> Fields:
    """Return the dataset and the non-default values of `setup`, and the preparation of `other_setups`."""
    fields: Fields = {"data": setup.dataset}
    for name, attribute in _SCALAR_FIELDS.items():
        if getattr(setup, attribute) != getattr(_DEFAULT_SETUP, attribute):
            fields[name] = getattr(setup, attribute)
    for number, step in enumerate(setup.steps, 1):
        fields[f"step{number}"] = step.kind
        fields |= {f"step{number}.{name}": value for name, value in step.settings}
        if not step.is_on:
            fields[f"step{number}-off"] = True

    models = label_models(setup.models)
    if (compared := _list_compared_ids(models)) != _list_compared_ids(label_models(_DEFAULT_SETUP.models)):
        fields["compare"] = compared
    for label, model in models.items():
        fields |= {f"{label}.{name}": value for name, value in model.settings}
    if list(models) != _list_implied_ids(fields):
        fields["models"] = tuple(models)

    fields |= {f"clusters.{name}": value for name, value in _write_clustering(setup).items()}
    fields |= {f"case.{name}": value for name, value in setup.case}
    fields |= {f"rules.{name}": value for name, value in setup.association.overrides.items()}
    fields |= {f"view.{name}": value for name, value in setup.view}
    for other in other_setups:
        if other.dataset != setup.dataset:
            prepared = to_fields(_extract_preparation(other))
            fields |= {f"on.{other.dataset}/{name}": prepared[name] for name in prepared if name != "data"}
    return fields


def _write_clustering(setup: Setup) -> Fields:
    """A threshold is stored only if it was chosen for the prepared table of `setup`."""
    clustering = setup.clustering
    fields = clustering.get_overrides()
    for threshold in clustering.thresholds:
        if threshold.data_key != setup.data_key:
            continue
        if threshold.metric == clustering.get_metric(threshold.name):
            fields[threshold.name] = threshold.value
        else:
            entry = threshold.name, threshold.value, threshold.metric
            fields[_THRESHOLDS.name] = (*fields.get(_THRESHOLDS.name, ()), entry)
    return fields


def _extract_preparation(setup: Setup) -> Setup:
    """Return what is stored of a dataset that is not the current one."""
    view = tuple(pair for pair in setup.view if get_scope(pair[0]) != Scope.SESSION)
    return replace(
        _DEFAULT_SETUP.with_data_of(setup),
        case_row=None,
        case=(),
        test_table=None,
        models=_DEFAULT_SETUP.models,
        view=view,
    )


def from_fields(raw_fields: Mapping[str, Any]) -> DecodedSetup:
    """Decode the valid `raw_fields`, and record the reason for each invalid one."""
    decoded, fields = DecodedSetup(), {}
    for name, value in raw_fields.items():
        with decoded.drop_on_error(name.encode(errors="replace").decode()):
            fields[to_hashable(name)] = to_hashable(value)

    for name, attribute in _SCALAR_FIELDS.items():
        if name in fields:
            with decoded.drop_on_error(name):
                decoded.setup = replace(decoded.setup, **{attribute: _parse_field(name, fields.pop(name))})
    for name, value in _pop_prefixed(fields, "rules.").items():
        with decoded.drop_on_error(f"rules.{name}"):
            decoded.setup = decoded.setup.with_association(**{name: value})
    case, view = _pop_prefixed(fields, "case."), _pop_page_settings(fields, decoded)
    fields_by_dataset: dict[str, Fields] = {}
    for name, value in _pop_prefixed(fields, "on.").items():
        dataset, _, name = name.rpartition("/")
        fields_by_dataset.setdefault(dataset, {})[name.removeprefix("on.")] = value
    for dataset, dataset_fields in fields_by_dataset.items():
        other = from_fields(dataset_fields | {"data": dataset})
        decoded.setups_by_dataset[dataset] = other.setup
        decoded.dropped |= {f"on.{dataset}/{name}": reason for name, reason in other.dropped.items()}

    steps, models = _pop_steps(fields, decoded), _pop_models(fields, decoded)
    decoded.setup = replace(
        decoded.setup, steps=steps, models=models, case=tuple(case.items()), view=tuple(view.items())
    )
    _read_clustering(_pop_prefixed(fields, "clusters."), decoded)
    decoded.dropped |= dict.fromkeys(fields, "There is no such setting.")
    return decoded


def list_datasets(setup: Setup, other_setups: Iterable[Setup]) -> set[str]:
    """The keys of all the datasets whose results a stored Setup can show."""
    compared = setup.get_setting(COMPARE_DATASETS) or ()
    return {setup.dataset, *compared, *(other.dataset for other in other_setups)}


def list_model_ids(fields: Fields) -> list[str]:
    """Return the ids of the models that `fields` list or imply, in order."""
    if "models" in fields:
        return list(dict.fromkeys(_parse_names(fields["models"])))
    return _list_implied_ids(fields)


def _list_compared_ids(models: Mapping[str, ModelSetup]) -> tuple[str, ...]:
    return tuple(label for label, model in models.items() if model.is_compared)


def _list_implied_ids(fields: Fields) -> list[str]:
    """Return the ids of the default models, then the others in order of occurrence in `fields`."""
    with_settings = (name.partition(".")[0] for name in fields if name[:1].isupper() and "." in name)
    model_ids = [
        *label_models(_DEFAULT_SETUP.models),
        *_parse_names(fields.get("compare", ())),
        *with_settings,
    ]
    return list(dict.fromkeys(model_ids))


def _pop_prefixed(fields: Fields, prefix: str) -> Fields:
    return {name.removeprefix(prefix): fields.pop(name) for name in list(fields) if name.startswith(prefix)}


def _pop_page_settings(fields: Fields, decoded: DecodedSetup) -> Fields:
    values = {}
    for key, value in _pop_prefixed(fields, "view.").items():
        with decoded.drop_on_error(f"view.{key}"):
            if value is not None:
                values[key] = validate_setting(key, value)
    return values


def _read_clustering(fields: Fields, decoded: DecodedSetup) -> None:
    """The thresholds are read last, as they belong to the metric and the table that the rest describe."""
    threshold_names = {*list_threshold_names(), _THRESHOLDS.name}
    for name in sorted(fields, key=threshold_names.__contains__):
        with decoded.drop_on_error(f"clusters.{name}"):
            clustering, data_key = decoded.setup.clustering, decoded.setup.data_key
            if name == _THRESHOLDS.name:
                for threshold_name, value, metric in _THRESHOLDS.validate(fields[name]):
                    clustering = clustering.with_threshold(threshold_name, value, data_key, metric)
            elif name in threshold_names:
                clustering = clustering.with_threshold(name, fields[name], data_key)
            else:
                clustering = clustering.with_values(**{name: fields[name]})
            decoded.setup = replace(decoded.setup, clustering=clustering)


def _pop_steps(fields: Fields, decoded: DecodedSetup) -> tuple[StepSetup, ...]:
    steps = []
    for label in sorted(
        filter(_STEP_PATTERN.fullmatch, fields), key=lambda label: int(label.removeprefix("step"))
    ):
        settings, is_off = _pop_prefixed(fields, f"{label}."), fields.pop(f"{label}-off", False)
        with decoded.drop_on_error(label):
            step = StepSetup(_parse_name(fields.pop(label)), is_on=not is_off)
            steps.append(_with_settings(step, step.build().parameters, settings, label, decoded))
    return tuple(steps)


def _pop_models(fields: Fields, decoded: DecodedSetup) -> tuple[ModelSetup, ...]:
    labels = list_model_ids(fields)
    fields.pop("models", None)
    compared = set(
        _parse_names(fields.pop("compare", _list_compared_ids(label_models(_DEFAULT_SETUP.models))))
    )
    if len(labels) > MAX_MODELS:
        decoded.dropped["models"] = f"Only the first {MAX_MODELS} are kept."
    models = []
    for label in labels[:MAX_MODELS]:
        settings, match = _pop_prefixed(fields, f"{label}."), _MODEL_ID_PATTERN.fullmatch(label)
        with decoded.drop_on_error(label):
            model = ModelSetup(match[1] if match else label, is_compared=label in compared)
            models.append(_with_settings(model, model.parameters, settings, label, decoded))
    return tuple(models)


def _with_settings(owner: Any, parameters: Any, settings: Fields, label: str, decoded: DecodedSetup) -> Any:
    list_names = {parameter.name for parameter in parameters if isinstance(parameter.default, tuple)}
    for name, value in settings.items():
        with decoded.drop_on_error(f"{label}.{name}"):
            parsed_value = _to_tuple(value) if name in list_names else value
            owner = replace(owner, settings=(*owner.settings, (name, parsed_value)))
    return owner


def _parse_field(name: str, value: Any) -> Any:
    if name == "left_out":
        return _parse_names(value)
    if name == "row" and (type(value) is not int or value < 1):
        raise InputError("A row is a whole number from 1.")
    return _parse_name(value) if name in ("data", "target", "test") else value


def _to_tuple(value: Any) -> tuple[Any, ...]:
    """Return `value` as a tuple. A link stores a list of one as a scalar."""
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _parse_names(value: Any) -> tuple[str, ...]:
    return tuple(map(_parse_name, _to_tuple(value)))


def _parse_name(value: Any) -> str:
    """Return `value` as a string. A hand-written link does not quote a column named 2024."""
    return value if isinstance(value, str) else to_json(value)
