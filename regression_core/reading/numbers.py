"""Numbers as people write them: 1.234,5 €, (20.5), 12%."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading.cells import SPACE, Cells, blanked, cast, filled, holds, matching

CURRENCY = (
    r"(?:US|[RCA])?\$|[€£¥₹₩₽₺₪฿円元원]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|kr\.?|zł|Kč|Rs\.?"
)
MEASURE = (
    r"[kcmµμn]?(?:m[23²³]?|g|s)|[mµμd]?[lL]|[kMGm]?(?:Wh?|Hz)|[km][NVAJ]|[khMG]?Pa|[kKMGT]B|°[CF]?"
    r"|bar|psi|ppm|ppb|min|hr?s?|sec|lbs?|oz|ft|sq ?ft|mi|mph|mpg|hp|rpm|cc|kcal|mol|dB|mmHg"
    r"|(?:year|yr|month|week|day|hour|minute|second|mile)s?"
)
UNIT = f"%|{CURRENCY}|(?:{MEASURE})(?:/(?:{MEASURE}))?"
# What statistical offices put after a figure: 103 p, 74.0#, 5 (e), 12[3].
_LETTERS = " [bcdefnpruz][bdenpsu]{0,2}| ?[eprE]"
FLAG = rf" ?(?:[*#†‡ᵃᵇᵉᵖʳ]+|\([a-zA-Z]{{1,2}}\)|\[\w{{1,3}}\])|{_LETTERS}"

_SIGN, _EXPONENT = "[-+−–]", r"(?:[eE][-+]?\d+)?"
# Accounts write nothing as a currency sign and a dash.
_ZERO = f"(?:{CURRENCY}){SPACE}*[-–]|[-–]{SPACE}*(?:{CURRENCY})"
_UNIT_BESIDE_FIGURE = re.compile(rf"^[-+−–(]?({CURRENCY})|[\d.]\s?({UNIT})[-)]?$")
_ONE_MARK_THEN_THREE = r"[^\d.,]*[1-9]\d{0,2}%s\d{3}(?:e\d+)?[^\d.,]*"
_POWERS = {"[kK]|thousand|Tsd": 3, "万": 4, "M|[Mm](?:n|io|illion)": 6, "[億亿]": 8}
_POWERS |= {"B|[Bb](?:n|illion)|Mrd": 9, "T|[Tt](?:n|rillion)": 12}
# Full-width signs, and the digits of the scripts that have their own.
_PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFFE5: "¥", 0x66B: "."}
_OTHER_DIGIT = r"[^\P{Nd}0-9]"


def pattern_of(decimal: str, unit: str) -> str:
    """A number with this decimal mark. `unit` is a pattern too."""
    point, group = re.escape(decimal), "[.]" if decimal == "," else ","
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}|['’]|{SPACE})\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    figure = rf"(?:(?:\d+|{grouped}|{lakhs})(?:{point}\d*)?|{point}\d+)"
    sign = f"(?:{SPACE}*(?:{unit}){SPACE}*)" if unit else "(?:)"
    # A bare 12 among percentages could be 12% or 1200%.
    amount = f"(?:{figure}{sign}|0)" if unit == "%" else rf"{sign}?{figure}{_EXPONENT}{sign}?"
    signed = rf"{sign}?{_SIGN}?{amount}|{sign}?\({amount}\){sign}?|{amount}-"
    return f"{signed}|{_ZERO}|[-+]?(?i:inf|infinity)"


def in_plain_digits(cells: Cells) -> Cells:
    """１２３ and ١٢٣ as 123. Unicode's own folding would also make 102 of 10²."""
    if not holds(cells, b"\xd9\xdb\xe0\xe1\xef"):  # the first bytes of such digits
        return cells
    odd = cells.filter(pc.match_substring_regex(cells, _OTHER_DIGIT)).unique()
    texts = (cell.translate(_PLAIN_SIGNS) for cell in odd.to_pylist())
    plain = [re.sub(r"\d", lambda digit: str(int(digit[0])), text) for text in texts]
    return pc.coalesce(pa.array(plain, pa.string()).take(pc.index_in(cells, odd)), cells)


def without_flags(cells: Cells) -> Cells:
    return pc.replace_substring_regex(cells, rf"(\d[%KMB]?)(?:{FLAG})\s*$", r"\1")


def in_powers(cells: Cells) -> Cells:
    """57.3K as 57.3e3, which every style of number can hold."""
    for words, power in _POWERS.items():
        pattern = rf"(\d){SPACE}?(?:{words})\.?({SPACE}?(?:{CURRENCY})?\)?\s*)$"
        cells = pc.replace_substring_regex(cells, pattern, rf"\1e{power}\2")
    # A small m is a million only in money.
    return pc.replace_substring_regex(cells, rf"^(\W?(?:{CURRENCY}) ?[\d.,]+) ?m$", r"\1e6")


def unit_of(sample: list[str]) -> str:
    """The unit of most cells, or else any currency sign: many write it only now and then."""
    found = (_UNIT_BESIDE_FIGURE.search(cell) for cell in sample if cell.strip("-.,0123456789"))
    units = Counter(match[1] or match[2] for match in found if match)
    for unit, count in units.most_common(1):
        if count >= len(sample) / 2 or re.fullmatch(CURRENCY, unit):
            return unit
    return ""


def share_of_numbers(sample: list[str], unit: str) -> float:
    either = "|".join(pattern_of(decimal, re.escape(unit)) for decimal in ".,")
    return float(matching(sample, either).mean())


def shown_decimal(cells: Cells | list[str], unit: str) -> str | None:
    """The decimal mark that the cells prove: 1,5 does, and so does 1,234,567."""
    point, comma = (matching(cells, pattern_of(decimal, re.escape(unit))) for decimal in ".,")
    for_point, for_comma = (point & ~comma).sum(), (comma & ~point).sum()
    if for_point > for_comma:
        return "."
    # One slip such as 1,23 must not turn a column of thousands into decimals.
    if for_comma > for_point and for_comma >= either_way(cells, ",").sum() / 50:
        return ","
    return "." if for_point else None


def either_way(cells: Cells | list[str], mark: str) -> np.ndarray:
    """Which cells are like 1,234, where the mark may stand for thousands or decimals."""
    return matching(cells, _ONE_MARK_THEN_THREE % re.escape(mark))


def parse(cells: Cells, decimal: str, unit: str, markers: frozenset[str]) -> Cells:
    """One chunk as floats, with null for each cell that is not a number in this style.

    The cells are tidied no further than they need.
    """
    as_points = _swap_marks if decimal == "," else lambda cells: cells
    if not unit and (values := cast(as_points(cells), pa.float64())):
        return values
    cells = filled(cells, markers)
    if not unit and (values := cast(as_points(cells), pa.float64())):
        return values
    cells = blanked(cells, ~matching(cells, pattern_of(decimal, re.escape(unit))))
    cells = pc.if_else(matching(cells, _ZERO), "0", cells)
    cells = pc.replace_substring(cells, unit, "") if unit else cells
    signs = pc.if_else(matching(cells, f"{SPACE}*[-−–(].*|.*-"), "-", "")
    cells = pc.utf8_trim(as_points(cells), "-+−–() \u00a0\u202f\u2009")
    cells = pc.replace_substring_regex(cells, f"[,'’]|{SPACE}", "")
    # Moving the point in the text gives the very float that 0.123 has; dividing by 100 does not.
    shift = pc.if_else(matching(cells, r"[\d.]+"), "e-2", "") if unit == "%" else ""
    return pc.binary_join_element_wise(signs, cells, shift, "").cast(pa.float64())


def _swap_marks(cells: Cells) -> Cells:
    """Commas for points and points for commas, whose codes differ in one bit."""
    validity, offsets, text = cells.buffers()
    codes = np.frombuffer(text or b"", np.uint8)
    swapped = ((codes | 2) == ord(".")).view(np.uint8)
    swapped += swapped
    swapped ^= codes
    buffers = [validity, offsets, pa.py_buffer(swapped)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
