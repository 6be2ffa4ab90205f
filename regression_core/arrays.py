"""Array types, and the one way in which work on many rows uses all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import wraps
from itertools import islice
from threading import Lock
from typing import Annotated, Any, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which must be loaded to be limited)
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from regression_core import progress
from regression_core.errors import Arguments, Result

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

Item = TypeVar("Item")
THREADS = min(os.cpu_count() or 1, 8)
MANY_ROWS = 50_000


class _AsNestedLists:
    """Tells pydantic how a matrix is read from a model file."""

    def __get_pydantic_core_schema__(self, _source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(
            lambda lists: np.array(lists, dtype=float, ndmin=2),
            handler.generate_schema(list[list[float]]),
        )


Matrix = Annotated[Floats, _AsNestedLists()]


class _OneBlasThread:
    """BLAS's own threads make our narrow matrices up to four times slower, so we bring our own.

    The limit holds for the whole process: the first user sets it, and the last one lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._blas = ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._blas.limit(limits=1)
            self._users += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_one_blas_thread = _OneBlasThread()


def quietly(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Numerical work. 0/0 and overflow give NaN and infinity, shown as absent, with no warning."""

    @wraps(function)
    def quiet(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"), _one_blas_thread:
            return function(*args, **kwargs)

    return quiet


def streamed(
    work: Callable[[Item], Result], items: Sequence[Item], share: float, ahead: int = 2 * THREADS
) -> Iterator[Result]:
    """Do `work` on each item, side by side, with only so many results waiting to be taken.

    It counts as this share of the progress that is left.
    """
    work = quietly(work)
    if len(items) < 2:
        progress.tick()
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(THREADS)
    try:
        submitted = (pool.submit(work, item) for item in items)
        futures = deque(islice(submitted, ahead))
        for _ in progress.steps(items, share):
            while wait([futures[0]], timeout=0.1).not_done:
                progress.tick()
            futures.extend(islice(submitted, 1))
            yield futures.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def sweep(
    work: Callable[[Item], Result], items: Sequence[Item], share: float = 0.25
) -> list[Result]:
    """All of `streamed`'s results."""
    return list(streamed(work, items, share, len(items)))


def by_column(work: Callable[[Item], Result], columns: Sequence[Item], rows: int) -> list[Result]:
    """Side by side, where the columns are long enough to repay the threads."""
    return sweep(work, columns) if rows >= MANY_ROWS else list(map(work, columns))


def thinned(values: NDArray[Any], most: int) -> NDArray[Any]:
    """At most `most` of the values, at even steps."""
    return values[:: max(1, -(-len(values) // most))]


def by_size(values: NDArray[Any], sizes: Iterable[int]) -> list[NDArray[Any]]:
    """The values cut into consecutive pieces of these sizes."""
    return np.split(values, np.cumsum(list(sizes))[:-1])
