"""A project's choices on the data as it now is. What the data does not allow is set aside."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from regression_core.columns.choices import Column
from regression_core.columns.making.steps import take
from regression_core.columns.opening import opening_choice
from regression_core.errors import RegressionError, Result
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.spec import Spec
from regression_core.phrases import listed
from regression_core.project.value import GroupsQuestion, Project
from regression_core.reading import Keep, OpenQuestionError, Table, keep_rows
from regression_core.reading.origin import Origin
from regression_core.reading.steps import Stacked, Step

Choice = TypeVar("Choice")


@dataclass(frozen=True, eq=False)
class Dataset:
    """A file as read, then with its made columns, then the rows that pass its filters.

    `origin` has only the steps and filters that apply.
    """

    origin: Origin
    read: Table
    whole: Table
    table: Table
    # Why each of the other steps does not.
    refusals: dict[Step, str]

    @classmethod
    def of(cls, origin: Origin, read: Table) -> "Dataset":
        whole, refusals = read, {}
        for step in origin.steps:
            try:
                whole = take(whole, step)
            except OpenQuestionError as error:
                about = error.question.column or "the file"
                refusals[step] = f"It waits for your answer on “{about}”."
            except RegressionError as error:
                refusals[step] = str(error)
        table, keeps = whole, list[Keep]()
        for keep in origin.keeps:
            with suppress(RegressionError):
                table = keep_rows(table, keep)
                keeps.append(keep)
        applied = replace(origin, steps=whole.steps, keeps=tuple(keeps))
        return cls(applied, read, whole, table, refusals)

    def set_aside(self, project: Project) -> list[str]:
        """A sentence for each of the project's choices that this data does not allow."""
        names = self.table.frame.columns
        notes = [f"For now, {s.label} is not used. {why}" for s, why in self.refusals.items()]
        if absent := [c for c in (project.spec.columns if project.spec else ()) if c not in names]:
            notes.append(
                f"Your model uses {listed(absent)}, which the table no longer has, so another "
                "model stands in."
            )
        asked = project.origin.keeps if project.origin else ()
        if idle := [keep.column for keep in asked if keep not in self.origin.keeps]:
            notes.append(f"The filter on {listed(idle)} no longer fits the file, and is not used.")
        if project.split and project.split.column not in (None, *names):
            notes.append(f"With no “{project.split.column}”, the test rows are chosen without it.")
        return notes


def with_steps(old: Project, data: Dataset, steps: tuple[Step, ...]) -> tuple[Project, list[str]]:
    """The project with other made columns, and a sentence for each choice that this costs."""
    assert old.origin is not None
    origin = replace(old.origin, steps=steps)
    new, after, notes = replace(old, origin=origin), Dataset.of(origin, data.read), []
    was, now = ([s for s in d.origin.steps if isinstance(s, Stacked)] for d in (data, after))
    if [step.columns for step in was] != [step.columns for step in now]:
        new = new.with_all_rows_fitted()
    if len(now) > len(was):
        # A model of the columns that were only repeated would count each row several times.
        notes += [f"Your model of “{old.spec.y}” was of the rows before."] if old.spec else []
        groups = GroupsQuestion(now[-1].values, "groups", now[-1].names)
        new = replace(new, spec=None, split=None, groups=groups)
    known = data.set_aside(old)
    return new, notes + [note for note in after.set_aside(new) if note not in known]


def spec_on(columns: Sequence[Column], own: Spec | None) -> Spec | None:
    """As much of the user's spec as these columns allow, if they allow any."""
    names = {column.name for column in columns}
    if own and names.issuperset(own.columns):
        return own
    if own and own.y in names and (x := [name for name in own.x if name in names]):
        gone: dict[str, Any] = {role: None for role, c in own.extras.items() if c not in names}
        return replace(own.on_columns(own.y, x), **gone)
    return None


def opening_spec(dataset: Dataset, columns: Sequence[Column]) -> Spec | None:
    """Chosen on the whole file, so that a filter changes the rows and not the question."""
    opening = opening_choice(dataset.whole, columns)
    return Spec(opening[0], opening[1:]) if opening else None


def fit_on(table: Table, spec: Spec) -> Fit:
    """A reference level only names the terms, so one that no longer exists is passed over."""
    levels = spec.reference
    fewer = [{k: v for k, v in levels.items() if k != name} for name in levels]
    specs = [replace(spec, reference=reference) for reference in (levels, *fewer, {})]
    return first_that_works(specs, lambda spec: fit_spec(table, spec))[1]


def passed_over(spec: Spec, fit: Fit) -> list[str]:
    return [
        f"Your reference level “{level}” of “{name}” does not apply now, and is not used."
        for name, level in spec.reference.items()
        if name not in fit.spec.reference
    ]


def readings_of(corrected: Origin, earlier: Origin) -> list[Origin]:
    """Ways to read a corrected file: as the earlier one was, and then with ever fewer options."""
    same = replace(earlier, sha256=corrected.sha256)
    unanswered = same.with_options(answers=None)
    anywhere = unanswered.with_options(sheet=None, header_row=None, first_row=None, last_row=None)
    return [same, unanswered, anywhere, replace(same, options={})]


def first_that_works(
    choices: Iterable[Choice], work: Callable[[Choice], Result]
) -> tuple[Choice, Result]:
    """Each is tried once. If all are refused, the last refusal is the one that is raised."""
    distinct: list[Choice] = []
    for choice in choices:
        if choice not in distinct:
            distinct.append(choice)
    for choice in distinct[:-1]:
        with suppress(RegressionError):
            return choice, work(choice)
    return distinct[-1], work(distinct[-1])
