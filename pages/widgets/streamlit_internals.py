"""Every use of Streamlit's private API, so that an upgrade has one module to check."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from streamlit import net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile


class MessageKind(Enum):
    """What a message from the server does in the browser."""

    START = auto()  # starts a run
    FINISH = auto()  # ends a whole, successful run
    ABORT = auto()  # ends any other run
    RUNNING = auto()
    IDLE = auto()
    ELEMENT = auto()  # sets the element or block at a path
    EVENT = auto()  # has an effect each time it arrives, as a toast does
    PAGE_OPTION = auto()  # sets the navigation, logo or page configuration
    URL = auto()  # sets the query string
    BOOKKEEPING = auto()  # belongs to a run, and shows nothing
    UNRELATED = auto()  # answers a request other than a run, such as an upload


@dataclass(frozen=True)
class ServerMessage:
    """A message of Streamlit's WebSocket protocol. Two with one `identity` have the same effect."""

    payload: bytes
    kind: MessageKind
    identity: str = ""
    path: tuple[int, ...] = ()
    is_block: bool = False
    sets_value: bool = False  # of a widget, which the visitor may have changed since the same message


def parse_server_message(payload: bytes) -> ServerMessage:
    """Classify the serialised ForwardMsg `payload`."""
    message = ForwardMsg.FromString(payload)
    match message.WhichOneof("type"):
        case "delta":
            return _parse_delta(payload, message)
        case "new_session":
            return ServerMessage(payload, MessageKind.START, message.new_session.page_script_hash)
        case "navigation" | "logo" | "page_config_changed":
            return ServerMessage(payload, MessageKind.PAGE_OPTION, message.hash)
        case "script_finished":
            is_whole = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            kind = MessageKind.FINISH if is_whole else MessageKind.ABORT
        case "session_status_changed":
            kind = (
                MessageKind.RUNNING if message.session_status_changed.script_is_running else MessageKind.IDLE
            )
        case "page_info_changed":
            kind = MessageKind.URL
        case "page_profile":
            kind = MessageKind.BOOKKEEPING
        case "file_urls_response" | "heartbeat_ack" | "backend_operation_response":
            kind = MessageKind.UNRELATED
        case _:
            kind = MessageKind.EVENT
    return ServerMessage(payload, kind)


def _parse_delta(payload: bytes, message: ForwardMsg) -> ServerMessage:
    delta, path = message.delta, tuple(message.metadata.delta_path)
    if delta.HasField("new_transient"):  # a spinner, or its removal
        return ServerMessage(
            payload, MessageKind.EVENT if delta.new_transient.elements else MessageKind.BOOKKEEPING
        )
    if delta.new_element.HasField("toast") or delta.add_block.HasField("dialog"):
        return ServerMessage(payload, MessageKind.EVENT)
    element_type = delta.new_element.WhichOneof("type")
    sets_value = bool(element_type and getattr(getattr(delta.new_element, element_type), "set_value", False))
    return ServerMessage(payload, MessageKind.ELEMENT, message.hash, path, element_type is None, sets_value)


def release_upload(upload: UploadedFile) -> None:
    """Remove `upload` from Streamlit's store, which otherwise holds it until the session ends.

    `upload` itself stays readable. From the next run, an uploader that keeps its key has a `DeletedFile` in
    `st.session_state` and calls `on_change` for it, so a callback must test `isinstance(_, UploadedFile)`.
    """
    context = get_script_run_ctx()
    assert context is not None, "release_upload must be called from a script run or a widget callback."
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]


def raise_if_run_is_outdated() -> None:
    """End the script run, as any `st` call would, if a rerun was requested or the connection has closed."""
    if context := get_script_run_ctx(suppress_warning=True):
        context.yield_check()


def get_page_id() -> str | None:
    """Return the hash of the running page's script, which is part of the identity of every widget."""
    context = get_script_run_ctx()
    return context.page_script_hash if context else None


def close_expired_sessions() -> None:
    """Free the sessions that are past `server.disconnectedSessionTTL`. Call on the event loop.

    Streamlit removes them only when another session disconnects. It also keeps a reference to the session
    that it served last, so the state is cleared here and not left to the garbage collector.
    """
    runtime: Any = get_instance()
    for _, info in runtime._session_mgr._session_storage._cache.expire():
        info.session.shutdown()
        info.session.session_state.clear()
        info.session.session_state._new_widget_state.widget_metadata.clear()  # the callbacks
        info.session.flush_browser_queue()
    runtime.media_file_mgr.remove_orphaned_files()  # a download is marked by one call, deleted by the next


def disable_address_lookups() -> None:
    """Streamlit compares a foreign Origin with this machine's addresses, and asks outside hosts for them."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
