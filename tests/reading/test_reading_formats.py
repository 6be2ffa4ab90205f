"""Packed files, JSON, the files of statistics programs, and the formats that are refused."""

import bz2
import gzip
import io
import json
import pickle
import struct
import time
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.reading import limits, read_table

CSV = b"x,y\n1,2.5\n2,4.5\n"
ROWS = {"x": [1, 2], "y": [2.5, 4.5]}
RECORDS = [{"x": 1, "y": 2.5}, {"x": 2, "y": 4.5}]


def saved(save, **options):
    save(file := io.BytesIO(), **options)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def cells(raw, **options):
    table = read_table(raw, **options)
    assert not table.questions
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "raw",
    [
        gzip.compress(CSV),
        gzip.compress(CSV[:9]) + gzip.compress(CSV[9:]),
        gzip.compress(json.dumps(RECORDS).encode()),
        zipped({"in/": "", "in/a.csv": CSV, "__MACOSX/in/._a.csv": "?", "README.txt": "a" * 99}),
        zipped({"a.txt": CSV}),
        zipped({"a.xlsx": saved(pd.DataFrame(ROWS).to_excel, index=False, engine="openpyxl")}),
        json.dumps(RECORDS, indent=2).encode(),
        json.dumps(RECORDS).encode("utf-8-sig"),
        json.dumps(RECORDS).encode("utf-16"),
        "\r\n".join([*map(json.dumps, RECORDS), ""]).encode(),
        json.dumps({"about": {"tags": ["a", "b", "c"]}, "result": {"rows": RECORDS}}).encode(),
        json.dumps([{"page": 1}, RECORDS]).encode(),
        json.dumps(ROWS).encode(),
        pd.DataFrame(ROWS).to_json().encode(),
    ],
    ids=lambda raw: "",
)
def test_the_same_table_in_other_wrappings(raw):
    assert cells(raw) == ROWS


def test_of_several_tables_in_an_archive_the_user_chooses():
    raw = zipped({"small.csv": CSV, "large.csv": b"z\n" + b"1\n" * 50})
    (question,) = read_table(raw).questions
    assert (question.column, question.choices) == (None, ("large.csv", "small.csv"))
    assert cells(raw, answers={"file": "small.csv"}) == ROWS


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.csv": content})])
def test_no_more_is_unpacked_than_the_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    assert len(read_table(pack(b"x\n" + b"1\n" * 4000)).frame) == 4000
    with pytest.raises(RegressionError, match="unpacked"):
        read_table(pack(b"x\n" + b"1\n" * 100_000))


def test_a_small_packed_file_of_very_many_cells_is_refused():
    with pytest.raises(RegressionError, match="cells, which is the limit"):
        read_table(gzip.compress(b"1\n" * 30_000_000, 1))


def test_json_keeps_nested_fields_gaps_and_long_codes():
    records = [
        {"id": 10**19 + 1, "at": {"lat": 1.125}, "mixed": 1.125, "day": "2020-01-02", "ok": True},
        {"id": 10**19 + 2, "at": {"lat": None}, "mixed": "980", "extra": 7},
    ]
    assert cells(json.dumps(records).encode()) == {
        "id": [str(10**19 + 1), str(10**19 + 2)],
        "at.lat": [1.125, None],
        "mixed": [1.125, 980],
        "day": [pd.Timestamp("2020-01-02"), None],
        "ok": ["true", None],
        "extra": [None, 7],
    }


def test_milliseconds_called_a_date_are_asked_about():
    raw = b'[{"date": 1710028800000}, {"date": 1710115200000}]'
    assert cells(raw, answers={"date:serial": "date"})["date"][0] == pd.Timestamp("2024-03-10")


def test_records_with_ever_new_names_are_refused():
    with pytest.raises(RegressionError, match="limit"):
        read_table(json.dumps([{str(n): 1} for n in range(6000)]).encode())


SURVEY = pd.DataFrame(
    {
        "sex": [1.0, 2, 2, 9],
        "trust": [0.0, 4, 10, 99],
        "day": pd.to_datetime(["2020-01-02"] * 4).date,
        "town": ["Köln", "Oslo", "", "Oslo"],
    }
)
LABELS = {"sex": {1: "male", 2: "female", 9: "refused"}, "trust": {0: "none", 10: "full"}}


@pytest.mark.parametrize("compress", [False, True])
def test_spss_gives_its_labels_and_missing_values(tmp_path, compress):
    pyreadstat.write_sav(
        SURVEY,
        path := tmp_path / "survey",
        column_labels={"trust": "Trust in others"},
        variable_value_labels=LABELS,
        missing_ranges={"sex": [9], "trust": [{"lo": 90, "hi": 99}]},
        compress=compress,
    )
    assert cells(path) == {
        "sex": ["male", "female", "female", None],
        "trust": [0, 4, 10, None],
        "day": [pd.Timestamp("2020-01-02")] * 4,
        "town": ["Köln", "Oslo", None, "Oslo"],
    }
    assert "“trust” is “Trust in others”" in str(read_table(path).receipt)
    retyped = cells(path, types={"sex": "number", "trust": "text"})
    assert (retyped["sex"], retyped["trust"]) == ([1, 2, 2, None], ["none", "4", "full", None])


def test_a_file_that_crashes_the_library_is_only_refused(tmp_path):
    pyreadstat.write_sav(SURVEY, path := tmp_path / "survey", variable_value_labels=LABELS)
    raw = bytearray(path.read_bytes())
    raw[180] = 255  # the first column's width
    with pytest.raises(RegressionError, match="damaged"):
        read_table(raw)


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_gives_its_labels_and_missing_values(version):
    rows = pd.DataFrame({"sex": pd.Categorical(["f", "m", None]), "v": [1.5, np.nan, 2]})
    raw = saved(rows.to_stata, write_index=False, version=version)
    assert cells(raw) == {"sex": ["f", "m", None], "v": [1.5, None, 2]}


def sas7bdat(rows):
    """No library here writes one. Its columns: a labelled number, a date and eight letters."""

    def block(size, *fields):
        content = bytearray(size)
        for place, layout, *values in fields:
            struct.pack_into(f"<{layout}", content, place, *values)
        return content

    def part(signature, size, *fields):
        return block(size, (0, "iH", signature, size - 12), *fields)

    def style(form=(0, 0), label=(0, 0)):
        return part(-1026, 52, (36, "2H", *form), (42, "2H", *label))

    parts = [
        block(480, (0, "4s", b"\xf7" * 4), (20, "2I", 24, len(rows)), (36, "I", 3)),
        block(12, (0, "4sI", b"\xf6" * 4, 3)),
        part(-3, 72, (32, "28s", b"doseday townDATEDose in mg")),
        part(-1, 44, (12, "12H", 0, 28, 4, 0, 0, 32, 3, 0, 0, 36, 4, 0)),
        part(-4, 56, *((12 + 12 * i, "2IHB", 8 * i, 8, 4, 1 + i // 2) for i in range(3))),
        *(style(label=(44, 10)), style(form=(40, 4)), style()),
    ]
    pointers = [(24 + 12 * i, "2I", 512 * (i + 1), len(own)) for i, own in enumerate(parts)]
    placed = [(512 * (i + 1), f"{len(own)}s", own) for i, own in enumerate(parts)]
    magic = bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
    header = block(
        1024,
        (12, "28s", magic + b'"\0\0"\0\1\0001'),
        (70, "B", 20),  # UTF-8
        (84, "8s", b"SAS FILE"),
        (196, "3I8x8s", 1024, 8192, 2, b"9.0401M0"),
    )
    data = [(24 + 24 * i, "2d8s", *row) for i, row in enumerate(rows)]
    about = block(8192, (16, "3H", 0, len(parts), len(parts)), *pointers, *placed)
    return bytes(header + about + block(8192, (16, "2H", 256, len(rows)), *data))


def test_a_sas_data_set_is_read_as_pandas_reads_it():
    raw = sas7bdat([(1.5, 21916, "Köln   ".encode()), (np.nan, -1, b"Oslo    ")])
    days = [pd.Timestamp("2020-01-02"), pd.Timestamp("1959-12-31")]
    assert cells(raw) == {"dose": [1.5, None], "day": days, "town": ["Köln", "Oslo"]}
    theirs = pd.read_sas(io.BytesIO(raw), format="sas7bdat", encoding="utf-8")
    pd.testing.assert_frame_equal(read_table(raw).frame, theirs, check_dtype=False)
    assert "“dose” is “Dose in mg”" in str(read_table(raw).receipt)


def test_a_stop_does_not_wait_for_the_library(tmp_path, monkeypatch):
    pyreadstat.write_sav(SURVEY, path := tmp_path / "survey")
    monkeypatch.setattr("regression_core.reading.stored._READSTAT", "import time; time.sleep(60)")
    began = time.monotonic()

    def stop(_done):
        if time.monotonic() > began + 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.watching(stop):
        read_table(path)
    assert time.monotonic() < began + 30


@pytest.mark.parametrize("version", [5, 8])
def test_a_sas_transport_file(tmp_path, version):
    rows = pd.DataFrame({"x": [1.5, np.nan], "town": ["Oslo", "Rome"]})
    pyreadstat.write_xport(rows, tmp_path / "rows", file_format_version=version)
    assert cells(tmp_path / "rows") == {"x": [1.5, None], "town": ["Oslo", "Rome"]}


@pytest.mark.parametrize(
    ("index", "first", "told"),
    [
        (pd.Index([7, 3]), {}, "only numbers the rows"),
        (pd.RangeIndex(2000, 2002, name="year"), {"year": [2000, 2001]}, "read as “year”"),
        (pd.Index(["a", "b"]), {"index": ["a", "b"]}, "read as “index”"),
        (
            pd.period_range("2020-01", periods=2, freq="M", name="m"),
            {"m": list(pd.to_datetime(["2020-01", "2020-02"]))},
            "read as “m”",
        ),
        (
            pd.date_range("2020-01-02 10:00", periods=2, tz="Europe/Berlin", name="at"),
            {"at": list(pd.date_range("2020-01-02 09:00", periods=2))},
            "times in Europe/Berlin were moved to UTC",
        ),
    ],
)
def test_a_pandas_index_in_parquet_is_accounted_for(index, first, told):
    raw = pd.DataFrame(ROWS, index).to_parquet()
    assert cells(raw) == first | ROWS
    assert told in str(read_table(raw).receipt)


def test_stored_durations_are_minutes_and_long_codes_stay_apart():
    codes = pd.array([2**60, 2**60 + 1, None])
    raw = pd.DataFrame({"t": pd.to_timedelta(["9h", "20h", None]), "id": codes}).to_parquet()
    assert cells(raw) == {"t": [540, 1200, None], "id": [str(2**60), str(2**60 + 1), None]}


@pytest.mark.parametrize(
    ("raw", "name"),
    [
        (saved(pd.DataFrame(ROWS).to_feather), "Feather"),
        (saved(np.save, arr=np.ones(3)), "NumPy"),
        (pickle.dumps(pd.DataFrame(ROWS), 4), "Pickle"),
        (bz2.compress(CSV * 99), "bzip2"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data"),
        (b"SQLite format 3\0\x10\0\1\1" + bytes(80), "SQLite"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Portable Network Graphics"),
        (b"%PDF-1.7\n", "PDF"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (gzip.compress(CSV)[:-9], "gzip file: it is damaged"),
        (zipped({"a.csv": CSV})[:-30], "zip archive: it is damaged"),
        (zipped({"in/": ""}), "no file"),
        (gzip.compress(b""), "empty"),
        (b'[{"x": 1}, {"x": ', "JSON file: it is damaged"),
        (b"[[1, 2], [3]]", "no list of records"),
        (b"$FL2@(#) and no more", "SPSS file: it is damaged"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_what_cannot_be_read_is_refused_by_its_name(raw, name):
    with pytest.raises(RegressionError, match=name):
        read_table(raw)


@pytest.mark.parametrize("name", ["BMI", "ID3", "MZ", "PAR1", "RIFF", "ORC", "[t]"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_name_that_begins_like_a_format_is_a_name(name, encoding):
    assert cells(f"{name},y\n1,2\n3,4\n".encode(encoding)) == {name: [1, 3], "y": [2, 4]}
