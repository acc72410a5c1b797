"""Rendering of text that can contain user data."""

import re
from html import unescape

import streamlit as st

from core.figures.markup import join_html, tag
from pages.widgets import session

# Inside a word an underscore is plain text, and a screen reader would read out its backslash.
_PUNCTUATION = re.compile(r"(?!(?<=[^\W_])_[^\W_])[!-/:-@\[-`{-~]")
_TAG = re.compile(r"<[^>]*>")
_AUTOLINK = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\w)(?=@)", re.IGNORECASE)


def escape_markdown(text: object) -> str:
    """Escape `text` for Streamlit's Markdown. A word joiner prevents automatic links to URLs and emails."""
    return _PUNCTUATION.sub(r"\\\g<0>", _AUTOLINK.sub("\u2060", " ".join(str(text).split())))


def unescape_markdown(text: str) -> str:
    """Reverse `escape_markdown` on `text`."""
    return re.sub(r"\\(.)", r"\1", text).replace("\u2060", "")


def render_page_headline(*parts: object) -> None:
    """Draw `parts` as the page's headline, and record it for a pin."""
    record_headline(*parts)
    st.html(tag("h2.gm-headline", *parts))


def record_headline(*parts: object) -> None:
    """Record `parts` as the result that a pin stores. Call it after a headline that states no result."""
    session.get_session().headline = unescape(_TAG.sub("", join_html(parts)))


def render_heading(*parts: object) -> None:
    """Draw `parts` as a section heading."""
    st.html(tag("h3.gm-heading", *parts))


def render_note(*parts: object) -> None:
    """Draw `parts` as secondary text."""
    st.html(tag("p.gm-note", *parts))
