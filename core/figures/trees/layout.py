"""A tidy tree layout (Reingold and Tilford 1981), for nodes of any size and with any number of children.

Siblings lie along the breadth axis, and levels along the depth axis. Each subtree is summarised by its
contour, so a change at one node needs only its ancestors to be recomputed.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

NODE_GAP = 9


class Contour(NamedTuple):
    """A subtree's extent at each of its levels, relative to the centre of its root."""

    lows: list[float]
    highs: list[float]
    level_depths: list[float]  # of the deepest node of each level
    child_offsets: list[float]

    @property
    def breadth(self) -> float:
        return max(self.highs) - min(self.lows)


def compute_contour(breadth: float, depth: float, children: Sequence[Contour]) -> Contour:
    """Return the contour of a node of size `breadth` by `depth`, centred over its packed `children`."""
    if not children:
        return Contour([-breadth / 2], [breadth / 2], [depth], [])
    offsets = _pack_subtrees([(child.lows, child.highs) for child in children])
    if len(children) > 2:  # the mean of both directions centres a small subtree between two large ones
        mirrored = [([-high for high in child.highs], [-low for low in child.lows]) for child in children]
        reverse_offsets = _pack_subtrees(mirrored[::-1])[::-1]
        offsets = [(forward - reverse) / 2 for forward, reverse in zip(offsets, reverse_offsets, strict=True)]
    centre = (offsets[0] + offsets[-1]) / 2
    offsets = [offset - centre for offset in offsets]
    lows: list[float] = []
    highs: list[float] = []
    for child, offset in zip(children, offsets, strict=True):
        lows += [low + offset for low in child.lows[len(lows) :]]
        highs[: len(child.highs)] = [high + offset for high in child.highs]
    level_depths = map(max, zip_longest(*(child.level_depths for child in children), fillvalue=0.0))
    return Contour([-breadth / 2, *lows], [breadth / 2, *highs], [depth, *level_depths], offsets)


def _pack_subtrees(extents: Sequence[tuple[list[float], list[float]]]) -> list[float]:
    """Return the smallest offsets that separate the subtrees with `extents`, their (lows, highs) by level."""
    offsets: list[float] = []
    occupied: list[float] = []
    for lows, highs in extents:
        offset = max((end - low + NODE_GAP for end, low in zip(occupied, lows, strict=False)), default=0.0)
        occupied[: len(highs)] = [high + offset for high in highs]
        offsets.append(offset)
    return offsets
