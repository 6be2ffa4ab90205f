"""What one browser tab holds. Nothing is shared among visitors."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from regression_core.project.workspace import Workspace
from regression_core.wording.messages import Message


@dataclass
class Job:
    """Work that is under way."""

    slot: str
    key: object
    doing: str = field(compare=False)
    done: float = field(default=0, compare=False)
    is_stopped: bool = field(default=False, compare=False)


@dataclass
class Session:
    workspace: Workspace = field(default_factory=Workspace)
    # Where the user is looking, such as which x a chart shows. It is no part of the work.
    view: dict[str, Any] = field(default_factory=dict)
    page: str | None = None
    open_tabs: dict[str, str] = field(default_factory=dict)
    pending: Callable[[], object] | None = None
    next_page: str | None = None
    # Shown once, such as why the last thing tried was refused.
    news: Message | None = None
    # What the last change cost. It is shown with an undo until the next change.
    warning: str | None = None
    # By slot.
    jobs: dict[str, Job] = field(default_factory=dict)
    stopped: list[Job] = field(default_factory=list)
    tidied_for: object = None
    is_forgotten: bool = False

    def copy(self) -> "Session":
        return Session(self.workspace.copy(), dict(self.view), self.page, dict(self.open_tabs))

    def forget(self) -> None:
        """In place, as Streamlit may hold on to this object."""
        self.workspace.cache.keep_only(())
        vars(self).update(vars(Session(is_forgotten=True)))
