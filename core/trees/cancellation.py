"""Cancellation of a long-running kernel by the progress callback."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numba

from core.compiled import kernel, python_calling_kernel
from core.progress import check_cancelled

CELLS_BETWEEN_CHECKS = 5_000_000  # tens of milliseconds

_callback_errors: ContextVar[list[BaseException]] = ContextVar("callback_errors")


@contextmanager
def allow_cancellation() -> Iterator[None]:
    """Re-raise, after the block, an exception that the progress callback raised inside it.

    An exception that propagated through compiled code would leak its arrays.
    """
    errors: list[BaseException] = []
    token = _callback_errors.set(errors)
    try:
        yield
    finally:
        _callback_errors.reset(token)
    if errors:
        raise errors.pop()


@kernel
def is_cancelled(cells_read: int, n_cells: int) -> bool:
    """Poll the progress callback if a check falls due in the `n_cells` after `cells_read`.

    Return whether it raised. The calling kernel must run inside `allow_cancellation`.
    """
    return cells_read % CELLS_BETWEEN_CHECKS + n_cells >= CELLS_BETWEEN_CHECKS and _poll_from_kernel()


@python_calling_kernel
def _poll_from_kernel() -> bool:
    with numba.objmode(has_raised="boolean"):
        has_raised = _poll_progress_callback()
    return has_raised  # noqa: RET504, as objmode allows no return inside


def _poll_progress_callback() -> bool:
    try:
        check_cancelled()
    except BaseException as error:  # Streamlit ends a script run with a BaseException
        _callback_errors.get().append(error)
    return bool(_callback_errors.get())
