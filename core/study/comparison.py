"""Several models under one validation: their results, ranking and significance tests."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from core.diagnostics import Diagnostic
from core.errors import InputError
from core.evaluation.inflation import Losses, describe_inflation
from core.evaluation.results import AnyEvaluation
from core.evaluation.significance import Difference, compare_all_pairs
from core.models.catalogue import BASELINE, REGRESSION_BASELINE
from core.parameters import Choice, Number, Parameter, Switch
from core.progress import progress_section
from core.setup import ModelSetup, label_models
from core.setup.custom import CustomModelSetup
from core.study.diagnostics import collect_diagnostics
from core.study.evaluator import create_split_evaluator, evaluate_model, get_evaluation_key
from core.study.study import Study

LONG_JOB_SECONDS = 60  # above this estimate, a job is announced before it starts


@dataclass(frozen=True)
class Failure:
    """The outcome of a model that raised. `reason` is a message for the user."""

    reason: str


@dataclass(frozen=True, eq=False)
class Entry:
    """One model's `result` in a comparison, under the label `name`."""

    name: str
    model: ModelSetup
    result: AnyEvaluation
    cache_key: Hashable = field(repr=False)  # identifies `result`

    @property
    def loss(self) -> float:
        """The error rate or the mean absolute error, by which models are ranked and tested."""
        return self.result.mean_loss


@dataclass(frozen=True, eq=False)
class Comparison:
    """The `outcomes` of several `models` on the same splits of `study`, beside a baseline."""

    study: Study
    models: dict[str, ModelSetup]  # by name, all that were requested
    outcomes: dict[str, AnyEvaluation | Failure]  # by name; absent if the model has yet to run

    @classmethod
    def run(cls, study: Study, models: Sequence[ModelSetup]) -> Self:
        """Evaluate each of `models` on `study`. A model that raises gets a Failure as its outcome."""
        create_split_evaluator(study)  # an error in the data or the validation is not a model's failure
        named, outcomes = index_by_label(models), {}
        for index, (name, model) in enumerate(named.items()):
            with progress_section(index, len(named)):
                outcomes[name] = call_or_fail(evaluate_model, study, model)
        return cls(study, named, outcomes)

    @cached_property
    def entries(self) -> list[Entry]:
        """The models that have a result, without the baseline."""
        return [self._create_entry(name, self.models[name], result) for name, result in self._results.items()]

    @cached_property
    def is_grouped(self) -> bool:
        """Whether duplicate rows inflate any model's score. All results then use grouped splits."""
        return any(result.splits.is_grouped for result in self._results.values())

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """The study's diagnostics, after a warning for any scores that duplicate rows inflate."""
        losses = {name: Losses.from_result(result) for name, result in self._results.items()}
        return (*describe_inflation(losses, self.study.is_numeric), *collect_diagnostics(self.study))

    @property
    def _results(self) -> dict[str, AnyEvaluation]:
        outcomes = ((name, self.outcomes[name]) for name in self.models if name in self.outcomes)
        return {name: outcome for name, outcome in outcomes if not isinstance(outcome, Failure)}

    def _create_entry(self, name: str, model: ModelSetup, result: AnyEvaluation) -> Entry:
        cache_key = get_evaluation_key(self.study, model), self.is_grouped
        return Entry(name, model, result.on_splits(self.is_grouped), cache_key)

    @cached_property
    def baseline(self) -> Entry:
        """The entry of the model that predicts the majority class, or the mean."""
        model = ModelSetup(REGRESSION_BASELINE if self.study.is_numeric else BASELINE)
        return self._create_entry(model.title, model, evaluate_model(self.study, model))

    @property
    def all_entries(self) -> list[Entry]:
        """`entries`, and then `baseline`."""
        return [*self.entries, self.baseline]

    @cached_property
    def view_keys(self) -> dict[str, str]:
        """By name, the key of each model and of the baseline. See `get_view_keys`."""
        keys = dict(zip(self.models, get_view_keys(list(self.models.values())), strict=True))
        return keys | {self.baseline.name: self.baseline.model.kind}

    @property
    def failures(self) -> dict[str, str]:
        """The error message of each model that failed, by name."""
        return {
            name: outcome.reason for name, outcome in self.outcomes.items() if isinstance(outcome, Failure)
        }

    @property
    def pending_names(self) -> list[str]:
        """The names of the models that have no outcome yet."""
        return [name for name in self.models if name not in self.outcomes]

    @cached_property
    def ranked(self) -> list[Entry]:
        """All entries by ascending loss. The baseline precedes a model with an equal loss."""
        return sorted([self.baseline, *self.entries], key=lambda entry: float(f"{entry.loss:.12g}"))

    @cached_property
    def differences(self) -> dict[tuple[str, str], Difference]:
        """The test of each pair of names, with the better model first. Empty for the training set."""
        if self.study.setup.validation == "training":
            return {}
        tests = compare_all_pairs([entry.result for entry in self.ranked], self.ranked.index(self.baseline))
        return {
            (self.ranked[first].name, self.ranked[second].name): test
            for (first, second), test in tests.items()
        }


def call_or_fail[*Arguments, Result](
    function: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result | Failure:
    """Return `function(*arguments)`, or a Failure if it raises, so that the other models still run."""
    try:
        return function(*arguments)
    except InputError as error:
        return Failure(str(error))
    except Exception as error:
        logging.getLogger(__name__).info("A model failed.", exc_info=True)
        if any(isinstance(argument, CustomModelSetup) for argument in arguments):
            return Failure(f"{type(error).__name__}: {error}")  # the caller's own estimator names the cause
        return Failure(f"It stopped with {type(error).__name__}. Try other settings or other attributes.")


def index_by_label(models: Sequence[ModelSetup]) -> dict[str, ModelSetup]:
    """Return `models` by their labels. Duplicate labels are numbered."""
    return dict(zip(_number_duplicates(map(label_model, models)), models, strict=True))


def label_model(model: ModelSetup) -> str:
    """Return the title of `model`, with every setting that differs from its default."""
    return f"{model.title} ({describe_settings(model)})" if model.settings else model.title


def get_view_keys(models: Sequence[ModelSetup]) -> list[str]:
    """Return the stable id by which page settings refer to each of `models`."""
    return list(label_models(models))


def _number_duplicates(names: Iterable[str]) -> list[str]:
    counts: Counter[str] = Counter()
    numbered = []
    for name in names:
        counts[name] += 1
        numbered.append(name if counts[name] == 1 else f"{name} #{counts[name]}")
    return numbered


def describe_settings(model: ModelSetup, include_defaults: bool = False) -> str:
    """Return the non-default settings of `model` as text, or all if `include_defaults`."""
    parameters = (
        parameter
        for parameter in model.parameters
        if include_defaults or parameter.name in dict(model.settings)
    )
    return ", ".join(
        f"{parameter.name.replace('_', ' ')} {format_setting(parameter, model.value(parameter.name))}"
        for parameter in parameters
    )


def format_setting(parameter: Parameter, value: Any) -> str:
    """Return `value` of `parameter` as it appears in a model's label."""
    if isinstance(parameter, Switch):
        return "on" if value else "off"
    if isinstance(parameter, Choice):
        return str(value).replace("_", " ")
    return f"{value:.10g}" if isinstance(parameter, Number) else parameter.format_value(value)
