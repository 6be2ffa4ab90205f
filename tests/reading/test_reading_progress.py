"""A long reading tells how far it is, and can be stopped."""

import json

import pytest
from books import workbook

from regression_core import progress
from regression_core.reading import read_table

ROWS = [[i, i % 7 + 0.5] for i in range(21_000)]
FILES = {
    "csv": lambda: "\n".join(["x,y", *(f"{x},{y}" for x, y in ROWS)]).encode(),
    "spaces": lambda: "\n".join(["x  y", *(f"{x}  {y}" for x, y in ROWS)]).encode(),
    "json": lambda: json.dumps([{"x": x, "y": y} for x, y in ROWS]).encode(),
    "xlsx": lambda: workbook(data=[["x", "y"], *ROWS[:6000]]),
}


@pytest.fixture(scope="module", params=FILES)
def raw(request):
    return FILES[request.param]()


def test_the_share_done_rises_in_steps(raw):
    shares = []
    with progress.watching(shares.append):
        read_table(raw)
    assert shares == sorted(shares)
    assert len(set(shares)) > 4
    assert 0.8 < shares[-1] <= 1


@pytest.mark.parametrize("share", [0.01, 0.5])
def test_a_stop_is_not_called_damage(raw, share):
    def stop(done):
        if done > share:
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.watching(stop):
        read_table(raw)
