"""Which character parts the cells of a text file, and into how many."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable

from regression_core.reading.options import SEPARATORS
from regression_core.reading.shapes import DATE, NUMBER, WORD, kind_of

# No text holds it, so each line is one cell.
NO_SEPARATOR = "\x1f"

_TWO_FIGURES = r"\d\s+[-+]?\.?\d"
# What is left in a cell when its line was split at the wrong character.
_REMAINS = re.compile(rf'[;|\t]|^"|"$|\S,\S|{_TWO_FIGURES}')


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    """The cells of some lines, without padding, to judge a separator by."""
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def find_separator(lines: list[str], expected: Collection[str]) -> str:
    """The one that gives the most rows of equal width, with cells that look whole."""
    text = "".join(lines)
    tried = {mark: split(lines, mark) for mark in SEPARATORS.values() if mark in text}
    if "\t" in tried:
        # Tabs either part the cells by themselves, or pad them as spaces do.
        tried[" "], tabbed = split(lines, " "), _some(tried["\t"])
        crowded = sum(any(map(_has_several_figures, row[:12])) for row in tabbed)
        is_even = _is_even([row for row in tabbed if len(row) > 1])
        if is_even and crowded < len(tabbed) / 3:
            del tried[" "]
        elif not is_even and _is_even(tried[" "]):
            del tried["\t"]
    # Spaces are in any text, so they have to do clearly better.
    scores = {
        mark: _score(rows, mark) * (0.8 if mark == " " else 1) for mark, rows in tried.items()
    }
    best = max(scores, key=scores.__getitem__, default=NO_SEPARATOR)
    # A name that the caller expects is not cut at its spaces.
    is_whole = not tried or (best == " " and lines[0].strip() in expected)
    return NO_SEPARATOR if is_whole or _is_one_column(lines, tried[best], best) else best


def has_bare_commas(lines: list[str], separator: str) -> bool:
    return separator == "," and any("," in line and ", " not in line for line in lines)


def rejoined(row: list[str]) -> list[str]:
    """Among bare commas, one with a space after it is part of a cell: Paris, Texas; 12, Elm Road.

    Words after a row's last figure are a remark.
    """
    last = max((i for i, cell in enumerate(row) if not cell.startswith(" ")), default=0)
    cells = row[:1]
    for i, cell in enumerate(row[1:], 1):
        is_inside = re.match(r" +\S", cell) and (
            kind_of(cells[-1]) == WORD or (i < last and kind_of(cell) == WORD)
        )
        cells.append(f"{cells.pop()},{cell}" if is_inside else cell)
    return cells


def width_of(lines: list[str], separator: str) -> int:
    """The table's number of columns: with or without rejoining, as more of the lines agree."""
    readings = [split(lines, separator)]
    if has_bare_commas(lines, separator):
        readings.append(list(map(rejoined, csv.reader(lines))))
    return _usual_width(max(readings, key=lambda rows: [*map(len, rows)].count(_usual_width(rows))))


def _usual_width(rows: list[list[str]]) -> int:
    """The width that most rows have, where a row of figures counts for more than prose."""
    votes: Counter[int] = Counter()
    for row in _some(rows):
        if len(row) > 1:
            votes[len(row)] += round(10 + 100 * _share_of_values(row))
    return max(votes, key=votes.__getitem__, default=1)


def _some(rows: list[list[str]]) -> list[list[str]]:
    return rows[:: len(rows) // 20 + 1 | 1]


def _share_of_values(row: list[str]) -> float:
    return sum(kind_of(cell) >= NUMBER for cell in row[:12]) / max(1, len(row[:12]))


def _score(rows: list[list[str]], separator: str) -> float:
    width = _usual_width(rows)
    score = 0.0
    for row in _some(rows):
        if len(row) > 1:
            cells = row[:12]
            whole = sum(_is_whole(cell, separator) for cell in cells)
            score += (0.1 + whole / len(cells)) * (1 if len(row) == width else 0.5)
    return score


def _is_even(rows: list[list[str]]) -> bool:
    return len({len(row) for row in rows}) == 1 < len(rows)


def _has_several_figures(cell: str) -> bool:
    return kind_of(cell) == WORD and bool(re.search(_TWO_FIGURES, cell))


def _is_whole(cell: str, separator: str) -> bool:
    # A cell can hold the separator only inside quotes, which vouch for it.
    if separator in cell or kind_of(cell) != WORD:
        return True
    return not _REMAINS.search(cell) and not (separator == " " and cell.endswith(","))


def _is_one_column(lines: list[str], rows: list[list[str]], separator: str) -> bool:
    """Whether the separator is only part of some cells, as in 1,5 or New York."""
    width = _usual_width(rows)
    kinds = [kind_of(line) for line in lines[: len(rows)]]
    values = [place for place, kind in enumerate(kinds) if kind >= NUMBER]
    even = [row for row in rows if len(row) == width > 1]
    if len(lines) / 2 <= len(values) < len(lines):
        names = len(rows[max(values[0] - 1, 0)])
        is_named = names >= width and len(even) > max(1, 0.8 * len(values))
        # 2020 Jan 15 is three cells under three names, but a date and its time belong together.
        is_date = DATE in kinds and (names > width or ":" in lines[values[0]])
        return is_date or not is_named
    if separator == " " and not any(map(_share_of_values, even)):
        return len(even) < len(rows)
    return len(rows[0]) == 1 and len(even) < min(max(2, len(rows) / 5), 10)
