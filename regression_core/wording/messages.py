"""The shapes in which words reach a page or a report."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "warn", "bad", "info"]


@dataclass(frozen=True)
class Message:
    tone: Tone
    text: str
    title: str = ""

    def __str__(self) -> str:
        return f"{self.title} {self.text}".strip()


@dataclass(frozen=True)
class Stat:
    label: str
    value: str
    help: str
    # Small print under the value.
    note: str = ""
