"""The clustering part of a Setup: the clusterer, its parameter values, and which data it gets."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from core.clustering.base import SCALED, Clusterer, DistanceParameter
from core.clustering.catalogue import METHODS, get_method_parameter
from core.clustering.distances import MAX_MATRIX_INSTANCES
from core.errors import InputError
from core.parameters import Number, Parameter, Switch, check_names, validate_fields
from core.setup.components import Pairs

SAMPLE_SIZE = Number(
    name="sample_size",
    label="Sample size",
    help="Twice as many instances take four times the time and memory.",
    default=3_000,
    low=100,
    high=MAX_MATRIX_INSTANCES,
    is_integer=True,
    slider_values=(200, 500, 1_000, 2_000, 3_000, 4_000, MAX_MATRIX_INSTANCES),
)
WITH_TARGET = Switch(
    name="with_target",
    label="Use the target too",
    help="The target is then one more attribute, and there is no classes-to-clusters evaluation.",
    default=False,
)


@dataclass(frozen=True)
class Threshold:
    """The `value` of the DistanceParameter `name`, with the distances that it was chosen for.

    `metric` holds the non-default settings that change the distances, and `data_key` is the
    `Setup.data_key` at the time. Under any other distances the threshold does not apply.
    """

    name: str
    value: float
    metric: Pairs
    data_key: Hashable


@dataclass(frozen=True)
class ClusteringSetup:
    """What the Clusters page computes.

    `method` is a key of the catalogue. `settings` holds non-default parameter values; clusterers share
    a parameter of the same name, so k survives a change of `method`. `sample_size` limits the instances of
    a clusterer that needs a distance matrix. `with_target` is None for the default of the dataset.
    """

    method: str = "simplekmeans"
    settings: Pairs = ()
    scaled: bool = SCALED.default
    sample_size: int = SAMPLE_SIZE.default
    with_target: bool | None = None
    thresholds: tuple[Threshold, ...] = ()

    def __post_init__(self) -> None:
        validate_fields((get_method_parameter(), SCALED, SAMPLE_SIZE), self)
        if self.with_target is not None:
            validate_fields((WITH_TARGET,), self)
        object.__setattr__(self, "settings", _get_shared_overrides(dict(self.settings)))

    def get_value(self, parameter: Parameter) -> Any:
        """Return the value of `parameter`, or its default if it rejects another clusterer's value."""
        if parameter.name in _FIELD_NAMES:
            value = getattr(self, parameter.name)
        else:
            value = dict(self.settings).get(parameter.name)
        with suppress(InputError):
            return parameter.default if value is None else parameter.validate(value)
        return parameter.default

    def get_overrides(self) -> dict[str, Any]:
        """Return the non-default values that `with_values` takes."""
        defaults = type(self)()
        fields = {name: getattr(self, name) for name in _FIELD_NAMES}
        overrides = {name: value for name, value in fields.items() if value != getattr(defaults, name)}
        return overrides | dict(self.settings)

    def with_values(self, /, **values: Any) -> Self:
        """Return a copy with `values` for any fields and clusterer parameters, except thresholds."""
        fields = {name: values.pop(name) for name in _FIELD_NAMES if name in values}
        return replace(self, settings=tuple((dict(self.settings) | values).items()), **fields)

    def get_threshold(self, name: str, data_key: Hashable) -> float | None:
        """Return the threshold `name` that was chosen for the current metric and `data_key`, if any."""
        scope = name, self.get_metric(name), data_key
        return next((entry.value for entry in self.thresholds if _get_scope(entry) == scope), None)

    def with_threshold(self, name: str, value: Any, data_key: Hashable, metric: Pairs | None = None) -> Self:
        """Set the threshold `name` to `value` for `data_key` and `metric`, by default the current one."""
        _, parameter = _find_threshold_owner(name)
        if value is None:
            raise parameter.make_error(value, "a number")
        source = self if metric is None else type(self)().with_values(**dict(metric))
        threshold = Threshold(name, parameter.validate(value), source.get_metric(name), data_key)
        others = [entry for entry in self.thresholds if _get_scope(entry) != _get_scope(threshold)]
        # Sorted, so that equal choices give equal setups in whichever order they were made.
        return replace(self, thresholds=tuple(sorted([*others, threshold], key=repr)))

    def get_metric(self, name: str) -> Pairs:
        """Return the non-default settings that change the scale of the threshold `name`."""
        method, parameter = _find_threshold_owner(name)
        clusterer = replace(self, method=method, thresholds=()).build_clusterer(None)
        metric = {
            dependency.name: self.get_value(dependency)
            for dependency in clusterer.list_active_parameters()
            if dependency.name in parameter.depends_on and self.get_value(dependency) != dependency.default
        }
        if not self.scaled:
            metric[SCALED.name] = False
        if self.with_target is not None:
            metric[WITH_TARGET.name] = self.with_target
        return tuple(metric.items())

    def build_clusterer(self, data_key: Hashable) -> Clusterer[Any]:
        """Return the unfitted clusterer, with the thresholds that were chosen for `data_key`."""
        estimator = METHODS[self.method].estimator
        values = {parameter.name: self.get_value(parameter) for parameter in estimator.parameters}
        for name in values.keys() & {threshold.name for threshold in self.thresholds}:
            values[name] = self.get_threshold(name, data_key)
        return estimator(**values)

    def with_data_of(self, other: ClusteringSetup) -> Self:
        """Return a copy with the choices of `other` that belong to one dataset."""
        return replace(self, with_target=other.with_target, thresholds=other.thresholds)


_FIELD_NAMES = "method", SCALED.name, SAMPLE_SIZE.name, WITH_TARGET.name


def list_threshold_names() -> set[str]:
    """Return the names of the catalogue's DistanceParameters."""
    parameters = (parameter for spec in METHODS.values() for parameter in spec.estimator.parameters)
    return {parameter.name for parameter in parameters if isinstance(parameter, DistanceParameter)}


def _get_scope(threshold: Threshold) -> tuple[str, Pairs, Hashable]:
    return threshold.name, threshold.metric, threshold.data_key


def _find_threshold_owner(name: str) -> tuple[str, DistanceParameter]:
    for method, spec in METHODS.items():
        for parameter in spec.estimator.parameters:
            if parameter.name == name and isinstance(parameter, DistanceParameter):
                return method, parameter
    raise InputError(f"No clusterer has a distance threshold named {name!r}.")


def _get_shared_overrides(values: dict[str, Any]) -> Pairs:
    """Return the validated `values` by name, without those that are the default wherever they are valid."""
    if not values:
        return ()
    parameters = [
        parameter
        for spec in METHODS.values()
        for parameter in spec.estimator.parameters
        if not isinstance(parameter, DistanceParameter) and parameter.name not in _FIELD_NAMES
    ]
    check_names(list({parameter.name: parameter for parameter in parameters}.values()), values)
    overrides = {}
    for name, value in sorted(values.items()):
        candidates = [parameter for parameter in parameters if parameter.name == name]
        for parameter in [candidate for candidate in candidates if _accepts(candidate, value)] or candidates:
            if (validated := parameter.validate(value)) != parameter.default:  # raises if none accepts it
                overrides[name] = validated
    return tuple(overrides.items())


def _accepts(parameter: Parameter, value: Any) -> bool:
    try:
        parameter.validate(value)
    except InputError:
        return False
    return True
