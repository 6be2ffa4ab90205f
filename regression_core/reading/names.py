"""What the columns are called."""

import re
from collections.abc import Iterable
from itertools import zip_longest

from regression_core.reading.grid import Grid


def names_in(grid: Grid, place: int) -> list[str]:
    """The cells of a header, without a comment sign or a caption before them."""
    first, *others = grid.row(place)[: max(grid.widths[place], 1)]
    if grid.separator != " ":
        return [re.sub(r"^#+ (?!of\b)", "", first), *others]
    if (not first.strip("#%") or first.endswith(":")) and len(others) >= len(grid.columns):
        return others
    return [first.lstrip("#") or first, *others]


def under_headings(upper: list[str], names: list[str]) -> list[str]:
    """Each name after the heading that stands over it, or that spans it from the left."""
    joined, heading = [], ""
    for above, name in zip_longest(map(str.strip, upper), map(str.strip, names), fillvalue=""):
        heading = above or (heading if name else "")
        joined.append(name if heading == name else f"{heading} {name}".strip())
    return joined


def distinct(names: Iterable[str]) -> int:
    return len({name.strip() for name in names} - {""})


def form_of(label: str) -> str:
    """What S0 and S12 share, or Oslo and Rome."""
    return re.sub(r"\d+", "1", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", label)))


def last_named(names: list[str]) -> int:
    """How many columns there are up to the last that has a name."""
    return max((place for place, name in enumerate(names, 1) if name.strip()), default=0)


def unique_names(names: list[str]) -> list[str]:
    """Trimmed, with “column 3” for a blank and “x (2)” for a repeat."""
    tidy = [" ".join(name.split()) or f"column {place}" for place, name in enumerate(names, 1)]
    taken, seen = set(tidy), dict[str, int]()
    for place, name in enumerate(list(tidy)):
        if name in seen:
            while tidy[place] in taken:
                seen[name] += 1
                tidy[place] = f"{name} ({seen[name]})"
            taken.add(tidy[place])
        seen.setdefault(name, 1)
    return tidy
