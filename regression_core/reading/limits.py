"""How much a file may hold."""

from gzip import GzipFile
from typing import IO

from regression_core.errors import RegressionError
from regression_core.phrases import counted

MAX_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**31
MAX_COLUMNS = 5_000
MAX_CELLS = 250_000_000
# Each cell of a workbook passes through Python, which takes far more memory.
MAX_SHEET_CELLS = 30_000_000
# Gaps and repeats cost memory but no room in a file. Any file may have this share of a limit,
# which takes about a gigabyte to read, and more only in step with its own size.
_FREE_SHARE = 0.1
_UNPACKED_PER_BYTE = 50


def require_within(limit: int, found: int, what: str) -> None:
    if found > limit:
        raise RegressionError(
            f"The file has more than {limit:,} {what}, which is the limit. "
            "Save only the rows and columns that you need."
        )


def require_unpacked(unpacked: int, size: int) -> None:
    limit = _for_size(MAX_UNPACKED_BYTES, size * _UNPACKED_PER_BYTE)
    require_within(limit, unpacked, "bytes when unpacked")


def read_unpacked(file: IO[bytes] | GzipFile, size: int) -> bytes:
    """No more is unpacked than the limit, whatever the packing says that it holds."""
    limit = min(MAX_BYTES, _for_size(MAX_UNPACKED_BYTES, size * _UNPACKED_PER_BYTE))
    content = file.read(limit + 1)
    require_within(limit, len(content), "bytes when unpacked")
    require_within(_for_size(MAX_CELLS, size), sum(map(content.count, b"\n,;\t")), "cells")
    if not content:
        raise RegressionError("The packed file is empty. Give a table with at least one row.")
    return content


def require_shape(rows: int, columns: int, size: int, most_cells: int = MAX_CELLS) -> None:
    """`size` is the file's, in bytes. A row's own bookkeeping takes as much as a cell."""
    require_within(MAX_COLUMNS, columns, "columns")
    most_rows = _for_size(most_cells, size) // (columns + 1)
    if rows > most_rows:
        raise RegressionError(
            f"The table spans {counted(rows, 'row')} of {counted(columns, 'column')}, empty cells "
            f"included, and the limit for this file is {most_rows:,} such rows. Clear any cells "
            "far from the table, or save only the rows and columns that you need."
        )


def _for_size(limit: int, earned: int) -> int:
    return min(limit, int(limit * _FREE_SHARE) + earned)
