"""Numbers such as -999 that may stand for a missing value."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NINES = re.compile(r"-9|-?99+(\.9+)?|-9\.99+|-?99+[78]|-(88+|77+)|-3276[78]|-?1e\+[23]\d")
_ROUND = re.compile(r"-1|-[1-9]00+")


def suspect_codes(values: NDArray[Any]) -> list[float]:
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


def _run(values: NDArray[Any], allowed: NDArray[np.bool_]) -> int:
    """How many of the first few values look like codes."""
    looks = [ok and _looks_like_code(v) for v, ok in zip(values[:3], allowed, strict=False)]
    return [*looks, False].index(False)


def _is_low_code(code: float, count: int, rest: NDArray[Any]) -> bool:
    gap, spread = rest[0] - code, rest[-1] - rest[0]
    if count == 1 and (code > -99 or _ROUND.fullmatch(spelled(code))):
        return bool(code <= -99 and rest[0] >= 0 and gap > 2 * spread and len(rest) > 5)
    if rest[0] < 0:
        return bool(gap > spread / 2)
    if code == -1:
        return bool(rest[0] > 1 and gap > 5 * np.median(np.diff(rest[:10])) and len(rest) > 5)
    return bool(code <= -99 and not _ROUND.fullmatch(spelled(code))) or bool(
        gap > 3 * np.median(np.diff(rest[:10]))
    )


def _is_high_code(code: float, count: int, rest: NDArray[Any]) -> bool:
    gap, spread = code - rest[-1], rest[-1] - rest[0]
    return bool(gap > 2 * spread and code > 2 * rest[-1] and (count > 1 or gap > 5 * spread))
