"""How much a file may hold."""

from regression_core.errors import RegressionError

MAX_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**31
MAX_COLUMNS = 5_000
MAX_CELLS = 250_000_000
# Each cell of a workbook passes through Python, which takes far more memory.
MAX_SHEET_CELLS = 30_000_000


def require_within(limit: int, found: int, what: str) -> None:
    if found > limit:
        raise RegressionError(
            f"The file has more than {limit:,} {what}, which is the limit. "
            "Save only the rows and columns that you need."
        )


def require_shape(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    require_within(MAX_COLUMNS, columns, "columns")
    require_within(most_cells, rows * columns, "cells")
