"""The one error that users meet."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

from regression_core.phrases import listed

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class RegressionError(ValueError):
    """Something the user can put right. The message names the cause and the way out."""


def require(value: object, kind: type, argument: str) -> None:
    if not isinstance(value, kind):
        raise RegressionError(
            f"Give {argument} as a {kind.__name__}, not a {type(value).__name__}."
        )


def naming_unknown_options(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A misspelt option is the user's to put right, like any other."""
    known = list(signature(function).parameters)

    @wraps(function)
    def checked(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if unknown := sorted(set(options) - set(known)):
            raise RegressionError(
                f"There is no option {listed(unknown)}. The options are {', '.join(known)}."
            )
        return function(*args, **options)

    return checked
