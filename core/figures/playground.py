"""The Playground's sentences, and the data that its canvases draw."""

from collections.abc import Mapping
from typing import Any

from core.figures.boundaries import build_canvas_shapes, to_canvas
from core.figures.style import get_class_colour
from core.figures.what_if.regions import describe_regions
from core.formatting import format_count, format_list, truncate
from core.playground.importing import ImportedPainting
from core.playground.painting import MAX_CLASSES, MAX_POINTS, Axis, Painting
from core.study.comparison import Failure
from core.study.playground import PanelResult


def describe_results(
    outcomes: Mapping[str, PanelResult | Failure | None], painting: Painting, fold_count: int
) -> str:
    """Return the headline for `outcomes`, which are keyed by model title. A pending one is None."""
    points = format_count(painting.point_count, "point")
    if painting.class_count < 2:
        return "Paint points of a second class." if painting.class_count else "Paint points of two classes."
    if painting.point_count < fold_count:
        return f"{fold_count}-fold cross-validation needs {fold_count} points, and the plane has {points}."
    results = {title: outcome for title, outcome in outcomes.items() if isinstance(outcome, PanelResult)}
    pending_titles = [
        title
        for title, outcome in outcomes.items()
        if outcome is None or (title in results and results[title].is_validation_pending)
    ]
    if pending_titles:
        subject = pending_titles[0] if len(pending_titles) == 1 else f"{len(pending_titles)} models"
        return f"The cross-validation of {subject} on {points} is pending."
    if not (accuracies := {title: result.validated_accuracy or 0.0 for title, result in results.items()}):
        return f"No model can be fitted on these {points}."
    best_accuracy = max(accuracies.values())
    titles = [title for title, accuracy in accuracies.items() if accuracy == best_accuracy]
    if len(accuracies) == 1:
        return f"{titles[0]} has a cross-validated accuracy of {best_accuracy:.1%} on {points}."
    if len(titles) > 1:
        return f"{len(titles)} models tie at a cross-validated accuracy of {best_accuracy:.1%} on {points}."
    return f"{titles[0]} has the highest cross-validated accuracy on {points}: {best_accuracy:.1%}."


def describe_import(imported: ImportedPainting) -> str:
    """Say how the points of `imported` differ from its table."""
    painting, plane = imported.painting, imported.painting.plane
    sentences = [f"{painting.point_count:,} of {format_count(imported.row_count, 'instance')} are shown."]
    if imported.omitted_class_count:
        sentences.append(f"They are of the {MAX_CLASSES} most frequent classes.")
    if imported.is_rounded:
        steps = format_list(list(dict.fromkeys(f"{axis.step:g}" for axis in (plane.x, plane.y))))
        sentences.append(f"Values are rounded to steps of {steps}.")
    return " ".join(sentences)


def build_painting_data(painting: Painting) -> dict[str, Any]:
    """Return `painting` as JSON. Coordinates are in steps, and ticks are fractions of the axis."""
    plane = painting.plane
    return {
        "points": painting.to_steps().ravel().tolist(),
        "axes": [_build_axis_data(plane.x), _build_axis_data(plane.y)],
        "classes": [
            {"name": truncate(name, 30), "colour": get_class_colour(label)}
            for label, name in enumerate(plane.classes)
        ],
        "maxPoints": MAX_POINTS,
    }


def build_panel_data(title: str, result: PanelResult) -> dict[str, Any]:
    """Return the boundaries, the accuracies and the node boxes of the model `title` as JSON."""
    boundaries, accuracy = result.boundaries, result.validated_accuracy
    boxes = []
    if result.node_boxes is not None:  # as [left, bottom, right, top]
        corners = to_canvas(result.node_boxes.transpose(0, 2, 1), boundaries.x, boundaries.y)
        boxes = corners.reshape(-1, 4).tolist()
    return build_canvas_shapes(boundaries) | {
        "training": f"{result.training_accuracy:.1%}",
        "validated": "–" if accuracy is None else f"{accuracy:.1%}",
        "isValidationPending": result.is_validation_pending,
        "description": describe_regions({title: boundaries}),
        "boxes": boxes,
    }


def _build_axis_data(axis: Axis) -> dict[str, Any]:
    ticks = [[(value - axis.low) / (axis.high - axis.low), f"{value:,.12g}"] for value in axis.list_ticks()]
    return {"name": truncate(axis.name, 24), "stepCount": axis.step_count, "ticks": ticks}
