"""The network that the Neural network page shows."""

from typing import cast

from core.models.network.parameters import EPOCHS, LEARNING_RATE, WEKA_DEFAULTS
from core.setup import ModelSetup
from core.study.study import Study

MAX_INITIAL_FIT_SECONDS = 0.5  # so that the page opens at once
WEKA_EPOCHS = cast(int, dict(WEKA_DEFAULTS)["epochs"])


def get_network_model(study: Study) -> ModelSetup:
    """Return the network in the Setup of `study` or, if it has none, one with Weka's defaults.

    The latter gets fewer epochs if its fit is estimated at over `MAX_INITIAL_FIT_SECONDS`.
    """
    if has_network_model(study):
        return study.setup.model(_get_kind(study))
    model = ModelSetup(_get_kind(study), WEKA_DEFAULTS)
    max_epochs = WEKA_EPOCHS * min(1, MAX_INITIAL_FIT_SECONDS / (estimate_fit_seconds(study, model) or 1e-9))
    return model.with_settings(
        epochs=max((count for count in EPOCHS.slider_values if count <= max_epochs), default=1)
    )


def has_network_model(study: Study) -> bool:
    """Return whether the Setup of `study` has a network for its type of target."""
    return any(model.kind == _get_kind(study) for model in study.setup.models)


def switch_solver(model: ModelSetup, solver: str) -> ModelSetup:
    """Return `model` with `solver` and its default learning rate, as the other solver's would not suit it."""
    rate = LEARNING_RATE.default if solver == "adam" else dict(WEKA_DEFAULTS)["learning_rate"]
    return model.with_settings(solver=solver, learning_rate=rate)


def estimate_fit_seconds(study: Study, model: ModelSetup) -> float:
    """Estimate the time of one fit of `model` on the table of `study`."""
    return model.spec.seconds(study.encoded_dataset.table, len(study.classes) or 1, model.build())


def _get_kind(study: Study) -> str:
    return "NeuralNetworkRegressor" if study.is_numeric else "NeuralNetwork"
