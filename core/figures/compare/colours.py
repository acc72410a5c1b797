"""A colour for each model in a comparison."""

from collections.abc import Mapping

from core.figures.style import NEUTRAL, get_class_colour, get_model_colour
from core.models.catalogue import COMPARED_BY_DEFAULT
from core.setup import ModelSetup, list_comparable_kinds
from core.study.comparison import Comparison


def assign_model_colours(models: Mapping[str, ModelSetup]) -> dict[str, str]:
    """Map each name in `models` to its kind's colour, or to a free one if an earlier model has that."""
    default_colours = {
        kind: get_model_colour(kind) for kind in (*COMPARED_BY_DEFAULT, *list_comparable_kinds(numeric=False))
    }
    palette = list(dict.fromkeys([*default_colours.values(), *map(get_class_colour, range(14))]))
    colours: dict[str, str] = {}
    for name, model in models.items():
        colour = default_colours.get(model.kind)
        if colour is None or colour in colours.values():
            reserved = {*colours.values(), *(default_colours.get(other.kind) for other in models.values())}
            colour = next(
                (candidate for candidate in palette if candidate not in reserved),
                palette[len(colours) % len(palette)],
            )
        colours[name] = colour
    return colours


def get_comparison_colours(comparison: Comparison) -> dict[str, str]:
    """Map each model name in `comparison` to a colour. The baseline is neutral."""
    return {comparison.baseline.name: NEUTRAL} | assign_model_colours(comparison.models)
