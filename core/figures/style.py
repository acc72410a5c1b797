"""One colour for each class and each model, and the layout that all charts share."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from core.models.catalogue import BASELINE, COMPARED_BY_DEFAULT, MODELS, REGRESSION_BASELINE, REGRESSORS

# Okabe and Ito's palette, then Paul Tol's: both are safe for colour-blind readers, on light and on dark.
_CLASS_COLOURS = (
    *("#2B83C6", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#D8CB2A"),
    *("#AA4499", "#44AA99", "#999933", "#CC6677", "#7A6FCB", "#99DDFF", "#EE8866"),
)
_MODEL_COLOURS = ("#7A6FCB", "#44AA99", "#CC6677", "#C9B24F", "#77AADD", "#AA4499", "#EE8866", "#5B9A4A")
_SHADES = ((0, 0), (0.35, 0), (0.45, 255), (0.5, 128))  # (mixing fraction, grey level)
NEUTRAL = "#98A1AD"
_FONT = {"size": 14}
_LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal", "font": _FONT}


def get_class_colour(label: int) -> str:
    """Return the colour of the class with index `label`."""
    return _CLASS_COLOURS[label % len(_CLASS_COLOURS)]


def get_model_colour(kind: str) -> str:
    """Return the colour of the model `kind`. Hues repeat in other shades, so each model's is unique."""
    if kind in (BASELINE, REGRESSION_BASELINE):
        return NEUTRAL
    kinds = REGRESSORS if kind in REGRESSORS else dict.fromkeys([*COMPARED_BY_DEFAULT, *MODELS])
    shade, hue = divmod([*kinds].index(kind), len(_MODEL_COLOURS))
    fraction, grey_level = _SHADES[shade % len(_SHADES)]
    mixed = (round(level + fraction * (grey_level - level)) for level in hex_to_rgb(_MODEL_COLOURS[hue]))
    return f"#{bytes(mixed).hex().upper()}"


def escape_plotly(text: object) -> str:
    """Escape `text` for Plotly's HTML subset and hover templates."""
    return escape(str(text), quote=False).replace("%{", "%&#123;")


def create_axis(title: str, **axis: Any) -> dict[str, Any]:
    """Return an axis layout with the escaped `title` and the other options `axis`."""
    return {"title": {"text": escape_plotly(title)}, **axis}


def create_figure(traces: Sequence[Any], height: int = 320, **layout: Any) -> go.Figure:
    """Return a figure of `traces`, `height` pixels high, with `layout` over the shared defaults.

    Traces may be dicts. The template is empty, so the page's theme applies and no template is sent.
    """
    axes: dict[str, Any] = {"xaxis": {}, "yaxis": {}}
    axes |= {name: options for name, options in layout.items() if name[1:5] == "axis"}
    for name, axis in axes.items():
        title = {"standoff": 8 if name[0] == "x" else 14} | axis.get("title", {})
        layout[name] = {"automargin": True, "tickfont": _FONT} | axis | {"title": title}
    layout["legend"] = _LEGEND | layout.get("legend", {})
    layout["margin"] = _compute_margin(axes["xaxis"], axes["yaxis"]) | layout.get("margin", {})
    return go.Figure(
        list(traces), {"template": {}, "font": _FONT, "dragmode": False, "height": height, **layout}
    )


def _compute_margin(x_axis: dict[str, Any], y_axis: dict[str, Any]) -> dict[str, int]:
    """Return margins that fit the axes and the legend. Plotly draws twice if it has to widen one."""
    has_ticks_below = x_axis.get("visible", True) and x_axis.get("side") != "top"
    return {
        "l": 8 + 44 * y_axis.get("visible", True) + 28 * ("title" in y_axis),
        "r": 8,
        "t": 40,
        "b": 8 + 30 * has_ticks_below + 18 * ("title" in x_axis),
    }
