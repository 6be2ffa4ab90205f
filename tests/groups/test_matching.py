import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.groups import choosing
from regression_core.wording import groups as words

# Student, "The probable error of a mean" (1908); `sleep` in R.
FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
SLEEP = pd.DataFrame(
    {"extra": FIRST + SECOND, "drug": [1] * 10 + [2] * 10, "patient": [*range(1, 11)] * 2}
)


def paired(data):
    return rc.t_test(data, "extra", group="drug", pair_by="patient")


def test_students_patients_read_as_in_r():
    test = paired(SLEEP.sample(frac=1, random_state=0))
    verdict = words.verdict(test, None, 0.05)
    assert verdict.title == "Clear evidence that extra differs by drug (p = 0.00283)."
    assert verdict.text.endswith(
        "1.58 lower for “1” than for “2” (difference -1.58, 95% interval -2.46 to -0.7001)."
    )
    assert [stat.value for stat in words.panel(test)] == ["-1.58", "-1.285", "10"]
    means = words.means_table(test.cells, 0.05)["Mean"].to_dict()
    assert means == pytest.approx({"1": 0.75, "2": 2.33, "extra (drug 1 − 2)": -1.58})


@settings(derandomize=True, deadline=None, max_examples=20, database=None)
@given(st.integers(0, 10**6), st.sampled_from(["extra", "drug", "patient"]))
def test_rows_without_a_partner_are_left_out_and_counted(seed, column):
    data = SLEEP.sample(frac=1, random_state=seed).astype(float)
    data.loc[data.index[:3], column] = np.nan
    wide = data.dropna().pivot(index="patient", columns="drug", values="extra").dropna()
    test, expected = paired(data), stats.ttest_rel(wide[1], wide[2])
    assert_allclose([test.statistic, test.p_value], [expected.statistic, expected.pvalue])
    assert sum(int(notice.split()[0]) for notice in test.cells.notices) == 20 - 2 * len(wide)
    assert_allclose(test.cells.matching.groups.means, wide.mean())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"patient": [1, 2, 3, 4, 5] * 4}, "“1” of “patient” has 2 rows in the group “1”"),
        ({"patient": range(20)}, "matches 0 pairs"),
        ({"patient": np.nan}, "matches 0 pairs"),
        ({"drug": [1, 2, 3, 4] * 5}, "has 4 groups"),
        ({"extra": FIRST + [hours + 0.1 for hours in FIRST]}, "the same in every pair"),
    ],
)
def test_what_cannot_be_paired_is_refused(changes, message):
    with pytest.raises(rc.RegressionError, match=message):
        paired(SLEEP.assign(**changes))


def test_an_identifier_needs_groups():
    with pytest.raises(rc.RegressionError, match="Give group"):
        rc.t_test(SLEEP, "extra", pair_by="patient")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (SLEEP, {"patient": True}),
        (SLEEP[1:], {"patient": False}),
        (SLEEP.assign(patient=np.arange(20) // 2), {}),
        (SLEEP.assign(patient=np.nan), {}),
    ],
    ids=["all in both", "one dropped out", "each in one group", "empty"],
)
def test_identifiers_are_found(data, expected):
    assert choosing.identifiers(data, columns_of(data), "drug") == expected


def test_labels_are_not_offered_to_subtract():
    assert choosing.measurements(SLEEP, columns_of(SLEEP)) == ["extra"]
