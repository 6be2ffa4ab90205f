"""How far long work is, for whoever watches it and may stop it.

No loop knows what comes after it, so each takes a share of what is left of the part that it is in.
The share done then never falls, however the loops are nested.
"""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass
class _Job:
    callback: Callable[[float], object]
    done: float = 0
    # Where the innermost part ends.
    end: float = 1


class _ThisThread(threading.local):
    job: _Job | None = None


_thread = _ThisThread()


@contextmanager
def watching(callback: Callable[[float], object]) -> Iterator[None]:
    """`callback` is often told the share done, on this thread. It stops the work by raising."""
    outer, _thread.job = _thread.job, _Job(callback)
    try:
        yield
    finally:
        _thread.job = outer


def tick() -> None:
    """A chance for the watcher to stop the work."""
    if job := _thread.job:
        job.callback(job.done)


@contextmanager
def part(share: float) -> Iterator[None]:
    """Work that takes about this share of what is left."""
    if not (job := _thread.job):
        yield
        return
    outer, job.end = job.end, min(job.done + share * (job.end - job.done), job.end)
    try:
        tick()
        yield
        job.done = job.end
        tick()
    finally:
        job.end = outer


def steps(items: Collection[Item], share: float = 0.9) -> Iterator[Item]:
    """The items, as equal parts of this share of what is left."""
    with part(share):
        for place, item in enumerate(items):
            with part(1 / (len(items) - place)):
                yield item
