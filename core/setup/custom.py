"""An estimator from outside the catalogue as a model of a comparison. It exists in the library only."""

from dataclasses import dataclass, field
from typing import Any

from sklearn.base import clone

from core.errors import InputError
from core.models.catalogue import ModelKind, find_model_kind
from core.parameters import Parameter
from core.setup.components import ModelSetup

MAX_TITLE_LENGTH = 80


@dataclass(frozen=True)
class CustomModelSetup(ModelSetup):
    """A model that wraps `estimator`, any scikit-learn estimator instance."""

    estimator: Any = field(default=None, compare=False)

    def __post_init__(self) -> None:
        """There are no declared settings to validate."""

    @property
    def spec(self) -> ModelKind:
        """The title is the estimator's repr, which names every parameter that differs from its default."""
        title = " ".join(repr(self.estimator).split())
        if len(title) > MAX_TITLE_LENGTH:
            title = title[: MAX_TITLE_LENGTH - 1] + "…"
        return ModelKind(type(self.estimator), title)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return ()

    def build(self) -> Any:
        """Return an unfitted clone of `estimator`."""
        return clone(self.estimator)


def create_model_setup(estimator: Any) -> ModelSetup:
    """Return the ModelSetup of `estimator`. A subclass or namesake of a catalogue class is custom."""
    estimator_type = type(estimator)
    if find_model_kind(estimator_type):
        return ModelSetup.from_estimator(estimator)
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise InputError(f"{estimator!r} is not an estimator. Give an instance, such as core.J48().")
    # Results are cached by kind, and two instances of one class can differ in any way.
    kind = f"{estimator_type.__module__}.{estimator_type.__qualname__}@{id(estimator):x}"
    return CustomModelSetup(kind, estimator=estimator)
