"""Redaction of private data from links, which are stored in browser histories and server logs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from core.models.bayes.priors import CustomPriors
from core.models.nested import NestedModel, NestedModels
from core.prepare.nested import NestedStep, NestedSteps
from core.prepare.parameters import SecondTable
from core.setup import ModelSetup, Setup
from core.setup.page_settings import COMPARE_DATASETS
from core.setup.registry import find_declaration
from core.sharing.json_values import iter_strings
from core.study.source import UPLOAD_PREFIX, Source


def needs_second_table(setup: Setup) -> bool:
    """Return whether a step of `setup` takes a second table."""
    return any(
        isinstance(parameter, SecondTable) for step in setup.steps for parameter in step.build().parameters
    )


@dataclass
class PrivateTexts:
    """The texts that models, rule mining and page settings held while a private table was in use.

    They can outlive that table, for example when a join is removed or an edit is reverted.
    """

    texts: set[str] = field(default_factory=set)

    def record(self, setup: Setup) -> None:
        """Call this with every `setup` that uses a private table."""
        values = _list_user_values(setup.with_setting(COMPARE_DATASETS, None))  # a key shows if it is private
        self.texts.update(iter_strings(list(values)))

    def redact(self, setup: Setup, public_source: Source | None) -> Setup:
        """Return `setup` without recorded texts and private tables' keys. Names in `public_source` stay."""
        secrets = self.texts - _list_names(public_source) if public_source and self.texts else self.texts

        def is_safe(value: Any) -> bool:
            return not any(text.startswith(UPLOAD_PREFIX) or text in secrets for text in iter_strings(value))

        def redact_value(value: Any) -> Any:
            if isinstance(value, NestedModels):
                return tuple(map(redact_value, value))
            if isinstance(value, NestedModel):
                return value.kind, tuple((name, redact_value(item)) for name, item in value.settings)
            if isinstance(value, NestedSteps):
                return tuple(step for step in value if all(map(is_safe, _list_quoting_values(step))))
            is_private = isinstance(value, CustomPriors) and not is_safe(value)
            return tuple(filter(is_safe, value.get_sets())) if is_private else value

        def redact_model(model: ModelSetup) -> ModelSetup:
            if all(map(is_safe, _list_quoting_values(model.settings))):
                return model
            return model.with_settings(**{name: redact_value(value) for name, value in model.settings})

        if compared := setup.get_setting(COMPARE_DATASETS):
            public_keys = [key for key in compared if not key.startswith(UPLOAD_PREFIX)]
            setup = setup.with_setting(COMPARE_DATASETS, public_keys or None)
        view = tuple(pair for pair in setup.view if not _holds_user_text(pair[0]) or is_safe(pair[1]))
        setup = setup.with_association(
            filter_items=list(filter(is_safe, setup.association.filter_items)),
            item_supports=list(filter(is_safe, setup.association.item_supports)),
        )
        return replace(setup, view=view, models=tuple(map(redact_model, setup.models)))


def _holds_user_text(key: str) -> bool:
    setting = find_declaration(key)
    return setting is None or setting.holds_user_text


def _list_user_values(setup: Setup) -> Iterator[Any]:
    yield from (value for key, value in setup.view if _holds_user_text(key))
    yield from (setup.association.filter_items, setup.association.item_supports)
    yield from (value for model in setup.models for value in _list_quoting_values(model.settings))


def _list_quoting_values(value: Any) -> Iterator[Any]:
    """Yield the priors and the steps' names and texts in `value`, which is a model's settings or a part."""
    if isinstance(value, CustomPriors):
        yield value
    elif isinstance(value, NestedStep):
        yield from value.list_user_values()
        yield from _list_quoting_values(value.settings)
    elif isinstance(value, tuple):
        for item in value:
            yield from _list_quoting_values(item)


def _list_names(source: Source) -> set[str]:
    """Return the names of its columns and categories."""
    categories = (
        values.cat.categories.tolist() for _, values in source.table.items() if values.dtype == "category"
    )
    return set(map(str, chain(source.table.columns, *categories)))
