"""Changes of the work. Whatever one of them costs is told, and can be undone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import regression_core as rc
from pages.parts.state import results
from pages.parts.state.holding import project, put_off, session, store, update, workspace
from regression_core.judging.splits import default_columns, needed_by
from regression_core.judging.suggestion.search import Suggestion
from regression_core.phrases import joined
from regression_core.project.options import lost
from regression_core.project.value import Project, Split
from regression_core.project.workspace import Change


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
    group = default_columns(after)[1]
    if group and group != before.spec.cluster and not split.is_chosen:
        # Rows that now belong together must not be on both sides.
        split = replace(split, way="group", column=group)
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
