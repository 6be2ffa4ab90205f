"""What the columns are called."""

import re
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


def spans(upper: list[str], names: list[str]) -> bool:
    """Whether the names repeat, as they do under headings that span several columns."""
    named = [name.strip() for name in names if name.strip()]
    return len(set(named)) < len(named) and sum(bool(cell.strip()) for cell in upper) > 1


def under_headings(upper: list[str], names: list[str]) -> list[str]:
    joined, heading = [], ""
    for above, name in zip_longest(upper[: len(names)], names, fillvalue=""):
        heading = above.strip() or (heading if name.strip() else "")
        joined.append(f"{heading} {name}")
    return joined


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
