"""Which sheet is opened, and what a sheet shows that its stored cells do not."""

import io
import zipfile
from datetime import timedelta

import pytest
import xlsxwriter
from books import workbook
from openpyxl.chart import BarChart, Reference

from regression_core.errors import RegressionError
from regression_core.reading import read_table

DATA = [["x", "y"], *([i, i * i] for i in range(1, 41))]


def test_a_chart_sheet_is_no_sheet_of_data():
    def add_chart(book):
        chart = BarChart()
        chart.add_data(Reference(book["data"], 2, 1, 2, 9))
        book.create_chartsheet("chart", 0).add_chart(chart)

    assert read_table(workbook(add_chart, data=DATA)).sheets == ("data",)


@pytest.mark.parametrize(
    "first",
    [
        [["No", "Name"], *([i, name] for i, name in enumerate(["data", "more"] * 20))],
        [["Table", "Title", "Page"], *([i, f"About {i}", i + 2] for i in range(9))],
        [["Reihe", "Beginn"], ["Preise", 2010], ["Löhne", 2012]],
    ],
)
def test_a_sheet_of_contents_is_passed_over_and_named(first):
    table = read_table(workbook(first=first, data=DATA, more=DATA))
    assert table.sheet == "data"
    assert "“first” and “more”" in table.receipt.summary


def test_a_short_table_of_data_is_not_passed_over():
    assert read_table(workbook(short=DATA[:4], long=DATA)).sheet == "short"


def test_merged_cells_lose_no_label_and_no_name():
    def merge(book):
        for span in ("A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:A5", "D5:D6"):
            book["data"].merge_cells(span)

    rows = [["Title"], ["g", "Size", None, "dose"], [None, "l", "w"]]
    rows += [["a", 1, 5, 10], [None, 2, 7, 20], ["b", 4, 6]]
    assert read_table(workbook(merge, data=rows)).frame.to_dict("list") == {
        "g": ["a", "a", "b"],
        "Size l": [1, 2, 4],
        "Size w": [5, 7, 6],
        "dose": [10, 20, 20],
    }


def test_durations_under_a_day_are_numbers():
    rows = [["t", "y"], *([timedelta(hours=hours), hours] for hours in (2, 9, 5))]
    times = read_table(workbook(data=rows)).frame["t"]
    assert list(times / times[0]) == [1, 4.5, 2.5]


def test_hidden_rows_are_a_question():
    def hide(book):
        book["data"].row_dimensions[3].hidden = True

    raw = workbook(hide, data=DATA[:5])
    assert [question.key for question in read_table(raw).questions] == ["hidden"]
    assert list(read_table(raw, answers={"hidden": "all"}).frame["x"]) == [1, 2, 3, 4]
    assert list(read_table(raw, answers={"hidden": "visible"}).frame["x"]) == [1, 3, 4]


FORMULAS = [["x", "y"], *([i, f"=A{i + 1}-1"] for i in (1, 2, 3))]


def written(values):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, FORMULAS[0])
        for line, ((x, formula), value) in enumerate(zip(FORMULAS[1:], values, strict=True), 1):
            sheet.write(line, 0, x)
            sheet.write_formula(line, 1, formula, None, value)
    return file.getvalue()


@pytest.mark.parametrize("raw", [workbook(data=FORMULAS), written([0, 0, 0])], ids=["none", "0"])
def test_formulas_with_no_saved_value_are_missing_with_a_notice(raw):
    table = read_table(raw)
    assert table.frame["y"].isna().all()
    assert "3 formulas" in table.notices[0]


def test_a_formula_that_comes_to_zero_keeps_its_value():
    table = read_table(written([0, 1, 2]))
    assert (list(table.frame["y"]), table.notices) == ([0, 1, 2], ())


def test_a_sheet_of_nothing_but_such_formulas_says_so():
    with pytest.raises(RegressionError, match="no saved value"):
        read_table(workbook(data=[["x", "y"], ["=1", "=2"]]))


def ods(*rows):
    """Two sheets, with these rows on the second. Each cell is its text, then its attributes."""

    def cell(text, attributes=""):
        kind = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
        held = f"office:value-type={kind}><text:p>{text}</text:p>" if text else ">"
        return f"<table:table-cell {attributes} {held}</table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    sheets = {"other": [("", [("a", 'table:number-rows-spanned="9"')])], "data": rows}
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(
            f"<table:table-row {own}>{''.join(cell(*c) for c in cells)}</table:table-row>"
            for own, cells in lines
        )
        + "</table:table>"
        for name, lines in sheets.items()
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def test_merged_cells_and_hidden_rows_are_seen_in_ods_too():
    gap = ("", 'table:number-columns-repeated="2"')
    raw = ods(
        ('table:number-rows-repeated="2"', [gap]),
        ("", [gap, ("site",), ("y",)]),
        ("", [gap, ("North", 'table:number-rows-spanned="2"'), ("1",)]),
        ("", [gap, ("",), ("5",)]),
        ('table:visibility="filter"', [gap, ("South",), ("2",)]),
        ("", [gap, ("",), ("4",)]),
    )
    assert [question.key for question in read_table(raw).questions] == ["hidden"]
    frame = read_table(raw, answers={"hidden": "visible"}).frame.fillna("")
    assert frame.to_dict("list") == {"site": ["North", "North", ""], "y": [1, 5, 4]}
