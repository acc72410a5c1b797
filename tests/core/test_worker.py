import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import CancelledError, ThreadPoolExecutor
from math import inf
from pathlib import Path
from threading import Event

import numpy as np
import psutil
import pytest

from core import worker
from core.progress import progress_callback
from core.worker import run_cancellable

TIMEOUT = 120  # seconds; only a failing test waits this long
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_pool():
    worker.stop_workers()
    yield
    worker.stop_workers()


def get_worker_pids():
    return {busy.process.pid for busy in worker._pool._busy.copy()}


def run_until_cancelled(is_running, is_cancelled, pids):
    def listen(_):
        if pid := max(get_worker_pids(), default=None):
            pids.add(pid)
            is_running.set()
        if is_cancelled.is_set():
            raise CancelledError

    with progress_callback(listen):
        run_cancellable(inf, time.sleep, 10 * TIMEOUT)


def test_a_quick_call_stays_in_this_process():
    assert run_cancellable(0.1, os.getpid) == os.getpid()


def test_slow_calls_reuse_one_worker_and_keep_arrays_intact():
    pid = run_cancellable(inf, os.getpid)
    assert pid != os.getpid()
    assert run_cancellable(inf, np.negative, np.arange(10**6)).tolist() == list(range(0, -(10**6), -1))
    assert run_cancellable(inf, os.getpid) == pid


def test_exceptions_and_warnings_reach_the_caller_and_printing_is_harmless():
    with pytest.raises(ValueError, match="invalid literal"):
        run_cancellable(inf, int, "x")
    with pytest.warns(UserWarning, match="from the worker"):
        run_cancellable(inf, warnings.warn, "from the worker")
    assert run_cancellable(inf, os.write, 1, b"noise") == 5


def test_progress_reaches_the_caller():
    shares = []
    code = "import time, core.progress; time.sleep(0.2); core.progress.report_progress(0.75)"
    with progress_callback(shares.append):
        run_cancellable(inf, exec, code, {})
    assert 0.75 in shares


def test_a_crashed_worker_is_an_error_and_is_replaced():
    with pytest.raises(ChildProcessError):
        run_cancellable(inf, os._exit, 1)
    assert run_cancellable(inf, abs, -3) == 3


def test_cancelling_kills_the_worker():
    is_running, pids = Event(), set()
    with pytest.raises(CancelledError):
        run_until_cancelled(is_running, is_running, pids)
    assert pids and not any(map(psutil.pid_exists, pids))


def test_an_idle_worker_exits(monkeypatch):
    monkeypatch.setattr(worker, "IDLE_TIMEOUT_SECONDS", 0)
    pid = run_cancellable(inf, os.getpid)
    for _ in range(TIMEOUT * 100):
        if not psutil.pid_exists(pid):
            return
        time.sleep(0.01)
    pytest.fail(f"Worker {pid} is still running.")


def test_a_new_call_preempts_a_long_one_which_then_restarts(monkeypatch):
    monkeypatch.setattr(worker, "MAX_WORKERS", 1)
    monkeypatch.setattr(worker, "PREEMPTIBLE_AFTER_SECONDS", 0)
    is_running, is_cancelled, pids = Event(), Event(), set()
    with ThreadPoolExecutor() as executor:
        long_call = executor.submit(run_until_cancelled, is_running, is_cancelled, pids)
        try:
            assert is_running.wait(TIMEOUT)
            (first_pid,) = pids
            assert run_cancellable(inf, os.getpid) != first_pid
            assert not psutil.pid_exists(first_pid)
            is_running.clear()
            assert is_running.wait(TIMEOUT)
        finally:
            is_cancelled.set()
        with pytest.raises(CancelledError):
            long_call.result(TIMEOUT)


def test_a_script_needs_no_main_guard_and_its_worker_ends_when_it_is_killed(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\n"
        "from core.worker import run_cancellable\n"
        "print('imported', flush=True)\n"
        "run_cancellable(9, exec, 'import time; print(\"busy\", flush=True); time.sleep(9999)', {})\n"
    )
    with subprocess.Popen(
        [sys.executable, script],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        lines = [process.stdout.readline(), process.stdout.readline()]
        process.kill()
        assert lines == ["imported\n", "busy\n"]
        assert process.communicate(timeout=TIMEOUT)[0] == ""  # the pipe ends only once the worker has
