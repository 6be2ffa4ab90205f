import pickle
import time
from concurrent.futures import ThreadPoolExecutor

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
