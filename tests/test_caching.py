import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from vivant import caching
from vivant.caching import Cache, cached


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(caching, "BUDGET", 100)
    monkeypatch.setattr(caching, "_caches", type(caching._caches)())


def test_the_entry_used_longest_ago_goes_whichever_cache_holds_it():
    first, second = Cache(), Cache()
    first.put("a", 1, 40)
    first.put("b", 2, 40)
    assert first.get("a") == 1
    second.put("c", 3, 40)
    assert (first.get("a"), first.get("b"), second.get("c")) == (1, None, 3)
    assert caching.bytes_in_use() == 80


def test_a_stream_of_new_things_stays_within_its_share():
    steady, stream = Cache(), Cache(0.25)
    steady.put("photo", 1, 70)
    for n in range(100):
        stream.put(n, n, 10)
    assert (steady.get("photo"), stream.size_in_bytes) == (1, 20)


def test_too_large_a_value_is_not_kept_and_pushes_nothing_out():
    cache = Cache()
    cache.put("a", 1, 40)
    cache.put("b", 2, 101)
    assert (cache.get("a"), cache.get("b")) == (1, None)


def test_putting_a_key_again_replaces_its_value_and_size():
    cache = Cache()
    cache.put("a", 1, 40)
    cache.put("a", 2, 70)
    assert (cache.get("a"), cache.size_in_bytes) == (2, 70)
    cache.put("a", 3, 101)
    assert (cache.get("a"), cache.size_in_bytes) == (None, 0)


def test_a_dropped_cache_gives_its_bytes_back():
    cache = Cache()
    cache.put("a", 1, 40)
    del cache
    gc.collect()
    assert caching.bytes_in_use() == 0


def test_a_result_of_none_is_kept_too():
    calls = []
    function = cached(lambda _: 1, share=1)(calls.append)
    assert [function(7), function(7), calls] == [None, None, [7]]


def test_threads_keep_the_count_true():
    caches = [Cache(), Cache(0.5)]

    def work(n):
        caches[n % 2].put(n % 37, n, 7)
        caches[1 - n % 2].get(n % 37)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(3000)))
    held = sum(cache.get(key) is not None for cache in caches for key in range(37))
    assert 7 * held == caching.bytes_in_use() <= 100
