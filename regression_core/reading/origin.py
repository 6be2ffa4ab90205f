"""Where a table came from: with the file's bytes, enough to read it again exactly as it was."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

from regression_core.reading.keep import Keep
from regression_core.reading.steps import Step

# What is true of one sheet says nothing of the next.
_OF_ONE_SHEET = ("header_row", "first_row", "last_row", "names", "answers")


@dataclass(frozen=True)
class Origin:
    name: str
    sha256: str
    # The options of `read_table` that were given, answers included.
    options: dict[str, Any] = field(default_factory=dict)
    keeps: tuple[Keep, ...] = ()
    # False for an example or pasted cells, of which the user has no file.
    is_users_file: bool = True
    # The options that wait for a return to their sheet.
    other_sheets: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Taken in order, after the reading and before the filters.
    steps: tuple[Step, ...] = ()

    @classmethod
    def of(
        cls,
        name: str,
        content: bytes,
        options: dict[str, Any] | None = None,
        keeps: tuple[Keep, ...] = (),
        is_users_file: bool = True,
    ) -> "Origin":
        return cls(name, hashlib.sha256(content).hexdigest(), options or {}, keeps, is_users_file)

    def with_options(self, **options: Any) -> "Origin":
        merged = self.options | options
        return replace(self, options={k: v for k, v in merged.items() if v not in (None, {}, [])})

    def with_answers(self, answers: dict[str, str]) -> "Origin":
        return self.with_options(answers=self.options.get("answers", {}) | answers)

    def on_sheet(self, sheet: str, leaving: str) -> "Origin":
        sheets = self.other_sheets | {leaving: {k: self.options.get(k) for k in _OF_ONE_SHEET}}
        own = sheets.pop(sheet, dict.fromkeys(_OF_ONE_SHEET))
        return replace(self, other_sheets=sheets).with_options(sheet=sheet, **own)
