"""Predictions and class probabilities for one instance."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray
from core.estimator import find_most_probable
from core.figures.markup import Html, join_html, model_swatch, row, swatch, table, tag
from core.figures.style import NEUTRAL, get_class_colour
from core.formatting import format_list, format_number, format_percent, format_probability, truncate
from core.what_if.answers import Answers

MAX_SEGMENTS = 8


def format_attribute_value(value: Any, max_length: int = 22) -> str:
    """Format a numeric, nominal or missing `value`, truncating text to `max_length`."""
    if value is None or pd.isna(value):
        return "missing"
    return format_number(value, 6) if isinstance(value, float) else truncate(value, max_length)


def get_predicted_label(proba: FloatArray) -> int:
    """Return the index of the highest of `proba`. The first wins a tie."""
    return int(find_most_probable(proba[np.newaxis])[0])


def render_class_name(classes: Sequence[Hashable], label: int) -> Html:
    """Return the name and colour swatch of `classes[label]`."""
    return swatch(get_class_colour(label), truncate(classes[label], 24))


def render_prediction(classes: Sequence[Hashable], proba: FloatArray) -> Html:
    """Return the most probable of `classes` by `proba`, with a note if it is tied."""
    tied = get_tied_classes(classes, proba)
    tie_note = tag("small.gm-muted", " (tie)", title=f"Tied with {format_list(tied)}") if tied else ""
    return join_html([render_class_name(classes, get_predicted_label(proba)), tie_note])


def describe_prediction(model_name: str, target: str, classes: Sequence[Hashable], proba: FloatArray) -> str:
    """Return a sentence with the class of `target` that `model_name` predicts from `proba`."""
    predicted, tie = get_predicted_label(proba), describe_tie(classes, proba)
    prediction = f"{truncate(target)} = {truncate(classes[predicted])}"
    return (
        f"{model_name} predicts {prediction}, with probability {format_probability(proba[predicted])}{tie}."
    )


def describe_tie(classes: Sequence[Hashable], proba: FloatArray) -> str:
    """Return a clause that names the `classes` tied for the highest of `proba`, or ""."""
    if not (tied := get_tied_classes(classes, proba)):
        return ""
    return f": a tie with {format_list(tied, 3)}, which goes to the first class"


def get_tied_classes(classes: Sequence[Hashable], proba: FloatArray) -> list[str]:
    """Return the names of the other `classes` that are as probable in `proba` as the predicted one."""
    return [truncate(classes[label]) for label in np.flatnonzero(proba >= proba.max() - 1e-12)[1:]]


def render_probability_bar(classes: Sequence[Hashable], proba: FloatArray) -> Html:
    """Return `proba` as a stacked bar. Of many `classes`, the least probable share one grey segment."""
    visible_labels = np.sort(np.argsort(-proba, kind="stable")[:MAX_SEGMENTS])
    parts = [(truncate(classes[label]), proba[label], get_class_colour(label)) for label in visible_labels]
    parts.append(("others", 1 - proba[visible_labels].sum(), NEUTRAL))
    segments = (
        tag(
            "span",
            f"{name} {'over 99.9%' if 0.9995 <= probability < 1 else format_percent(probability)} "
            if probability >= 0.15
            else "",
            title=f"{name}: {format_probability(probability)}",
            style=f"width:{probability:.2%};background:{colour}66;border-color:{colour}",
        )
        for name, probability, colour in parts
        if probability > 1e-4
    )
    alt = ", ".join(
        f"{name} {format_percent(probability)}" for name, probability, _ in parts if probability > 1e-4
    )
    return tag("div.gm-shares", *segments, role="img", aria_label=alt)


def render_class_predictions(
    predictions_by_model: Mapping[str, Answers], colours: Mapping[str, str], baseline: str
) -> Html:
    """Return each model's predicted class and probabilities. The model named `baseline` is muted."""
    rows = []
    for name, predictions in predictions_by_model.items():
        proba = predictions.proba.to_numpy()[0]
        predicted = get_predicted_label(proba)
        cells = (
            render_prediction(predictions.classes, proba),
            format_probability(proba[predicted]),
            render_probability_bar(predictions.classes, proba),
        )
        rows.append(row(model_swatch(colours, name), *cells, classes=".gm-muted" * (name == baseline)))
    return table(
        ["Model", "Prediction", "Probability", "Class distribution"], rows, ".gm-left.gm-predictions"
    )


def render_numeric_predictions(
    predictions_by_model: Mapping[str, Answers], colours: Mapping[str, str], targets: pd.Series
) -> Html:
    """Return each regressor's prediction as a marker on the range of `targets`."""
    estimates = {
        name: float(predictions.verdicts.iloc[0]) for name, predictions in predictions_by_model.items()
    }
    low, high = min(targets.min(), *estimates.values()), max(targets.max(), *estimates.values())
    rows = []
    for name, value in estimates.items():
        dot = tag("i", style=f"left:{(value - low) / (high - low):.2%};background:{colours[name]}")
        rows.append(row(model_swatch(colours, name), format_attribute_value(value), tag("div.gm-track", dot)))
    scale = tag("div.gm-ticks", tag("span", format_number(low)), tag("span", format_number(high)))
    return table(["Model", "Prediction", scale], rows, ".gm-left.gm-predictions")


def describe_agreement(predictions_by_model: Mapping[str, Answers], target: str) -> str:
    """Return a sentence on how far the models agree about `target`."""
    predicted_values, target = (
        {name: predictions.verdicts.iloc[0] for name, predictions in predictions_by_model.items()},
        truncate(target),
    )
    name, first = next(iter(predictions_by_model.items()))
    if not first.classes:
        low, high = (
            format_number(min(predicted_values.values())),
            format_number(max(predicted_values.values())),
        )
        if len(predictions_by_model) == 1:
            return f"{name} predicts {target} = {low}."
        return f"The models predict {target} " + (f"= {low}." if low == high else f"from {low} to {high}.")
    if len(predictions_by_model) == 1:
        return describe_prediction(name, target, first.classes, first.proba.to_numpy()[0])
    majority = max(predicted_values.values(), key=[*predicted_values.values()].count)
    others = [name for name, prediction in predicted_values.items() if prediction != majority]
    majority_text = f"{target} = {truncate(majority)}"
    if not others:
        return (
            f"{'Both' if len(predictions_by_model) == 2 else f'All {len(predictions_by_model)}'} models "
            f"predict {majority_text}."
        )
    n_agreeing = len(predictions_by_model) - len(others)
    dissent = f"{format_list(others, 3)} {'does' if len(others) == 1 else 'do'} not"
    return (
        f"{n_agreeing} of {len(predictions_by_model)} models predict{'s' * (n_agreeing == 1)} "
        f"{majority_text}; {dissent}."
    )


def describe_sensitivity(predictions_by_model: Mapping[str, Answers], varied: str, target: str) -> str:
    """Return a sentence on how the predictions of `target` depend on the attributes named in `varied`."""
    if not next(iter(predictions_by_model.values())).classes:
        low, high = (
            format_number(
                extreme(extreme(predictions.verdicts) for predictions in predictions_by_model.values())
            )
            for extreme in (min, max)
        )
        effect = (
            f"leaves the predicted {target} at {low}"
            if low == high
            else f"takes the predicted {target} from {low} to {high}"
        )
        return f"Varying {varied} {effect}."
    affected = [
        name for name, predictions in predictions_by_model.items() if predictions.verdicts.nunique() > 1
    ]
    if not affected:
        return f"Varying {varied} changes no model's prediction on this instance."
    model_names = (
        f"all {len(affected)} models"
        if len(affected) == len(predictions_by_model) > 2
        else format_list(affected, 3)
    )
    return f"Varying {varied} changes the prediction of {model_names}."
