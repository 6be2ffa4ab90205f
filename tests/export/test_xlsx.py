import io
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from regression_core.export.xlsx import to_xlsx

NOON = datetime(2024, 2, 29, 12, 30, 5)
# What is written, and what a reader gets back.
CELLS = [
    *((same, same) for same in (1.5, -7, 0.1 + 0.2, 1e-300, True, False, None)),
    *((same, same) for same in ("=1+1", " a <b> & c ", "007", "two\nlines", "😀", "http://a.b")),
    *((same, same) for same in (NOON, time(7, 5, 3), timedelta(hours=30), datetime(1900, 2, 28))),
    (date(1900, 3, 1), datetime(1900, 3, 1)),
    (date(9999, 12, 31), datetime(9999, 12, 31)),
    (pd.Timestamp(NOON), NOON),
    (NOON.replace(tzinfo=timezone(timedelta(hours=5))), NOON),
    (date(1899, 12, 31), "1899-12-31"),
    (datetime(1066, 10, 14, 9), "1066-10-14 09:00:00"),
    (Decimal("1.25"), 1.25),
    (np.inf, "#DIV/0!"),
    *((gap, None) for gap in (np.nan, pd.NaT, "")),
]


def back(frame, **options):
    return list(openpyxl.load_workbook(io.BytesIO(to_xlsx(frame)), **options).active.values)


@pytest.mark.parametrize(("cell", "expected"), CELLS)
def test_a_column_of_one_kind_comes_back_with_its_gaps(cell, expected):
    frame = pd.DataFrame({"a": [None, cell], "b": [cell, cell], "row": [1, 2]})
    assert back(frame) == [("a", "b", "row"), (None, expected, 1), (expected, expected, 2)]


def test_a_column_of_every_kind_comes_back_in_order_over_several_blocks(monkeypatch):
    monkeypatch.setattr("regression_core.export.xlsx.CELLS_IN_A_BLOCK", 100)
    drawn = [CELLS[i] for i in np.random.default_rng(0).integers(len(CELLS), size=300)]
    frame = pd.DataFrame({"row": range(300), "cell": [cell for cell, _ in drawn]})
    assert back(frame, read_only=True)[1:] == [(i, own) for i, (_, own) in enumerate(drawn)]


def test_characters_that_xml_lacks_come_back():
    texts = ["a\x01b", "line\rend", "_x0041_", "_x0041\x01", "plain"]
    written = io.BytesIO(to_xlsx(pd.DataFrame({"a": texts})))
    sheet = CalamineWorkbook.from_filelike(written).get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python()[1:] == [[text] for text in texts]


def test_columns_of_arrow_and_nullable_types_come_back():
    frame = pd.DataFrame({"a": [NOON, None], "b": [True, None], "c": [3, None], "d": ["x", None]})
    frame = frame.assign(e=[NOON.date(), None], row=[1, 2])
    expected = [(NOON, True, 3, "x", datetime(2024, 2, 29), 1), (*[None] * 5, 2)]
    assert back(frame.convert_dtypes())[1:] == expected
    assert back(pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype))[1:] == expected
    assert back(frame.astype("category"))[1:] == expected


def test_a_day_is_shown_without_a_time():
    frame = pd.DataFrame({"when": pd.to_datetime([NOON, NOON.date()])})
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(frame))).active
    assert [c.number_format for c in sheet["A"][1:]] == ["yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd"]
