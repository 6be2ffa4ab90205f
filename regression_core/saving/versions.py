"""A stored format: readable JSON with a version, checked in full when it is read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from regression_core.errors import RegressionError
from regression_core.saving.schema import Part

MAX_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Format:
    noun: str
    # One for each version. Each but the last has `upgraded`, which gives a record of the next.
    schemas: Sequence[type[Part]]
    # What to do about a file that is refused.
    advice: str

    @property
    def name(self) -> str:
        return f"regression-dashboard {self.noun}"

    def is_at_the_start_of(self, content: bytes) -> bool:
        return self.name.encode() in content[:100]

    def written(self, record: dict[str, Any]) -> bytes:
        content = {"format": self.name, "version": len(self.schemas), self.noun: record}
        return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n"

    def read(self, content: bytes) -> dict[str, Any]:
        """The record in the present version, whichever version the file has."""
        if len(content) > MAX_BYTES:
            raise self.refusal(f"it is larger than any {self.noun}, at over {MAX_BYTES >> 20} MB")
        try:
            head = json.loads(content)
        except (ValueError, RecursionError):
            raise self.refusal("it is not complete JSON") from None
        if not isinstance(head, dict) or head.get("format") != self.name:
            raise self.refusal("it was not saved by Regression Dashboard")
        version, record = head.get("version"), head.get(self.noun)
        if type(version) is not int or version < 1:
            raise self.refusal("it is damaged at “version”")
        if version > len(self.schemas):
            raise RegressionError(
                f"This {self.noun} file has format version {version}, which is newer than this "
                f"program reads ({len(self.schemas)}). Upgrade Regression Dashboard to open it."
            )
        try:
            for schema in self.schemas[version - 1 : -1]:
                record = schema.model_validate_json(json.dumps(record)).upgraded()
            return self.schemas[-1].model_validate_json(json.dumps(record)).model_dump()
        except ValidationError as error:
            place = ".".join(map(str, [self.noun, *error.errors()[0]["loc"]]))
            raise self.refusal(f"it is damaged at “{place}”") from None

    def refusal(self, reason: str) -> RegressionError:
        return RegressionError(f"This is not a usable {self.noun} file: {reason}. {self.advice}")
