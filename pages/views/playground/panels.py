"""The models' panels, and the tree that lights its regions."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from core.figures.playground import build_panel_data
from core.models.catalogue import MODELS
from core.setup import ModelSetup, Setup
from core.setup.playground import MAX_PANELS, PANELS
from core.study.cache import get_cache_key
from core.study.comparison import Failure
from core.study.evaluator import fit_model
from core.study.playground import PanelResult, find_main_parameter, list_panel_models
from core.study.study import Study
from core.trees.base import TreeModel
from pages.views.playground.canvas import render_canvas
from pages.widgets import session
from pages.widgets.bound_widgets import bind_widget, render_model_control
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import TreeViewSpec, render_tree_viewer

Outcomes = Mapping[str, PanelResult | Failure | None]  # by kind; None while deferred

TREE_KEY = "playground tree"
TREE_WIDTH, TREE_HEIGHT = 464, 220
_REMOVE = "remove"


def render_panels(study: Study, models: Sequence[ModelSetup], outcomes: Outcomes) -> None:
    """Draw a menu, a canvas and the main parameter for each of `models`."""
    accuracies = {
        kind: outcome.validated_accuracy
        for kind, outcome in outcomes.items()
        if isinstance(outcome, PanelResult) and outcome.validated_accuracy is not None
    }
    tree_model = _find_tree_model(models)
    for index, model in enumerate(models):
        outcome = outcomes.get(model.kind)
        is_pending = outcome is None and model.kind in outcomes
        data = {
            "title": model.title,
            "result": build_panel_data(model.title, outcome) if isinstance(outcome, PanelResult) else None,
            "isPending": is_pending,
            "isBest": len(accuracies) == len(models) > 1
            and accuracies.get(model.kind) == max(accuracies.values()),
            "message": outcome.reason
            if isinstance(outcome, Failure)
            else "Waiting for the model" * is_pending,
            "validationLabel": f"{study.setup.folds}-fold CV",
            "viewer": TREE_KEY if model is tree_model else None,
        }
        with st.container(key=f"playground panel {index}"):
            _render_model_menu([model.kind for model in models], index)
            render_canvas(index, data)
            if parameter := find_main_parameter(model):
                render_model_control(model, parameter)


def render_tree(study: Study, models: Sequence[ModelSetup], outcomes: Outcomes) -> None:
    """Draw the tree of the first tree model among `models`."""
    if (model := _find_tree_model(models)) is None:
        render_note("Choose J48 or another tree in a panel to see which node makes which region.")
    elif isinstance(outcome := outcomes.get(model.kind), PanelResult) and outcome.tree:
        view_spec = TreeViewSpec(
            outcome.tree, get_cache_key(fit_model, study, model), TREE_WIDTH, min_scale=0.72
        )
        render_tree_viewer(study, view_spec, TREE_KEY, TREE_HEIGHT)
    else:
        render_note(f"The tree of {model.title} will appear here.")


def render_add_button(models: Sequence[ModelSetup]) -> None:
    """Draw a button that adds a panel, unless `models` fill them all."""
    if len(kinds := [model.kind for model in models]) < MAX_PANELS:
        kinds.append(next(kind for kind in PANELS.parameter.default if kind not in kinds))
        st.button(
            "Add a model",
            on_click=lambda: session.set_setup(session.get_setup().with_setting(PANELS, kinds)),
            icon=":material/add:",
            type="tertiary",
        )


def _find_tree_model(models: Sequence[ModelSetup]) -> ModelSetup | None:
    return next((model for model in models if issubclass(model.spec.estimator, TreeModel)), None)


def _render_model_menu(kinds: list[str], index: int) -> None:
    labels = {kind: entry.menu_label for kind, entry in MODELS.items()}
    labels |= {_REMOVE: "Remove this panel"} if len(kinds) > 1 else {}
    bind_widget(
        st.selectbox,
        f"Model {index + 1}",
        f"playground model {index}",
        kinds[index],
        partial(_select_model, index),
        options=list(labels),
        format_func=labels.get,
        label_visibility="collapsed",
    )


def _select_model(index: int, setup: Setup, selection: str) -> Setup:
    """A model that another panel shows swaps with the one at `index`."""
    kinds = [model.kind for model in list_panel_models(setup)]
    if index >= len(kinds):
        return setup
    swapped = {kinds[index]: selection, selection: kinds[index]}
    return setup.with_setting(PANELS, [new for kind in kinds if (new := swapped.get(kind, kind)) != _REMOVE])
