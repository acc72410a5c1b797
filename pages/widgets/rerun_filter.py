"""Sends the browser only the elements that a quick run has changed.

Streamlit resends every element in each run, and its start and end messages make the browser render the whole
page several times. That takes longer than fitting a model. So a run's messages are held briefly, and if the
page has kept its structure, the browser gets the changed elements and is not told that a run took place.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.widgets.live_control import ACTIVE_DRAG_MARKER
from pages.widgets.streamlit_internals import MessageKind, ServerMessage, parse_server_message

HOLD_SECONDS = 0.3  # a longer run is passed on as it proceeds, so that its progress shows


@dataclass
class _Run:
    held: list[ServerMessage] = field(default_factory=list)
    is_held: bool = True
    structure: set[str] = field(default_factory=set)  # what only a whole run can change
    elements: dict[tuple[int, ...], ServerMessage] = field(default_factory=dict)  # the last at each path

    def set_element(self, element: ServerMessage) -> None:
        replaced, depth = self.elements.get(element.path), len(element.path)
        if replaced and replaced.is_block and not element.is_block:
            self.elements = {
                path: kept for path, kept in self.elements.items() if path[:depth] != element.path
            }
        self.elements[element.path] = element


class RerunFilter:
    """Filters the messages of one connection. Each method returns the payloads to send now."""

    def __init__(self) -> None:
        self._run: _Run | None = None
        self._structure: set[str] = set()  # of the page in the browser; empty if it is unknown
        self._hashes: dict[tuple[int, ...], str] = {}  # of the elements in the browser, by path
        self._is_running = False  # as the browser was last told

    def process(self, message: ServerMessage) -> list[bytes]:
        """Take the server's next `message`."""
        payloads = []
        if message.kind is MessageKind.START:
            payloads, self._run = self._abandon_run(), _Run()
        if message.kind is MessageKind.UNRELATED or not (run := self._run):
            return self._forward([message])

        if message.kind in (MessageKind.START, MessageKind.PAGE_OPTION):
            run.structure.add(message.identity)
        elif message.kind is MessageKind.ELEMENT:
            run.set_element(message)
        elif message.kind is MessageKind.EVENT:
            self._structure = set()
        run.held.append(message)

        if message.kind is MessageKind.ABORT:
            return self._abandon_run()
        if message.kind is MessageKind.FINISH:
            return self._finish_run(run)
        return payloads if run.is_held else self.release()

    def release(self) -> list[bytes]:
        """Stop holding the current run."""
        if not (run := self._run):
            return []
        messages, run.held, run.is_held = run.held, [], False
        return self._forward(messages)

    def _abandon_run(self) -> list[bytes]:
        """An unfinished run is still sent, as it may have set a widget's value or raised a toast."""
        if self._run:
            self._structure = set()
        payloads, self._run = self.release(), None
        return payloads

    def _finish_run(self, run: _Run) -> list[bytes]:
        structure = run.structure | {f"{path} {element.is_block}" for path, element in run.elements.items()}
        messages = run.held
        if run.is_held and structure == self._structure:
            messages = [
                *(message for message in run.held if message.kind is MessageKind.URL),
                *(
                    element
                    for path, element in run.elements.items()
                    if element.sets_value or element.identity != self._hashes[path]
                ),
            ]
        self._run, self._structure = None, structure
        self._hashes = {path: element.identity for path, element in run.elements.items()}
        return self._forward(messages)

    def _forward(self, messages: list[ServerMessage]) -> list[bytes]:
        payloads = []
        for message in messages:
            if message.kind in (MessageKind.RUNNING, MessageKind.IDLE):
                was_running, self._is_running = self._is_running, message.kind is MessageKind.RUNNING
                if not (was_running or self._is_running):
                    continue
            payloads.append(message.payload)
        return payloads


class _FilteredSocket:
    """The `receive` and `send` functions of one WebSocket."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send, self._filter = receive, send, RerunFilter()
        self._drag_is_answered = asyncio.Event()
        self._drag_is_answered.set()
        self._outbox: deque[bytes] = deque()
        self._lock = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._release_task: Awaitable[object] | None = None

    async def receive(self) -> Message:
        """A drag's request waits for the answer to its previous one, which it would otherwise interrupt."""
        event = await self._receive()
        if ACTIVE_DRAG_MARKER in (event.get("bytes") or b""):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._drag_is_answered.wait(), HOLD_SECONDS)
            self._drag_is_answered.clear()
        return event

    async def send(self, event: Message) -> None:
        if not (payload := event.get("bytes")):
            await self._send(event)
            return
        message = parse_server_message(payload)
        if message.kind is MessageKind.START:
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(HOLD_SECONDS, self._release)
        elif message.kind is MessageKind.IDLE:
            self._drag_is_answered.set()
        self._outbox += self._filter.process(message)
        await self._flush_outbox()

    def _release(self) -> None:
        self._outbox += self._filter.release()
        # If the connection has closed, Streamlit learns that from its own next message.
        self._release_task = asyncio.gather(self._flush_outbox(), return_exceptions=True)

    async def _flush_outbox(self) -> None:
        async with self._lock:
            while self._outbox:
                await self._send({"type": "websocket.send", "bytes": self._outbox.popleft()})


def filter_reruns(app: ASGIApp) -> ASGIApp:
    """Return `app` with a RerunFilter on each WebSocket."""

    async def handle_connection(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            socket = _FilteredSocket(receive, send)
            receive, send = socket.receive, socket.send
        await app(scope, receive, send)

    return handle_connection
