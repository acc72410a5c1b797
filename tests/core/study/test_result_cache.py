import pickle

import numpy as np
import pytest

from core.study import result_cache as module
from core.study.result_cache import ResultCache, release_orphaned_results


def test_a_result_is_computed_once_even_if_it_is_none():
    cache, calls = ResultCache(1), []
    assert [cache.get("key", lambda: calls.append(1)) for _ in range(2)] == [None, None]
    assert calls == [1]


def test_the_least_recently_used_result_is_evicted():
    cache = ResultCache(megabytes=1)
    for key in range(30):
        cache.get(0, lambda: np.zeros(8000))
        cache.get(key, lambda: np.zeros(8000))
    assert [key in cache for key in (0, 1, 29)] == [True, False, True]


@pytest.mark.parametrize(("megabytes", "n_kept"), [(0.5, 12), (3, 3), (11, 0)])
def test_large_results_may_exceed_the_budget_but_not_the_total_limit(monkeypatch, megabytes, n_kept):
    monkeypatch.setattr(module, "MAX_TOTAL_BYTES", 10 << 20)
    cache, n_bytes = ResultCache(megabytes=1), int(megabytes * 2**20)
    for key in range(15):
        assert len(cache.get(key, lambda: np.zeros(n_bytes, np.uint8))) == n_bytes
    assert [key for key in range(15) if key in cache] == list(range(15 - n_kept, 15))


def test_a_failure_is_not_cached():
    cache = ResultCache(1)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 2) == 2


def test_results_are_not_pickled():
    cache = ResultCache(1)
    cache.get("key", lambda: 1)
    assert "key" not in pickle.loads(pickle.dumps(cache))


def test_results_are_released_with_the_last_owner_of_their_fingerprint():
    class Owner:
        pass

    cache, owners = ResultCache(1), [Owner(), Owner(), Owner()]
    cache.track_owner("closed", owners[0])
    cache.track_owner("closed", owners[1])
    cache.track_owner("open", owners[2])
    keys = [(("closed", 1), "tree"), (("open", ("other", "closed")), "tree"), (("open", 1), "tree")]
    for key in keys:
        cache.get(key, list)
    for expected in [True, True, True], [False, False, True], [False, False, False]:
        del owners[0]
        release_orphaned_results()
        assert [key in cache for key in keys] == expected
