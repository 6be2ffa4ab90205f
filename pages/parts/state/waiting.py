"""Slow work shows how far it is, and can be stopped."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import StopException, add_script_run_ctx, get_script_run_ctx

from pages.parts.state.tab import Job, Session
from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.wording.messages import Message

Result = TypeVar("Result")
SHOWN_AFTER, REDRAWN_EVERY = 0.7, 0.25
_thread = threading.local()


class StoppedError(RegressionError):
    """The user has just stopped this very work. Their next click starts it again."""


def wait_for(
    held: Session,
    job: Job,
    work: Callable[[], Result],
    get: Callable[[Callable[[], Result]], Result],
) -> Result:
    """`get` runs the work that it is given, unless an earlier run is at it already."""
    if job in st.session_state.get("stopped", ()):
        raise StoppedError(f"You stopped {job.doing.lower()}.")
    if getattr(_thread, "is_waiting", False):
        return get(work)
    if (earlier := held.jobs.get(job.slot)) and earlier != job:
        earlier.is_stopped = True
    with _shown(held, job):
        return get(lambda: _watched(held, job, work))


def _watched(held: Session, job: Job, work: Callable[[], Result]) -> Result:
    began_on = held.workspace.project

    def note(done: float) -> None:
        job.done, now = done, held.workspace.project
        if job.is_stopped or now.origin is not began_on.origin or now.spec is not began_on.spec:
            raise StopException

    held.jobs[job.slot] = job
    try:
        with progress.watching(note):
            return work()
    finally:
        held.jobs.pop(job.slot, None)


@contextmanager
def _shown(held: Session, job: Job) -> Iterator[None]:
    """From another thread, as drawing ends a run that a click has replaced, and its work too."""
    is_done, run = threading.Event(), get_script_run_ctx()

    def draw() -> None:
        if is_done.wait(SHOWN_AFTER):
            return
        # Attached from here it is in no fragment, whose Stop would wait for the work to end.
        add_script_run_ctx(ctx=run)
        place = st.bottom.empty()
        row = place.container(horizontal=True, vertical_alignment="center", gap="medium")
        bar = row.progress(0, f"{job.doing}…")
        row.button("Stop", secrets.token_hex(), on_click=_stop, args=(held, job))
        while not is_done.wait(REDRAWN_EVERY):
            bar.progress(held.jobs.get(job.slot, job).done, f"{job.doing}…")
        place.empty()

    drawing = threading.Thread(target=draw)
    drawing.start()
    _thread.is_waiting = True
    try:
        yield
    finally:
        _thread.is_waiting = False
        is_done.set()
        drawing.join()


def _stop(held: Session, job: Job) -> None:
    held.stopped = [job, *held.jobs.values()]
    for stopped in held.stopped:
        stopped.is_stopped = True
    if held.pending:
        held.pending, held.news = None, Message("info", "Stopped. Nothing has changed.")
