"""The one cache. It knows what is stale, and never starts the same work twice."""

from collections.abc import Callable, Container, Hashable
from functools import wraps
from threading import RLock
from typing import Any, Concatenate, Protocol, TypeVar

from regression_core.arrays import quietly
from regression_core.errors import Arguments, Result


class Cache:
    """Results by slot. A slot holds the result for its latest key only."""

    def __init__(self) -> None:
        self._held: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, RLock] = {}

    def __reduce__(self) -> tuple[type["Cache"], tuple[()]]:
        """A copy starts empty, as locks cannot be copied."""
        return Cache, ()

    def get(
        self,
        slot: Hashable,
        key: object,
        work: Callable[[], Result],
        *,
        still_wanted: Callable[[], object] = lambda: None,
        on_trial: bool = False,
    ) -> Result:
        """`work`'s result. Whoever asks while the slot is being filled waits for that first.

        After the wait, `still_wanted` may raise to give up. Work `on_trial` may be refused, so
        the slot keeps its earlier result until it has succeeded.
        """
        with self._locks.setdefault(slot, RLock()):
            held = self._held.get(slot)
            if held is None or held[0] != key:
                still_wanted()
                del held
                if not on_trial:  # what is stale goes first, so that memory never holds both
                    self._held.pop(slot, None)
                held = self._held[slot] = key, work()
            result: Result = held[1]
            return result

    def peek(self, slot: Hashable, key: object) -> Any:
        """The result if it is ready, or else None."""
        held = self._held.get(slot)
        return held[1] if held and held[0] == key else None

    def keep_only(self, slots: Container[Hashable]) -> None:
        for slot in list(self._held):
            if slot not in slots:
                self._held.pop(slot, None)


class _HasCache(Protocol):
    @property
    def cache(self) -> Cache: ...


Owner = TypeVar("Owner", bound=_HasCache)


def cached(
    work: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep a function's latest result in the cache of its first argument."""
    quiet = quietly(work)

    @wraps(work)
    def get(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return owner.cache.get(work, (args, kwargs), lambda: quiet(owner, *args, **kwargs))

    return get
