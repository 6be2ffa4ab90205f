"""Lists and counts as they read in a sentence."""

from collections.abc import Iterable


def listed(names: Iterable[object], most: int = 8) -> str:
    """“a”, “b” and “c”, cut short where there are many."""
    return joined((f"“{name}”" for name in names), most)


def joined(phrases: Iterable[str], most: int = 8) -> str:
    words = list(phrases)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
