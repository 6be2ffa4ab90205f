"""Formats that state their own names and types, and so have no layout to find."""

from regression_core.reading.grid import Grid
from regression_core.reading.log import Log
from regression_core.reading.parquet import PARQUET, read_parquet


def unpacked(raw: bytes, log: Log) -> bytes:
    """The file itself, out of any packing."""
    return raw


def read_typed(raw: bytes, log: Log) -> tuple[str, list[str], Grid] | None:
    """What the format is called, the names and the rows. None for text or a workbook."""
    if raw.startswith(PARQUET) and b"\0" in raw:
        return "a Parquet file", *read_parquet(raw)
    return None
