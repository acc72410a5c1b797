"""Custom priors, which replace the class proportions of the training set."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import Parameter


class CustomPriors(tuple[Any, ...]):
    """One set of (class name, weight) pairs, or several such sets for different targets."""

    def get_sets(self) -> tuple[Any, ...]:
        """Return the sets as a tuple, even if there is only one."""
        return (self,) if _is_single_set(self) else self

    def __format__(self, _: str) -> str:
        """Format the priors for a list of a model's parameters."""
        sets = (" : ".join(f"{name} {weight:g}" for name, weight in pairs) for pairs in self.get_sets())
        return " or ".join(sets) or "as counted"


@dataclass(frozen=True, kw_only=True)
class ClassWeights(Parameter):
    """A parameter for priors. A single set must match the classes; in a list, other sets are ignored."""

    has_widget = False

    def validate(self, value: Any) -> CustomPriors:
        if isinstance(value, Mapping) or _is_single_set(value):
            return CustomPriors(self._validate_pairs(value))
        if value is None or isinstance(value, list | tuple):
            return CustomPriors(sorted(map(self._validate_pairs, value or ())))
        raise self.make_error(value, "a weight for each class by name")

    def _validate_pairs(self, weights: Any) -> tuple[tuple[str, float], ...]:
        try:
            weights_by_name = {str(name): weight for name, weight in dict(weights).items()}
        except TypeError, ValueError:
            raise self.make_error(weights, "a weight for each class by name") from None
        are_valid = all(
            isinstance(weight, Real) and isfinite(weight) and not weight < 0
            for weight in weights_by_name.values()
        )
        if not (are_valid and any(weights_by_name.values())):
            raise InputError(
                "The priors must be non-negative numbers, and at least one must be positive; "
                f"got {weights_by_name}."
            )
        return tuple(sorted((name, float(weight)) for name, weight in weights_by_name.items()))


PRIORS = ClassWeights(
    name="priors",
    label="Priors",
    help="Give your own where the classes are not as common in the table as they are in the world.",
    default=CustomPriors(),
)


def get_prior_weights(priors: Any, classes: Sequence[Hashable]) -> FloatArray | None:
    """Return the weights in `priors` in the order of `classes`, or None if there are none for them."""
    custom_priors = PRIORS.validate(priors)
    for pairs in custom_priors.get_sets():
        if _matches_classes(pairs, classes):
            return np.array([dict(pairs)[str(name)] for name in classes])
    if _is_single_set(custom_priors):
        names = ", ".join(map(repr, classes))
        raise InputError(f"The priors must name each class and no other. Give a number for each of {names}.")
    return None


def replace_prior_weights(
    priors: Any, classes: Sequence[Hashable], weights: Sequence[float] | None
) -> CustomPriors:
    """Return `priors` with the set for `classes` replaced by `weights`, or removed if that is None."""
    other_sets = [
        pairs for pairs in PRIORS.validate(priors).get_sets() if not _matches_classes(pairs, classes)
    ]
    return PRIORS.validate(
        other_sets if weights is None else [*other_sets, dict(zip(classes, weights, strict=True))]
    )


def _matches_classes(pairs: Any, classes: Sequence[Hashable]) -> bool:
    return dict(pairs).keys() == set(map(str, classes))


def _is_single_set(value: Any) -> bool:
    match value:
        case [[str(), _], *_]:
            return True
    return False
