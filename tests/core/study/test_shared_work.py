from concurrent.futures import ThreadPoolExecutor
from math import isnan
from threading import Event

import pytest

from core.progress import progress_callback
from core.study.result_cache import ResultCache


def request_concurrently(first_work):
    """The second thread asks while the first is at work, and lets it go on once it has been told to wait."""
    cache, started, released = ResultCache(megabytes=1), Event(), Event()

    def compute_when_released():
        started.set()
        assert released.wait(30)
        return first_work()

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(cache.get, "key", compute_when_released)
        started.wait()
        with progress_callback(lambda progress: isnan(progress) and released.set()):
            return first, cache.get("key", lambda: "second")


def test_a_pending_result_is_awaited_and_not_repeated():
    first, second = request_concurrently(lambda: "first")
    assert first.result() == second == "first"


def test_the_next_thread_takes_over_from_one_that_raises():
    first, second = request_concurrently(lambda: 1 / 0)
    assert second == "second"
    with pytest.raises(ZeroDivisionError):
        first.result()
