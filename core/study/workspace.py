"""A visitor's Setup and tables as one value, and the undo history of those values."""

from dataclasses import dataclass, field
from math import inf
from threading import RLock
from time import monotonic
from weakref import WeakSet

from core.setup import Setup
from core.study.source import Source

MAX_UNDO_STEPS = 200
# Limits on the bytes of tables that are no longer open, and that only the history references.
MAX_RETAINED_BYTES = 20 << 20
MAX_RECENT_BYTES = 1_000 << 20  # applies for RECENT_SECONDS after a table is closed or replaced
RECENT_SECONDS = 120

_histories: WeakSet[UndoHistory] = WeakSet()
_lock = RLock()  # a superseded script run can overlap the next one, and the server prunes from its own thread


@dataclass(frozen=True)
class Workspace:
    """The part of a session that undo and the browser's backup restore."""

    setup: Setup = field(default_factory=Setup)
    tables: frozendict[str, Source] = field(default_factory=frozendict)  # uploaded or edited, by key
    # The last Setup of each other dataset. It changes only together with `setup`.
    setups_by_dataset: frozendict[str, Setup] = field(default_factory=frozendict, compare=False)


class UndoHistory:
    """A list of workspaces and the index of the current one."""

    def __init__(self) -> None:
        self._entries: list[Workspace] = []
        self._index = -1
        self._closed_at: dict[str, float] = {}  # by fingerprint, when a table left the current workspace
        with _lock:
            _histories.add(self)

    def reset(self, workspace: Workspace) -> None:
        """Discard all entries, and start from `workspace`."""
        with _lock:
            self._entries, self._index = [workspace], 0

    def record(self, workspace: Workspace) -> None:
        """Make `workspace` the current entry. If it differs, that is one undo step, and redo is cleared."""
        with _lock:
            if not self._entries or workspace != self._entries[self._index]:
                self._entries = [*self._entries[: self._index + 1][-MAX_UNDO_STEPS:], workspace]
                self._index = len(self._entries) - 1
                self.prune()

    def amend(self, before: Workspace, after: Workspace) -> None:
        """Replace the current entry with `after` if it equals `before`, without an undo step."""
        with _lock:
            if self._entries and self._entries[self._index] == before:
                self._entries[self._index] = after

    def peek(self, offset: int) -> Workspace | None:
        """Return the entry at `offset` from the current one: -1 for undo, 1 for redo."""
        with _lock:
            index = self._index + offset
            return self._entries[index] if 0 <= index < len(self._entries) else None

    def move(self, offset: int) -> Workspace | None:
        """Make the entry at `offset` current and return it. Return None if there is none."""
        with _lock:
            if (workspace := self.peek(offset)) is not None:
                self._index += offset
                self.prune()
            return workspace

    def prune(self, now: float | None = None) -> None:
        """Drop the entries that reference closed tables beyond the byte limits, least recent table first."""
        now = monotonic() if now is None else now
        with _lock:
            if not self._entries:
                return
            current = self._entries[self._index]
            closed = {
                source.fingerprint: source for entry in self._entries for source in entry.tables.values()
            }
            for source in current.tables.values():
                closed.pop(source.fingerprint, None)
            self._closed_at = {key: self._closed_at.get(key, now) for key in closed}

            counted_files = {id(source.file.content) for source in current.tables.values() if source.file}
            total_bytes, evicted = 0, set()
            for key in sorted(closed, key=self._closed_at.__getitem__, reverse=True):
                source = closed[key]
                byte_count = source.table_bytes
                if source.file and id(source.file.content) not in counted_files:
                    byte_count += len(source.file.content)
                is_recent = now - self._closed_at[key] < RECENT_SECONDS
                # The table that was closed last can be restored for RECENT_SECONDS, whatever its size.
                limit = (MAX_RECENT_BYTES if total_bytes else inf) if is_recent else MAX_RETAINED_BYTES
                if total_bytes + byte_count > limit:
                    evicted.add(key)
                    continue
                total_bytes += byte_count
                if source.file:
                    counted_files.add(id(source.file.content))

            def is_retained(entry: Workspace) -> bool:
                return not any(source.fingerprint in evicted for source in entry.tables.values())

            if evicted:
                self._index = sum(map(is_retained, self._entries[: self._index]))
                self._entries = list(filter(is_retained, self._entries))


def prune_histories() -> None:
    """Prune every history, so that a large closed table leaves memory while its visitor is idle."""
    with _lock:
        for history in list(_histories):
            history.prune()
