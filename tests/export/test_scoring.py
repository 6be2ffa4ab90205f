import csv
import io

import openpyxl
import pandas as pd
import pytest
from samples import rows

import regression_core as rc
from regression_core.export.scoring import score
from regression_core.export.spreadsheets import to_csv

NEW_ROWS = """id;x;site;status
007;2,5;east;=1+1

008;;north;-3,5
009;4;south;@a
010;oops;west;a
011;5;west;b;c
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
