"""Array types, and the one way in which work on many rows uses all cores."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from threading import Lock, current_thread
from typing import Annotated, Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


class _AsNestedLists:
    """Tells pydantic how a matrix is written in a model file."""

    def __get_pydantic_core_schema__(self, _source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(
            lambda lists: np.array(lists, dtype=float, ndmin=2),
            handler.generate_schema(list[list[float]]),
            serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
        )


Matrix = Annotated[Floats, _AsNestedLists()]


def quietly(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Let 0/0 and overflow give NaN and infinity, which are shown as absent, with no warning."""

    @wraps(function)
    def quiet(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return quiet


_blas = cache(ThreadpoolController)
_all_cores = Lock()


def sweep(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Do `work` on each item, side by side."""
    work = quietly(work)
    if len(items) < 2 or current_thread().name.startswith("sweep"):
        return [work(item) for item in items]
    # BLAS's own threads make narrow matrices up to four times slower. Its limit holds for the
    # whole process, so one sweep runs at a time.
    with (
        _all_cores,
        _blas().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "sweep") as pool,
    ):
        return list(pool.map(work, items))


def thinned(values: NDArray[Any], most: int) -> NDArray[Any]:
    """At most `most` of the values, at even steps."""
    return values[:: max(1, -(-len(values) // most))]


def by_size(values: NDArray[Any], sizes: Iterable[int]) -> list[NDArray[Any]]:
    """The values cut into consecutive pieces of these sizes."""
    return np.split(values, np.cumsum(list(sizes))[:-1])
