"""Tables of counterfactuals, and of predictions for a file of new instances."""

from collections.abc import Mapping, Sequence

import pandas as pd

from core.evaluation.schema_alignment import UnseenValue
from core.figures.markup import Html, join_html, model_swatch, row, table, tag
from core.figures.what_if.predictions import format_attribute_value, render_class_name
from core.formatting import (
    format_count,
    format_list,
    format_number,
    format_percent,
    format_probability,
    truncate,
)
from core.what_if.answers import Answers
from core.what_if.flips import Flip
from core.what_if.new_instances import NewInstances

MAX_ALTERNATIVES = 3
MAX_LISTED_VALUES = 5


def describe_change(counterfactual: Flip) -> str:
    """Return "attribute from x to y" for `counterfactual`."""
    return (
        f"{truncate(counterfactual.column, 20)} from {format_attribute_value(counterfactual.before)} to "
        f"{format_attribute_value(counterfactual.after)}"
    )


def render_counterfactual_table(
    results: Mapping[str, tuple[Answers, list[Flip]]], colours: Mapping[str, str]
) -> Html:
    """Return each model's prediction and counterfactuals. `results` and `colours` are keyed by model name."""
    rows = []
    for name, (original, counterfactuals) in results.items():
        classes = original.classes
        cells: list[object] = [render_class_name(classes, classes.index(original.verdicts.iloc[0]))]
        if counterfactuals:
            counterfactual, *larger = counterfactuals
            others = [
                f"{truncate(alternative.column, 16)} = {format_attribute_value(alternative.after)}"
                for alternative in larger
            ]
            new_class = render_class_name(classes, classes.index(counterfactual.verdict))
            alternatives_text = f". Alternatives: {format_list(others, MAX_ALTERNATIVES)}" if others else ""
            cells += [
                tag(
                    "div.gm-wrap",
                    tag("b", describe_change(counterfactual)),
                    " ",
                    tag("small", _describe_size(counterfactual), alternatives_text),
                ),
                join_html([new_class, " ", tag("small", format_probability(counterfactual.probability))]),
            ]
        else:
            cells += [tag("div.gm-wrap.gm-muted", "No single-attribute counterfactual"), ""]
        rows.append(row(model_swatch(colours, name), *cells))
    return table(
        ["Model", "Prediction", "Nearest counterfactual", "New prediction"],
        rows,
        ".gm-left.gm-counterfactuals",
    )


def _describe_size(counterfactual: Flip) -> str:
    if pd.isna(counterfactual.before):
        return "was missing"
    return (
        f"{format_number(100 * counterfactual.size, 3)}% of its range"
        if isinstance(counterfactual.after, float)
        else "another nominal value"
    )


def render_score_table(
    instances: NewInstances, predictions_by_model: Mapping[str, Answers], colours: Mapping[str, str]
) -> Html:
    """Summarise each model's predictions for `instances`, with a score if their target is known."""
    rows, has_classes = [], any(predictions.classes for predictions in predictions_by_model.values())
    for name, predictions in predictions_by_model.items():
        if has_classes:
            counts = predictions.verdicts.value_counts()
            summary = format_list(
                [f"{count:,} {truncate(label, 16)}" for label, count in counts[counts > 0].items()], 3
            )
            n_correct = instances.n_correct(predictions)
            score = (
                f"{n_correct:,} of {instances.n_known:,} "
                f"({format_percent(n_correct / max(instances.n_known, 1))})"
            )
        else:
            summary = (
                f"{format_number(predictions.verdicts.min())} to {format_number(predictions.verdicts.max())}"
            )
            score = format_number(instances.compute_mean_error(predictions))
        rows.append(row(model_swatch(colours, name), summary, *[score] * bool(instances.n_known)))
    score_heading = ["Accuracy" if has_classes else "Mean absolute error"] * bool(instances.n_known)
    return table(["Model", "Predicts", *score_heading], rows, ".gm-left")


def describe_unseen_values(instances: NewInstances) -> list[str]:
    """Return a sentence for each kind of value in `instances` that the training set lacks."""
    consequences = (
        (instances.unknown, "Such a value counts as missing."),
        (instances.absorbed, "The preparation steps decided what such a value became."),
        (instances.new_classes, "No model can classify such an instance correctly."),
    )
    return [
        f"The training set never has {_format_unseen_values(unseen)}. {consequence}"
        for unseen, consequence in consequences
        if unseen
    ]


def _format_unseen_values(unseen: Sequence[UnseenValue]) -> str:
    descriptions = [
        f"{truncate(entry.column)} = {format_attribute_value(entry.value)} "
        f"({format_count(entry.n_rows, 'instance')})"
        for entry in unseen
    ]
    return format_list(descriptions, MAX_LISTED_VALUES)
