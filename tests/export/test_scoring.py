import csv
import io
from datetime import datetime, time, timedelta

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import rows

import regression_core as rc
from regression_core.export.scoring import score
from regression_core.export.spreadsheets import to_csv

NEW_ROWS = """id;x;site;status
007;2,5;east;=1+1

008;;north;-3,5
009;4;south;@a
010;oops;west;a
011;5;west;b;7
012;14;EAST;é
"""


def scored():
    model = rc.fit(rows(), "y", ["x", "site"]).model
    return model, score(
        model, rc.read_table(NEW_ROWS.encode("cp1252"), **model.reading({}, with_y=False))
    )


def test_a_scored_file_has_every_row_in_its_own_style():
    model, result = scored()
    header, *lines = csv.reader(io.StringIO(result.csv().decode("cp1252")), delimiter=";")
    assert header == [
        "id",
        "x",
        "site",
        "status",
        "predicted",
        "lower",
        "upper",
        "mean_lower",
        "mean_upper",
        "status_new",
    ]
    assert [line[0] for line in lines] == ["007", "", "008", "009", "010", "011", "012"]
    assert [line[-1] for line in lines] == [
        "ok",
        "missing",
        "missing",
        "unknown_category",
        "invalid",
        "invalid",
        "extrapolated",
    ]
    assert (lines[0][1:4], lines[2][3], lines[-1][2:4]) == (
        ["2,5", "east", "'=1+1"],
        "-3,5",
        ["EAST", "é"],
    )
    assert (
        float(lines[0][4].replace(",", "."))
        == model.predict({"x": 2.5, "site": "east"})["predicted"][0]
    )


def test_a_scored_workbook_has_numbers_as_numbers_and_no_formula():
    sheet = openpyxl.load_workbook(io.BytesIO(scored()[1].xlsx())).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:4]] == [
        ("007", "s"),
        (2.5, "n"),
        ("east", "s"),
        ("=1+1", "s"),
    ]
    assert sheet.max_row == 8


@pytest.mark.parametrize(
    "text",
    [
        "=A1",
        "+A1",
        "-A1",
        "@SUM(1)",
        " =1",
        "\t=1",
        "-1+2",
        "-2 - cmd|a",
        'a,"b"\n',
        "-1.5e3",
        "-12 %",
        "-€3",
        "-",
    ],
)
def test_only_what_would_run_is_made_inert(text):
    runs = text not in ('a,"b"\n', "-1.5e3", "-12 %", "-€3", "-")
    written = list(
        csv.reader(io.StringIO(to_csv(pd.DataFrame({text: [text], "n": [-1.5]})).decode()))
    )
    assert written == [["'" * runs + text, "n"], ["'" * runs + text, "-1.5"]]


DOUBLING = rc.fit(pd.DataFrame({"x": [0, 1, 2, 3], "y": [0.5, 2.5, 4.5, 6.5]}), "y", ["x"]).model


def doubled(content):
    """The file, scored by y = 2 x + 0.5."""
    raw = content.encode() if isinstance(content, str) else content
    return score(DOUBLING, rc.read_table(raw, **DOUBLING.reading({}, with_y=False)))


def workbook(*lines):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in lines:
        book.active.append(line)
    book.save(file)
    return file.getvalue()


def values(xlsx):
    return list(openpyxl.load_workbook(io.BytesIO(xlsx)).active.values)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x,z,name\nunknown,tbd,a\n1,0,b\n2,0,c\n", ["unknown", "1", "2"]),
        ("x,id,site\n,a,east\ntbd,b,west\n1,c,east\n2,d,east\n", ["", "tbd", "1", "2"]),
        ("x,z\nkg,m\n1,0\n2,0\n", ["kg", "1", "2"]),
        ("x,z\n1,0\n2,0\ntbd,\n3,1\ntbd,\n", ["1", "2", "tbd", "3", "tbd"]),
        ("x\n1\n2\n\n", ["1", "2", ""]),
        ('x\r\n1\r\n2\r\n""\r\n', ["1", "2", ""]),
        ("x,z\n1,0\n2,0\n,\n\n\n", ["1", "2", ""]),
        ("Title\nx,z\n1,0\n2,0\n\nSource: a survey\n", ["1", "2"]),
    ],
)
def test_every_row_under_the_names_comes_back(text, wanted):
    assert list(doubled(text).cells["x"]) == wanted


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["1", "2.5", "", "tbd", "NA"]), max_size=6), st.integers(0, 6))
def test_each_prediction_stands_beside_its_own_row(odd, place):
    cells = [*odd[:place], "3", "1.5", "2", *odd[place:]]
    text = "x,id,site\n" + "".join(f"{cell},r{i},east\n" for i, cell in enumerate(cells))
    back = pd.read_csv(io.BytesIO(doubled(text).csv()), dtype={"x": str}, keep_default_na=False)
    assert list(back["x"]) == cells
    wanted = 2 * pd.to_numeric(back["x"], errors="coerce") + 0.5
    assert list(pd.to_numeric(back["predicted"])) == pytest.approx(list(wanted), nan_ok=True)


@pytest.mark.parametrize(
    ("text", "mark"),
    [("x;n\n1;5\n2;6\n", ","), ("x;n\n1;5.5\n2;6\n", "."), ("x,n\n1,5\n2,6\n", ".")],
)
def test_semicolons_bring_decimal_commas_unless_the_file_has_points(text, mark):
    first = doubled(text).csv().decode().splitlines()[1].split(text[1])
    assert float(first[2].replace(mark, ".")) == pytest.approx(2.5)
    assert mark in first[2]


def test_a_workbooks_csv_is_one_that_excel_reads():
    written = doubled(workbook(["x", "Größe"], [1, "2,5"], [2.5, "3,5"])).csv()
    assert written.startswith(b"\xef\xbb\xbf")
    assert list(pd.read_csv(io.BytesIO(written))["predicted"]) == pytest.approx([2.5, 5.5])


def test_a_workbooks_cells_keep_their_types():
    moments = datetime(2024, 3, 1), datetime(2024, 3, 1, 9, 30), time(9, 30), timedelta(hours=30)
    lines = [(1, True, 1e-8, "12", 101, *moments), (2, False, 1e20, "True", "#N/A", *moments)]
    raw = workbook(["Title"], [None, "x", *"abcdefgh"], *((None, *line) for line in lines))
    back = [line[:9] for line in values(doubled(raw).xlsx())[1:]]
    assert repr(back) == repr(lines)


def test_plain_text_becomes_dates_numbers_and_truth_values():
    text = "x,day,paid,tiny,month\n1,14.03.2024,TRUE,1e-08,2024-03\n2,15.03.1850,no,2,2024-04\n"
    assert [line[1:5] for line in values(doubled(text).xlsx())[1:]] == [
        (datetime(2024, 3, 14), True, 1e-8, "2024-03"),
        ("1850-03-15", "no", 2, "2024-04"),
    ]


def test_a_column_is_wide_enough_for_a_time_as_the_workbook_shows_it():
    written = doubled("x,at\n1,3/14/24 9:05\n2,3/15/24 9:10\n").xlsx()
    sheet = openpyxl.load_workbook(io.BytesIO(written)).active
    assert sheet.column_dimensions["B"].width > len("2024-03-14 09:05:00")


@pytest.mark.parametrize("letter", ["a", "😀"])
def test_a_cell_too_long_for_a_workbook_is_refused(letter):
    longest = letter * (32_767 if letter == "a" else 16_383)
    first = values(doubled(f"note,x\n{longest},1\nb,2\n").xlsx())[1]
    assert first[:3] == (longest, 1, pytest.approx(2.5))
    with pytest.raises(rc.RegressionError, match="“note” has more"):
        doubled(f"note,x\n{longest}{letter},1\nb,2\n").xlsx()
