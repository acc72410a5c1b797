"""Running tasks, such as folds, concurrently on threads."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread

from joblib import cpu_count

from core.concurrency import lower_priority_if_long_running, one_blas_thread
from core.progress import REPORT_INTERVAL_SECONDS, progress_callback, report_progress

N_THREADS = cpu_count()


def run_concurrently(tasks: Sequence[Callable[[], object]], n_threads: int = N_THREADS) -> None:
    """Run `tasks` on `n_threads` threads, and report their mean progress from the calling thread.

    If a task or the progress callback raises, the other tasks are cancelled.
    """
    progress = [0.0] * len(tasks)
    cancelled, progress_lock = Event(), Lock()

    def run_task(index: int) -> None:
        def record_progress(fraction: float) -> None:
            with progress_lock:  # a blocking progress callback also pauses the tasks
                progress[index] = fraction
            if cancelled.is_set():
                raise CancelledError
            lower_priority_if_long_running()

        with (
            progress_callback(record_progress),
            one_blas_thread,
        ):  # again, as a cancelled task outlives the caller
            record_progress(0)
            tasks[index]()
        progress[index] = 1.0

    pending, errors = deque(range(len(tasks))), list[BaseException]()
    exits: SimpleQueue[None] = SimpleQueue()

    def run_pending() -> None:
        try:
            while (index := _pop_next(pending)) is not None:
                run_task(index)
        except BaseException as error:
            errors.append(error)
        finally:
            exits.put(None)

    try:
        with one_blas_thread:
            running_count = min(n_threads, len(tasks))
            for _ in range(running_count):
                # Daemon threads, so that Ctrl-C does not wait for one that is inside the compiler.
                Thread(target=run_pending, daemon=True).start()
            while running_count:
                try:
                    exits.get(timeout=REPORT_INTERVAL_SECONDS)
                except Empty:
                    with progress_lock:
                        report_progress(sum(progress) / len(tasks))
                else:
                    running_count -= 1
                if errors:
                    raise errors[0]
    finally:
        cancelled.set()


def _pop_next(pending: deque[int]) -> int | None:
    try:
        return pending.popleft()
    except IndexError:
        return None
