import threading
import time

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core import progress
from regression_core.arrays import sweep
from regression_core.export.spreadsheets import to_csv
from regression_core.export.xlsx import to_xlsx


class Stop(BaseException):
    pass


def stopping_at(call):
    calls = iter(range(call))

    def callback(_done):
        if next(calls, None) is None:
            raise Stop

    return callback


def rows(count):
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(2, count))
    y = x + x**2 + rng.normal(size=count)
    return pd.DataFrame({"x": x, "z": z, "y": y, "high": y > 1})


def test_nested_loops_share_out_what_is_left():
    seen = []
    with progress.watching(seen.append):
        with progress.part(0.2):
            pass
        for _ in progress.steps("ab", 0.5):
            for _ in progress.steps("cd", 1):
                pass
        progress.tick()
    assert sorted(set(np.round(seen, 9))) == [0, 0.2, 0.3, 0.4, 0.5, 0.6]


def test_a_loop_that_is_left_early_gives_back_the_rest():
    seen = []
    with progress.watching(seen.append):
        for item in progress.steps(range(4), 0.4):
            if item == 2:
                break
        with progress.part(1):
            pass
        progress.tick()
    assert sorted(set(np.round(seen, 9))) == [0, 0.1, 0.2, 1]


def test_a_slow_block_is_waited_for_with_ticks_and_the_rest_are_never_begun():
    begun, threads, stop = [], set(), stopping_at(3)

    def work(item):
        begun.append(item)
        progress.tick()
        time.sleep(0.6)

    def callback(done):
        threads.add(threading.current_thread())
        stop(done)

    with pytest.raises(Stop), progress.watching(callback):
        sweep(work, range(100))
    assert len(begun) <= 16
    assert threads == {threading.current_thread()}
    progress.tick()


JOBS = {
    "logistic": lambda: rc.fit(rows(300), "high", ["x"]),
    "flexible": lambda: rc.fit(rows(300), "y", ["x"], method="flexible"),
    "huber": lambda: rc.fit(rows(300), "y", ["x"], method="huber"),
    "folds": lambda: rc.cross_validate(rc.fit(rows(300), "y", ["x"])),
    "checks": lambda: rc.diagnose(rc.fit(rows(300), "y", ["x"])),
    "search": lambda: rc.suggest(rc.fit(rows(300), "y", ["x"])),
    "csv": lambda: to_csv(rows(200_000)[["high"]]),
    "xlsx": lambda: to_xlsx(rows(200_000)),
}


@pytest.mark.parametrize("job", JOBS)
def test_long_jobs_tell_a_share_that_only_rises(job):
    seen = []
    with progress.watching(seen.append):
        JOBS[job]()
    assert seen == sorted(seen)
    assert len(set(seen)) > 3
    assert 0 <= seen[0] < 0.5 < seen[-1] <= 1


def test_work_that_was_stopped_anywhere_gives_the_same_when_asked_again():
    def judged(fit):
        found = rc.validate(fit)
        return found.test, found.verdict.tested.losses.sum(), rc.diagnose(fit).tests

    data, seen = rows(100), []
    fit = rc.fit(data, "y", ["x", "z"])
    with progress.watching(seen.append):
        expected = judged(fit)
    for call in range(0, len(seen), len(seen) // 12):
        fit = rc.fit(data, "y", ["x", "z"])
        with pytest.raises(Stop), progress.watching(stopping_at(call)):
            judged(fit)
        assert judged(fit) == expected
