"""Long-running work, with progress reporting, scheduling and cancellation."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, isnan
from time import perf_counter, sleep
from typing import Any

import streamlit as st

from core.formatting import format_duration
from core.progress import REPORT_INTERVAL_SECONDS, progress_callback
from core.study.comparison import LONG_JOB_SECONDS
from core.study.first_launch import is_precompiling
from pages.widgets import url_state
from pages.widgets.scheduler import SHORT_JOB_SECONDS, RunQueue, Scheduler, Ticket
from pages.widgets.streamlit_internals import raise_if_run_is_outdated
from pages.widgets.text import escape_markdown, render_note

STATUS_DELAY_SECONDS = 0.4  # before a progress bar appears
REDRAW_INTERVAL_SECONDS = 2  # frequent updates keep a slow browser from drawing the rest of the page

_scheduler = Scheduler(slot_count=2)  # for the whole server, so that long jobs leave room for quick ones
_run_queue = RunQueue()
_run_starts: dict[_Job, float] = {}
_current_job: ContextVar[_Job | None] = ContextVar("current_job", default=None)


class JobCancelled(Exception):
    """A job did not run, and its Run button is on the page. `page_shell.catch_input_errors` catches this."""


@contextmanager
def run_as_job() -> Iterator[None]:
    """For a whole script run, so that work outside the jobs below is cancelled and scheduled too."""
    job = _Job()
    _run_starts[job] = perf_counter()
    try:
        with _run_queue.wait_for_turn(), job.activate():
            yield
    finally:
        del _run_starts[job]


def count_other_runs() -> int:
    """Return the number of other visitors' script runs that are under way, without the long ones."""
    other_starts = (start for job, start in list(_run_starts.items()) if job is not _current_job.get())
    return sum(perf_counter() - start < SHORT_JOB_SECONDS for start in other_starts)


@contextmanager
def show_spinner() -> Iterator[None]:
    """Show a spinner during required work. It has no Stop button, but a rerun or navigation cancels it."""
    with (
        _JobWithCaption().activate(),
        st.spinner("Working. An algorithm's first use ever also compiles it.", show_time=True),
    ):
        yield


def run_job[Result](
    title: str, key: Hashable, compute: Callable[[], Result], estimated_seconds: float = 0
) -> Result:
    """Return `compute()`, with a progress bar and a Stop button. Changing a widget or leaving also ends it.

    If the visitor has stopped the job with this `key`, or has yet to approve one whose `estimated_seconds`
    exceed LONG_JOB_SECONDS, draw a Run button and raise JobCancelled.
    """
    approved: set[Hashable] = st.session_state.setdefault("approved jobs", set())
    stopped: set[Hashable] = st.session_state.setdefault("stopped jobs", set())
    label = f"Run {escape_markdown(title)}"
    if estimated_seconds > LONG_JOB_SECONDS and key not in approved:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(label, f"approve {hash(key)}", on_click=approved.add, args=(key,))
            render_note(f"It would take roughly {format_duration(estimated_seconds)}, so it waits for you.")
        raise JobCancelled(title)
    if key in stopped:
        st.button(label, f"run {hash(key)}", on_click=stopped.discard, args=(key,))
        raise JobCancelled(title)
    with _JobWithBar(title, f"stop {hash(key)}", lambda: stopped.add(key)).activate():
        return compute()


class _Job:
    """Listens to progress: it ends an outdated run, and pauses while the scheduler has no slot for it."""

    def __init__(self) -> None:
        self._ticket = Ticket()
        self._last_report, self._last_draw = perf_counter(), -inf
        self._drawn: tuple[float, str] | None = None

    @contextmanager
    def activate(self) -> Iterator[None]:
        outer_job = _current_job.get()
        if outer_job:
            _scheduler.remove_ticket(outer_job._ticket)
        token = _current_job.set(self)
        try:
            with progress_callback(self._handle_progress):
                yield
        finally:
            _current_job.reset(token)
            _scheduler.remove_ticket(self._ticket)
            if outer_job:
                outer_job._last_report = perf_counter()  # this job's time does not count against it
        self._clear_status()

    def _handle_progress(self, progress: float) -> None:
        raise_if_run_is_outdated()
        self._ticket.run_seconds += perf_counter() - self._last_report
        if isnan(progress):
            _scheduler.remove_ticket(self._ticket)  # or the job that does the work might get no slot
            self._show_status(0, "waiting for the same work, which is already under way")
        else:
            while not _scheduler.request_slot(self._ticket):
                self._show_status(progress, "waiting for other visitors' long jobs")
                sleep(REPORT_INTERVAL_SECONDS)
                raise_if_run_is_outdated()
            self._show_status(progress)
        self._last_report = perf_counter()

    def _show_status(self, progress: float, status: str = "") -> None:
        elapsed = self._ticket.run_seconds
        if elapsed < STATUS_DELAY_SECONDS or perf_counter() - self._last_draw < REDRAW_INTERVAL_SECONDS:
            return
        if progress and not status:
            status = f"about {format_duration(max(elapsed * (1 - progress) / progress, 1))} left"
        if (visible := (round(progress, 2), status)) != self._drawn:
            self._drawn, self._last_draw = visible, perf_counter()
            self._draw(progress, status)

    def _draw(self, progress: float, status: str) -> None:
        """Subclasses draw `progress` and `status`."""

    def _clear_status(self) -> None:
        """Subclasses remove what they drew."""


class _JobWithCaption(_Job):
    def __init__(self) -> None:
        super().__init__()
        self._placeholder = st.empty()

    def _draw(self, progress: float, status: str) -> None:
        if status:
            self._placeholder.caption(f"{status.capitalize()}.")
        else:
            self._placeholder.empty()

    def _clear_status(self) -> None:
        if self._drawn:
            self._placeholder.empty()


class _JobWithBar(_JobWithCaption):
    def __init__(self, title: str, key: str, stop: Callable[[], None]) -> None:
        super().__init__()
        self._title, self._key, self._stop = escape_markdown(title), key, stop
        self._bar: Any = None

    def _draw(self, progress: float, status: str) -> None:
        if self._bar is None:
            url_state.write_url_early()
            with self._placeholder.container(horizontal=True, vertical_alignment="bottom"):
                self._bar = st.empty()
                st.button("Stop", self._key, on_click=self._stop)
        status = status or (
            "compiling, which only the first launch has to do" if is_precompiling.is_set() else "working"
        )
        self._bar.progress(min(progress, 1.0), f"{self._title}: {status}")
