"""Taking a file in: data, a saved model or a saved project."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import regression_core as rc
from pages.parts.state import results
from pages.parts.state.changes import make_change
from pages.parts.state.holding import cached, project, put_off, session, workspace
from regression_core.examples import EXAMPLES
from regression_core.project import archive, restoring
from regression_core.project.applying import Dataset, first_that_works, readings_of
from regression_core.project.value import Project
from regression_core.reading.origin import Origin
from regression_core.saving.model_file import MODEL_FILE

OTHER_ROWS = (
    "It was fitted on other rows than these, so Fit shows other figures. Predict uses the saved "
    "model."
)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """A refusal says which file it is about."""
    try:
        yield
    except rc.RegressionError as error:
        raise rc.RegressionError(f"“{name}” could not be used. {error}") from None


def take(file: Origin) -> None:
    """Whatever was dropped on Upload."""
    content = results.content(file)
    if archive.FORMAT.is_at_the_start_of(content):
        _restore(file)
    elif MODEL_FILE.is_at_the_start_of(content):
        if not _restore_fit(file, project()):
            load_model(file)
            session().next_page = "Predict"
    else:
        waiting = None if project().origin else project().saved_model
        open_file(file)
        if waiting:
            _restore_fit(waiting, project())


def _restore(file: Origin) -> None:
    held = session()
    new, contents = archive.unpacked(results.content(file))
    held.workspace.contents |= contents
    if new.saved_model:
        results.saved_model(new.saved_model)
    if new.origin:
        results.table_of(new.origin)
    old = held.workspace.project
    notes = [f"It replaced your work on “{old.files[0].name}”."] if old.files and old != new else []
    make_change(f"Opened the project “{file.name}”", new, new, notes)
    held.view.clear()
    held.next_page = "Fit" if new.origin else "Predict"


def _restore_fit(file: Origin, old: Project) -> bool:
    """Whether the data allows the saved model's choices, which are then made."""
    model = results.saved_model(file)
    if not old.origin:
        return False
    new = restoring.as_it_was_read(old, model)
    assert new.origin
    work = partial(restoring.restored, new, results.table_of(new.origin), model)
    if not (found := cached("restored", (new, file), work, "Fitting")):
        return False
    new, is_same = found
    notes = [] if is_same else [OTHER_ROWS]
    label = f"Restored the choices of “{file.name}”"
    make_change(label, new if is_same else replace(new, saved_model=file), old, notes)
    session().next_page = "Fit"
    return True


def open_file(file: Origin, spec: rc.Spec | None = None) -> None:
    """Start afresh on a file. A corrected file of the same name keeps what was chosen."""
    old, held = project(), workspace()
    held.refused = file
    is_as_saved = file.is_users_file and not file.options and spec is None
    if old.origin and old.origin.name == file.name and is_as_saved:
        kept, _ = first_that_works(readings_of(file, old.origin), results.table_of)
        new = replace(old, origin=kept, saved_model=None)
        _reread(f"Read the new “{file.name}”", new, old, same_rows=kept == old.origin)
    else:
        _start(old.afresh(file, spec))
    held.refused = None


def _start(new: Project) -> None:
    held, old, file = session(), project(), new.origin
    assert file
    results.table_of(file)
    # An example's own model is nobody's work.
    given = [(e.file_name, rc.Spec(e.y, e.x)) for e in EXAMPLES]
    is_given = old.origin and (old.origin.name, old.spec) in given
    make_change(f"Opened “{file.name}”", new, replace(old, spec=None) if is_given else old)
    held.view.clear()


def refit(file: Origin, model: rc.Model) -> None:
    """Start afresh on newer rows, with a model's spec, level and threshold, and go to Fit."""

    def change() -> None:
        _start(restoring.with_choices_of(project().afresh(file), model))
        session().next_page = "Fit"

    put_off(change)


def read_again(file: Origin) -> None:
    """The same file with other options."""
    earlier = results.dataset().read

    def read() -> None:
        table, new = results.table_of(file), replace(project(), origin=file)
        same_rows = (table.sheet, table.lines.tobytes()) == (earlier.sheet, earlier.lines.tobytes())
        _reread(f"Read “{file.name}” another way", new, new, same_rows)

    put_off(read)


def _reread(label: str, new: Project, asked: Project, same_rows: bool) -> None:
    assert new.origin is not None
    notes = Dataset.of(new.origin, results.table_of(new.origin)).set_aside(new)
    make_change(label, new if same_rows else new.with_all_rows_fitted(), asked, notes)


def load_model(file: Origin | None) -> None:
    """Predict with a model file, or with None go back to the present fit."""
    if file:
        results.saved_model(file)
    label = f"Loaded “{file.name}”" if file else "Went back to the present fit"
    make_change(label, replace(project(), saved_model=file))
