import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_core.wording.numbers import date, formatted, number, p_value, percent, span


def test_the_number_formats():
    values = [31.7342, 0.533328, 13270.42, 2019, -0.0, 0.00001234567, 4.9512e10, math.nan]
    assert list(map(number, values)) == [
        "31.73",
        "0.5333",
        "13,270",
        "2019",
        "0",
        "1.235e-05",
        "4.951e+10",
        "—",
    ]
    assert list(map(p_value, [1.18782e-9, 0.09799, 0.0])) == ["1.19e-09", "0.098", "< 1e-300"]
    assert span(1_000_001.2, 1_000_004.9) == "1,000,001.2 to 1,000,004.9"


@given(st.floats(-1e300, 1e300))
def test_a_number_keeps_four_digits(value):
    assert float(number(value).replace(",", "")) == pytest.approx(value, rel=5.01e-4, abs=1e-320)


def test_nearly_certain_is_not_shown_as_certain():
    shown = ["0%", "under 0.01%", "12.3%", "over 99.9%", "100%"]
    assert list(map(percent, [0, 1e-6, 0.1234, 0.9999, 1])) == shown


def test_dates_count_from_1970():
    assert [date(0), date(19_723.5)] == ["1970-01-01", "2024-01-01 12:00:00"]


def test_each_column_of_a_table_has_the_format_that_suits_it():
    frame = pd.DataFrame({"n": [123456], "p-value": [0.00012345], "AIC": [12345.67], "t": [np.nan]})
    assert list(formatted(frame).iloc[0]) == ["123,456", "1.23e-04", "12,345.7", "—"]
