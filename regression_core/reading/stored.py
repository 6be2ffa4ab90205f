"""From a format that states its own names and types to a Grid: Parquet, JSON, SPSS, Stata, SAS."""

import json
import pickle
import sys
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from importlib import import_module
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.phrases import joined
from regression_core.reading import limits
from regression_core.reading.cells import Cells, in_steps
from regression_core.reading.grid import Grid
from regression_core.reading.log import Log, quoted

_READSTAT = """
import io, pickle, sys, pyreadstat
read, raw = getattr(pyreadstat, sys.argv[1]), pickle.load(sys.stdin.buffer)
while True:
    options = pickle.load(sys.stdin.buffer)
    pickle.dump(read(io.BytesIO(raw), output_format="dict", **options), sys.stdout.buffer)
    sys.stdout.flush()
"""


def read(raw: bytes, kind: str, log: Log, types: Mapping[str, str]) -> tuple[list[str], Grid]:
    if kind in ("parquet", "json"):
        frame = _parquet(raw, log) if kind == "parquet" else _json(raw, log)
    else:
        frame = _labelled(raw, kind, log, types)
    columns, exact, rows = [], set(), len(frame)
    for place, (name, column) in enumerate(frame.items()):
        columns.append(_plain(column))
        if zone := getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None):
            log.note(str(name), f"times in {zone} were moved to UTC")
        if column.dtype == object and float in map(type, column.dropna().tolist()):
            exact.add(place)
    lines, widths = np.arange(1, rows + 1), np.full(rows, len(columns))
    return list(map(str, frame)), Grid(columns, lines, widths, exact=frozenset(exact))


def _parquet(raw: bytes, log: Log) -> pd.DataFrame:
    import pyarrow.parquet as pq

    import_module("pandas.core.arrays.arrow.extension_types")  # or periods come as mere counts
    about = pq.read_metadata(pa.BufferReader(raw))
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    # Each item of a list counts as a cell.
    items = sum(g.column(i).num_values for g in groups for i in range(g.num_columns))
    limits.require_shape(items // max(about.num_columns, 1), about.num_columns, len(raw))
    limits.require_unpacked(sum(group.total_byte_size for group in groups), len(raw))
    # As dictionaries, repeated texts can be measured before they are spelled out.
    table = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=range(about.num_columns)).read()
    table.validate(full=True)
    limits.require_unpacked(sum(map(_spelled_out_size, table.columns)), len(raw))
    frame: pd.DataFrame = table.to_pandas(types_mapper=pd.ArrowDtype)
    if any(frame.index.names) or frame.index.dtype.kind != "i":
        width, frame = frame.shape[1], frame.reset_index(allow_duplicates=True)
        log.decisions.append(f"The pandas index was read as {quoted(frame.columns[:-width])}.")
    elif table.num_columns > frame.shape[1]:
        log.left_out.append("The pandas index, which has no name and only numbers the rows.")
    return frame


def _spelled_out_size(cells: Cells) -> int:
    if not pa.types.is_dictionary(cells.type) or pa.types.is_primitive(cells.type.value_type):
        return int(cells.nbytes)
    lengths = (
        pa.compute.binary_length(part.dictionary).take(part.indices) for part in cells.chunks
    )
    return sum(part.sum().as_py() or 0 for part in lengths)


def _json(raw: bytes, log: Log) -> pd.DataFrame:
    """Lines of records, or a document's longest list of records, or its columns."""
    try:
        found = json.loads(raw)
    except json.JSONDecodeError as error:
        found = [json.loads(line) for line in in_steps(error.doc.split("\n")) if line.strip()]
    if not _are_records(found):
        parts = _flat(found if isinstance(found, dict) else dict(enumerate(found, 1)))
        if lists := {name: part for name, part in parts.items() if _are_records(part)}:
            name, found = max(lists.items(), key=lambda pair: len(pair[1]))
            log.decisions.append(f"The rows are the document's part {quoted([name])}.")
        elif isinstance(found, dict) and _are_columns(list(found.values())):
            limits.require_within(limits.MAX_COLUMNS, len(found), "columns")
            return pd.DataFrame(found, dtype=object)
        else:
            raise RegressionError("The JSON file holds no list of records. Save its table as CSV.")
    records = list(map(_flat, in_steps(found)))
    limits.require_shape(len(records), len(set().union(*records)), len(raw))
    return pd.DataFrame(records, dtype=object)


def _are_records(part: object) -> bool:
    return isinstance(part, list) and {type(item) for item in part} == {dict}


def _are_columns(parts: list[Any]) -> bool:
    """Lists of one length, or values under the same row numbers, as pandas writes them."""
    rows = [list(range(len(part))) if isinstance(part, list) else part for part in parts]
    return all(isinstance(r, list | dict) and list(r) == list(rows[0]) for r in rows)


def _flat(record: dict[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, held in record.items():
        key = f"{prefix}{name}"
        if isinstance(held, dict):
            flat |= _flat(held, f"{key}.")
        else:
            flat[key] = held
    return flat


def _labelled(raw: bytes, kind: str, log: Log, types: Mapping[str, str]) -> pd.DataFrame:
    """Labels stand in for codes if every code has one. A scale labelled at its ends stays."""
    with closing(_readstat(raw, kind)) as answers:
        _, about = next(answers)
        limits.require_shape(about.number_rows or 0, about.number_columns, len(raw))
        frame = pd.DataFrame(next(answers)[0])
    log.decisions.append("The values that the file declares missing are read as missing.")
    if meanings := [
        f"“{n}” is {quoted([m])}" for n, m in about.column_names_to_labels.items() if m
    ]:
        log.decisions.append(f"By the file's labels, {joined(meanings, 30)}.")
    for name, labels in about.variable_value_labels.items():
        named, wanted = frame[name].map(labels), types.get(name)
        if wanted == "text" or (not wanted and named.count() == frame[name].count()):
            codes = frame[name].astype("str").str.removesuffix(".0")
            frame[name] = named.astype(object).fillna(codes)
            log.note(name, "labels stand for the codes, which the type “number” brings back")
    return frame


def _readstat(raw: bytes, kind: str) -> Generator[Any, None, None]:
    """What the file says of itself, and then its cells.

    In a process of its own, since a damaged file can crash the library, and the app with it.
    """
    command = [sys.executable, "-P", "-c", _READSTAT, f"read_{kind}"]
    child: Any = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    with child, ThreadPoolExecutor(1) as listener:
        try:
            pickle.dump(raw, child.stdin)
            for is_about in True, False:
                pickle.dump({"metadataonly": is_about}, child.stdin)
                child.stdin.flush()
                answer = listener.submit(pickle.load, child.stdout)
                while wait([answer], timeout=0.1).not_done:
                    progress.tick()
                yield answer.result()
        finally:
            child.kill()


def _plain(column: pd.Series) -> Cells:
    """As int64, float64, timestamps in UTC, or text. Codes that a float would round are text."""
    with suppress(pa.ArrowException, OverflowError):
        cells = pa.chunked_array(pa.array(column, from_pandas=True))
        cells = cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells
        kind = cells.type
        if hasattr(kind, "freq"):
            return _plain(cells.to_pandas().dt.start_time)
        if pa.types.is_integer(kind) or pa.types.is_floating(kind):
            is_whole = pa.types.is_integer(kind) and not cells.null_count
            return cells.cast(pa.int64() if is_whole else pa.float64())
        if pa.types.is_decimal(kind) and kind.scale:
            return cells.cast(pa.string()).cast(pa.float64())
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            return cells.cast(pa.timestamp("us"), safe=False)
        if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_boolean(kind):
            return cells.cast(pa.string()).fill_null("")
    texts = column.astype(object).where(column.notna(), "")
    return pa.chunked_array([list(map(str, texts))], pa.string())
