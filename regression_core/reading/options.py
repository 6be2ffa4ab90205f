"""The user's overrides, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from regression_core.errors import RegressionError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SEPARATORS = (*SEPARATORS, "\\t", *({*map(chr, range(1, 128))} - {*'"\r\n'}))
TYPES = ("number", "date", "text")


@dataclass(frozen=True)
class Options:
    answers: Mapping[str, str]
    separator: str | None
    decimal: str | None
    encoding: str | None
    header_row: int | None
    first_row: int | None
    last_row: int | None
    names: Mapping[str, str]
    sheet: str | int | None
    missing: tuple[str, ...]
    types: Mapping[str, str]

    @classmethod
    def checked(cls, **given: Any) -> "Options":
        given = {name: given.get(name) for name in _RULES}
        for name, (is_valid, wanted) in _RULES.items():
            if given[name] is not None and not is_valid(given[name]):
                raise RegressionError(f"{name} cannot be {given[name]!r}. Give {wanted}.")
        missing = [] if given["missing"] is None else given["missing"]
        markers = missing if isinstance(missing, list | tuple) else [missing]
        tidied: dict[str, Any] = {
            "answers": {key: str(choice) for key, choice in (given["answers"] or {}).items()},
            "separator": {**SEPARATORS, "\\t": "\t"}.get(given["separator"], given["separator"]),
            "missing": tuple(str(marker).strip() for marker in markers),
            "names": dict(given["names"] or {}),
            "types": dict(given["types"] or {}),
        }
        return cls(**given | tidied)


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError, ValueError):
        return False
    return True


_LINE = (lambda value: type(value) is int and value > 0, "a line, counted from 1")
_RULES: dict[str, tuple[Any, str]] = {
    "answers": (lambda value: isinstance(value, Mapping), "a choice for each question's key"),
    "separator": (
        lambda value: value in _SEPARATORS,
        f"one character, or one of: {', '.join(SEPARATORS)}",
    ),
    "decimal": (lambda value: value in (".", ","), "a point or a comma"),
    "encoding": (_is_encoding, "the name of an encoding, such as utf-8 or cp1251"),
    "header_row": (lambda value: type(value) is int and value >= 0, "a line, or 0 for no header"),
    "first_row": _LINE,
    "last_row": _LINE,
    "names": (
        lambda value: isinstance(value, Mapping) and all(type(n) is str for n in value.values()),
        "a new name for each column's name in the file",
    ),
    "sheet": (lambda value: type(value) in (str, int), "a sheet's name, or its place from 1"),
    "missing": (
        lambda value: isinstance(value, list | tuple | str | int | float),
        "a list of the cells that stand for missing",
    ),
    "types": (
        lambda value: isinstance(value, Mapping) and all(kind in TYPES for kind in value.values()),
        f"for each column one of: {', '.join(TYPES)}",
    ),
}
