"""Rows that sum up other rows. A label only raises the suspicion: the figures decide."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress, product
from typing import Any

import numpy as np
import pyarrow as pa

from regression_core.phrases import joined
from regression_core.reading.cells import TOTAL, Places, Values, matching
from regression_core.reading.column import Column
from regression_core.reading.columns import read_columns
from regression_core.reading.grid import Grid
from regression_core.reading.labels import DITTO
from regression_core.reading.log import Log, quoted
from regression_core.reading.options import Options

_MEAN = "average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde"
_ALL = "all|alle|overall|combined"
_STATISTICS: dict[Callable[[Values], Any], str] = {
    np.sum: f"{TOTAL}|{_ALL}",
    np.mean: f"{_MEAN}|media|{_ALL}",
    np.median: "median",
    partial(np.std, ddof=1): "sd|std|stdev|stddev|dev|deviation",
    partial(np.var, ddof=1): "var|variance",
    lambda values: values.std(ddof=1) / len(values) ** 0.5: "se|sem|err|error",
    np.min: "min|minimum|lowest",
    np.max: "max|maximum|highest",
    len: "n|count",
    np.ptp: "range|mode|cv|iqr",
}
_SUSPECT = rf"(?i)(?:.{{0,40}}[\s(])?(?:{'|'.join(_STATISTICS.values())})(?:[\s.:(].{{0,40}})?"
# The other words are also people, regions and answers.
_TELLING = re.compile(rf"(?i)\b(?:{TOTAL}|{_MEAN}|median|variance|deviation|stdev)\b")
_FOOT, _MOST_SUSPECTS, _MOST_COLUMNS, _MOST_IN_RUNS = 12, 500, 20, 2000


def read_without_summaries(
    names: list[str], rows: Grid, options: Options, log: Log
) -> tuple[Grid, list[Column]]:
    """A row that was chosen as the first or the last stays. What may be chance is asked."""
    columns = guessed = read_columns(names, rows, options)
    chosen = {rows.place_of(line) for line in (options.first_row, options.last_row) if line}
    labels = {row: label for row, label in _suspects(rows).items() if row not in chosen}
    # A sum is a sum, whichever way a question about its figures is answered.
    if labels and (guesses := {q.key: q.choices[0] for c in columns for q in c.log.questions}):
        guessing = replace(options, answers={**guesses, **options.answers})
        guessed = read_columns(names, rows, guessing)
    figures = [c.values for c in guessed if c.values.dtype.kind in "if"][:_MOST_COLUMNS]
    with np.errstate(all="ignore"):
        sure, doubtful = _labelled(figures, labels, len(rows))
        doubtful += [] if len(rows) - 1 in sure else _unlabelled(figures, rows)
        doubtful += _closing(figures) if columns[0].values.dtype.kind == "O" else []
    doubtful = sorted({*doubtful} - {*sure, *chosen})
    if doubtful:
        lines = f"line{'s' * (len(doubtful) > 1)} {joined(map(str, rows.lines[doubtful]), 5)}"
        text = f"{quoted(map(rows.text, doubtful), 2)} may sum up other rows. Is that so?"
        outcomes = {"total": f"leave out {lines}", "data": f"keep {lines}"}
        sure += doubtful * (log.ask("last-row", None, text, outcomes) == "total")
    if not sure:
        return rows, columns
    log.leave_out_rows("Summary rows", rows, np.sort(sure))
    rows = rows.take(np.delete(np.arange(len(rows)), sure))
    return rows, read_columns(names, rows, options)


def _suspects(rows: Grid) -> dict[int, str]:
    """By place, the labels that name a statistic. Subtotals show at the head or the foot too."""
    found: dict[int, str] = {}
    for cells in (cells for cells in rows.columns[2::-1] if cells.type == pa.string()):
        if matching(cells[:2].to_pylist() + cells[-_FOOT:].to_pylist(), _SUSPECT).any():
            is_dittoed = np.append(matching(cells[1:], DITTO), False)
            places = np.flatnonzero(matching(cells, _SUSPECT) & ~is_dittoed)[-_MOST_SUSPECTS:]
            found |= zip(places.tolist(), cells.take(places).to_pylist(), strict=True)
    # A summary names each statistic once, so SD above SD is a state.
    rows_once = (row for row in found if found[row] not in (found.get(row - 1), found.get(row + 1)))
    return {row: found[row] for row in sorted(rows_once)}


def _labelled(figures: list[Values], labels: dict[int, str], count: int) -> tuple[list[int], ...]:
    """The rows that surely are summaries, and those that may be."""
    sure, doubtful, names = list[int](), list[int](), list(labels.values())
    if not 0 < len(labels) < count or not figures:
        return sure, doubtful
    telling = [row for row, label in labels.items() if _TELLING.search(label)]
    plain, untold = (np.delete(np.arange(count), rows) for rows in (list(labels), telling))
    cuts = np.searchsorted(plain, list(labels))
    for (row, label), cut in zip(labels.items(), cuts, strict=True):
        is_outer, block = cut in (0, len(plain)), list(compress(labels, cuts == cut))
        if not is_outer and {*block}.isdisjoint(telling):
            continue
        # The other suspects may be data, and so part of the sum.
        groups: list[Any] = _runs_beside(row, plain, list(labels))
        groups += _runs_beside(row, untold, telling)
        groups += [
            plain,
            untold[untold != row],
            slice(row) if cut else slice(row + 1, None),
        ] * is_outer
        named = [f for f, words in _STATISTICS.items() if re.search(rf"(?i)\b({words})\b", label)]
        tests = list(product(groups, named))
        agree = [any(_is(v, row, g, f, 2e-3) for g, f in tests) for v in _filled(figures, row)]
        is_telling, is_alone = row in telling, names.count(label) == 1
        # Beside a total stand rates and means, which do not add up.
        if sum(agree) > (0 if re.search(TOTAL, label) else len(agree) / 2):
            is_slight = len(block) == 1 and not (is_telling or np.sum in named)
            (sure if is_alone and not is_slight else doubtful).append(row)
        elif is_outer and is_alone and sure and sure[-1] > plain[-1]:
            sure.append(row)
        elif is_outer and is_alone and is_telling:
            doubtful.append(row)
    # Among many rows that are rated Average, a few are so by chance.
    counts = Counter(labels[row] for row in doubtful)
    return sure, [row for row in doubtful if 2 * counts[labels[row]] >= names.count(labels[row])]


def _runs_beside(row: int, rows: Places, breaks: list[int]) -> list[Places]:
    """The unbroken runs of these rows that come last before this one, and first after it."""
    cut, cuts = np.searchsorted(rows, row), np.searchsorted(rows, breaks)
    start, stop = cuts[cuts < cut].max(initial=0), cuts[cuts > cut].min(initial=len(rows))
    return [rows[start:cut], rows[cut:stop]] if row in breaks else []


def _unlabelled(figures: list[Values], rows: Grid) -> Iterator[int]:
    """A first row, or the last rows from one on, that has the sums or the means of the rest."""
    count, first = len(rows), rows.columns[0]
    last = range(max(4, count - (4 if count < 20_000 else 1)), count)
    for row in [0, *last] if last else []:
        rest, filled = slice(row) if row else slice(1, None), _filled(figures, row)
        has_no_label = not str(first[row]).strip() and str(first[1]).strip()
        sums = sum(_towers(v[row], v[rest][-999:]) and _is(v, row, rest, np.sum) for v in filled)
        is_sum = sums > (0 if has_no_label else min(1, len(filled) / 2))
        is_mean = row and all(_is(values, row, rest, np.mean) for values in filled)
        chance = np.prod(
            [min(1, _last_digit(v[row]) / np.nanstd(v[rest])) for v in filled if is_mean]
        )
        if is_sum or chance < (0.1 if has_no_label else 1e-3):
            yield from range(row, count) if row else [0]


def _closing(figures: list[Values]) -> list[int]:
    """Rows that each sum up the run above them, in two columns, all the way down the table."""
    if len(figures) < 2 or len(figures[0]) > _MOST_IN_RUNS:
        return []
    cells, found, start = np.nan_to_num(np.column_stack(figures)), list[int](), 0
    while start < len(cells) - 2:
        sums, below = np.cumsum(cells[start:-1], 0)[1:], cells[start + 2 :]
        is_sum = np.isclose(sums, below, 1e-9, 0) & (below != 0) & (below != cells[start + 1 : -1])
        if not len(ends := np.flatnonzero(is_sum.sum(1) >= max(2, len(figures) / 2))):
            return []
        found.append(start + 2 + int(ends[0]))
        start = found[-1] + 1
    # One row that is the sum of two is chance. A grand total may follow the last run.
    is_grand = start < len(cells) and np.isclose(cells[found].sum(0), cells[-1]).any()
    return found + [start] * bool(is_grand) if start > 3 else []


def _towers(value: float, others: Values) -> bool:
    """Whether the figure exceeds enough others for their sum to be no chance."""
    sizes = np.abs(np.nan_to_num(others))
    return bool(abs(value) > sizes.max() and np.count_nonzero(sizes) > 3)


def _is(values: Values, row: int, group: Any, statistic: Any, slack: float = 0) -> bool:
    """Whether the row's figure is this statistic of the group. A sum's parts may be rounded too."""
    others, value, is_sum = values[group], values[row], statistic is np.sum
    others = others[~np.isnan(others)] if np.isnan(others.sum()) else others
    room = _last_digit(value) / 2 + abs(value) * (1e-9 + slack * is_sum)
    return bool(len(others) + is_sum > 1 and abs(statistic(others) - value) <= room)


def _filled(figures: list[Values], row: int) -> list[Values]:
    """The columns with a figure in this row. Zeros prove little, and count only by themselves."""
    finite = [values for values in figures if np.isfinite(values[row])]
    return [values for values in finite if values[row]] or finite


def _last_digit(value: float) -> float:
    """What a step of one in the last written digit is worth."""
    return 10.0 ** -len(np.format_float_positional(float(value), 12).partition(".")[2])
