"""The sidebar's Share menu: the link, and saving and opening a setup file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.errors import InputError
from core.sharing.links import encode_query
from core.sharing.setup_file import read_setup_file, write_setup_file
from core.sharing.validation import validate_against_tables
from core.study.source import SourceFile
from pages.widgets import file_upload, session, site_map, url_state
from pages.widgets.bound_widgets import close_menu, render_lazy_popover
from pages.widgets.text import escape_markdown, render_note

_MENU, _FILE = "share", "setup file"
_MAX_DEFERRED_BYTES = 100 * 2**20  # bytes of tables, which stay within the limit even if they do not compress


def render_share_menu(page: str) -> None:
    """Draw the Share menu. `page` is the path of the current page."""
    if not (menu := render_lazy_popover("Share", _MENU, icon=":material/share:", width="stretch")):
        return
    with menu, st.container(width=360):
        query, link_warning = url_state.build_link(page)
        if link_warning:
            render_note(link_warning, " The setup file carries all of it.")
        else:
            render_note("This link, like the address bar, opens this page with these numbers.")
            st.code(f"{_get_page_url(page)}?{encode_query(query)}", language=None)
        _render_save_button(page)
        file_upload.render_uploader("Open a setup file", _FILE, _open_setup_file, extensions=("json",))
        if message := st.session_state.pop("setup file error", None):
            st.error(escape_markdown(message))


def _get_page_url(page: str) -> str:
    """Return the URL of `page`. Just after navigation, `st.context.url` still names the previous page."""
    root, _, last = (current_url := (st.context.url or "").rstrip("/")).rpartition("/")
    is_a_page = any(last == entry.url_path for entry in site_map.PAGES) and not root.endswith("/")
    return f"{root if is_a_page else current_url}/{'' if page == 'home' else page}"


def _render_save_button(page: str) -> None:
    page_session = session.get_session()
    tables = dict(page_session.tables)
    write = partial(
        write_setup_file, page_session.setup, tables, page, list(page_session.setups_by_dataset.values())
    )
    content: bytes | Callable[[], bytes] = write
    if sum(source.table_bytes for source in tables.values()) > _MAX_DEFERRED_BYTES:
        try:  # eagerly, since a deferred download cannot report an error
            content = write()
        except InputError as error:
            st.warning(escape_markdown(error))
            return
    st.download_button(
        "Save a setup file",
        content,
        "glassmine-setup.json",
        mime="application/json",
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )
    if tables:
        render_note(
            "It will hold every column of your tables, as they are shown: ",
            ", ".join(source.title for source in tables.values()),
            ".",
        )


def _open_setup_file(file: SourceFile) -> None:
    try:
        opened = read_setup_file(file.content)
        tables, notices = opened.merge_tables(session.get_session().tables)
    except InputError as error:
        st.session_state["setup file error"] = f"{file.name} was not opened. {error}"
        return
    session.get_session().tables = tables
    opened.shared.notices += notices
    validate_against_tables(opened.shared, session.get_session().get_source)
    url_state.apply_decoded_setup(opened.shared, "setup file")
    close_menu(_MENU)
    st.session_state["page of the setup file"] = opened.page


def go_to_saved_page(page: str) -> None:
    """Switch from `page` to the page of a just-opened setup file. A callback cannot switch pages."""
    saved_page = st.session_state.pop("page of the setup file", page)
    if saved_page != page and any(entry.url_path == saved_page for entry in site_map.PAGES):
        st.switch_page(site_map.get_page(saved_page))
