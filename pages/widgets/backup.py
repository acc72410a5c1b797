"""A backup of the visitor's workspace and pin in their browser tab, from which a new session is restored.

Each run sends the manifest, and any table that has not been sent yet. A new session requests the backup in
chunks. backup.js is the browser's side, and docs/architecture.md describes the protocol.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from core.errors import InputError
from core.figures.markup import tag
from core.formatting import format_list
from core.setup import Setup
from core.setup.playground import PAINTED_KEY, POINTS
from core.sharing import backup as backup_format
from core.sharing.changes import ViewControl
from core.sharing.serialisation import DecodedSetup, to_fields
from core.sharing.setup_file import convert_format_errors
from core.study.source import UPLOAD_PREFIX, Source, list_public_titles
from core.study.workspace import Workspace
from pages.widgets import live_control, pin, session, url_state
from pages.widgets.text import escape_markdown

COOKIE = "glassmine-backup"  # set once a tab of this browser has a backup; it holds no data
CHUNK_BYTES = 16 << 20  # below server.maxWidgetStateSize
MAX_TRANSFER_BYTES = 3 * backup_format.MAX_BACKUP_BYTES  # allows for base64, which is applied twice
MAX_CACHED_LINKS = 10

_KEY = "backup component"
_SCRIPT = url_state.SCRIPT + "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("backup_storage.js", "backup.js")
)


@dataclass
class _Backup:
    is_waiting: bool  # whether the page is withheld until the browser has answered
    session_id: str = field(default_factory=lambda: uuid4().hex)
    key: str = field(default_factory=backup_format.create_key)
    chunks: list[str] = field(default_factory=list)
    is_restored: bool = False
    is_storage_blocked: bool = False  # by the browser's storage
    table_ids: dict[str, str] = field(default_factory=dict)  # by fingerprint
    sent_ids: set[str] = field(default_factory=set)
    omitted_titles: list[str] = field(default_factory=list)  # of the tables above the size limit
    setups_by_link: dict[str, Setup] = field(default_factory=dict)  # as this tab left its earlier links
    snapshot: dict[str, Any] = field(default_factory=dict)  # as last sent, which a drag does not change


def restore(page: str) -> bool:
    """Handle the browser's message, if any. Return False while the page must wait for the backup."""
    backup = _get_backup()
    message = st.session_state.pop("backup message", None)
    match message:
        case {"type": "chunk", "sessionId": backup.session_id, "offset": offset, "text": str(text)} if (
            not backup.is_restored and offset == _count_received_bytes(backup)
        ):
            backup.chunks.append(text)
            backup.is_waiting = not message.get("isLast") and offset + len(text) <= MAX_TRANSFER_BYTES
            if not backup.is_waiting:
                _load_transfer(backup, page, str(message.get("linkId")))
        case {"type": "missing", "tableIds": list(table_ids)}:
            backup.sent_ids -= set(map(str, table_ids))
        case {"type": "storage", "isStorageBlocked": bool(is_storage_blocked)}:
            backup.is_storage_blocked = is_storage_blocked
    return not backup.is_waiting


def mount(page: str) -> None:
    """Send the current state to the browser, or request the next chunk of its backup."""
    backup = _get_backup()
    data = {
        "sessionId": backup.session_id,
        "isWaiting": backup.is_waiting,
        "isRestored": backup.is_restored,
        "offset": _count_received_bytes(backup),
        "chunkBytes": CHUNK_BYTES,
    }
    # The browser acts only when `data` changes, and a click can discard its answer to the previous run.
    data |= {"runId": uuid4().hex} if not backup.is_restored else {}
    if not (backup.is_waiting or live_control.is_dragging()):
        backup.snapshot = _create_snapshot(backup, page)
    data |= backup.snapshot

    def queue_message() -> None:
        st.session_state["backup message"] = st.session_state[_KEY].message

    component = st.components.v2.component("backup", js=_SCRIPT, isolate_styles=False)
    component(key=_KEY, data=data, on_message_change=queue_message)
    if backup.snapshot:
        backup.sent_ids |= backup.snapshot["tables"].keys()
        backup.snapshot["tables"] = {}


def show_progress() -> None:
    """Tell why the page is empty. The text fades in, so a quick restore shows nothing."""
    st.html(tag("p.gm-note.gm-delayed", "Restoring your work…"))


def show_warning(page: str) -> None:
    """Name what a reload would lose."""
    backup = _get_backup()
    advice = "Save a setup file under Share before you reload or leave."
    if backup.omitted_titles:
        limit = f"{backup_format.MAX_BACKUP_BYTES >> 20} MB"
        titles = format_list(backup.omitted_titles)
        st.warning(
            escape_markdown(
                f"This tab keeps up to {limit} of tables, so a reload would lose {titles}. {advice}"
            )
        )
    elif backup.is_storage_blocked and _exceeds_link(page):
        st.warning(
            escape_markdown(f"This browser refuses storage, so a reload would lose your work. {advice}")
        )


def _get_backup() -> _Backup:
    if "backup" not in st.session_state:
        st.session_state.backup = _Backup(is_waiting=st.context.cookies.get(COOKIE) == "1")
    return st.session_state.backup


def _count_received_bytes(backup: _Backup) -> int:
    return sum(map(len, backup.chunks))


def _exceeds_link(page: str) -> bool:
    """Whether there is work that the URL alone would not restore."""
    has_tables = session.get_session().tables or session.get_setup().has_setting(POINTS)
    return bool(has_tables or pin.get_pin() or url_state.build_link(page)[1])


def _create_snapshot(backup: _Backup, page: str) -> dict[str, Any]:
    workspace, pinned = session.get_session().workspace, pin.get_pin()
    pinned_workspace = pinned.workspace if pinned else Workspace()
    sources = {
        source.fingerprint: source for one in (workspace, pinned_workspace) for source in one.tables.values()
    }
    stored = _select_within_limit(list(sources.values()))
    backup.omitted_titles = [source.title for source in sources.values() if source not in stored]
    table_ids = backup.table_ids = {key: backup.table_ids.get(key) or uuid4().hex for key in sources}

    manifest = backup_format.write_manifest(workspace, table_ids)
    manifest["links"] = {link_id: to_fields(setup) for link_id, setup in backup.setups_by_link.items()}
    manifest["private_texts"] = sorted(url_state.get_private_texts())
    if pinned:
        manifest["pin"] = backup_format.write_manifest(pinned_workspace, table_ids)
        manifest["pin"]["headlines"] = pinned.headlines
        manifest["pin"]["controls"] = {name: asdict(control) for name, control in pinned.controls.items()}
    stored_by_id = {table_ids[source.fingerprint]: source for source in stored}
    backup.sent_ids &= stored_by_id.keys()
    return {
        "manifest": backup_format.encode_manifest(manifest),
        "key": backup.key,
        "tableIds": list(stored_by_id),
        "tables": {
            table_id: backup_format.encrypt_table(source, backup.key)
            for table_id, source in stored_by_id.items()
            if table_id not in backup.sent_ids
        },
        "cookie": COOKIE,
        "isStorageBlocked": backup.is_storage_blocked,
        "isIncomplete": bool(backup.omitted_titles),
        "exceedsLink": backup.is_storage_blocked and _exceeds_link(page),
    }


def _select_within_limit(sources: list[Source]) -> list[Source]:
    """Select the smallest tables first, since only small tables can hold edits."""
    selected, total_bytes = [], 0
    for source in sorted(sources, key=backup_format.measure_backup_bytes):
        total_bytes += backup_format.measure_backup_bytes(source)
        if total_bytes <= backup_format.MAX_BACKUP_BYTES:
            selected.append(source)
    return selected


def _load_transfer(backup: _Backup, page: str, link_id: str) -> None:
    """`link_id` identifies the link that the browser's current history entry descends from."""
    transfer, backup.chunks = "".join(backup.chunks), []
    if transfer:
        try:
            with convert_format_errors():
                header_line, *tokens = transfer.split("\n")
                header = json.loads(header_line)
                stored_link_id = str(header["linkId"])
            notices = _load_workspace(backup, header, tokens)
            is_new_link = link_id != stored_link_id and not _return_to_link(backup, stored_link_id, link_id)
        except InputError:
            notices, is_new_link = ["The work that this tab stored is damaged, and was not restored."], True
        url_state.resume_session(page, is_new_link, notices)
    backup.is_restored = True


def _return_to_link(backup: _Backup, left_link_id: str, link_id: str) -> bool:
    """Apply the Setup with which `link_id` was left, which its URL may not hold. False if there is none."""
    page_session, setups = session.get_session(), backup.setups_by_link
    setup = setups.pop(link_id, None)
    backup.setups_by_link = dict([*setups.items(), (left_link_id, page_session.setup)][-MAX_CACHED_LINKS:])
    if setup is None or setup.dataset not in {*page_session.tables, PAINTED_KEY, *list_public_titles()}:
        return False
    url_state.apply_decoded_setup(DecodedSetup(setup), "link")
    return True


def _load_workspace(backup: _Backup, header: dict[str, Any], tokens: list[str]) -> list[str]:
    """Make the transferred workspace and pin the visitor's. Return a notice for any table that is absent."""
    with convert_format_errors():
        key, manifest = header["key"], json.loads(header["manifest"])
        sources = backup_format.decrypt_tables(dict(zip(header["tableIds"], tokens, strict=True)), key)
        workspace, absent_keys = backup_format.read_manifest(manifest, sources)
        backup.setups_by_link = backup_format.read_setups(manifest, "links")
        url_state.get_private_texts().update(map(str, manifest["private_texts"]))

    backup.key, backup.sent_ids = key, set(sources)
    backup.table_ids = {source.fingerprint: table_id for table_id, source in sources.items()}
    if workspace.setup.dataset in absent_keys:
        setup, earlier = (
            workspace.setup,
            workspace.setups_by_dataset | {workspace.setup.dataset: workspace.setup},
        )
        workspace = replace(workspace, setup=setup.with_data_of(Workspace().setup), setups_by_dataset=earlier)
    page_session = session.get_session()
    page_session.load_workspace(workspace)
    page_session.history.reset(workspace)
    if "pin" in manifest:
        with suppress(InputError), convert_format_errors():  # the pinned table was not stored, or is gone
            pinned_workspace, absent_pinned_keys = backup_format.read_manifest(manifest["pin"], sources)
            headlines = {name: str(text) for name, text in manifest["pin"]["headlines"].items()}
            controls = {
                name: ViewControl(str(control["page"]), str(control["label"]), dict(control["texts"]))
                for name, control in manifest["pin"]["controls"].items()
            }
            if not absent_pinned_keys:
                pin.restore_pin(pinned_workspace, headlines, controls)
    return [
        f"{key.removeprefix(UPLOAD_PREFIX)} could not be kept in this tab. "
        "Open the file again to get its steps back."
        for key in absent_keys
    ]
