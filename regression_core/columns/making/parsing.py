"""From a formula's text to its tree. Only what `functions` lists can come of it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from regression_core.columns.kinds import Kind
from regression_core.columns.making.functions import FUNCTIONS, NEGATIVE, OPERATORS, PERCENT
from regression_core.columns.making.tree import (
    GAP,
    MAX_DEPTH,
    Constant,
    Node,
    Reference,
    call,
    leaves,
    too_deep,
)
from regression_core.columns.source import among, no_such_column
from regression_core.errors import RegressionError, Result

MAX_LENGTH = 2_000
_BARE = r"""[^\s\-+*/^%=<>!&|(),;\[\]"'“”‘’×÷−]"""
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?!{_BARE})
    | (?P<word>{_BARE}+)
    | (?P<column>\[[^\]]*\])
    | (?P<text>"(?:[^"]|"")*" | '[^']*' | [“”][^“”]*[“”] | [‘’][^‘’]*[‘’])
    | (?P<sign><= | >= | <> | != | == | \*\* | \S)""",
    re.VERBOSE,
)
_SAME_SIGNS = {"==": "=", "!=": "<>", "×": "*", "÷": "/", "−": "-"}
# Loosest first. As in a spreadsheet, all go from the left, and a minus in front binds tightest.
_RANKS = {
    sign: rank
    for rank, signs in enumerate(["or", "and", "= <> < <= > >=", "+ -", "* /", "^"])
    for sign in signs.split()
}
_ADVICE = {
    "**": "Write a power with ^, as in x^2.",
    ";": "Put commas between a function's arguments, and write decimals with a point.",
    ",": "Write decimals with a point, and thousands with no mark.",
    "[": "It is not closed with ].",
    ")": "Check that each ) has its (, and a value before it.",
    **dict.fromkeys("&|!", "Join tests with and, or and not(…). Texts cannot be joined."),
    **dict.fromkeys("\"'“”‘’", "The quotation marks are not closed."),
}


@dataclass(frozen=True)
class Formula:
    tree: Node
    # What it means, where that may not be what was meant.
    remarks: tuple[str, ...]

    @property
    def inputs(self) -> dict[str, Kind]:
        return {n.name: n.kind for n in leaves(self.tree) if isinstance(n, Reference)}


def parse(text: str, names: Sequence[str], kind_of: Callable[[str], Kind]) -> Formula:
    """`names` are the columns that it may use."""
    if len(text) > MAX_LENGTH:
        raise RegressionError(
            f"The formula has more than {MAX_LENGTH:,} characters, which is the limit. Make it "
            "in several columns."
        )
    return _Parser(text, names, kind_of).formula()


def written(name: str) -> str:
    """A column's name as a formula takes it."""
    is_bare = name.isidentifier() and name.lower() not in ("and", "or", "not", "true", "false")
    return name if is_bare else f"[{name}]"


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def _tokens(text: str, names: Sequence[str]) -> Iterator[_Token]:
    # A name such as “mass [kg]” is known by its whole, so its own brackets need no escape.
    awkward = sorted((f"[{name}]" for name in names if "]" in name), key=len, reverse=True)
    place = 0
    while found := _TOKEN.search(text, place):
        kind, own, start = str(found.lastgroup), found[0], found.start()
        if kind == "column":
            own = next((name for name in awkward if text.startswith(name, start)), own)
        place = start + len(own)
        if kind == "word" and own.lower() in _RANKS:
            own = own.lower()
        yield _Token(kind, _SAME_SIGNS.get(own, own), start)
    yield _Token("end", "", len(text))


class _Parser:
    def __init__(self, text: str, names: Sequence[str], kind_of: Callable[[str], Kind]) -> None:
        self.text, self.names, self.kind_of = text, names, kind_of
        self.ahead = list(_tokens(text, names))[::-1]
        self.remarks: list[str] = []

    def formula(self) -> Formula:
        self._took("=")
        tree = self._expression(0)
        if self.ahead[-1].kind != "end":
            raise self._unexpected("Put a sign such as + or * before it.")
        formula = Formula(tree, tuple(dict.fromkeys(self.remarks)))
        if not formula.inputs:
            problem = "The formula uses no column, so every row would be the same."
            raise RegressionError(" ".join([problem, *formula.remarks]))
        return formula

    def _took(self, sign: str) -> bool:
        return self.ahead[-1].text == sign and bool(self.ahead.pop())

    def _expression(self, depth: int, loosest: int = 0) -> Node:
        if depth > MAX_DEPTH:
            raise too_deep()
        left, was_compared = self._signed(depth), False
        while (rank := _RANKS.get(sign := self.ahead[-1].text, -1)) >= loosest:
            # A spreadsheet takes 1 < x < 5 without a word, and gets it wrong.
            if was_compared and rank == _RANKS["="]:
                raise self._unexpected("Write two comparisons as x > 1 and x < 5.")
            was_compared = rank == _RANKS["="]
            self.ahead.pop()
            right = self._expression(depth + 1, rank + 1)
            left = call(sign, (OPERATORS | FUNCTIONS)[sign], left, right)
        return left

    def _signed(self, depth: int) -> Node:
        is_negative = False
        while self.ahead[-1].text in ("+", "-"):
            is_negative ^= self.ahead.pop().text == "-"
        node = self._value(depth)
        while self._took("%"):
            node = call("%", PERCENT, node)
        if is_negative and self.ahead[-1].text == "^":
            self.remarks.append("As in a spreadsheet, -x^2 is (-x)^2. For the other, write -(x^2).")
        return call("-", NEGATIVE, node) if is_negative else node

    def _value(self, depth: int) -> Node:
        if self._took("("):
            return self._closed(self._expression(depth + 1))
        if self.ahead[-1].kind in ("sign", "end"):
            raise self._unexpected("A number or a column belongs there.")
        kind, text, _ = token = self.ahead.pop()
        if kind == "column":
            return self._column(text[1:-1])
        if kind == "text":
            words = " ".join(text[1:-1].replace('""', '"').split())
            return Constant(words, "text") if words else GAP
        if kind == "number":
            return self._number(token)
        if self._took("("):
            return self._function(text, depth)
        if text.lower() in ("true", "false"):
            return Constant(float(text.lower() == "true"), "number")
        if among(text, self.names) is None:
            self._require_brackets(token)
        return self._column(text)

    def _number(self, token: _Token) -> Constant:
        if not math.isfinite(value := float(token.text)):
            raise RegressionError(f"The number {token.text} is too large.")
        if token.text in self.names:
            self.remarks.append(f"{token.text} is a number here. The column is [{token.text}].")
        return Constant(value, "number")

    def _function(self, name: str, depth: int) -> Node:
        if (function := FUNCTIONS.get(name.lower())) is None:
            close = get_close_matches(name.lower(), FUNCTIONS, n=1, cutoff=0.7)
            hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(FUNCTIONS)}."
            raise RegressionError(f"There is no function “{name}”. {hint}")
        arguments = [] if self.ahead[-1].text == ")" else [self._expression(depth + 1)]
        while self._took(","):
            arguments.append(self._expression(depth + 1))
        return call(name, function, *self._closed(arguments))

    def _closed(self, inside: Result) -> Result:
        if self.ahead[-1].kind == "end":
            raise RegressionError("A ( is not closed. Add the ) that is missing.")
        if not self._took(")"):
            raise self._unexpected("Put a comma, or a sign such as + or *, before it.")
        return inside

    def _column(self, name: str) -> Reference:
        if (own := among(name, self.names)) is None:
            raise no_such_column(name, self.names)
        return Reference(own, self.kind_of(own))

    def _require_brackets(self, token: _Token) -> None:
        """Of a name with a space or a sign in it, if that is what was written here."""
        for name in sorted(self.names, key=len, reverse=True):
            if token.text.lower() in name.lower() and written(name) != name:
                start = token.start - name.lower().index(token.text.lower())
                if self.text.lower().startswith(name.lower(), max(start, 0)):
                    raise RegressionError(f"Write “{name}” in square brackets: {written(name)}.")
        if token.text.lower() in FUNCTIONS and not get_close_matches(token.text, self.names):
            raise RegressionError(f"“{token.text}” is a function, so ( and ) must follow it.")

    def _unexpected(self, advice: str) -> RegressionError:
        kind, text, start = token = self.ahead[-1]
        if kind == "end":
            return RegressionError("The formula ends where a number or a column should follow.")
        if kind == "word":
            self._require_brackets(token)
        advice = _ADVICE.get(text, advice)
        return RegressionError(f"“{text}” at character {start + 1} is out of place. {advice}")
