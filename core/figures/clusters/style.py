"""Each cluster's colour and marker. The colours differ from those of the classes."""

from core.clustering.result import NOISE, Clustering, format_cluster_name
from core.figures.markup import Html, tag
from core.figures.style import NEUTRAL

MAX_VISIBLE_CLUSTERS = 20  # smaller clusters are drawn as one group

_COLOURS = ("#8B5CF6", "#E5304F", "#7FB305", "#9A6B42", "#E83FD3", "#55709B", "#00B8B0", "#B9A2FF", "#FF9C9C")
_MARKERS = (("circle", "●"), ("square", "■"), ("triangle-up", "▲"), ("diamond", "◆"), ("triangle-down", "▼"))


def get_cluster_colour(label: int) -> str:
    """Return the colour of cluster `label`: grey for noise and beyond MAX_VISIBLE_CLUSTERS."""
    return _COLOURS[label % len(_COLOURS)] if 0 <= label < MAX_VISIBLE_CLUSTERS else NEUTRAL


def get_cluster_symbol(label: int) -> str:
    """Return the Plotly marker symbol of cluster `label`."""
    return "x" if label == NOISE else _MARKERS[label % len(_MARKERS)][0]


def build_cluster_badge(label: int) -> Html:
    """Return the coloured marker and the name of cluster `label`."""
    glyph = "✖" if label == NOISE else _MARKERS[label % len(_MARKERS)][1]
    marker = tag("span", glyph, style=f"color:{get_cluster_colour(label)}", aria_hidden="true")
    return tag("span.gm-key", marker, " ", format_cluster_name(label))


def list_visible_labels(clustering: Clustering) -> list[int]:
    """Return the labels of the largest clusters of `clustering`, then NOISE if there is any."""
    return [*range(min(clustering.n_clusters, MAX_VISIBLE_CLUSTERS)), *[NOISE] * bool(clustering.n_noise)]
