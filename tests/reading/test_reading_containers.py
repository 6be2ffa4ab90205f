"""Encodings, workbooks, Parquet, and the limits on them."""

import io
import sys
from datetime import date
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from books import workbook

from regression_core.errors import RegressionError
from regression_core.reading import MAX_BYTES, Style, limits, read_table
from regression_core.reading.options import Options
from regression_core.reading.read import open_table, table_of

TEXT = "Größe;Ort\n1,5;Köln\n2,25;Zürich\n"
FRAME = pd.DataFrame(
    {
        "x": [1.234, 2.345, 3.456],
        "n": [1, 2, 4],
        "day": pd.to_datetime(["2020-01-02", "2020-03-04", "2020-05-06"]),
        "code": ["007", "012", "020"],
    }
)


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_encoding_is_detected_and_kept_in_the_style(encoding):
    table = read_table(TEXT.encode(encoding))
    assert table.frame.to_dict("list") == {"Größe": [1.5, 2.25], "Ort": ["Köln", "Zürich"]}
    assert table.style == Style(";", ",", encoding)


def test_the_receipt_says_first_that_an_encoding_was_assumed():
    raw = TEXT.encode("cp1252")
    assert "assumed to be Western European" in read_table(raw).receipt.summary
    assert "assumed" not in read_table(raw, encoding="cp1252").receipt.summary


def test_another_encoding_can_be_chosen():
    raw = "город,y\nОмск,1\n".encode("cp1251")
    assert list(read_table(raw, encoding="cp1251").frame["город"]) == ["Омск"]
    with pytest.raises(RegressionError, match="utf-8"):
        read_table(raw, encoding="utf-8")


def test_a_path_and_a_file_give_what_bytes_give(tmp_path):
    path = tmp_path / "really text.xls"
    path.write_text(TEXT, "utf-8")
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            assert read_table(source).frame.equals(read_table(TEXT.encode()).frame)


@pytest.mark.parametrize("source", ["no such file.csv", ".", "a\0b", io.StringIO("x\n1"), 5, None])
def test_a_source_that_cannot_be_read_is_refused(source):
    with pytest.raises(RegressionError, match=r"cannot be read|binary"):
        read_table(source)


@pytest.mark.parametrize(
    "save",
    [
        lambda file: FRAME.to_excel(file, index=False, engine="openpyxl", startrow=2, startcol=1),
        lambda file: FRAME.to_excel(file, index=False, engine="odf"),
        FRAME.to_parquet,
    ],
    ids=["xlsx", "ods", "parquet"],
)
def test_stored_values_come_back(save):
    table = read_table(saved(save))
    pd.testing.assert_frame_equal(table.frame, FRAME)
    assert list(table.typed()["code"]) == list(FRAME["code"])


def test_an_old_workbook_is_read():
    book = xlwt.Workbook()
    sheet = book.add_sheet("old")
    for row, cell in enumerate(["x", 1.5, 2], 3):
        sheet.write(row, 1, cell)
    table = read_table(saved(book.save))
    assert (list(table.frame["x"]), list(table.lines)) == ([1.5, 2], [5, 6])


def test_a_stored_number_keeps_its_point_beside_typed_commas():
    raw = workbook(data=[["x", "y"], [1.234, "2,5"], [2.345, "3,5"]])
    assert read_table(raw).frame.to_dict("list") == {"x": [1.234, 2.345], "y": [2.5, 3.5]}


def test_a_workbook_opens_on_its_first_sheet_with_a_table():
    raw = workbook(
        empty=[],
        cover=[["Survey"], ["Read me first"], ["Year", 2020]],
        data=[["x", "y"], [1, 2], [3, 4]],
        more=[["z"], [5], [6]],
    )
    table = read_table(raw)
    assert (list(table.frame), table.sheets) == (["x", "y"], ("empty", "cover", "data", "more"))
    assert (
        list(read_table(raw, sheet="more").frame) == list(read_table(raw, sheet=4).frame) == ["z"]
    )
    with pytest.raises(RegressionError, match="cover, data"):
        read_table(raw, sheet="absent")


def test_parquet_types_become_numbers_dates_and_text():
    columns = {
        "small": pa.array([1, None], pa.int8()),
        "money": [Decimal("1.10"), Decimal("2.25")],
        "day": [date(2020, 1, 2), None],
        "zoned": pd.to_datetime(["2020-01-02 10:00+02:00"] * 2),
        "flag": [True, None],
        "kind": pa.array(["a", "b"]).dictionary_encode(),
    }
    frame = read_table(saved(lambda file: pq.write_table(pa.table(columns), file))).frame
    first = [1, 1.1, pd.Timestamp("2020-01-02"), pd.Timestamp("2020-01-02 08:00"), "true", "a"]
    assert list(frame.iloc[0]) == first
    assert list(frame.iloc[1].isna()) == [True, False, True, False, True, False]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(RegressionError, match="limit"):
        read_table(tmp_path / "huge.csv")


def test_what_a_file_unpacks_to_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    for raw in (
        workbook(data=[["x"]] + [[1]] * 5000),
        saved(pd.DataFrame({"x": ["a" * 1000] * 1000}).to_parquet),
    ):
        with pytest.raises(RegressionError, match="unpacked"):
            read_table(raw)


def test_a_sheet_with_a_far_cell_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(RegressionError, match="limit"):
        read_table(saved(book.save))


def test_other_binary_files_are_refused():
    with pytest.raises(RegressionError, match="not a workbook"):
        read_table(bytes(range(256)) * 9)


@pytest.mark.parametrize(("real", "typed"), [(2, 3), (9, 1), (1, 9)])
@pytest.mark.parametrize("day", [2, 20])
def test_real_dates_and_dates_typed_as_text_share_a_column(real, typed, day):
    rows = [[date(2020, 1, day), 1]] * real + [["13/02/2020", 2]] * typed
    raw = workbook(data=[["d", "v"], *rows])
    assert [question.key for question in read_table(raw).questions] == ["d:swap"] * (day <= 12)
    for answer, first in ("right", (1, day)), ("swapped", (day, 1) if day <= 12 else (1, day)):
        wanted = [pd.Timestamp(2020, *first)] * real + [pd.Timestamp(2020, 2, 13)] * typed
        assert list(read_table(raw, answers={"d:swap": answer}).frame["d"]) == wanted


def far_note():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["D1000000"] = 1, "note"
    return saved(book.save)


def parquet(**columns):
    return saved(lambda file: pq.write_table(pa.table(columns), file))


WIDE = (",".join(f"c{i}" for i in range(500)) + "\n" + ("1," * 499 + "1\n") * 300).encode()


@pytest.mark.parametrize(
    "make",
    [
        far_note,
        lambda: parquet(flag=pa.repeat(True, 24_000_000)),
        lambda: parquet(
            lists=pa.ListArray.from_arrays([0, 20_000_000], pa.repeat(True, 20_000_000))
        ),
        lambda: parquet(text=pa.DictionaryArray.from_arrays([0] * 1000, ["a" * 1_000_000])),
        lambda: WIDE + b"1\n" * 400_000,
        lambda: WIDE + b"\n" * 400_000,
    ],
    ids=["far note", "flags", "list", "repeated text", "one-cell rows", "empty rows"],
)
def test_a_small_file_that_would_take_gigabytes_is_refused(make):
    with pytest.raises(RegressionError, match="limit"):
        read_table(make())


def test_a_far_cell_is_found_before_its_sheet_is_loaded_and_spoils_no_other():
    book = openpyxl.Workbook()
    for row in (["x"], [1], [2]):
        book.active.append(row)
    book.active["Z900000"].number_format = "0.0"
    far = book.create_sheet("far")
    far["B2"], far["GR1000000"] = 1, "note"
    raw = saved(book.save)
    assert list(read_table(raw).frame["x"]) == [1, 2]
    with pytest.raises(RegressionError, match="999,999 rows of 199 columns"):
        read_table(raw, sheet="far")


def test_a_file_has_room_for_the_cells_that_it_spells_out(monkeypatch):
    monkeypatch.setattr(limits, "_FREE_SHARE", 0)
    assert read_table(WIDE).frame.shape == (300, 500)
    with pytest.raises(RegressionError, match="801 rows of 500 columns"):
        read_table(WIDE + b"1\n" * 500)


def test_the_cells_as_typed_are_no_copy_and_need_no_bytes():
    raw = b"x,y\n" + b"1.50,007\n2.25,012\n" * 50_000
    owners = sys.getrefcount(raw)
    table = table_of(open_table(raw, Options.checked()))
    before, typed = pa.total_allocated_bytes(), table.typed()
    assert pa.total_allocated_bytes() - before < len(raw) / 100
    assert typed.iloc[-1].tolist() == ["2.25", "012"]
    assert sys.getrefcount(raw) == owners


def test_a_lack_of_memory_is_not_called_damage(monkeypatch):
    def exhausted(*_):
        raise pa.ArrowMemoryError

    monkeypatch.setattr(pq.ParquetFile, "read", exhausted)
    with pytest.raises(RegressionError, match="does not fit in memory"):
        read_table(parquet(x=[1, 2]))
