"""The user's overrides, checked once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from regression_core.errors import RegressionError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_MARKS = {chr(code): chr(code) for code in range(1, 128) if chr(code) not in '"\r\n'}
_MARKS |= {**SEPARATORS, "\\t": "\t"}
TYPES = ("number", "date", "text")

_LINE = (int, lambda line: line > 0, "a line, counted from 1")
# For each option its type, what else must hold, and both in words.
_RULES: dict[str, tuple[Any, Any, str]] = {
    "answers": (Mapping, None, "a choice for each question's key"),
    "separator": (str, _MARKS.get, f"one character, or one of: {', '.join(SEPARATORS)}"),
    "decimal": (str, lambda mark: mark in (".", ","), "a point or a comma"),
    "encoding": (str, "a".encode, "the name of an encoding, such as utf-8 or cp1251"),
    "header_row": (int, lambda line: line >= 0, "a line, or 0 for no header"),
    "first_row": _LINE,
    "last_row": _LINE,
    "names": (Mapping, lambda new: {*map(type, new.values())} <= {str}, "new names by old names"),
    "sheet": (str | int, None, "a sheet's name, or its place from 1"),
    "missing": (list | tuple | str | int | float, None, "a list of the cells that mean missing"),
    "types": (Mapping, lambda by: {*by.values()} <= {*TYPES}, f"by column: {', '.join(TYPES)}"),
}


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
        given = {name: _checked(name, given.get(name)) for name in _RULES}
        missing = [] if given["missing"] is None else given["missing"]
        markers = missing if isinstance(missing, list | tuple) else [missing]
        given["missing"] = tuple(str(marker).strip() for marker in markers)
        given["answers"] = {key: str(choice) for key, choice in (given["answers"] or {}).items()}
        given["separator"] = _MARKS.get(given["separator"])
        given |= {name: dict(given[name] or {}) for name in ("names", "types")}
        return cls(**given)


def _checked(name: str, value: Any) -> Any:
    kind, holds, wanted = _RULES[name]
    is_kind = isinstance(value, kind) and not isinstance(value, bool)
    with suppress(LookupError, TypeError, ValueError):
        if value is None or (is_kind and (not holds or holds(value))):
            return value
    raise RegressionError(f"{name} cannot be {value!r}. Give {wanted}.")
