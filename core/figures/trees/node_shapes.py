"""A node's label as SVG, with its size. The branch condition is above the box, so it has one owner."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from math import ceil

from core.figures.graphs import BACKGROUND_COLOUR, LINE_COLOUR, MUTED_TEXT_COLOUR, TEXT_COLOUR
from core.figures.trees.labels import NodeLabel
from core.figures.trees.text_metrics import measure_text, wrap_text

TITLE_SIZE, CAPTION_SIZE = 13, 12  # font sizes; a condition has the title's
LINE_LENGTH, ROW_LINE_LENGTH = 14, 32  # in characters
_LINE_HEIGHT, _CAPTION_HEIGHT, _BAR_HEIGHT = 15, 14, 7
_PADDING, _MIN_WIDTH, _ROW_TEXT_GAP, _STACK_OFFSET = 5, 62, 7, 3


@dataclass(frozen=True)
class NodeShape:
    """The geometry of `label`. The origin is at the middle of its top edge.

    If `is_row`, the title and the captions share a line, for a tree that runs from left to right.
    """

    label: NodeLabel
    is_row: bool
    condition_lines: tuple[str, ...]
    title_lines: tuple[str, ...]
    box_top: int
    box_width: int
    box_height: int
    width: int

    @property
    def height(self) -> int:
        return self.box_top + self.box_height

    @cached_property
    def markup(self) -> str:
        """The SVG elements of the node. A collapsed node is a stack of boxes."""
        label, left = self.label, -self.box_width / 2
        parts = [
            format_text(line, 0, _LINE_HEIGHT * index + 12, TITLE_SIZE)
            for index, line in enumerate(self.condition_lines)
        ]
        if label.is_collapsed:
            parts.append(self._format_box("stack", _STACK_OFFSET, BACKGROUND_COLOUR))
        parts.append(self._format_box("box", 0, label.colour or BACKGROUND_COLOUR))
        y = self.box_top + 2
        if self.is_row:
            parts.append(format_text(label.title, left + _PADDING, y + 12, TITLE_SIZE, True, anchor="start"))
            caption = ", ".join(label.captions)
            parts.append(format_text(caption, -left - _PADDING, y + 12, CAPTION_SIZE, anchor="end"))
            return "".join([*parts, self._format_bar(y + _LINE_HEIGHT + 1, 4)])
        for line in self.title_lines:
            parts.append(format_text(line, 0, y + 12, TITLE_SIZE, is_bold=True))
            y += _LINE_HEIGHT
        if label.bar:
            parts.append(self._format_bar(y + 1, _BAR_HEIGHT))
            y += _BAR_HEIGHT + 2
        for index, caption in enumerate(label.captions):
            parts.append(format_text(caption, 0, y + _CAPTION_HEIGHT * index + 11, CAPTION_SIZE))
        return "".join(parts)

    def _format_box(self, css_class: str, offset: int, fill: str) -> str:
        opacity = "" if fill == BACKGROUND_COLOUR else ' fill-opacity="0.18"'
        return (
            f'<rect class="{css_class}" x="{offset - self.box_width / 2:g}" y="{self.box_top + offset}" '
            f'width="{self.box_width}" height="{self.box_height}" rx="7" fill="{fill}"{opacity} '
            f'stroke="{self.label.colour or LINE_COLOUR}"/>'
        )

    def _format_bar(self, y: int, height: int) -> str:
        segments, x = [], _PADDING - self.box_width / 2
        for colour, fraction in self.label.bar:
            width = fraction * (self.box_width - 2 * _PADDING)
            segments.append(
                f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'
            )
            x += width
        return "".join(segments)


def create_shape(label: NodeLabel, is_row: bool = False) -> NodeShape:
    """Wrap and measure `label`. See `NodeShape` for `is_row`."""
    condition_lines = wrap_text(label.condition, ROW_LINE_LENGTH if is_row else LINE_LENGTH)
    title_lines = wrap_text(label.title, LINE_LENGTH)
    if is_row:
        text_width = measure_text(label.title, TITLE_SIZE, True) + _ROW_TEXT_GAP
        text_width += measure_text(", ".join(label.captions), CAPTION_SIZE)
        box_height = _LINE_HEIGHT + 10
    else:
        text_width = max(
            [measure_text(line, TITLE_SIZE, True) for line in title_lines]
            + [measure_text(caption, CAPTION_SIZE) for caption in label.captions]
        )
        box_height = 6 + _LINE_HEIGHT * len(title_lines) + _CAPTION_HEIGHT * len(label.captions)
        box_height += (_BAR_HEIGHT + 2) * bool(label.bar)
    box_width = max(ceil(text_width) + 2 * _PADDING, _MIN_WIDTH)
    width = max([box_width, *(ceil(measure_text(line, TITLE_SIZE)) for line in condition_lines)])
    box_top = _LINE_HEIGHT * len(condition_lines) + bool(condition_lines)
    return NodeShape(
        label,
        is_row,
        condition_lines,
        title_lines,
        box_top,
        width if is_row else box_width,
        box_height,
        width,
    )


def format_text(
    text: str, x: float, y: float, font_size: int, is_bold: bool = False, anchor: str = "middle"
) -> str:
    """Return the SVG element of `text`, escaped, with its `anchor` at `x` and its baseline at `y`."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    colour = MUTED_TEXT_COLOUR if font_size == CAPTION_SIZE else TEXT_COLOUR
    weight = ' font-weight="bold"' * is_bold
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{font_size}" text-anchor="{anchor}" fill="{colour}"{weight}>'
        f"{escape(printable)}</text>"
    )
