"""What the command prints."""

import json
import math
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import click

from regression_core import progress
from regression_core.command.streams import write
from regression_core.errors import RegressionError
from regression_core.reading import OpenQuestionError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text, with nothing in it that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def show(*lines: object) -> None:
    write(printable("\n".join(map(str, lines))) + "\n")


def tell(*lines: str) -> None:
    """On standard error, apart from the result."""
    click.echo(printable("\n".join(lines)), err=True)


def show_json(content: dict[str, Any]) -> None:
    show(json.dumps(_finite(content), indent=2))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def explained(error: RegressionError) -> str:
    """The message; for an open question, with the flag that gives each answer."""
    if not isinstance(error, OpenQuestionError):
        return printable(str(error))
    question = error.question
    flags = [
        f"  --answer {shlex.quote(f'{question.key}={choice}')}  ({outcome})"
        for choice, outcome in zip(question.choices, question.outcomes, strict=True)
    ]
    return printable("\n".join([f"{question.text} Add one of:", *flags]))


@contextmanager
def step(doing: str) -> Iterator[None]:
    """On a terminal, say what is under way and how far it is, and wipe that when it is done."""
    if not sys.stderr.isatty():
        yield
        return

    @lru_cache(maxsize=1)
    def draw(percent: int) -> None:
        click.echo(f"\r{doing}…" + f" {percent}%" * bool(percent), err=True, nl=False)

    try:
        draw(0)
        with progress.watching(lambda done: draw(int(100 * done))):
            yield
    finally:
        click.echo("\r\x1b[K", err=True, nl=False)
