"""The URL's query string. A session's first query sets the Setup, and afterwards the Setup sets the query."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from core.data.catalogue import datasets
from core.errors import InputError
from core.formatting import truncate
from core.setup import Setup, page_settings
from core.setup.playground import PAINTED_KEY
from core.sharing.links import Query, encode_query, read_link, write_link
from core.sharing.painted_points import are_points_unlinkable, limit_points_in_link, retain_stored_points
from core.sharing.redaction import PrivateTexts, needs_second_table
from core.sharing.serialisation import DecodedSetup
from core.sharing.validation import sanitise_setup, validate_against_tables
from core.study.source import built_in_source
from pages.widgets import live_control, session, site_map
from pages.widgets.text import escape_markdown

MAX_LISTED_FIELDS = 5  # dropped fields that a notice names

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass
class _UrlState:
    pending_query: Query = field(default_factory=dict)  # the session's first query, until it is opened
    written_query: str | None = None  # encoded; None before the first write
    page: str = ""
    private_texts: PrivateTexts = field(default_factory=PrivateTexts)
    is_just_opened: bool = False  # until the link's own page has been drawn
    notices: list[str] = field(default_factory=list)  # in Markdown


def capture_query() -> None:
    """Store the session's first query, which a click on another page would otherwise discard."""
    _get_url_state()


def load_setup_from_url(page: str) -> None:
    """Load the Setup from the query with which the session started. `page` is the current page's path.

    Opening a link starts a session, so any later query was written by this tab and resent by Back or by a
    late click. It must not overwrite newer state.
    """
    url = _get_url_state()
    query, url.pending_query = url.pending_query, {}
    if query:
        _open_link(query, page)
    url.notices += map(escape_markdown, session.get_session().refresh_sources())
    url.page = page


def resume_session(page: str, is_new_link: bool, notices: Iterable[str]) -> None:
    """Continue from a restored workspace. The query is opened over it only if it is a different, new link."""
    url = _get_url_state()
    url.notices[:] = [
        *map(escape_markdown, notices),
        *map(escape_markdown, session.get_session().refresh_sources()),
    ]
    url.is_just_opened = False
    query = url.pending_query or _read_query()
    url.pending_query = (
        query if is_new_link and encode_query(query) != encode_query(build_link(page)[0]) else {}
    )


def get_private_texts() -> set[str]:
    """Return the texts that links must not hold. The set is mutable, so that a backup can restore it."""
    return _get_url_state().private_texts.texts


def write_url_early() -> None:
    """Write the URL during a slow run. A fast run writes it last, because that delays rendering."""
    url = _get_url_state()
    if url.written_query is not None:  # a first write waits for `patch_browser_history`
        write_url(url.page)


def show_notices() -> None:
    """Draw the notices, which persist until they are dismissed or another link or file is opened."""
    notices = _get_url_state().notices
    with st.container(horizontal=True, vertical_alignment="center", key="notices"):
        if notices:
            st.warning("\n\n".join(dict.fromkeys(notices)), icon=":material/link:")
            st.button("Dismiss", on_click=notices.clear, type="tertiary")


def apply_decoded_setup(decoded: DecodedSetup, origin: str) -> None:
    """Apply `decoded` to the session and report its dropped fields. `origin` is "link" or "setup file"."""
    page_session, url = session.get_session(), _get_url_state()
    if page_session.history.peek(0):
        page_session.switch_dataset(
            page_session.setup, decoded.setup.dataset
        )  # stores how the dataset was left
    page_session.setups_by_dataset |= decoded.setups_by_dataset
    session.set_setup(retain_stored_points(decoded.setup, page_session.setup))
    page_session.rejected_settings.clear()
    url.notices[:] = map(escape_markdown, decoded.notices)
    if dropped := list(decoded.dropped.items()):
        lines = [
            f"- **{escape_markdown(truncate(name))}**: {escape_markdown(truncate(reason, 160))}"
            for name, reason in dropped[:MAX_LISTED_FIELDS]
        ]
        overflow_lines = (
            [f"- and {len(dropped) - MAX_LISTED_FIELDS:,} more"] if len(dropped) > MAX_LISTED_FIELDS else []
        )
        url.notices.append("\n".join([f"The {origin} was opened without:", *lines, *overflow_lines]))


def write_url(page: str) -> None:
    """Update the URL's query to match the session's Setup on `page`, except during a drag."""
    if live_control.is_dragging():
        return
    query, _ = build_link(page)
    url, encoded_query = _get_url_state(), encode_query(query)
    # The browser may have requested this run before it received the last write, which then changes its URL.
    if encoded_query != encode_query(_read_query()) or url.written_query not in (None, encoded_query):
        st.query_params.from_dict(query)
    url.written_query = encoded_query


def build_link(page: str) -> tuple[Query, str]:
    """Return the query for the session's Setup on `page`, and a warning that is empty if it is complete."""
    page_session, source, private_texts = (
        session.get_session(),
        session.get_source(),
        _get_url_state().private_texts,
    )
    setup, other_setups = (
        _remove_view_pairs(page_session.setup, page_session.rejected_settings.items()),
        _list_visible_setups(page),
    )
    if _uses_private_data(setup) or setup.test_table in page_session.tables:
        private_texts.record(setup)

    public_setups = [
        private_texts.redact(replace(other, view=()), None)
        for other in other_setups
        if not _uses_private_data(other)
    ]
    is_private = _uses_private_data(setup)
    setup, points_warning = limit_points_in_link(setup, page)
    lacks_data = len(public_setups) < len(other_setups) or is_private or bool(points_warning)
    if is_private:
        is_listed = (source.unedited or source).is_public
        setup = setup.with_data_of(Setup(setup.dataset) if is_listed else Setup())
    else:
        setup, _ = sanitise_setup(setup, source.table)
    if setup.test_table in page_session.tables:
        lacks_data |= setup.validation == "test_table"
        setup = replace(setup, test_table=None)
    lacks_data &= not _shows_lessons(page, setup)

    setup = private_texts.redact(setup, source if source.is_public else None)
    try:
        query = write_link(setup, public_setups, is_whole=not lacks_data)
    except InputError:
        return write_link(Setup(setup.dataset), is_whole=False), "This setup is too long for a link."
    return query, (points_warning or "Your own data cannot travel in a link.") if lacks_data else ""


def patch_browser_history() -> None:
    """Inject the script that keeps query updates from adding browser history entries."""
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)


def report_rejected_settings() -> None:
    """After a link's page has been drawn, name the link's settings whose values that page does not offer."""
    url = _get_url_state()
    was_just_opened, url.is_just_opened = url.is_just_opened, False
    if was_just_opened and (rejected := session.get_session().rejected_settings):
        names = truncate(", ".join(f"view.{key}" for key in rejected), 200)
        url.notices.append(
            escape_markdown(f"The page does not offer these choices of the link, and shows its own: {names}.")
        )
        st.rerun()  # the notices are already drawn


def _remove_view_pairs(setup: Setup, pairs: Collection[tuple[str, Any]]) -> Setup:
    return replace(setup, view=tuple(pair for pair in setup.view if pair not in pairs))


def _open_link(query: Query, page: str) -> None:
    try:
        decoded = read_link(query)
    except InputError as error:
        _get_url_state().notices.append(escape_markdown(error))
        return
    validate_against_tables(decoded, built_in_source)
    if decoded.setup.dataset in session.get_session().tables and not _shows_lessons(page, decoded.setup):
        decoded.notices.append("You have edited this dataset, so the numbers may differ from the link's.")
    apply_decoded_setup(decoded, "link")
    _get_url_state().is_just_opened = True
    if page in decoded.moved_pages:
        st.switch_page(site_map.get_page(decoded.moved_pages[page]))


def _shows_lessons(page: str, setup: Setup) -> bool:
    """A lesson has its own data, so the selected table does not affect its numbers. Exercises use it."""
    return page == "lessons" and setup.get_setting(page_settings.SECTION.at(page)) != "exercises"


def _uses_private_data(setup: Setup) -> bool:
    if setup.dataset == PAINTED_KEY and are_points_unlinkable(session.get_setup()):
        return True
    return setup.dataset in session.get_session().tables or needs_second_table(setup)


def _list_visible_setups(page: str) -> list[Setup]:
    """Return the stored Setups of the other datasets that Compare's Datasets section uses on `page`."""
    page_session = session.get_session()
    if page != "compare" or page_session.setup.get_setting(page_settings.SECTION.at(page)) != "datasets":
        return []
    selected_keys = set(page_session.setup.get_setting(page_settings.COMPARE_DATASETS) or ())
    keys = selected_keys or page_session.setups_by_dataset.keys() & datasets().keys()
    return [
        page_session.setups_by_dataset.get(key) or Setup(key)
        for key in sorted(keys)
        if key != page_session.setup.dataset
    ]


def _read_query() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _get_url_state() -> _UrlState:
    if "url state" not in st.session_state:
        st.session_state["url state"] = _UrlState(_read_query())
    return st.session_state["url state"]
