"""How a model with given settings agrees with Weka."""

from functools import lru_cache

from core.models.catalogue import Agreement
from core.models.ensembles.adaboost import AdaBoost
from core.models.nested import NestedModel, NestedModels
from core.models.weka_schemes import has_weka_scheme
from core.parameters import SEED, list_active, resolve_settings
from core.prepare.nested import NestedSteps


@lru_cache(maxsize=256)
def find_agreement(model: NestedModel) -> Agreement:
    """Return the weakest agreement of `model` and its base models, or NONE if Weka lacks its settings."""
    if not has_weka_scheme(model):
        return Agreement.NONE
    parameters, agreements = model.spec.estimator.parameters, [model.spec.agreement]
    if isinstance(estimator := model.build(), AdaBoost) and estimator.draws_random_numbers:
        agreements.append(Agreement.RANDOM)
    settings = resolve_settings(parameters, dict(model.settings))
    for parameter in list_active(parameters, settings):
        value = settings[parameter.name]
        if isinstance(value, NestedSteps) and any(SEED.name in step.build().get_params() for step in value):
            agreements.append(Agreement.RANDOM)
        members = value if isinstance(value, NestedModels) else [value]
        agreements += [find_agreement(member) for member in members if isinstance(member, NestedModel)]
    return max(agreements, key=list(Agreement).index)
