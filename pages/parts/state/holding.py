"""What one visitor's session holds. Nothing is shared among visitors."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from regression_core.errors import RegressionError
from regression_core.project.value import Project
from regression_core.project.workspace import Workspace

Result = TypeVar("Result")


@dataclass
class Session:
    workspace: Workspace = field(default_factory=Workspace)
    # Where the user is looking, such as which x a chart shows. It is no part of the work.
    view: dict[str, Any] = field(default_factory=dict)
    pending: Callable[[], object] | None = None
    next_page: str | None = None
    refusal: str | None = None
    # What the last change cost. It is shown with an undo until the next change.
    warning: str | None = None
    tidied_for: object = None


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
        with st.spinner(f"{doing}…", show_time=True):
            return cache.get(slot, key, work, still_wanted=session, on_trial=on_trial)
    result: Result = ready
    return result


def attempt(action: Callable[[], object]) -> Callable[[], None]:
    """A callback whose refusal changes nothing, and is shown."""

    def callback() -> None:
        try:
            action()
        except RegressionError as error:
            session().refusal = str(error)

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


def let_go() -> None:
    """Free a file or fit that was replaced: a page's earlier runs hold it in reference cycles."""
    held = session()
    present = held.workspace.project.origin, held.workspace.project.spec
    earlier, held.tidied_for = held.tidied_for, present
    if earlier not in (None, present):
        gc.collect()
