import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from regression_core.cache import Cache


def test_those_who_ask_at_once_share_one_piece_of_work():
    cache, starts = Cache(), []

    def work():
        starts.append(1)
        time.sleep(0.05)
        return object()

    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda _: cache.get("fit", "key", work), range(4)))
    assert (len(starts), len(results)) == (1, 1)


def test_a_new_key_replaces_the_old_and_a_failure_leaves_nothing():
    cache = Cache()
    assert [cache.get("fit", key, lambda key=key: 2 * key) for key in (1, 1, 2)] == [2, 2, 4]
    assert (cache.peek("fit", 1), cache.peek("fit", 2)) == (None, 4)
    with pytest.raises(ZeroDivisionError):
        cache.get("fit", 3, lambda: 1 / 0)
    assert (cache.peek("fit", 2), cache.get("fit", 3, lambda: 6)) == (None, 6)


def test_slots_can_be_let_go_and_a_copy_is_empty():
    cache = Cache()
    cache.get("a", 0, lambda: 1), cache.get("b", 0, lambda: 2)
    cache.keep_only({"b"})
    assert (cache.peek("a", 0), cache.peek("b", 0)) == (None, 2)
    assert pickle.loads(pickle.dumps(cache)).peek("b", 0) is None


def test_of_the_clicks_during_slow_work_only_the_last_starts_its_own():
    cache, starts, go_on = Cache(), [], Event()

    def click(key):
        def still_wanted():
            if go_on.is_set() and key != 3:
                raise InterruptedError

        def work():
            starts.append(key)
            return go_on.wait(10) and key

        return cache.get("fit", key, work, still_wanted=still_wanted)

    with ThreadPoolExecutor(4) as pool:
        pool.submit(click, 0)
        while not starts:
            time.sleep(0.001)
        pool.map(click, [1, 3, 2])
        go_on.set()
    assert (starts, cache.peek("fit", 3)) == ([0, 3], 3)


def test_a_trial_that_fails_keeps_the_earlier_result():
    cache = Cache()
    cache.get("reading", "good", lambda: 1)
    with pytest.raises(ZeroDivisionError):
        cache.get("reading", "bad", lambda: 1 / 0, on_trial=True)
    assert cache.peek("reading", "good") == 1
