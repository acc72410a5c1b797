"""CPU sharing: a limit of one BLAS thread, and a lower priority for long-running threads."""

import os
import sys
from functools import cache
from threading import Event, Lock, get_native_id
from time import thread_time

from threadpoolctl import ThreadpoolController

LOWEST_PRIORITY = 19
LONG_RUNNING_SECONDS = 0.2  # of the thread's CPU time

is_serving = Event()  # set by the dashboard, whose sessions share the process


class _BlasThreadLimit:
    """A re-entrant context manager that limits BLAS to one thread.

    BLAS threads would oversubscribe the cores that the folds use. The limit is process-wide, so the first
    entry sets it and the last exit restores it.
    """

    def __init__(self) -> None:
        self._lock, self._entry_count = Lock(), 0

    @property
    def is_active(self) -> bool:
        return self._entry_count > 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._entry_count:
                self._limit = get_thread_pools().limit(limits=1, user_api="blas")
            self._entry_count += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._entry_count -= 1
            if not self._entry_count:
                self._limit.restore_original_limits()


def lower_priority_if_long_running() -> None:
    """Lower this thread's priority once it has used LONG_RUNNING_SECONDS of CPU time.

    Applies only while `is_serving` is set. The priority cannot be restored, so do not reuse the thread.
    """
    if is_serving.is_set() and thread_time() > LONG_RUNNING_SECONDS:
        lower_thread_priority()


def lower_thread_priority() -> None:
    """Set the calling thread's nice value to LOWEST_PRIORITY. Only Linux has per-thread priorities."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, get_native_id(), LOWEST_PRIORITY)


get_thread_pools = cache(ThreadpoolController)  # cached, because discovery takes milliseconds
one_blas_thread = _BlasThreadLimit()
