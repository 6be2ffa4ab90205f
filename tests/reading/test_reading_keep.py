"""Leaving rows out by range or label."""

import numpy as np
import pytest

from regression_core.errors import RegressionError
from regression_core.reading import Keep, keep_rows, read_table

TABLE = read_table(
    b"x,day,site\n1,2020-01-01 08:00,a\n2,2020-01-02 08:00,b\n,2020-01-03 08:00,\n4,,a\n"
)


@pytest.mark.parametrize(
    ("keeps", "labels"),
    [
        ([Keep("x", low=2)], [1, 2, 3]),
        ([Keep("x", 1, 2)], [0, 1, 2]),
        ([Keep("x", without=(2,))], [0, 2, 3]),
        ([Keep("day", "2020-01-02", "2020-01-02")], [1, 3]),
        ([Keep("site", without=("a",))], [1, 2]),
        ([Keep("x", low=2), Keep("site", without=("a",))], [1, 2]),
    ],
)
def test_rows_keep_their_labels_and_blank_cells_stay(keeps, labels):
    kept = keep_rows(TABLE, *keeps)
    assert list(kept.frame.index) == labels
    assert list(kept.lines[kept.frame.index]) == [label + 2 for label in labels]
    assert len(kept.notices) == len(keeps)


def test_the_notice_gives_the_count_and_the_reason():
    notices = keep_rows(TABLE, Keep("x", 2, 3)).notices
    assert notices == ("You left out 2 rows where “x” is below 2 or above 3.",)


def test_a_filter_is_hashable_and_its_repr_rebuilds_it():
    keep = Keep("x", np.float64(1.5), np.inf, ["a"])
    assert {eval(repr(keep))} == {Keep("x", 1.5, None, ("a",))}


@pytest.mark.parametrize(
    ("keep", "cause"),
    [
        (Keep("z"), "no column"),
        (Keep("site", low=1), "no range"),
        (Keep("x", low="soon"), "a number"),
        (Keep("day", low=5), "a date"),
    ],
)
def test_a_filter_that_cannot_apply_is_refused(keep, cause):
    with pytest.raises(RegressionError, match=cause):
        keep_rows(TABLE, keep)
