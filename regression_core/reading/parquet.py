"""From a Parquet file, which states its own names and types, to a Grid."""

import numpy as np
import pyarrow as pa

from regression_core.errors import RegressionError
from regression_core.reading import limits
from regression_core.reading.cells import Cells
from regression_core.reading.grid import Grid

PARQUET = b"PAR1"


def read_parquet(raw: bytes) -> tuple[list[str], Grid]:
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(pa.BufferReader(raw))
        groups = [about.row_group(i) for i in range(about.num_row_groups)]
        # Each item of a list counts as a cell.
        items = sum(g.column(i).num_values for g in groups for i in range(g.num_columns))
        limits.require_shape(items // max(about.num_columns, 1), about.num_columns, len(raw))
        limits.require_unpacked(sum(group.total_byte_size for group in groups), len(raw))
        # As dictionaries, repeated texts can be measured before they are spelled out.
        file = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=range(about.num_columns))
        table = file.read()
        table.validate(full=True)
        limits.require_unpacked(sum(map(_spelled_out_size, table.columns)), len(raw))
        columns = [_plain(cells) for cells in table.columns]
        names = table.column_names
    except (RegressionError, MemoryError):
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise RegressionError("The Parquet file is damaged. Write it again.") from None
    rows = table.num_rows
    return names, Grid(columns, np.arange(1, rows + 1), np.full(rows, len(columns)))


def _spelled_out_size(cells: Cells) -> int:
    if not pa.types.is_dictionary(cells.type) or pa.types.is_primitive(cells.type.value_type):
        return int(cells.nbytes)
    lengths = (
        pa.compute.binary_length(part.dictionary).take(part.indices) for part in cells.chunks
    )
    return sum(part.sum().as_py() or 0 for part in lengths)


def _plain(cells: Cells) -> Cells:
    """As int64, float64, timestamps in UTC, or text."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _plain(cells.cast(kind.value_type))
    if pa.types.is_integer(kind) and kind != pa.uint64():
        return cells.cast(pa.int64())
    if pa.types.is_floating(kind) or pa.types.is_integer(kind):
        return cells.cast(pa.float64(), safe=False)
    if pa.types.is_decimal(kind):
        return cells.cast(pa.string()).cast(pa.float64())
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return cells.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_boolean(kind):
        return cells.cast(pa.string()).fill_null("")
    texts = ["" if cell is None else str(cell) for cell in cells.to_pylist()]
    return pa.chunked_array([texts], pa.string())
