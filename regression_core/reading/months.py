"""The names of the months, in whichever language a column has them."""

import unicodedata
from collections import Counter
from functools import cache

_NAMES = (
    "jan january januar, feb february februar, mar march mär märz mrz, apr april, may mai, "
    "jun june juni, jul july juli, aug august, sep sept september, oct october okt oktober, "
    "nov november, dec december dez dezember"
)
MONTHS = {
    name: number
    for number, names in enumerate(_NAMES.split(","), 1)
    for name in (*names.split(), str(number), f"{number:02}", f"m{number:02}", f"m{number}")
} | {f"q{quarter}": 3 * quarter - 2 for quarter in range(1, 5)}


def month_numbers(words: list[str]) -> list[int | None]:
    """By the one language that knows most of the words: listopad is November, but not in Zagreb."""
    best = [MONTHS.get(word) for word in words]
    names = {_folded(word) for word in words if not word.isdigit()}
    if all(word in MONTHS or word.isdigit() for word in words) or len(names) > 48:
        return best
    for known in map(_names_in, _languages()):
        found = [known.get(_folded(word), MONTHS.get(word)) for word in words]
        if found.count(None) < best.count(None) and len(known.keys() & names) > len(names) / 2:
            best = found
        if all(best):
            break
    return best


@cache
def _languages() -> list[str]:
    """Those that are official somewhere, the most widespread first, since each takes a while."""
    from babel import core, localedata

    reach: Counter[str] = Counter(de_AT=1, es_PE=1, ar_DZ=1, ar_MA=1)
    for spoken in core.get_global("territory_languages").values():
        reach.update(
            {k: v["population_percent"] for k, v in spoken.items() if v["official_status"]}
        )
    return [language for language, _ in reach.most_common() if localedata.exists(language)]


@cache
def _names_in(language: str) -> dict[str, int]:
    """With each beginning of three letters or more that only one month has."""
    from babel import Locale

    names = {
        (_folded(name.split()[-1].removeprefix("d’")), number)
        for widths in Locale.parse(language).months.values()
        for width in ("wide", "abbreviated")
        for number, name in widths[width].items()
    }
    starts = {(name[:end], number) for name, number in names for end in range(3, len(name))}
    uses = Counter(start for start, _ in starts)
    return {start: number for start, number in starts if uses[start] == 1} | dict(names)


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("ı", "i").casefold())
    return "".join(c for c in letters if c != "." and not unicodedata.combining(c))
