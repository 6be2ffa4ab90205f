"""Numbers such as -999 that may stand for a missing value."""

import re

import numpy as np

from regression_core.reading.cells import Flags, Values

_NINES = re.compile(r"-9|-?99+(\.9+)?|-9\.99+|-?99+[78]|-(88+|77+)|-3276[78]|-?1e\+[23]\d")
_ROUND = re.compile(r"-1|-[1-9]00+")


def suspect_codes(values: Values) -> list[float]:
    """The values at either end that look like codes and stand apart from the rest."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    if not any(map(_looks_like_code, ends)):
        return []
    distinct, counts = np.unique(values[np.isfinite(values)].astype(float), return_counts=True)
    low = _run(distinct, distinct < 0)
    high = _run(distinct[::-1], distinct[::-1] > 0)
    codes: list[float] = []
    for taken in range(low, 0, -1):
        rest = distinct[taken : len(distinct) - high]
        if len(rest) > 1 and _is_low_code(distinct[taken - 1], counts[taken - 1], rest):
            codes = distinct[:taken].tolist()
            break
    for taken in range(high, 0, -1):
        rest = distinct[len(codes) : -taken]
        if len(rest) > 1 and _is_high_code(distinct[-taken], counts[-taken], rest):
            return [*codes, *distinct[-taken:].tolist()]
    return codes


def spelled(code: float) -> str:
    return f"{code:.15g}"


def _looks_like_code(value: float) -> bool:
    return bool(_NINES.fullmatch(spelled(value)) or _ROUND.fullmatch(spelled(value)))


def _run(values: Values, allowed: Flags) -> int:
    """How many of the first few values look like codes."""
    looks = [ok and _looks_like_code(v) for v, ok in zip(values[:3], allowed, strict=False)]
    return [*looks, False].index(False)


def _is_low_code(code: float, count: int, rest: Values) -> bool:
    gap, spread, step = rest[0] - code, rest[-1] - rest[0], np.median(np.diff(rest[:10]))
    is_plain_code = code <= -99 and not _ROUND.fullmatch(spelled(code))
    if rest[0] < 0:
        return bool(gap > spread / 2 and (is_plain_code or (count > 1 and code < -1)))
    if is_plain_code:
        return True
    # A -1 or a -200 may well be a value, so it must repeat and break the rhythm of the others.
    return bool(count > 1 and gap > 3 * step and (code < -1 or rest[0] > 1))


def _is_high_code(code: float, count: int, rest: Values) -> bool:
    gap, spread = code - rest[-1], rest[-1] - rest[0]
    return bool(gap > 2 * spread and code > 2 * rest[-1] and (count > 1 or gap > 5 * spread))
