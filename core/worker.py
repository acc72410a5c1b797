"""Worker processes for library calls that cannot be interrupted, so that cancelling a job can kill them.

A worker is a fresh interpreter that never imports the caller's `__main__`, so scripts need no guard.
"""

import atexit
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from queue import Empty, SimpleQueue
from threading import Condition, Thread, Timer
from time import monotonic
from traceback import format_exc
from typing import IO, Any

from core.concurrency import is_serving, lower_thread_priority, one_blas_thread
from core.progress import REPORT_INTERVAL_SECONDS, check_cancelled, progress_callback, report_progress

MAX_UNINTERRUPTED_SECONDS = 1.0
MAX_WORKERS = (os.process_cpu_count() or 1) + 6
PREEMPTIBLE_AFTER_SECONDS = 10.0
IDLE_TIMEOUT_SECONDS = 60.0

_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[1:]; from core.worker import serve_requests as run; run()"


def run_cancellable[Result](seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call `function`, in a worker process if `seconds` exceeds MAX_UNINTERRUPTED_SECONDS.

    `seconds` is an upper estimate of the longest time that `function` runs without reporting progress.
    `function`, `arguments` and the result must be picklable, and only the result may be relied on: in a
    worker, `function` changes copies of `arguments`. Progress, warnings and exceptions are forwarded.
    """
    if seconds <= MAX_UNINTERRUPTED_SECONDS:
        check_cancelled()
        return function(*arguments)
    may_preempt = True
    while True:
        worker = _pool.acquire(may_preempt)
        try:
            result, error, caught_warnings = worker.call(function, arguments)
        except BaseException as interruption:
            _pool.discard(worker)
            if not (worker.is_preempted and isinstance(interruption, ChildProcessError)):
                raise
            may_preempt = False
        else:
            _pool.release(worker)
            for warning in caught_warnings:
                warnings.warn(warning, stacklevel=2)
            if error is not None:
                raise error
            return result


def stop_workers() -> None:
    """Kill every worker process, busy or idle."""
    _pool.kill_all()


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _BOOTSTRAP, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C is for the parent, which then kills the worker
        )
        self.acquired_at = monotonic()
        self.is_preempted = False
        self.idle_timer: Timer | None = None

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """The worker's reply: a result, an exception or None, and the warnings."""
        messages: SimpleQueue[Any] = SimpleQueue()
        request = function, arguments, one_blas_thread.is_active, is_serving.is_set()
        Thread(target=self._exchange, args=(request, messages), daemon=True).start()
        while True:
            try:
                message = messages.get(timeout=REPORT_INTERVAL_SECONDS)
            except Empty:
                check_cancelled()
                continue
            if isinstance(message, Exception):
                raise message
            if isinstance(message, tuple):
                return message
            report_progress(message)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in self._get_pipes():
            with suppress(OSError):  # unsent bytes cannot be flushed
                pipe.close()

    def _get_pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        assert self.process.stdin and self.process.stdout
        return self.process.stdin, self.process.stdout

    def _exchange(self, request: object, messages: SimpleQueue[Any]) -> None:
        """Pipes block, so this runs on its own thread while the caller stays cancellable."""
        requests, replies = self._get_pipes()
        try:
            _send_message(requests, request)
            while not isinstance(message := pickle.load(replies), tuple):
                messages.put(message)
            messages.put(message)
        except OSError, EOFError, pickle.UnpicklingError:
            messages.put(ChildProcessError("The worker process ended without a result."))
        except Exception as error:
            messages.put(error)


class _Pool:
    """At most MAX_WORKERS processes. When all are busy, a new call preempts a long one, which restarts."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._changed = Condition()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    def acquire(self, may_preempt: bool) -> _Worker:
        while True:
            check_cancelled()
            with self._changed:
                if may_preempt and len(self._busy) >= MAX_WORKERS:
                    self._preempt_worker()
                if len(self._busy) < MAX_WORKERS:
                    worker = self._take_idle_worker() or _Worker()
                    worker.acquired_at = monotonic()
                    self._busy.add(worker)
                    return worker
                self._changed.wait(REPORT_INTERVAL_SECONDS)

    def release(self, worker: _Worker) -> None:
        with self._changed:
            self._busy.discard(worker)
            self._idle.append(worker)
            worker.idle_timer = Timer(IDLE_TIMEOUT_SECONDS, self._expire_worker, [worker])
            worker.idle_timer.daemon = True
            worker.idle_timer.start()
            self._changed.notify()

    def discard(self, worker: _Worker) -> None:
        worker.close()
        with self._changed:
            self._busy.discard(worker)
            self._changed.notify()

    def kill_all(self) -> None:
        with self._changed:
            while worker := self._take_idle_worker():
                worker.close()
            for worker in self._busy:
                worker.kill()  # its caller closes it

    def _take_idle_worker(self) -> _Worker | None:
        while self._idle:
            worker = self._idle.pop()
            if worker.idle_timer:
                worker.idle_timer.cancel()
            if worker.process.poll() is None:
                return worker
            worker.close()
        return None

    def _preempt_worker(self) -> None:
        """The latest of the long calls loses the least work, and the earliest is sure to finish."""
        deadline = monotonic() - PREEMPTIBLE_AFTER_SECONDS
        if candidates := [worker for worker in self._busy if worker.acquired_at <= deadline]:
            worker = max(candidates, key=lambda candidate: candidate.acquired_at)
            worker.is_preempted = True
            worker.kill()
            self._busy.remove(worker)

    def _expire_worker(self, worker: _Worker) -> None:
        with self._changed:
            if worker in self._idle:
                self._idle.remove(worker)
                worker.close()


_pool = _Pool()
atexit.register(stop_workers)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_pool.reset)  # the workers remain the parent's


def serve_requests() -> None:
    """A worker's main loop."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not corrupt the replies
    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_read_requests, args=(requests,), daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send_message(replies, _handle_request(replies, *requests.get()))


def _read_requests(requests: SimpleQueue[Any]) -> None:
    """The pipe closes when the parent ends, even by SIGKILL, and the worker then exits in mid-call."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    except EOFError, pickle.UnpicklingError:
        pass
    except Exception:
        print(format_exc(), file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def _handle_request(
    replies: IO[bytes],
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    limits_blas: bool,
    has_low_priority: bool,
) -> tuple[Any, Exception | None, list[Any]]:
    last_report = monotonic()

    def forward_progress(share: float) -> None:
        nonlocal last_report
        if monotonic() - last_report >= REPORT_INTERVAL_SECONDS:
            last_report = monotonic()
            _send_message(replies, float(share))

    if has_low_priority:
        lower_thread_priority()
    result, error = None, None
    with (
        warnings.catch_warnings(record=True, action="default") as caught,
        one_blas_thread if limits_blas else nullcontext(),
        progress_callback(forward_progress),
    ):
        try:
            result = function(*arguments)
        except Exception as raised:
            raised.add_note(f"In the worker process:\n{format_exc()}")
            error = raised
    return result, error, [warning.message for warning in caught]


def _send_message(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, protocol=5)
    pipe.flush()
