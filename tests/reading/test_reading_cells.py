"""Numbers, dates and labels, and the questions that they raise."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from regression_core.errors import RegressionError
from regression_core.reading import OpenQuestionError, read_table


def read(cells, *, name="v", beside="1", **options):
    """A table with these cells in one column."""
    text = io.StringIO()
    rows = ([place, cell, beside] for place, cell in enumerate(cells))
    csv.writer(text, delimiter="\t").writerows([["id", name, "w"], *rows])
    return read_table(text.getvalue().encode(), **options)


def values(table, name="v"):
    assert not table.questions
    return [None if pd.isna(cell) else cell for cell in table.frame[name]]


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["0,435", "1,250"], [0.435, 1.25]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1.234", "2.345,5"], [1234, 2345.5]),
        (["1\u202f234,5 €", "7 €"], [1234.5, 7]),
        (["1'234.5", "12,34,567.5"], [1234.5, 1234567.5]),
        (["$1,234", "-$6", "($7)", "$(8)", "9"], [1234, -6, -7, -8, 9]),
        ([" $-   ", "$1,234.00", "$-", "$-5"], [0, 1234, 0, -5]),
        (["- €", "2,5 €", "-"], [0, 2.5, None]),
        (["10.2020", "11.2019"], [10.202, 11.2019]),
        (["$12000", "$990"], [12000, 990]),
        (["12.3%", "-7 %", "0"], [0.123, -0.07, 0]),
        (["−3", "(20.5)", "5-", "+1e3", ".5"], [-3, -20.5, -5, 1000, 0.5]),
        (["5 kg", "6.5 kg"], [5, 6.5]),
        (["1", "NA", "n/a", "?", "-", "..", "***", "#DIV/0!", "", "2"], [1, *[None] * 8, 2]),
        (["1", "-inf"], [1, -np.inf]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["007", "120"], ["007", "120"]),
        (["-1", "0", "1", "-1", "0"], [-1, 0, 1, -1, 0]),
        (["97", "99", "99", "60"], [97, 99, 99, 60]),
    ],
)
def test_numbers_are_read_as_they_are_meant(cells, wanted):
    table = read(cells)
    assert values(table) == wanted
    assert not table.notices


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("2020-03-14", "2020-03-14"),
        ("2020/3/14 9:05", "2020-03-14 09:05"),
        ("14.03.2020", "2020-03-14"),
        ("3/14/98 12:05 AM", "1998-03-14 00:05"),
        ("14-Mar-20 1:05:09 pm", "2020-03-14 13:05:09"),
        ("Saturday, March 14th, 2020", "2020-03-14"),
        ("14MAR2020", "2020-03-14"),
        ("2020-03-14T10:00:00.25+05:30", "2020-03-14 04:30:00.25"),
        ("2020-03-14 10:00:00 UTC", "2020-03-14 10:00"),
        ("2020-03", "2020-03-01"),
        ("Mar 2020", "2020-03-01"),
        ("2020Q2", "2020-04-01"),
        ("20200314", "2020-03-14"),
    ],
)
def test_dates_are_read_in_their_common_spellings(cell, wanted):
    table = read([cell, "NA", cell], name="date")
    assert values(table, "date") == [pd.Timestamp(wanted), None, pd.Timestamp(wanted)]


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["Male", "male ", "MALE", "Male", "Female"], ["Male"] * 4 + ["Female"]),
        (["yes", "no", "NO", "no", "NA"], ["yes", "no", "no", "no", None]),
        (["true", "false"], ["true", "false"]),
        (["None", "Some", "?", "-"], ["None", "Some", None, None]),
        (["None", ""], ["None", None]),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["Zoë", "Zoe\u0308"], ["Zoë", "Zoë"]),
        (["2010-11", "2011-12", "2012-13"], ["2010-11", "2011-12", "2012-13"]),
        (["Jan-20", "Jan-21", "Jan-22"], ["Jan-20", "Jan-21", "Jan-22"]),
        (["10:30", "11:00"], ["10:30", "11:00"]),
    ],
)
def test_labels_have_one_spelling_each(cells, wanted):
    table = read(cells)
    assert values(table) == wanted
    assert table.frame["v"].dtype == "str"


@pytest.mark.parametrize(
    ("cells", "topic", "firsts"),
    [
        (["1,234", "2,345"], "mark", {"thousands": 1234, "decimal": 1.234}),
        (["1,234"] * 200 + ["1,23"], "mark", {"thousands": 1234, "decimal": 1.234}),
        (
            ["01/02/2020", "03/04/2020"],
            "order",
            {"day-first": pd.Timestamp("2020-02-01"), "month-first": pd.Timestamp("2020-01-02")},
        ),
        (["-999", "1", "2", "4"], "-999", {"missing": None, "number": -999}),
        (["-200", "-1.5", "30", "-200"], "-200", {"missing": None, "number": -200}),
        (["99", "1", "2", "5", "99"], "99", {"missing": None, "number": 99}),
        (["mW", "MW", "MW"], "case", {"same": "MW", "different": "mW"}),
        (["3+", "0", "1", "2"] * 6, "number-or-text", {"number": None, "text": "3+"}),
    ],
)
def test_a_doubt_holds_up_its_own_column_until_it_is_answered(cells, topic, firsts):
    table = read(cells)
    (question,) = table.questions
    assert (question.topic, question.choices) == (topic, tuple(firsts))
    assert f"“{cells[0]}”" in question.text
    assert list(table.frame["v"]) == cells
    table.require_settled(["id", "w"])
    with pytest.raises(OpenQuestionError, match="“v”"):
        table.require_settled(["v"])
    for choice, first in firsts.items():
        answered = read(cells, answers={question.key: choice})
        assert values(answered)[0] == first
        assert answered.answered == (question,)
    with pytest.raises(RegressionError, match=question.choices[0]):
        read(cells, answers={question.key: "perhaps"})


def test_a_count_of_days_in_a_column_called_date_is_a_question():
    assert read(["45296", "45297"], name="date").questions[0].key == "date:serial"
    table = read(["45296", "45297"], name="date", answers={"date:serial": "date"})
    assert values(table, "date")[0] == pd.Timestamp("2024-01-05")


@pytest.mark.parametrize(
    ("cell", "beside", "wanted"),
    [
        ("1,234", "2,5", 1.234),
        ("1,234", "2.5", 1234),
        ("1.234", "2,5", 1234),
        ("01/02/2020", "13/02/2020", pd.Timestamp("2020-02-01")),
        ("01/02/2020", "02/13/2020", pd.Timestamp("2020-01-02")),
    ],
)
def test_another_column_settles_a_doubt(cell, beside, wanted):
    assert values(read([cell, cell], beside=beside)) == [wanted, wanted]


def test_one_cell_deep_in_a_column_settles_it():
    assert values(read(["1,234"] * 900 + ["1,234,567"]))[0] == 1234
    assert values(read(["7"] * 900 + ["7,5"]))[-1] == 7.5
    assert values(read(["1/2/2020"] * 12_000 + ["1/13/2020"]))[0] == pd.Timestamp("2020-01-02")


def test_firsts_of_the_month_need_no_question():
    months = pd.date_range("2020-01-01", periods=14, freq="MS")
    assert values(read(months.strftime("%m/%d/%Y"))) == list(months)


@pytest.mark.parametrize(
    ("usual", "stray"), [("5", "1O"), ("5%", "12"), ("$5", "€5"), ("2020-01-05", "2020-02-30")]
)
def test_a_stray_cell_is_missing_and_reported(usual, stray):
    table = read([usual] * 5 + [stray] + [usual] * 5)
    assert table.frame["v"].isna().sum() == 1
    assert list(table.strays["v"]) == [5]
    assert f"line 7 “{stray}”" in str(table.receipt)
    assert f"“{stray}” on line 7" in table.notices[0]


def test_options_override_what_is_detected():
    assert values(read(["1.234", "2.345"], decimal=",")) == [1234, 2345]
    assert values(read(["1,5", "-200,0", "x", "2"], missing=[-200, "x"])) == [1.5, None, None, 2]
    assert values(read(["a", "unknown"], missing=["unknown"])) == ["a", None]


def test_a_chosen_type_wins_and_unknown_names_are_ignored():
    assert values(read(["7", "-999", "8"], types={"v": "text", "z": "date"})) == ["7", "-999", "8"]
    assert values(read(["007", "a", "b"], types={"v": "number"})) == [7, None, None]
    assert values(read(["20200314"], types={"v": "date"})) == [pd.Timestamp("2020-03-14")]
    table = read(["soon", "5"], types={"v": "date"})
    assert (table.frame["v"].dtype.kind, list(table.strays["v"])) == ("M", [0, 1])


@pytest.mark.parametrize(
    "option",
    [
        {"separator": ";;"},
        {"decimal": "x"},
        {"encoding": "nonsense"},
        {"header_row": -1},
        {"header_row": "2"},
        {"sheet": 1.5},
        {"types": {"v": "colour"}},
        {"answers": ["missing"]},
        {"missing": {"a": 1}},
    ],
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(RegressionError, match=next(iter(option))):
        read(["1"], **option)


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["01.2020", "10.2020"], ["2020-01", "2020-10"]),
        (["Jan-98", "Jan-99"], ["1998-01", "1999-01"]),
        (["Nov-20", "Dec-20", "Jan-21"], ["2020-11", "2020-12", "2021-01"]),
        (["02.01.2024", "05.01.2024"], ["2024-01-02", "2024-01-05"]),
    ],
)
def test_a_column_settles_its_own_short_or_dotted_dates(cells, wanted):
    assert values(read(cells)) == list(pd.to_datetime(wanted))


def test_short_dotted_figures_are_not_taken_for_dates_unasked():
    assert read(["1.2.10", "1.3.11"]).questions
