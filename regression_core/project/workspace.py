"""One user's project, with the bytes of its files, its results and its earlier values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from regression_core.cache import Cache
from regression_core.project.value import Project
from regression_core.reading import Table, read_table
from regression_core.reading.origin import Origin

# A slot's key says whether it is stale. These say which slots to let go at once, for the memory.
_FREE_OF_THE_DATA = {"reading", "saved model", "scoring", "monitoring", "readings"}
_OF_THE_DATA = {"dataset", "columns", "opening", "summary", "correlations"}
_FREE_OF_THE_FIT = _FREE_OF_THE_DATA | _OF_THE_DATA | {"fit"}


@dataclass(frozen=True)
class Change:
    """A step that can be undone."""

    before: Project
    after: Project
    label: str
    # Whether the two models are worth showing side by side.
    is_trial: bool = False

    def undone(self, project: Project) -> Project:
        """With the earlier value of whatever this step changed."""
        after = vars(self.after)
        return replace(project, **{k: v for k, v in vars(self.before).items() if v != after[k]})


@dataclass
class Workspace:
    project: Project = field(default_factory=Project)
    # By SHA-256.
    contents: dict[str, bytes] = field(default_factory=dict, repr=False)
    cache: Cache = field(default_factory=Cache)
    changes: list[Change] = field(default_factory=list)
    # The last file that could not be read, which other options may yet open.
    refused: Origin | None = None

    def copy(self) -> "Workspace":
        """It shares the bytes, and works its results out afresh."""
        return Workspace(self.project, dict(self.contents), changes=list(self.changes))

    def receive(self, name: str, content: bytes, is_users_file: bool = True) -> Origin:
        """Hold a file's bytes, for as long as the project or an earlier value names it."""
        origin = Origin.of(name, content, is_users_file=is_users_file)
        self.contents.setdefault(origin.sha256, content)
        return origin

    def reader(self, origin: Origin) -> Callable[[], Table]:
        content = self.contents[origin.sha256]
        return lambda: read_table(content, **origin.options)

    def move_to(self, project: Project) -> None:
        """A step with no undo. Only a trial keeps its own, while the data and the model stay."""
        is_on_trial = self.changes and self.changes[-1].is_trial
        if not is_on_trial or _subject(project) != _subject(self.project):
            self.changes = []
        self._become(project)

    def make(self, change: Change) -> None:
        # Only one earlier file is ever kept.
        same_files = change.before.origin == change.after.origin
        self.changes = [*self.changes, change] if same_files else [change]
        self._become(change.after)

    def undo(self) -> None:
        if self.changes:
            self._become(self.changes.pop().undone(self.project))

    def drop_unused_files(self) -> None:
        projects = [self.project, *(change.before for change in self.changes)]
        used = {file.sha256 for project in projects for file in project.files}
        used |= {self.refused.sha256} if self.refused else set()
        self.contents = {key: held for key, held in self.contents.items() if key in used}

    def _become(self, project: Project) -> None:
        old, self.project = self.project, project
        if project.origin != old.origin:
            self.cache.keep_only(_FREE_OF_THE_DATA)
        elif project.spec != old.spec:
            self.cache.keep_only(_FREE_OF_THE_FIT)


def _subject(project: Project) -> tuple[object, ...]:
    return project.origin, project.spec, project.saved_model
