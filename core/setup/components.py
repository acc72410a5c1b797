"""One model and one preparation step, as comparable, hashable and serialisable values."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from core.errors import InputError
from core.estimator import Estimator
from core.models.catalogue import (
    BASELINE,
    MODELS,
    REGRESSION_BASELINE,
    REGRESSORS,
    ModelKind,
    find_model_kind,
    get_model_kind,
)
from core.models.nested import NestedModel
from core.parameters import Parameter, get_overrides
from core.prepare.base import Step
from core.prepare.catalogue import make_step

Pairs = tuple[tuple[str, Any], ...]  # a hashable mapping


def list_comparable_kinds(numeric: bool) -> list[str]:
    """Return the regressors' keys if `numeric`, else the classifiers'.

    The baseline always runs, so it is omitted.
    """
    return [
        kind for kind in (REGRESSORS if numeric else MODELS) if kind not in (BASELINE, REGRESSION_BASELINE)
    ]


def merge_pairs(pairs: Pairs, changes: Mapping[str, Any]) -> Pairs:
    """Return `pairs` updated with `changes`."""
    return tuple({**dict(pairs), **changes}.items())


def _normalise_settings(settings: Pairs, parameters: tuple[Parameter, ...]) -> Pairs:
    """Validate `settings`, order them and drop defaults, so that equal settings compare equal."""
    return tuple(get_overrides(parameters, dict(settings)).items())


@dataclass(frozen=True)
class ModelSetup:
    """The catalogue model `kind`, with its non-default `settings`. `is_compared` adds it to Compare."""

    kind: str
    settings: Pairs = ()
    is_compared: bool = False

    def __post_init__(self) -> None:
        if self.kind not in MODELS and self.kind not in REGRESSORS:
            raise InputError(f"There is no model named '{self.kind}'. Use one of {', '.join(MODELS)}.")
        object.__setattr__(self, "settings", _normalise_settings(self.settings, self.parameters))

    @classmethod
    def from_estimator(cls, model: Estimator) -> Self:
        """Return the kind and settings of the estimator `model`."""
        settings = tuple(
            (parameter.name, getattr(model, parameter.name)) for parameter in getattr(model, "parameters", ())
        )
        kind = find_model_kind(type(model))
        return cls(kind.key if kind else type(model).__name__, settings)

    @property
    def cache_key(self) -> tuple[str, Pairs]:
        """Omits `is_compared`, which does not affect the fitted model."""
        return self.kind, self.settings

    @property
    def spec(self) -> ModelKind:
        return get_model_kind(self.kind)

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.spec.estimator.parameters

    def value(self, name: str) -> Any:
        """Return the value of the parameter `name`, or its default."""
        defaults = {parameter.name: parameter.default for parameter in self.parameters}
        return (defaults | dict(self.settings))[name]

    def with_settings(self, **settings: Any) -> Self:
        return replace(self, settings=merge_pairs(self.settings, settings))

    def build(self) -> Estimator:
        return NestedModel(self.kind, self.settings).build()


@dataclass(frozen=True)
class StepSetup:
    """The preparation step `kind`, with its non-default `settings`. It is skipped unless `is_on`."""

    kind: str
    settings: Pairs = ()
    is_on: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "settings", _normalise_settings(self.settings, make_step(self.kind).parameters)
        )

    def with_settings(self, **settings: Any) -> Self:
        return replace(self, settings=merge_pairs(self.settings, settings))

    def build(self) -> Step:
        return make_step(self.kind, dict(self.settings))


def label_models(models: Iterable[ModelSetup]) -> dict[str, ModelSetup]:
    """Return `models` by their stable ids: the kind, and J48-2, J48-3 and so on for repeats."""
    kind_counts: Counter[str] = Counter()
    by_id = {}
    for model in models:
        kind_counts[model.kind] += 1
        number = kind_counts[model.kind]
        by_id[model.kind if number == 1 else f"{model.kind}-{number}"] = model
    return by_id
