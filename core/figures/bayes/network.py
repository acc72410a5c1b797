"""A tree-augmented network as a graph."""

from base64 import b64encode
from collections.abc import Sequence

import graphviz

from core.figures.graphs import FONT, LINE_COLOUR, TEXT_COLOUR, escape_graphviz, render_graph
from core.figures.markup import Html, tag
from core.formatting import truncate
from core.models.bayes.bayes_net import Link

MAX_EDGES = 20
MAX_CLASS_EDGES = 10
EDGE_COLOUR = "#7A6FCB"


def build_network_graph(target: str, columns: Sequence[str], links: Sequence[Link]) -> graphviz.Digraph:
    """Return the graph of `target`, `columns` and the strongest of `links`.

    Nodes have a fill colour, so one graph serves both themes.
    """
    graph = graphviz.Digraph(
        graph_attr={"bgcolor": "transparent", "rankdir": "LR", "nodesep": "0.16", "ranksep": "0.32"},
        node_attr={"shape": "box", "style": "rounded,filled", "fillcolor": "#E9EDF3", "color": LINE_COLOUR}
        | {"fontname": FONT, "fontcolor": TEXT_COLOUR, "height": "0.36", "margin": "0.1,0.03"},
        edge_attr={"arrowsize": "0.7"},
    )
    visible_links = sorted(links, key=lambda link: -link.gain)[:MAX_EDGES]
    linked = {name for link in visible_links for name in (link.parent, link.child)}
    nodes = {name: f"n{index}" for index, name in enumerate(columns) if name in linked or not links}
    for name, node in nodes.items():
        graph.node(node, f"<{escape_graphviz(truncate(name, 20))}>")
    if len(columns) <= MAX_CLASS_EDGES:
        graph.node("target", f"<<b>{escape_graphviz(truncate(target, 20))}</b>>", fillcolor="#C9DFF3")
        for node in nodes.values():
            graph.edge("target", node, color=LINE_COLOUR, style="dashed", weight="0")
    max_gain = max([link.gain for link in visible_links] + [1e-9])
    for link in visible_links:
        width = f"{1.3 + 3.2 * max(link.gain, 0) / max_gain:.2f}"
        graph.edge(nodes[link.parent], nodes[link.child], color=EDGE_COLOUR, penwidth=width)
    return graph


def render_network(target: str, columns: Sequence[str], links: Sequence[Link]) -> Html:
    """Return the graph of `target`, `columns` and `links` as an SVG image with alternative text."""
    encoded_svg = b64encode(render_graph(build_network_graph(target, columns, links))).decode()
    edge_list = "; ".join(f"{truncate(link.parent)} to {truncate(link.child)}" for link in links[:MAX_EDGES])
    return tag(
        "img.gm-network", src=f"data:image/svg+xml;base64,{encoded_svg}", alt=f"Edges from {edge_list}"
    )
