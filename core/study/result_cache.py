"""A thread-safe cache of results, with a memory budget."""

from collections.abc import Callable, Hashable
from threading import Event, Lock
from typing import Any
from weakref import WeakSet

from cachetools import LRUCache

from core.memory import measure_bytes
from core.progress import REPORT_INTERVAL_SECONDS, WAITING, report_progress

# The results of a very large table exceed the budget, and would be recomputed on every rerun.
# So the cache keeps up to this many oversized results, if their total is within MAX_TOTAL_BYTES.
_MAX_OVERSIZED_RESULTS, MAX_TOTAL_BYTES = 12, 4000 << 20

_tracking_caches: WeakSet[ResultCache] = WeakSet()
_tracking_lock = Lock()


class ResultCache:
    """A least-recently-used cache of about `megabytes`. Callers share results and must not mutate them."""

    cache_key = None  # as an argument of a cached function, it does not affect the result

    def __init__(self, megabytes: int) -> None:
        self._results: LRUCache[Hashable, tuple[Any, int]] = LRUCache(megabytes << 20, lambda entry: entry[1])
        self._pending: dict[Hashable, Event] = {}
        self._owners: dict[str, WeakSet[Any]] = {}
        self._lock = Lock()

    def __reduce__(self) -> tuple[type[ResultCache], tuple[int]]:
        """Pickle as an empty cache, so that a study sent to another process carries no results."""
        return ResultCache, (int(self._results.maxsize) >> 20,)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._results

    def track_owner(self, fingerprint: str, owner: object) -> None:
        """Let `release_orphaned_results` drop the keys that contain `fingerprint`, once its owners are gone.

        A result must not reference its owner, which would then never be collected.
        """
        with self._lock:
            self._owners.setdefault(fingerprint, WeakSet()).add(owner)
        with _tracking_lock:
            _tracking_caches.add(self)

    def get[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return the result stored under `key`, or call `compute` and store its result.

        Concurrent callers with one `key` share a single call. If it raises, the next caller computes.
        """
        while True:
            with self._lock:
                if key in self._results:
                    return self._results[key][0]
                if (finished := self._pending.get(key)) is None:
                    self._pending[key] = Event()
                    break
            while not finished.wait(REPORT_INTERVAL_SECONDS):
                report_progress(WAITING)
        try:
            result = compute()
            size, budget = measure_bytes(result), int(self._results.maxsize)
            charged_bytes = max(min(size, budget // _MAX_OVERSIZED_RESULTS), size * budget // MAX_TOTAL_BYTES)
            if charged_bytes <= budget:
                with self._lock:
                    self._results[key] = result, charged_bytes
            return result
        finally:
            with self._lock:
                self._pending.pop(key).set()

    def _release_orphans(self) -> int:
        with self._lock:
            orphaned = {fingerprint for fingerprint, owners in self._owners.items() if not owners}
            keys = [key for key in self._results if _contains_any(key, orphaned)] if orphaned else []
            for key in keys:
                del self._results[key]
            for fingerprint in orphaned:
                del self._owners[fingerprint]
        return len(keys)


def has_tracking_caches() -> bool:
    """Return whether any ResultCache has tracked an owner, as a session's does for its own tables."""
    with _tracking_lock:
        return bool(_tracking_caches)


def release_orphaned_results() -> int:
    """Drop, from every ResultCache, the results whose owners were garbage collected. Return how many."""
    with _tracking_lock:
        caches = list(_tracking_caches)
    return sum(cache._release_orphans() for cache in caches)


def _contains_any(key: Hashable, fingerprints: set[str]) -> bool:
    if isinstance(key, tuple):
        return any(_contains_any(part, fingerprints) for part in key)
    return isinstance(key, str) and key in fingerprints
