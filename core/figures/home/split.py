"""A threshold on a scatter plot, with its information gain. It is HTML, so it needs no chart library."""

import pandas as pd

from core.figures.markup import Html, fraction, tag
from core.figures.style import get_class_colour
from core.study.split_example import ThresholdSplit


def build_split_plot(
    x: pd.Series, y: pd.Series, target: pd.Series, split: ThresholdSplit, x_range: tuple[float, float]
) -> Html:
    """Return the instances at `x` and `y`, coloured by `target`, and `split` on an axis over `x_range`."""

    def format_position(value: float) -> str:
        return f"{(value - x_range[0]) / (x_range[1] - x_range[0]):.1%}"

    heights = 0.06 + 0.88 * (y - y.min()) / (y.max() - y.min())
    dots = (
        tag(
            "i",
            style=f"left:{format_position(value)};bottom:{height:.0%};background:{get_class_colour(label)}",
        )
        for value, height, label in zip(x, heights, target.cat.codes, strict=True)
    )
    return tag(
        "div.gm-split-plot",
        tag("b", style=f"width:{format_position(split.threshold + 0.05)}"),  # between two measured lengths
        tag("small.gm-muted", "↑ petal width"),
        *dots,
        role="img",
        aria_label=f"{len(x)} flowers by petal length and width, coloured by species. "
        f"{split.sizes[0]} are at or below the threshold, and {split.sizes[1]} are above it.",
    )


def build_gain_calculation(split: ThresholdSplit) -> Html:
    """Return each branch's class counts and entropy, and the calculation of the gain of `split`."""
    branches = (
        tag(
            "div",
            tag("b", f"{operator} {split.threshold:g} cm"),
            *(
                tag("span.gm-key", tag("i", style=f"background:{get_class_colour(label)}"), count)
                for label, count in enumerate(counts)
            ),
            tag("span.gm-muted", f"entropy {entropy:z.3f}"),
        )
        for operator, counts, entropy in zip("≤>", split.counts, split.entropies, strict=True)
    )
    terms = (
        part
        for size, entropy in zip(split.sizes, split.entropies, strict=True)
        for part in (" − ", fraction(size, split.sizes.sum()), f" × {entropy:z.3f}")
    )
    result = tag("b", f"{split.gain:z.3f} bits")
    return tag(
        "div",
        tag("div.gm-split-branches", *branches),
        tag("p.gm-split-gain", f"Information gain = {split.entropy_before:.3f}", *terms, " = ", result),
    )


def describe_split(split: ThresholdSplit) -> str:
    """Return a sentence with the threshold and the gain of `split`."""
    return f"A split at a petal length of {split.threshold:g} cm gains {split.gain:z.3f} bits."
