"""A formula as a tree, in which every operation has arguments of the kinds that it takes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from regression_core.columns.kinds import Kind
from regression_core.columns.making.functions import (
    DATE_DIFFERENCE,
    FUNCTIONS,
    OPERATORS,
    Function,
)
from regression_core.errors import RegressionError
from regression_core.phrases import joined

MAX_DEPTH = 64
_NOUNS: dict[Kind, str] = {"number": "a number", "date": "a date", "text": "text"}


@dataclass(frozen=True)
class Constant:
    value: float | str
    kind: Kind


@dataclass(frozen=True)
class Reference:
    name: str
    kind: Kind


@dataclass(frozen=True)
class Call:
    function: Function
    arguments: tuple["Node", ...]
    kind: Kind

    @cached_property
    def depth(self) -> int:
        return 1 + max((n.depth for n in self.arguments if isinstance(n, Call)), default=0)


Node = Constant | Reference | Call
# Written "", and of whichever kind is wanted.
GAP = Constant(math.nan, "number")


def leaves(node: Node) -> Iterator[Constant | Reference]:
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from leaves(argument)
    else:
        yield node


def call(name: str, function: Function, *arguments: Node) -> Call:
    """Refused unless the function takes these arguments. `name` is as the user wrote it."""
    if function in (OPERATORS["="], OPERATORS["<>"]) and GAP in arguments:
        is_blank = call(name, FUNCTIONS["isblank"], arguments[arguments[0] is GAP])
        return is_blank if function is OPERATORS["="] else call(name, FUNCTIONS["not"], is_blank)
    forms = [function, DATE_DIFFERENCE] if function is OPERATORS["-"] else [function]
    for form in forms:
        if found := _matching(form, arguments):
            if found.depth > MAX_DEPTH:
                raise too_deep()
            return found
    given = joined(map(_described, arguments), 4) or "nothing"
    raise RegressionError(f"“{name}” takes {function.usage}. Here it has {given}.")


def too_deep() -> RegressionError:
    return RegressionError(
        f"The formula goes more than {MAX_DEPTH} levels deep, which is the limit. Make it in "
        "several columns, or add up many with sum(a, b, c)."
    )


def _matching(function: Function, arguments: Sequence[Node]) -> Call | None:
    for kinds, result in function.signatures.items():
        given = list(arguments)
        if function.default is not None and len(given) == len(kinds) - 1:
            given.append(Constant(function.default, "number"))
        wanted = kinds + kinds[-1:] * (len(given) - len(kinds)) * function.takes_more
        fitting = tuple(filter(None, map(_as_kind, given, wanted)))
        if len(fitting) == len(given) == len(wanted):
            return Call(function, fitting, result)
    return None


def _as_kind(node: Node, kind: Kind) -> Node | None:
    if node.kind == kind or node is GAP:
        return node
    if kind == "date" and isinstance(node, Constant) and isinstance(node.value, str):
        with suppress(ValueError):
            moment = datetime.fromisoformat(node.value).replace(tzinfo=None)
            return Constant((moment - datetime(1970, 1, 1)) / timedelta(days=1), "date")
    return None


def _described(node: Node) -> str:
    noun = _NOUNS[node.kind]
    return f"{noun} (“{node.name}”)" if isinstance(node, Reference) else noun
