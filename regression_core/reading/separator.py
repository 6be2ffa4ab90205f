"""Which character parts the cells of a text file, and into how many."""

import csv
import re
from collections import Counter
from collections.abc import Iterable

from regression_core.reading.cells import NUMBER, WORD, kind_of
from regression_core.reading.options import SEPARATORS

# No text holds it, so each line is one cell.
NO_SEPARATOR = "\x1f"

# What is left in a cell when its line was split at the wrong character.
_REMAINS = re.compile(r'[;|\t]|^"|"$|\S,\S|\d\s+[-+]?\.?\d\S*(\s|$)')


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    return list(csv.reader(lines, delimiter=separator))


def find_separator(lines: list[str]) -> str:
    """The one that gives the most rows of equal width, with cells that look whole."""
    text = "".join(lines)
    tried = {mark: split(lines, mark) for mark in SEPARATORS.values() if mark in text}
    if "\t" in tried:
        tried[" "] = split(lines, " ")
    # Spaces are in any text, so they have to do clearly better.
    scores = {mark: _score(rows) * (0.8 if mark == " " else 1) for mark, rows in tried.items()}
    best = max(scores, key=scores.__getitem__, default=NO_SEPARATOR)
    return NO_SEPARATOR if not tried or _is_one_column(tried[best], best) else best


def usual_width(rows: list[list[str]], separator: str) -> int:
    """The width that most rows have, where a row with figures counts for more than prose."""
    votes: Counter[int] = Counter()
    for row in _some(rows):
        if len(row) > 1 or separator == NO_SEPARATOR:
            votes[len(row)] += 1 + 10 * _share_of_values(row)  # type: ignore[assignment]
    return max(1, max(votes, key=votes.__getitem__, default=1))


def _some(rows: list[list[str]]) -> list[list[str]]:
    return rows[:: len(rows) // 30 + 1]


def _share_of_values(row: list[str]) -> float:
    return sum(kind_of(cell) >= NUMBER for cell in row[:12]) / max(1, len(row[:12]))


def _score(rows: list[list[str]]) -> float:
    width = usual_width(rows, "")
    score = 0.0
    for row in _some(rows):
        if len(row) > 1:
            cells = [cell.strip(" ").strip('"') if cell[:2] == ' "' else cell for cell in row[:12]]
            whole = sum(kind_of(cell) != WORD or not _REMAINS.search(cell) for cell in cells)
            score += (0.1 + whole / len(cells)) * (1 if len(row) == width else 0.5)
    return score


def _is_one_column(rows: list[list[str]], separator: str) -> bool:
    """Whether the separator is only part of some cells, as in 1,5 or New York."""
    rows = [row for row in rows if row]
    width = usual_width(rows, separator)
    values = [kind_of(separator.join(row)) >= NUMBER for row in rows]
    if sum(values) >= len(rows) / 2 and not all(values):
        return len(rows[max(values.index(True) - 1, 0)]) < max(width, 2) or width == 1
    split_rows = [row for row in rows if len(row) == width > 1]
    if separator == " " and not any(map(_share_of_values, split_rows)):
        return len(split_rows) < len(rows)
    return len(rows[0]) == 1 and len(split_rows) < min(max(2, len(rows) / 5), 10)
