import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.columns.making import guessing
from regression_core.columns.making.stacking import spanned
from regression_core.columns.making.tables import as_table

FILE = b"land,area,2001,2002,2003\nA,5,1,2,\nB,6,3,,\nC,7,5,6.5,\n"
YEARS = ["2001", "2002", "2003"]


def test_it_is_pandas_melt_and_each_row_keeps_its_line():
    table = rc.keep_rows(rc.read_table(FILE), rc.Keep("land", without="A"))
    long = rc.stack(table, YEARS, names="year", values="output")
    melted = table.frame.melt(["land", "area"], var_name="year", value_name="output")
    pd.testing.assert_frame_equal(long.frame, melted.astype({"year": int, "output": float}))
    assert long.lines.tolist() == [3, 4] * 3
    assert long.notices[-1] == "Stacking turned 2 rows into 6: 3 from each."


@pytest.mark.parametrize(
    ("names", "values"),
    [
        (["0.5", "10"], [0.5, 10]),
        (["1/22/2020", "2/1/2020"], list(pd.to_datetime(["2020-01-22", "2020-02-01"]))),
        (["Jan 2020", "Feb 2020"], list(pd.to_datetime(["2020-01-01", "2020-02-01"]))),
        (["1/2/2020", "3/4/2020"], None),
        (["1", "1.0"], None),
        (["2001", "2002", "Total"], None),
        (["NA", "EU"], None),
        (['a"b', "c\td\ne"], None),
    ],
)
def test_names_become_numbers_or_dates_only_where_there_is_no_doubt(names, values):
    wide = pd.DataFrame([range(len(names))], columns=names)
    assert rc.stack(wide, names).frame["name"].tolist() == (values or names)


def test_an_index_that_names_the_rows_is_kept():
    wide = pd.DataFrame({2001: [1, 2], 2002: [3, 4]}, pd.Index(["A", "B"], name="land"))
    assert rc.stack(wide, wide.columns).frame.to_numpy().tolist()[1:3] == [
        ["B", 2001, 2],
        ["A", 2002, 3],
    ]


def test_a_cell_that_could_not_be_read_stays_one():
    lines = [f"{i},{i},{'oops' if i == 7 else i}" for i in range(40)]
    table = rc.read_table("\n".join(["id,a,b", *lines]).encode())
    assert rc.stack(table, ["a", "b"]).strays["value"].tolist() == [47]


@pytest.mark.parametrize(
    ("columns", "names", "message"),
    [
        (["2001"], {}, "two or more"),
        ("2001", {}, "two or more"),
        (["2001", "2020"], {}, "no column “2020”"),
        (["land", "2001"], {}, "“2001” holds numbers and “land” holds text"),
        (YEARS, {"names": "Land"}, "already a column “land”"),
        (YEARS, {"names": "v", "values": "v"}, "already a column “v”"),
    ],
)
def test_refusals(columns, names, message):
    with pytest.raises(rc.RegressionError, match=message):
        rc.stack(rc.read_table(FILE), columns, **names)


def test_too_many_cells_are_refused_before_they_are_made():
    wide = pd.DataFrame(np.zeros((1_000, 600)))
    with pytest.raises(rc.RegressionError, match="limit is 50,000,000"):
        rc.stack(wide, range(300))


def test_a_run_of_columns_is_named_by_its_ends():
    wide = pd.DataFrame(columns=["id", "08:00", "09:00", "10:00"])
    assert spanned(wide, ["id", "08:00:10:00"]) == list(wide)
    assert spanned(wide, ["09:00"]) == ["09:00"]


def test_what_stands_side_by_side():
    def guess(data):
        return guessing.side_by_side(table := as_table(data), columns_of(table))

    noise = np.random.default_rng(0).normal(size=(3, 30))
    groups = pd.DataFrame({"id": range(30), "a": noise[0], "b": noise[1] + 1, "c": noise[2]})
    assert guess(rc.read_table(FILE)) == YEARS
    assert guess(groups) == ["a", "b", "c"]
    assert guess(groups.assign(c=noise[2] * 100)) == []
    assert guess(rc.stack(groups, ["a", "b"])) == []
    assert guessing.named(as_table(groups.assign(value=1)), YEARS).makes == ("year", "value 2")


def test_a_later_year_that_is_left_beside_them_is_told():
    table = rc.read_table(FILE)
    assert rc.stack(table, YEARS[:2]).notices[-1] == "The stacking stops short of “2003”."
    assert len(rc.stack(table, YEARS[1:]).notices) == 1
