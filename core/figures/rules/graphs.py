"""The rule graph and the itemset lattice. Nodes are filled, so that they are legible in both themes."""

import textwrap
from base64 import b64encode
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase

import graphviz

from core.association.baskets import NO_ITEM
from core.association.fp_tree import FPTree
from core.association.itemsets import CandidateStatus
from core.association.lattice import LatticeNode
from core.association.rule_generation import Rules
from core.figures.graphs import FONT, LINE_COLOUR, TEXT_COLOUR, escape_graphviz, render_graph
from core.figures.markup import Html, swatch, tag
from core.formatting import format_number, truncate

STATUS_STYLES: dict[CandidateStatus | None, tuple[str, str]] = {  # the legend's label, and the colour
    CandidateStatus.FREQUENT: ("frequent", "#8FC4F0"),
    CandidateStatus.INFREQUENT: ("infrequent", "#F5CE7A"),
    CandidateStatus.PRUNED: ("pruned", "#E3B1CD"),
    None: ("not a candidate", "#E3E6EA"),
}
_ANTECEDENT_COLOUR, _CONSEQUENT_COLOUR, _RULE_COLOUR = "#DCEAF7", "#8FC4F0", "#F5CE7A"


def build_image(graph: graphviz.Digraph, alt_text: str) -> Html:
    """Return `graph` as an SVG image with `alt_text`."""
    source = f"data:image/svg+xml;base64,{b64encode(render_graph(graph)).decode()}"
    return tag("img.gm-drawing", src=source, alt=alt_text)


def build_rule_graph(rules: Rules) -> graphviz.Digraph:
    """Link antecedent items to each of `rules`, and it to its consequent. An item has a node on each side."""
    graph = _create_graph(rankdir="LR", nodesep="0.1", ranksep="1.5")
    sides = ("left", rules.antecedent, _ANTECEDENT_COLOUR), ("right", rules.consequent, _CONSEQUENT_COLOUR)
    for index, (lift, confidence) in enumerate(zip(rules.lift, rules.confidence, strict=True)):
        rule_node = f"rule{index}"
        graph.node(rule_node, f"{confidence:.0%}, lift {format_number(lift, 3)}", fillcolor=_RULE_COLOUR)
        for side, itemsets, colour in sides:
            for item in itemsets[index][itemsets[index] != NO_ITEM]:
                item_node, lines = f"{side}{item}", textwrap.wrap(truncate(rules.baskets.items[item], 60), 34)
                graph.node(
                    item_node, f"<{'<br/>'.join(map(escape_graphviz, lines or ['']))}>", fillcolor=colour
                )
                edge = (item_node, rule_node) if side == "left" else (rule_node, item_node)
                graph.edge(*edge, tailport="e", headport="w")
    return graph


def build_lattice_graph(nodes: Sequence[LatticeNode]) -> graphviz.Digraph:
    """Draw `nodes` with letters for items. A thick edge joins a pruned itemset to its infrequent subset."""
    graph = _create_graph(nodesep="0.14", ranksep="0.5", splines="line")
    for node in nodes:
        name = _format_letters(node.positions)
        count = "&nbsp;" if node.support_count is None else f"{node.support_count:,}"
        graph.node(
            name, f"<<b>{name}</b><br/>{count}>", fillcolor=STATUS_STYLES[node.status][1], width="0.85"
        )
        for removed in node.positions if len(node.positions) > 1 else ():
            subset = tuple(position for position in node.positions if position != removed)
            style = {"color": "#CC79A7", "penwidth": "3"} if subset == node.pruned_by else {"penwidth": "0.7"}
            graph.edge(_format_letters(subset), name, arrowhead="none", **style)
    return graph


def build_fp_tree_graph(tree: FPTree, path: Sequence[int], item: int | None) -> graphviz.Digraph:
    """Draw `tree` with letters for items. `path`, and the linked nodes of `item`, are highlighted."""
    graph = _create_graph(rankdir="LR", nodesep="0.08", ranksep="0.22", size="5,4")
    highlighted = {tuple(path[:length]) for length in range(1, len(path) + 1)}
    graph.node("root", "null", fillcolor=STATUS_STYLES[None][1], width="0.5")
    for prefix, count in tree.counts.items():
        colour = _RULE_COLOUR if prefix in highlighted or prefix[-1] == item else _ANTECEDENT_COLOUR
        name = _format_letters(prefix)
        graph.node(name, f"<<b>{name[-1]}</b>:{count}>", fillcolor=colour, width="0.5")
        graph.edge(name[:-1] or "root", name, arrowhead="none")
    for pair in pairwise(() if item is None else tree.list_nodes(item)):
        graph.edge(*map(_format_letters, pair), style="dashed", constraint="false", color="#CC79A7")
    return graph


def describe_lattice(nodes: Sequence[LatticeNode]) -> str:
    """Return the alternative text of the lattice of `nodes`."""
    groups = {
        label: [_format_letters(node.positions) for node in nodes if node.status == status]
        for status, (label, _) in STATUS_STYLES.items()
    }
    sentences = (f"{label.capitalize()}: {', '.join(names)}." for label, names in groups.items() if names)
    return " ".join(["Every subset of the selected items.", *sentences])


def build_lattice_legend(item_names: Sequence[str]) -> Html:
    """Return the letter of each of `item_names`, and the colour of each status."""
    letters = (
        tag("span", tag("b", ascii_uppercase[index]), f" {truncate(name, 40)}")
        for index, name in enumerate(item_names)
    )
    statuses = (swatch(colour, label) for label, colour in STATUS_STYLES.values())
    return tag("div", tag("div.gm-legend", *letters), tag("div.gm-legend.gm-muted", *statuses))


def _format_letters(positions: Sequence[int]) -> str:
    return "".join(ascii_uppercase[position] for position in positions)


def _create_graph(**layout: str) -> graphviz.Digraph:
    node_style = {
        "shape": "box",
        "style": "rounded,filled",
        "penwidth": "0",
        "height": "0.32",
        "margin": "0.12,0.04",
    }
    return graphviz.Digraph(
        graph_attr={"bgcolor": "transparent", **layout},
        node_attr={**node_style, "fontname": FONT, "fontcolor": TEXT_COLOUR, "fontsize": "13"},
        edge_attr={"color": LINE_COLOUR, "arrowsize": "0.7"},
    )
