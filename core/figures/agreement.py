"""Sentences on how closely models agree with Weka."""

from collections.abc import Mapping

from core.formatting import format_list, truncate
from core.models.agreement import find_agreement
from core.models.catalogue import Agreement
from core.models.nested import NestedModel
from core.setup import ModelSetup
from core.setup.custom import CustomModelSetup

_LABELS = {
    Agreement.EQUAL: "Equal to Weka's result",
    Agreement.CLOSE: "Equal or close to Weka's result",
    Agreement.DEFAULT_RULE: "Weka's algorithm, plus a default rule that can raise accuracy",
    Agreement.RANDOM: "Weka's algorithm with other random numbers",
    Agreement.NONE: "No counterpart in Weka with these settings",
}


def label_agreement(model: ModelSetup) -> str:
    """Return a phrase for how the results of `model` compare with Weka's."""
    if isinstance(model, CustomModelSetup):
        return _LABELS[Agreement.NONE]
    return _LABELS[find_agreement(NestedModel(model.kind, model.settings))]


def describe_agreement(models: Mapping[str, ModelSetup]) -> str:
    """Return one sentence for each level of agreement among `models`, which are keyed by display name."""
    names_by_label: dict[str, list[str]] = {label: [] for label in _LABELS.values()}
    for name, model in models.items():
        names_by_label[label_agreement(model)].append(truncate(name, 60))
    return " ".join(
        f"{label}: {format_list(names, len(names))}." for label, names in names_by_label.items() if names
    )
