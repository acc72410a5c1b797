"""Progress reporting and cooperative cancellation.

A long computation reports its progress to the current context's callback, which can block to pause it or
raise to cancel it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from math import isnan, nan

ProgressCallback = Callable[[float], object]

WAITING = nan  # reported instead of a fraction while another thread computes the same result
REPORT_INTERVAL_SECONDS = 0.15


@dataclass
class _ProgressState:
    """The active callback and the last progress that was reported to it."""

    callback: ProgressCallback
    progress: float = 0.0


# A context variable, because an argument cannot be passed through a scikit-learn pipeline.
_progress_state: ContextVar[_ProgressState | None] = ContextVar("progress_state", default=None)


def report_progress(progress: float) -> None:
    """Pass `progress`, a fraction from 0 to 1 or WAITING, to the active callback, if any."""
    if state := _progress_state.get():
        if not isnan(progress):
            state.progress = progress
        state.callback(progress)


def check_cancelled() -> None:
    """Repeat the last report, so that a computation with unknown progress can be cancelled."""
    if state := _progress_state.get():
        state.callback(state.progress)


def iterate_cancellably[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Yield `items`, calling `check_cancelled` before each."""
    for item in items:
        check_cancelled()
        yield item


def iterate_batches(n_items: int, batch_size: int) -> Iterator[slice]:
    """Yield slices of `batch_size` (at least 1) over `n_items`, reporting progress before each."""
    batch_size = max(batch_size, 1)
    for start in range(0, n_items, batch_size):
        report_progress(start / n_items)
        yield slice(start, start + batch_size)


@contextmanager
def progress_callback(callback: ProgressCallback) -> Iterator[None]:
    """Send the progress that this thread reports inside the block to `callback`."""
    token = _progress_state.set(_ProgressState(callback))
    try:
        yield
    finally:
        _progress_state.reset(token)


@contextmanager
def progress_section(index: int, n_sections: int) -> Iterator[None]:
    """Scale the block's progress to section `index` (from 0) of `n_sections` equal sections."""
    outer_context = copy_context()
    with progress_callback(
        lambda progress: outer_context.run(report_progress, (index + progress) / n_sections)
    ):
        report_progress(0)
        yield
