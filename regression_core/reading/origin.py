"""Where a table came from: enough to read it again exactly as it was read."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from regression_core.reading.keep import Keep


@dataclass(frozen=True, eq=False)
class Origin:
    name: str
    content: bytes = field(repr=False)
    # The options of `read_table` that were given, answers included.
    options: dict[str, Any] = field(default_factory=dict)
    keeps: tuple[Keep, ...] = ()
    # False for an example or pasted cells, of which the user has no file.
    is_users_file: bool = True

    @property
    def sha256(self) -> str:
        return sha256(self.content).hexdigest()

    def with_options(self, **options: Any) -> "Origin":
        merged = self.options | options
        return replace(self, options={k: v for k, v in merged.items() if v not in (None, {}, [])})

    def with_answers(self, answers: dict[str, str]) -> "Origin":
        return self.with_options(answers=self.options.get("answers", {}) | answers)
