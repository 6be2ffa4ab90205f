"""The user's overrides, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from regression_core.errors import RegressionError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
TYPES = ("number", "date", "text")


@dataclass(frozen=True)
class Options:
    answers: Mapping[str, str]
    separator: str | None
    decimal: str | None
    encoding: str | None
    header_row: int | None
    sheet: str | int | None
    missing: tuple[str, ...]
    types: Mapping[str, str]

    @classmethod
    def checked(cls, **given: Any) -> "Options":
        for name, (is_valid, wanted) in _RULES.items():
            if given[name] is not None and not is_valid(given[name]):
                raise RegressionError(f"{name} cannot be {given[name]!r}. Give {wanted}.")
        missing = [] if given["missing"] is None else given["missing"]
        markers = missing if isinstance(missing, list | tuple) else [missing]
        tidied: dict[str, Any] = {
            "answers": {key: str(choice) for key, choice in (given["answers"] or {}).items()},
            "separator": {**SEPARATORS, "\\t": "\t"}.get(given["separator"], given["separator"]),
            "missing": tuple(str(marker).strip() for marker in markers),
            "types": dict(given["types"] or {}),
        }
        return cls(**given | tidied)


def _is_separator(value: Any) -> bool:
    if not isinstance(value, str):
        return False
    is_mark = len(value) == 1 and value.isascii() and value not in '"\r\n\0'
    return is_mark or value in (*SEPARATORS, "\\t")


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError, ValueError):
        return False
    return True


_RULES: dict[str, tuple[Any, str]] = {
    "answers": (lambda value: isinstance(value, Mapping), "a choice for each question's key"),
    "separator": (_is_separator, f"one character, or one of: {', '.join(SEPARATORS)}"),
    "decimal": (lambda value: value in (".", ","), "a point or a comma"),
    "encoding": (_is_encoding, "the name of an encoding, such as utf-8 or cp1251"),
    "header_row": (
        lambda value: type(value) is int and value >= 0,
        "the header's line, counted from 1, or 0 for no header",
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
