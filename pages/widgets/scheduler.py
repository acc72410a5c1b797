"""Which long jobs may run: a multilevel feedback queue, in which the jobs that have run least come first.

A job never owns a slot. It asks at each progress report, and is paused once enough others rank above it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import floor, log2
from threading import Condition, Lock
from time import perf_counter

SHORT_JOB_SECONDS = 1.5  # up to this run time, a job needs no slot
EXCLUSIVE_SECONDS = 0.1  # for which a script run goes first, before the next one starts beside it


@dataclass(eq=False)
class Ticket:
    run_seconds: float = 0.0  # without the time for which the job was paused

    @property
    def level(self) -> int:
        """It rises each time that `run_seconds` doubles, so that equal jobs seldom change places."""
        return floor(log2(self.run_seconds / SHORT_JOB_SECONDS))


class Scheduler:
    def __init__(self, slot_count: int) -> None:
        self._slot_count = slot_count
        self._tickets: list[Ticket] = []  # in order of arrival
        self._lock = Lock()

    def request_slot(self, ticket: Ticket) -> bool:
        """Whether the job may run now. Either way, `ticket` stays in the queue until `remove_ticket`."""
        if ticket.run_seconds <= SHORT_JOB_SECONDS:
            return True
        with self._lock:
            if ticket not in self._tickets:
                self._tickets.append(ticket)
            return ticket in sorted(self._tickets, key=lambda queued: queued.level)[: self._slot_count]

    def remove_ticket(self, ticket: Ticket) -> None:
        with self._lock:
            if ticket in self._tickets:
                self._tickets.remove(ticket)


class RunQueue:
    """Starts script runs one after another. Short runs that share the GIL all finish late, and waste time."""

    def __init__(self) -> None:
        self._condition = Condition()
        self._waiting: list[object] = []  # in order of arrival
        self._newest: object = None  # the run that started last, until it ends
        self._exclusive_until = 0.0

    @contextmanager
    def wait_for_turn(self) -> Iterator[None]:
        """Enter once each earlier run has ended, or has had EXCLUSIVE_SECONDS."""
        run = object()
        with self._condition:
            self._waiting.append(run)
            self._condition.wait_for(lambda: self._waiting[0] is run)
            self._condition.wait_for(lambda: self._newest is None, self._exclusive_until - perf_counter())
            self._newest, self._exclusive_until = self._waiting.pop(0), perf_counter() + EXCLUSIVE_SECONDS
            self._condition.notify_all()
        try:
            yield
        finally:
            with self._condition:
                if self._newest is run:
                    self._newest = None
                    self._condition.notify_all()
