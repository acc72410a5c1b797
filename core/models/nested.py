"""Parameters whose value is a model with its settings, or a list of such models."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.data.size import ProblemSize
from core.errors import InputError
from core.estimator import Estimator
from core.parameters import Parameter, get_overrides, to_arguments
from core.schemes import enter_nested_component, join_options, move_flag_to_front, split_scheme
lazy from core.models import catalogue, weka_schemes

MAX_LISTED_MODELS = 10


class NestedModel(NamedTuple):
    """The catalogue key `kind` and the non-default `settings` of a model. Links store it as a JSON list."""

    kind: str
    settings: tuple[tuple[str, Any], ...] = ()

    @property
    def spec(self) -> catalogue.ModelKind:
        return catalogue.get_model_kind(self.kind)

    def build(self) -> Any:
        """Return a new, unfitted estimator."""
        estimator_type = self.spec.estimator
        return estimator_type(**to_arguments(estimator_type.parameters, dict(self.settings)))

    def estimate_runtime(self, size: ProblemSize) -> float:
        """Estimate the seconds for one fold of ten on a table of this `size`."""
        return self.spec.estimate_runtime(size, self.build())

    def __repr__(self) -> str:
        """Return the constructor call, as an exported script has it."""
        return f"core.{self.kind}({', '.join(f'{name}={value!r}' for name, value in self.settings)})"

    def __format__(self, _: str) -> str:
        """Return the title with the non-default settings, as a label has it."""
        parameters = {parameter.name: parameter for parameter in self.spec.estimator.parameters}
        settings = ", ".join(
            f"{name.replace('_', ' ')} {parameters[name].format_value(value)}"
            for name, value in self.settings
        )
        return f"{self.spec.title} ({settings})" if settings else self.spec.title


class NestedModels(tuple[NestedModel, ...]):
    """The value of a ModelListParameter."""

    def __format__(self, _: str) -> str:
        return " + ".join(map(format, self))


@dataclass(frozen=True, kw_only=True)
class _NestingParameter(Parameter):
    is_numeric: bool = False  # whether it holds regressors, and not classifiers

    def get_kinds(self) -> Mapping[str, catalogue.ModelKind]:
        """Return the catalogue entries that the parameter accepts, by key."""
        return catalogue.REGRESSORS if self.is_numeric else catalogue.MODELS

    def _validate_model(self, value: Any) -> NestedModel:
        key: str | None = None
        settings = dict[str, Any]()
        match value:
            case Estimator() if kind := catalogue.find_model_kind(type(value)):
                key, settings = kind.key, {item.name: getattr(value, item.name) for item in value.parameters}
            case str() | [str()]:
                key = value if isinstance(value, str) else value[0]
            case [str(), [*pairs]] if all(map(_is_setting, pairs)):
                key, settings = value[0], dict(pairs)
        if key is None or key not in self.get_kinds():
            example = "regressors, such as core.LinearRegression()" if self.is_numeric else None
            raise self.make_error(value, f"one of GlassMine's {example or 'classifiers, such as core.J48()'}")
        with enter_nested_component():
            overrides = get_overrides(self.get_kinds()[key].estimator.parameters, settings)
        return NestedModel(key, tuple(overrides.items()))

    def _parse_model(self, tokens: list[str]) -> NestedModel:
        if len(tokens) < 2:
            raise InputError(f"{self.flag} needs a model after it, as in {self.flag} trees.J48.")
        with enter_nested_component():
            return weka_schemes.parse_model(*split_scheme(tokens[1]), self.is_numeric)


@dataclass(frozen=True, kw_only=True)
class ModelParameter(_NestingParameter):
    """One model: an estimator instance, a catalogue key, or a NestedModel. None stands for `default`.

    `default` is a NestedModel. It may be None, which the pages label `none_label`.
    """

    none_label: str = "None"

    @property
    def _takes_trailing_options(self) -> bool:
        """Weka writes `-W class -- options`, and quotes the class with its options after any other flag."""
        return self.flag == "-W"

    def validate(self, value: Any) -> NestedModel | None:
        value = self.default if value is None else value
        return None if value is None else self._validate_model(value)

    def build(self, value: Any) -> Any:
        """Return a new, unfitted estimator for `value`, or None if both it and `default` are None."""
        model = self.validate(value)
        return model and model.build()

    def estimate_runtime(self, value: Any, size: ProblemSize) -> float:
        """Estimate the seconds of the model `value` for one fold of ten on a table of this `size`."""
        model = self.validate(value)
        return model.estimate_runtime(size) if model else 0.0

    def to_argument(self, value: Any) -> Any:
        return self.build(value)

    def format_value(self, value: Any) -> str:
        return format(self.validate(value) or self.none_label)

    def regroup_tokens(self, tokens: list[str]) -> list[str]:
        if not self._takes_trailing_options or "--" not in tokens:
            return tokens
        own, trailing = tokens[: tokens.index("--")], tokens[tokens.index("--") + 1 :]
        if self.flag not in own[:-1]:
            if (default := self.validate(None)) is None:
                raise InputError(f"The options after -- need a model. Name it with {self.flag}.")
            own += [self.flag, default.spec.scheme or default.kind]
        own[own.index(self.flag) + 1] += f" {join_options(trailing)}"
        return own

    def parse_flag(self, tokens: list[str]) -> tuple[NestedModel, int] | None:
        return (self._parse_model(tokens), 2) if self.flag and tokens[0] == self.flag else None

    def format_flag(self, value: Any) -> list[str]:
        if not (self.flag and value):
            return []
        name, *options = weka_schemes.list_scheme_tokens(value)
        if self._takes_trailing_options:
            return [self.flag, name, *(["--", *options] if options else [])]
        return [self.flag, join_options([name, *options])]


@dataclass(frozen=True, kw_only=True)
class ModelListParameter(_NestingParameter):
    """A list of models, each given as for a ModelParameter. Weka repeats the flag for each of them."""

    def validate(self, value: Any) -> NestedModels:
        value = self.default if value is None else value
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= MAX_LISTED_MODELS:
            raise self.make_error(value, f"a list of 1 to {MAX_LISTED_MODELS} models")
        return NestedModels(map(self._validate_model, value))

    def build(self, value: Any) -> list[Any]:
        """Return a new, unfitted estimator for each model of `value`."""
        return [model.build() for model in self.validate(value)]

    def to_argument(self, value: Any) -> Any:
        return self.build(value)

    def format_value(self, value: Any) -> str:
        return format(self.validate(value))

    def regroup_tokens(self, tokens: list[str]) -> list[str]:
        return move_flag_to_front(tokens, self.flag)

    def parse_flag(self, tokens: list[str]) -> tuple[NestedModels, int] | None:
        models: list[NestedModel] = []
        while self.flag and tokens[2 * len(models) :][:1] == [self.flag]:
            models.append(self._parse_model(tokens[2 * len(models) :]))
        return (self.validate(models), 2 * len(models)) if models else None

    def format_flag(self, value: Any) -> list[str]:
        lines = (join_options(weka_schemes.list_scheme_tokens(model)) for model in value)
        return [token for line in lines for token in (self.flag, line)] if self.flag else []


def _is_setting(pair: Any) -> bool:
    return isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str)
