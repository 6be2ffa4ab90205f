"""From the bytes of a text file to a Grid."""

import codecs
import csv
import io
import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import median_low
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.reading.aligned import single_spaced
from regression_core.reading.cells import Places, in_steps
from regression_core.reading.grid import Grid
from regression_core.reading.limits import require_shape, require_within
from regression_core.reading.separator import find_separator, has_bare_commas, rejoined, width_of

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_detect = partial(chardet.detect, no_match_encoding=None, include_encodings=ENCODINGS)

_BLOCK = 2**21
_MOST_EMPTY_LINES = 1_000_000
csv.field_size_limit(max(csv.field_size_limit(), _BLOCK))
_DECLARED = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_ONE_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"\n?')
# A row may start with a spreadsheet error such as #N/A.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")
_MARKUP = re.compile(rb"(?is)\s*(<[?!]|<(html|table)\b|<[a-z].*(</|/>))")


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it came in."""
    # One odd byte anywhere matters. Where there is none, the start tells as much as the whole.
    is_ascii = raw.isascii()
    encoding = encoding or _detect(raw, max_bytes=2**16 if is_ascii else len(raw))["encoding"]
    if encoding is None:
        raise RegressionError(
            "The file is not a workbook, or text in UTF-8, UTF-16 or Windows-1252. "
            "Choose its encoding, or save it as CSV or .xlsx."
        )
    try:
        if encoding != "ascii" or not is_ascii:
            raw = raw.decode(encoding).encode()
    except UnicodeError:
        raise RegressionError(f"The file is not {encoding} text. Choose its encoding.") from None
    name = codecs.lookup(encoding).name
    return raw.removeprefix(codecs.BOM_UTF8), "utf-8" if name == "ascii" else name


def split_text(text: bytes, separator: str | None, expected: Collection[str]) -> Grid:
    if _MARKUP.match(text[:2000]):
        raise RegressionError("The file holds HTML or XML. Save its table as CSV or .xlsx.")
    if declared := _DECLARED.match(text):
        separator = separator or declared[1].decode()
        text = b"#sep=" + declared[1] + text[declared.end() :]
    line_ends = _line_ends(text)
    try:
        lines = _first_lines(text)
        if _is_wrapped(lines):
            text = b"\n".join(line[1:-1].replace(b'""', b'"') for line in text.splitlines())
            lines, line_ends = _first_lines(text), _line_ends(text)
        separator = separator or find_separator(lines, expected)
        if (regular := _regular(text, lines, separator)) is not text:
            text, lines, line_ends = regular, _first_lines(regular), _line_ends(regular)
        width = width_of(lines, separator)
        require_shape(line_ends, width, len(text))
        with progress.part(0.8):
            grid = _split_rows(text, separator, width, has_bare_commas(lines, separator))
        grid = replace(grid, separator=separator, has_quotes=b'"' in text)
        grid = _with_true_lines(grid, text, line_ends)
        # Empty lines at the end are no rows, unless one empty cell is all that a row needs.
        tail = text[-4096:]
        empty = tail[len(tail.rstrip(b" \r\n")) :].splitlines()[1:]
        return grid.take(slice(0, -len(empty))) if empty and width > 1 else grid
    except MemoryError:
        raise
    except (csv.Error, pa.ArrowException):
        raise RegressionError(
            "A line or a quoted cell of the file is too long to be part of a table. "
            "Look for a quotation mark that is never closed."
        ) from None


def _is_wrapped(lines: list[str]) -> bool:
    """Whether a spreadsheet held each row in one cell, and so saved it in quotes."""
    if not lines or not all(_ONE_QUOTED_CELL.fullmatch(line) for line in lines):
        return False
    return any(re.search(rf"{mark}\S", lines[0]) and mark in lines[-1] for mark in ",;\t")


def _regular(text: bytes, lines: list[str], separator: str) -> bytes:
    """Without the padding that Arrow would take for cells, or that hides a quote from it."""
    if separator == " ":
        return single_spaced(text, lines)
    text = _with_dittos_quoted(text, lines, separator)
    if not any(f'{separator} "' in line for line in lines):
        return text
    mark = re.escape(separator.encode())
    return re.sub(rb'(?<=%b) +(?="[^"\r\n]+" *(?:%b|\r|\n|\Z))' % (mark, mark), b"", text)


def _with_dittos_quoted(text: bytes, sample: list[str], separator: str) -> bytes:
    """A quotation mark that is a whole cell, in a line that has all its cells, opens no quote."""
    mark = separator.encode()
    cells = (cell for line in sample if '"' in line for cell in line.split(separator))
    if '"' not in map(str.strip, cells):
        return text
    lone = re.compile(rb'(?<![^%b]) *" *(?![^%b\r\n])' % (re.escape(mark), re.escape(mark)))
    marks = median_low(line.count(separator) for line in sample)
    lines = text.splitlines(keepends=True)
    for place, line in enumerate(in_steps(lines)):
        mended, count = lone.subn(b'""""', line)
        spare = re.sub(rb'"[^"]*"', b"", mended).count(mark) - marks
        if count and (spare == 0 or (spare > 0 and count % 2)):
            lines[place] = line = mended
        if line.count(b'"') % 2:
            return text
    return b"".join(lines)


def _first_lines(text: bytes) -> list[str]:
    """Enough to get past a long preamble, without blank lines and, if others remain, comments."""
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", "ignore")
    # However long the first lines are, a few are needed.
    lines = [line for line in [*islice(file, 5), *file.readlines(2**19)[:2000]] if line.strip()]
    return ([line for line in lines if not _COMMENT.match(line)] or lines)[:300]


def _line_ends(text: bytes) -> int:
    """Lines that outnumber the bytes in cells are empty, and cost far more memory than room."""
    count = max(_count(text, b"\n"), _count(text, b"\r"))
    spare, blocks = count, (text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK))
    while spare > _MOST_EMPTY_LINES and (block := next(blocks, None)):
        spare -= len(block.translate(None, b'\n\r\t ,;|"'))
    require_within(_MOST_EMPTY_LINES, spare, "empty lines")
    return count


def _count(text: bytes, byte: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    steps = range(0, len(codes) if byte in text else 0, 2**18)
    return sum(int(np.count_nonzero(codes[at : at + 2**18] == ord(byte))) for at in steps)


def _split_rows(text: bytes, separator: str, width: int, may_rejoin: bool) -> Grid:
    """Every row, numbered from 1."""
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number] = row.text
        return "skip"

    try:
        even = _parse(text, separator, width, None)
    except pa.ArrowInvalid:
        even = _parse(text, separator, width, set_aside)
    numbers = np.arange(1, len(even) + len(uneven) + 1)
    if not uneven:
        return Grid(even.columns, numbers, np.broadcast_to(np.int64(width), len(numbers)))
    rows = [next(csv.reader([row], delimiter=separator)) for row in in_steps([*uneven.values()])]
    places, mended = np.fromiter(uneven, np.int64) - 1, []
    for i, row in enumerate(rows if may_rejoin else ()):
        if len(row) > len(whole := rejoined(row)) >= width:
            rows[i] = whole
            mended.append(places[i])
    others = Grid.of(rows, places + 1, width)
    widths, is_uneven = np.full(len(numbers), width), np.zeros(len(numbers), bool)
    widths[places], is_uneven[places] = others.widths, True
    both = pa.concat_tables([even, pa.table(others.columns, even.column_names)])
    order = np.where(is_uneven, len(even) + np.cumsum(is_uneven), np.cumsum(~is_uneven)) - 1
    return Grid(both.take(order).columns, numbers, widths, others.overflow, rejoined=mended)


def _parse(text: bytes, separator: str, width: int, on_uneven_row: Any) -> Any:
    return pyarrow.csv.read_csv(
        pa.BufferReader(text or b"\n"),
        pyarrow.csv.ReadOptions(
            column_names=[str(place) for place in range(width)],
            block_size=_BLOCK,
            # Arrow knows the number of an uneven row only when it reads with one thread.
            use_threads=on_uneven_row is None and len(text) > _BLOCK,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in text,
            ignore_empty_lines=False,
            invalid_row_handler=on_uneven_row,
        ),
        pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
    )


def _with_true_lines(grid: Grid, text: bytes, line_ends: int) -> Grid:
    """Rows renumbered by the file's lines, where quoted cells hold line breaks."""
    if not grid.has_quotes or len(grid) >= line_ends + (not text.endswith((b"\n", b"\r"))):
        return grid
    breaks = sum(np.asarray(pc.count_substring_regex(cells, "\r\n?|\n")) for cells in grid.columns)
    breaks = np.array(breaks, dtype=np.int64)
    for row, cells in grid.overflow.items():
        breaks[row - 1] += len(re.findall("\r\n?|\n", " ".join(cells)))
    lines = grid.lines + np.cumsum(breaks) - breaks
    _require_closed_quotes(text, lines[breaks > 0], breaks[breaks > 0], grid.separator or ",")
    overflow = {int(lines[row - 1]): cells for row, cells in grid.overflow.items()}
    return replace(grid, lines=lines, overflow=overflow)


def _require_closed_quotes(text: bytes, starts: Places, breaks: Places, separator: str) -> None:
    """A stray quotation mark would swallow the rows below it."""
    lines = text.splitlines(keepends=True)
    for start, count in in_steps(np.column_stack([starts, breaks]).tolist()):
        parts = [line.decode() for line in lines[start - 1 : start + count]]
        try:
            cells = next(csv.reader(["".join(parts).rstrip()], delimiter=separator, strict=True))
        except csv.Error:
            cells = []
        is_rows = all(part.count(separator) == len(cells) - 1 for part in parts)
        if not cells or (is_rows and re.search(rf'".*{re.escape(separator)}\d', parts[0])):
            raise RegressionError(
                f"A quotation mark on line {start} is never closed, so the lines below it run "
                "into one cell. Close it or remove it."
            )
