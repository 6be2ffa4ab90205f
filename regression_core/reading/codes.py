"""Numbers such as -999 that may stand for a missing value."""

import re

import numpy as np

from regression_core.reading.cells import Flags, Values

_NINES = re.compile(r"-9|-?99+(\.9+)?|-9\.99+|-?9+[678]|-?(88+|77+|66+)|-3276[78]|-?1e\+[23]\d")
_ROUND = re.compile(r"-[1-8]|-[1-9]00+|[789]")


def suspect_codes(values: Values) -> list[float]:
    """The values at either end that look like codes and stand apart from the rest."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    if not any(map(_looks_like_code, ends)):
        return []
    distinct, counts = np.unique(values[np.isfinite(values)].astype(float), return_counts=True)
    low, high = _run(distinct, distinct < 0), _run(distinct[::-1], distinct[::-1] > 0)
    # A run of codes, such as 77, 88 and 99, stands apart as one. The longest is tried first.
    while low and not _is_low_run(distinct[: max(len(distinct) - high, low + 2)], counts, low):
        low -= 1
    while high and not _is_high_run(distinct[low:], counts, high):
        high -= 1
    return [*distinct[:low].tolist(), *distinct[len(distinct) - high :].tolist()]


def spelled(code: float) -> str:
    return f"{code:.15g}"


def _looks_like_code(value: float) -> bool:
    return bool(_NINES.fullmatch(spelled(value)) or _ROUND.fullmatch(spelled(value)))


def _run(values: Values, allowed: Flags) -> int:
    """How many of the first few values look like codes."""
    looks = [ok and _looks_like_code(v) for v, ok in zip(values[:6], allowed, strict=False)]
    return [*looks, False].index(False)


def _is_low_run(distinct: Values, counts: Values, length: int) -> bool:
    if len(rest := distinct[length:]) < 2:
        return False
    code, repeats = distinct[length - 1], counts[:length].max() > 1
    gap, spread, step = rest[0] - code, rest[-1] - rest[0], np.median(np.diff(rest[:10]))
    is_plain_code = code <= -99 and not _ROUND.fullmatch(spelled(code))
    if rest[0] < 0:
        return bool(gap > spread / 2 and (is_plain_code or (repeats and code <= -9)))
    # A scale from -1 to 1 has no code, nor has a count that runs on through -2, -1 and 0.
    runs_on = rest[0] <= 1 and distinct[0] > -7 and (distinct[0] < -1 or rest[-1] <= 1)
    # A -1 or a -200 may well be a value, so it must repeat.
    return bool(is_plain_code or (repeats and not runs_on and (code >= -9 or gap > 3 * step)))


def _is_high_run(distinct: Values, counts: Values, length: int) -> bool:
    if len(rest := distinct[:-length]) < 2:
        return False
    code, count = distinct[-length], counts[-length:].sum()
    gap, spread = code - rest[-1], rest[-1] - rest[0]
    if code > 9 and gap > 2 * spread and code > 2 * rest[-1]:
        return bool(count > 1 or gap > 5 * spread)
    # Nearer by, as 9 after a scale to 5 or 99 after ages, only a heap beyond a gap is suspect.
    return bool(count > 2 and gap > 2 * np.diff(rest[-6:]).max() and not np.any(rest % 1))
