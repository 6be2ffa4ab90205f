"""Columns that are lined up with spaces, rewritten with one space between cells."""

import re
from itertools import compress, pairwise

import numpy as np

from regression_core.reading.cells import in_steps


def single_spaced(text: bytes, sample: list[str]) -> bytes:
    cuts, lines = _find_cuts(sample), in_steps(text.splitlines())
    # A comment, or a line with a word that runs across a cut, is no row.
    is_prose = re.compile("|".join(["#", *(rf".{{{at - 1}}}\S\S\S" for at in cuts)])).match
    return b"\n".join(
        _cut(own, cuts) if cuts and not is_prose(own := line.decode()) else _words(line)
        for line in lines
    )


def _words(line: bytes) -> bytes:
    words = line.split()
    if line.count(b'"') % 2:
        # In prose above a table, a quotation may go on to the next line.
        words = [b'"%b"' % word.replace(b'"', b'""') for word in words]
    return b" ".join(words)


def _find_cuts(sample: list[str]) -> list[int]:
    """Where to cut the lines, if counting words would not do: a cell is blank or has spaces."""
    is_row = [bool(re.search(r"\d", line) and re.search(r"\S  +\S", line)) for line in sample]
    rows = [line.rstrip()[:2000] for line in compress(sample, is_row)]
    if len(rows) < max(2, len(sample) / 2) or re.search('["\t]', "".join(rows)):
        return []
    width = max(map(len, rows))
    inked = np.array([list(row.ljust(width)) for row in rows]) != " "
    # A title or a note may run across the gutters.
    used = np.flatnonzero(inked.sum(0) > len(rows) // 50).tolist()
    cuts = [
        _quietest(sample, left + 1, right) for left, right in pairwise(used) if right > left + 1
    ]
    cells = (row[a:b].strip() for row in rows for a, b in pairwise([0, *cuts, width]))
    if any(re.search(r"\d\s+[-.\d]|\S  +\S", cell) for cell in cells):
        return []
    header = sample[max(is_row.index(True) - 1, 0)]
    is_even = all(len(row.split()) == len(cuts) + 1 for row in rows)
    return [] if is_even and len(header.split()) <= len(cuts) + 1 else cuts


def _quietest(lines: list[str], start: int, stop: int) -> int:
    """The place in a gutter that fewest lines cross, so that a long name stays whole."""
    return min(
        range(start, stop), key=lambda at: sum(line[at : at + 1].strip() != "" for line in lines)
    )


def _cut(line: str, cuts: list[int]) -> bytes:
    edges = [at + (line[at : at + 1] != " ") for at in cuts]
    cells = [line[a:b].strip() for a, b in pairwise([0, *edges, len(line)])]
    return b'"%b"' % "\n".join(cells).replace('"', '""').replace("\n", '" "').encode()
