"""The sections of the Neural network page. Each draws its result and returns its headline."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.evaluation.metrics import AnyScores, NumericScores
from core.figures.network import calculation, charts, diagram
from core.figures.network.labels import LabelledNetwork
from core.formatting import format_count, format_number, format_percent
from core.models.network.neural_network import BaseNetwork, NeuralNetworkRegressor
from core.models.network.training import count_weights
from core.setup import page_settings
from core.study.cache import get_cache_key, is_cached
from core.study.evaluator import fit_model, score_training_set
from core.study.instance import get_instance
from core.study.network import WEKA_EPOCHS, estimate_fit_seconds, get_network_model, has_network_model
from core.study.study import Study
from pages.widgets.bound_widgets import paginate, render_setting
from pages.widgets.chart import render_chart
from pages.widgets.jobs import run_job
from pages.widgets.model_text import render_model_text
from pages.widgets.text import render_heading, render_note

MAX_WEIGHT_SOURCES = 60
MAX_WEIGHT_UNITS = 7
MAX_CALCULATION_UNITS = 5


def render_network(study: Study) -> str:
    """Draw the network of `study`, with its weights."""
    _, labelled = _fit_network(study)
    headline = diagram.describe_network(labelled.network)
    render_chart(diagram.plot_network(labelled), "network diagram", headline)
    is_partial = max(labelled.network.sizes) > diagram.MAX_UNITS
    render_note(
        _describe_score("Training", score_training_set(study, get_network_model(study))),
        "A thicker line is a larger weight; hover over it for its value, or over a unit for its bias. ",
        "Each layer shows its most strongly connected units, and the Weights section has all. " * is_partial,
        _describe_reduced_epochs(study),
    )
    return headline


def render_weights(study: Study) -> str:
    """Draw every weight into one layer of the network of `study`."""
    _, labelled = _fit_network(study)
    titles = {index: labelled.get_layer_title(index + 1) for index in range(len(labelled.network.layers))}
    with st.container(horizontal=True):
        index = render_setting(
            st.selectbox,
            "Into",
            page_settings.NETWORK_LAYER,
            options=list(titles),
            format_func=titles.__getitem__,
            width=200,
        )
        source_count, unit_count = labelled.network.sizes[index : index + 2]
        sources = paginate(
            range(source_count), MAX_WEIGHT_SOURCES, page_settings.NETWORK_SOURCE_OFFSET, "From"
        )
        units = paginate(
            range(unit_count), MAX_WEIGHT_UNITS, page_settings.NETWORK_UNIT_OFFSET.at("weights"), "Units"
        )
    st.html(charts.render_weight_table(labelled, index, sources, units))
    return charts.describe_largest_weight(labelled, index)


def render_forward_pass(study: Study) -> str:
    """Draw the forward pass of the instance that `study` selects, layer by layer."""
    (fitted, labelled), instance = _fit_network(study), get_instance(study)
    explanation = fitted.explain(instance.frame())
    assert explanation is not None
    headline = calculation.describe_prediction(explanation, study.classes, study.target_name)
    height = min(max(80 + 42 * max(labelled.network.sizes), 230), 450)
    render_chart(diagram.plot_network(labelled, explanation.forward_pass, height), "forward pass", headline)
    for index, unit_count in enumerate(labelled.network.sizes[1:]):
        render_heading(f"{index + 1}. {labelled.get_layer_title(index + 1)}")
        if not index:
            render_note("Each unit's column holds its weights. Multiply them by the values, and add up.")
        offset = page_settings.NETWORK_UNIT_OFFSET.at(str(index))
        units = paginate(range(unit_count), MAX_CALCULATION_UNITS, offset, "Units")
        st.html(calculation.render_layer(labelled, explanation, index, units, instance.values))
    render_heading(f"{len(labelled.names)}. Prediction")
    if isinstance(fitted, NeuralNetworkRegressor):
        render_note("The network learns the target on a scale from −1 to 1, which is undone here.")
        st.html(
            calculation.render_unscaling(
                explanation, fitted.target_centre_, fitted.target_spread_, study.target_name
            )
        )
    else:
        st.html(calculation.render_probabilities(labelled, explanation, study.classes))
    return headline


def render_loss(study: Study) -> str:
    """Draw the training loss of the network of `study` in each epoch."""
    (fitted, labelled), model = _fit_network(study), get_network_model(study)
    network, is_cross_entropy = labelled.network, fitted.solver == "adam" and not study.is_numeric
    headline = charts.describe_losses(network)
    chart = charts.plot_losses(network, "Cross-entropy" if is_cross_entropy else "½ Σ (target − output)²")
    render_chart(chart, "network loss", headline)
    render_note(
        "The loss is the mean over the training instances, each measured before it updates the weights. ",
        f"Training diverged, and was restarted at a learning rate of {network.learning_rate:g}. "
        * (network.learning_rate < fitted.learning_rate),
        "Adam stopped early, as the loss no longer fell. " * (len(network.losses) < fitted.epochs),
        _describe_reduced_epochs(study),
    )
    render_note(_describe_score("Training", score_training_set(study, model)))
    return headline


def render_text(study: Study) -> str:
    """Draw the network of `study` as Weka prints it."""
    _, labelled = _fit_network(study)
    render_model_text(study, get_network_model(study))
    weights = format_count(count_weights(labelled.network.sizes), "weight")
    return f"The network has {weights}, counting each unit's bias, which Weka calls its threshold."


def _fit_network(study: Study) -> tuple[BaseNetwork, LabelledNetwork]:
    model = get_network_model(study)
    may_need_approval = has_network_model(study) and not is_cached(fit_model, study, model)
    seconds = estimate_fit_seconds(study, model) if may_need_approval else 0
    fitted = run_job(
        model.title, get_cache_key(fit_model, study, model), partial(fit_model, study, model), seconds
    )
    assert isinstance(fitted, BaseNetwork)
    if fitted.network_ is None:
        raise InputError("The attributes or the target do not vary, so a network has nothing to learn.")
    return fitted, LabelledNetwork.from_model(fitted, fitted.network_, study.target_name)


def _describe_score(label: str, scores: AnyScores) -> str:
    if isinstance(scores, NumericScores):
        return f"{label} mean absolute error: {format_number(scores.mean_absolute_error)}. "
    return f"{label} accuracy: {format_percent(scores.accuracy)}. "


def _describe_reduced_epochs(study: Study) -> str:
    epochs = get_network_model(study).value("epochs")
    if has_network_model(study) or epochs == WEKA_EPOCHS:
        return ""
    count = format_count(epochs, "epoch")
    return f"To open at once on this dataset, the page starts at {count}; Weka's default is {WEKA_EPOCHS}."
