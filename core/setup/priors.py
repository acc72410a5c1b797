"""Custom Naive Bayes priors belong to one target, and are stored while another target is selected."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from core.errors import InputError
from core.models.bayes.priors import PRIORS, CustomPriors
from core.setup.components import ModelSetup, Pairs
from core.setup.registry import ValueType

Models = tuple[ModelSetup, ...]

# Two entries of `Setup.view`, which tie custom priors to the target that they were set for.
PRIORS_FOR = "bayes.priors_for"  # that target's name, plus None if it is the default target
PRIORS_ASIDE = "bayes.priors_aside"  # for other targets: (names, model index, weights) entries


@dataclass(frozen=True, kw_only=True)
class TargetNames(ValueType):
    """The type of `PRIORS_FOR`."""

    def validate(self, value: Any) -> tuple[str | None, ...]:
        if not isinstance(value, list | tuple) or not all(isinstance(name, str | None) for name in value):
            raise self.make_error(value, "a list of column names")
        return tuple(value)


@dataclass(frozen=True, kw_only=True)
class SetAsidePriors(ValueType):
    """The type of `PRIORS_ASIDE`. Invalid entries are omitted."""

    def validate(self, value: Any) -> tuple[Any, ...]:
        return tuple(_parse_stored_priors(value))


def select_target_priors(models: Models, view_pairs: Pairs, target: str | None) -> tuple[Models, Pairs]:
    """Return `models` and `view_pairs` with only the custom priors of `target` applied.

    Two targets can have the same class names, so the priors of other targets move to `PRIORS_ASIDE`.
    """
    view, priors = dict(view_pairs), _get_custom_priors(models)
    if not (priors or PRIORS_FOR in view or PRIORS_ASIDE in view):
        return models, view_pairs
    names, stored = view.get(PRIORS_FOR), _parse_stored_priors(view.get(PRIORS_ASIDE))
    names = tuple(names) if isinstance(names, list | tuple) else (target,)
    if target not in names:
        stored += [
            (names, model_index, weights)
            for model_index, custom_priors in priors.items()
            for weights in custom_priors.get_sets()
        ]
        priors = {}
    for stored_names, model_index, weights in stored:
        if target in stored_names:
            names, priors[model_index] = (
                stored_names,
                CustomPriors((*priors.get(model_index, CustomPriors()).get_sets(), weights)),
            )
    stored = [entry for entry in stored if target not in entry[0]]
    for name, value in (PRIORS_FOR, priors and names), (PRIORS_ASIDE, tuple(stored)):
        view[name] = value
        if not value:
            del view[name]
    return _with_priors(models, priors), tuple(view.items())


def with_priors_of(models: Models, source_models: Models) -> Models:
    """Return `models` with the custom priors of `source_models`."""
    return _with_priors(models, _get_custom_priors(source_models))


def _get_custom_priors(models: Models) -> dict[int, CustomPriors]:
    """Return the custom priors, by their model's index among the models that have a priors parameter."""
    model_priors = (model.value(PRIORS.name) for model in models if PRIORS in model.parameters)
    return {model_index: priors for model_index, priors in enumerate(model_priors) if priors}


def _with_priors(models: Models, priors: Mapping[int, CustomPriors]) -> Models:
    indices = count()
    return tuple(
        model.with_settings(priors=priors.get(next(indices))) if PRIORS in model.parameters else model
        for model in models
    )


def _parse_stored_priors(stored: Any) -> list[tuple[tuple[Any, ...], int, Any]]:
    """Return the valid entries of `stored`, which can come from a link."""
    entries = []
    for entry in stored if isinstance(stored, list | tuple) else ():
        match entry:
            case [[*names], int(model_index), weights]:
                with suppress(InputError):
                    entries += [
                        (tuple(names), model_index, pairs) for pairs in PRIORS.validate(weights).get_sets()
                    ]
    return entries
