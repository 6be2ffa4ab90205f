"""This tab's session, and the changes that need no word."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages.parts.state.tab import Job, Session
from pages.parts.state.waiting import wait_for
from regression_core.errors import RegressionError
from regression_core.project.value import Project
from regression_core.project.workspace import Workspace
from regression_core.wording.messages import Message

Result = TypeVar("Result")


def session() -> Session:
    """In a run that a later click has replaced, Streamlit ends the run here."""
    held: Session = st.session_state.setdefault("session", Session())
    return held


def workspace() -> Workspace:
    return session().workspace


def project() -> Project:
    return workspace().project


def store(new: Project) -> None:
    held = session()
    held.warning = None
    held.workspace.move_to(new)


def update(**fields: Any) -> None:
    store(replace(project(), **fields))


def cached(
    slot: str, key: object, work: Callable[[], Result], doing: str, on_trial: bool = False
) -> Result:
    """Clicks during the work wait for it, and only the last of them carries on."""
    cache = workspace().cache
    if (ready := cache.peek(slot, key)) is None:
        get = partial(cache.get, slot, key, still_wanted=session, on_trial=on_trial)
        ready = wait_for(session(), Job(slot, key, doing), work, get)
    result: Result = ready
    return result


def attempt(action: Callable[[], object]) -> Callable[[], None]:
    """A callback whose refusal changes nothing, and is shown."""

    def callback() -> None:
        try:
            action()
        except RegressionError as error:
            session().news = Message("bad", str(error))

    return callback


def put_off(action: Callable[[], object]) -> None:
    """Slow work from a callback. A click that cuts this run short leaves it for the next."""
    session().pending = action


def catch_up() -> None:
    held = session()
    if action := held.pending:
        try:
            attempt(action)()
        except Exception:
            # A fault must not come back on every run. Being cut short is no Exception.
            held.pending = None
            raise
        if held.pending is action:
            held.pending = None
    held.workspace.drop_unused_files()


def has_moved_on() -> bool:
    """Whether a file or fit has been replaced since this was last asked."""
    held = session()
    present = held.workspace.project.origin, held.workspace.project.spec
    earlier, held.tidied_for = held.tidied_for, present
    return earlier not in (None, present)
