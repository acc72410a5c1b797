"""The template of every printable HTML file, with inline styles and a policy that blocks all requests."""

from collections.abc import Iterable
from importlib.resources import files

from core.figures.markup import STYLE, Html, join_html, tag

_STYLE_ONLY = "default-src 'none'; style-src 'unsafe-inline'"
_WITH_SCRIPT = f"{_STYLE_ONLY}; script-src 'unsafe-inline'; img-src data:"


def render_document(title: str, parts: Iterable[Html], credit: str = "", script: str = "") -> str:
    """Return an HTML page of `parts` under `title`, with `credit` in the footer and `script` inline."""
    style = STYLE + files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    body = join_html([tag("h1", title), *parts, render_note(f"Made with GlassMine. {credit}".strip())])
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_WITH_SCRIPT if script else _STYLE_ONLY}">'
        f"{tag('title', title)}<style>{style}</style>{script and tag('script', Html(script))}</head>"
        f"<body>{body}</body></html>"
    )


def render_note(text: str) -> Html:
    """Return `text`, escaped, as a paragraph in the caption style."""
    return tag("p.note", text)
