"""Columns that are lined up with spaces, rewritten with one space between cells."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np


def single_spaced(text: bytes, sample: list[str]) -> bytes:
    cuts = _find_cuts(sample)
    if not cuts:
        return b"\n".join(map(_words, text.splitlines()))
    return "\n".join(_cut(line.decode(), cuts) for line in text.splitlines()).encode()


def _words(line: bytes) -> bytes:
    words = line.split()
    if line.count(b'"') % 2:
        # In prose above a table, a quotation may go on to the next line.
        words = [b'"%b"' % word.replace(b'"', b'""') for word in words]
    return b" ".join(words)


def _find_cuts(sample: list[str]) -> list[int]:
    """Where to cut the lines, if counting words would not do: a cell is blank or has spaces."""
    lines = [line.rstrip()[:2000] for line in sample if re.search(r"\S {2,}\S", line)]
    lines = [line for line in lines if re.search(r"\d", line)]
    if len(lines) < max(2, len(sample) / 2) or any("\t" in line or '"' in line for line in lines):
        return []
    width = max(map(len, lines))
    inked = np.array([list(line.ljust(width)) for line in lines]) != " "
    # A title or a note may run across the gutters.
    used = inked.sum(0) > len(lines) // 50
    ends = np.flatnonzero(used[:-1] & ~used[1:]) + 1
    starts = np.flatnonzero(~used[:-1] & used[1:]) + 1
    gutters = list(zip(ends, starts[starts > ends[0]] if len(ends) else [], strict=False))
    cuts = [_quietest(sample, int(end), int(start)) for end, start in gutters]
    words = Counter(len(line.split()) for line in lines)
    cells = [line[a:b].strip() for line in lines for a, b in pairwise([0, *cuts, width])]
    is_clean = not any(re.search(r"\d\s+[-.\d]|\S {2,}\S", cell) for cell in cells)
    return cuts if is_clean and set(words) != {len(cuts) + 1} else []


def _quietest(lines: list[str], start: int, stop: int) -> int:
    """The place in a gutter that fewest lines cross, so that a long name stays whole."""
    return min(
        range(start, stop), key=lambda at: sum(line[at : at + 1].strip() != "" for line in lines)
    )


def _cut(line: str, cuts: list[int]) -> str:
    if line.startswith("#") or any(re.fullmatch(r"\S\S\S", line[at - 1 : at + 2]) for at in cuts):
        return _words(line.encode()).decode()
    edges = [at + (line[at : at + 1] != " ") for at in cuts]
    cells = (line[a:b].strip().replace('"', '""') for a, b in pairwise([0, *edges, len(line)]))
    return " ".join(f'"{cell}"' for cell in cells)
