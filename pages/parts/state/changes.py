"""Changes of the file and the model. Whatever one of them costs is told, and can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import regression_core as rc
from pages.parts.state import results
from pages.parts.state.holding import cached, project, put_off, session, store, update, workspace
from regression_core.examples import EXAMPLES
from regression_core.judging.splits import needed_by
from regression_core.judging.suggestion.search import Suggestion
from regression_core.phrases import joined
from regression_core.project import archive, restoring
from regression_core.project.applying import Dataset, first_that_works, readings_of
from regression_core.project.options import lost
from regression_core.project.value import Project, Split
from regression_core.project.workspace import Change
from regression_core.reading.origin import Origin
from regression_core.saving.model_file import MODEL_FILE

OTHER_ROWS = (
    "It was fitted on other rows than these, so Fit shows other figures. Predict uses the saved "
    "model."
)


def make_change(
    label: str,
    new: Project,
    asked: Project | None = None,
    notes: Sequence[str] = (),
    is_trial: bool = False,
) -> None:
    """What `asked` lacks was given up on purpose, and needs no word."""
    held = session()
    old = held.workspace.project
    gone = lost(asked or old, new)
    notes = [f"That dropped {joined(gone)}.", *notes] if gone else notes
    if not (notes or is_trial):
        store(new)
        return
    held.workspace.make(Change(old, new, label, is_trial))
    held.warning = " ".join([f"{label}.", *notes]) if notes else None


def undo() -> None:
    held = session()
    held.warning = None
    held.workspace.undo()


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
        _start(file, old.afresh(file, spec))
    held.refused = None


def _start(file: Origin, new: Project) -> None:
    held, old = session(), project()
    results.table_of(file)
    # An example's own model is nobody's work.
    given = [(e.file_name, rc.Spec(e.y, e.x)) for e in EXAMPLES]
    is_given = old.origin and (old.origin.name, old.spec) in given
    make_change(f"Opened “{file.name}”", new, replace(old, spec=None) if is_given else old)
    held.view.clear()


def refit(file: Origin, model: rc.Model) -> None:
    """Start afresh on newer rows, with a model's spec, level and threshold, and go to Fit."""

    def change() -> None:
        held = session()
        _start(file, restoring.with_choices_of(project().afresh(file), model))
        held.next_page = "Fit"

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


def keep_rows(keeps: Sequence[rc.Keep]) -> None:
    rc.keep_rows(results.dataset().whole, *keeps)  # refused here, if it cannot be done
    update(origin=replace(results.origin(), keeps=tuple(keeps)))


def set_kind(new: rc.Spec, label: str) -> None:
    """Giving up the last kind of model is what was asked. Options that go with it are told."""
    old, spec = project(), results.spec()
    asked = replace(spec, method="least_squares", curve=None)
    make_change(label, old.with_spec(new), replace(old, spec=asked))


def set_spec(new: rc.Spec, label: str | None = None) -> None:
    """With a label, the options that `new` lacks were not asked to go, and so are told."""
    old = project()
    asked = old if label else replace(old, spec=new)
    make_change(label or "Changed the model", old.with_spec(new), asked)


def _try(
    label: str,
    new: rc.Spec,
    split: Split,
    before: rc.Fit,
    notes: Sequence[str] = (),
    is_suggested: bool = False,
) -> None:
    """Change to `new` on the test rows of `before`. If it cannot be fitted, the model stays."""
    old, after = project(), results.fit_of(new, on_trial=True)
    has_same_rows = before.usable.positions.tobytes() == after.usable.positions.tobytes()
    if split.among is None and not has_same_rows:
        split = replace(split, among=needed_by(before))
    suggested = new if is_suggested else old.suggested
    changed = replace(old.with_spec(new), split=split, suggested=suggested)
    make_change(label, changed, replace(old, spec=new), notes, is_trial=True)


def apply(label: str, new: rc.Spec) -> None:
    """A one-click change, tested on the same rows."""

    def change() -> None:
        if new != results.spec():
            _try(label, new, results.test_rows(), results.fit())

    put_off(change)


def adopt(found: Suggestion, note: str) -> None:
    """Use a suggested model, with the test rows that it was judged on."""
    new, split, notes = found.spec, replace(results.test_rows(), among=None), [note]
    assert new is not None
    if (order := found.validation.split.order) and split.way != "order":
        split = Split("order", order, is_chosen=False)
    if found.unanswered:
        notes.append("Validate skips the test rows that have gaps, so its scores differ.")
    label, before = "Switched to the suggested model", found.validation.fit
    put_off(partial(_try, label, new, split, before, notes, is_suggested=True))


def use_pin(pin: rc.Spec, label: str) -> None:
    old = project()
    gone = [] if results.spec() in old.pins else ["The model before it was not pinned."]
    make_change(label, old.with_spec(pin), replace(old, spec=pin), gone)


def unpin(pin: rc.Spec) -> None:
    update(pins=tuple(other for other in project().pins if other != pin))


def last_trial() -> Change | None:
    changes = workspace().changes
    return changes[-1] if changes and changes[-1].is_trial else None


def load_model(file: Origin | None) -> None:
    """Predict with a model file, or with None go back to the present fit."""
    if file:
        results.saved_model(file)
    label = f"Loaded “{file.name}”" if file else "Went back to the present fit"
    make_change(label, replace(project(), saved_model=file))
