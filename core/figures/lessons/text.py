"""A lesson's text, with each template variable computed and formatted."""

import re
from collections.abc import Callable
from typing import Any

from core.figures.compare.conclusion import format_p_value
from core.figures.markup import Html, join_html, tag
from core.figures.rules.listing import format_support
from core.formatting import format_number, format_percent, format_quantity
from core.lessons.schema import Placeholder, Text, error_context
from core.lessons.template_variables import TEMPLATE_VARIABLES, ValueFormat
from core.study.study import Study

_FORMATTERS: dict[ValueFormat, Callable[[Any], str]] = {
    "count": format_quantity,
    "percent": format_percent,
    "share": format_support,
    "number": format_number,
    "score": "{:z.3f}".format,
    "ratio": "{:,.2f}".format,
    "p": lambda p: f"p {format_p_value(p, '= ')}",
    "words": str,
}


def render_template(text: Text, study: Study) -> Html:
    """Return `text` with its placeholders evaluated on `study`. A blank line starts a new paragraph."""
    parts: list[object] = []
    for piece in text:
        if isinstance(piece, Placeholder):
            variable = TEMPLATE_VARIABLES[piece.name]
            with error_context(piece):
                parts.append(
                    tag(
                        "span.gm-variable",
                        _FORMATTERS[variable.form](variable.compute(study, *piece.arguments)),
                    )
                )
        else:
            first, *others = re.split(r"\n\s*\n", piece)
            parts += [first, *(join_html([tag("span.gm-break", " "), other]) for other in others)]
    return join_html(parts)
