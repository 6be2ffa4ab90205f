"""What follows from the project and the bytes, each worked out once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import regression_core as rc
from pages.parts.state.holding import Result, cached, project, workspace
from regression_core.checks.diagnosis import Diagnosis
from regression_core.columns.choices import Column, columns_of
from regression_core.judging.splits import default_columns
from regression_core.judging.suggestion.search import as_chosen
from regression_core.judging.validation import Validation
from regression_core.presenting.judgement import Judgement, judgement_of
from regression_core.project.applying import Dataset, fit_on, opening_spec, passed_over, spec_on
from regression_core.project.restoring import predicted_class
from regression_core.project.value import Split
from regression_core.reading.origin import Origin


class UnsuitedFileError(rc.RegressionError):
    """No choice on the page can mend it: the file must be read otherwise, or replaced."""


def remember(
    slot: str,
    key: object,
    work: Callable[[], Result],
    doing: str = "Working",
    on_trial: bool = False,
) -> Result:
    """`work`'s result for this key and the present data."""
    return cached(slot, (project().origin, key), work, doing, on_trial)


def has_data() -> bool:
    return project().origin is not None


def origin() -> Origin:
    found = project().origin
    assert found is not None
    return found


def content(file: Origin) -> bytes:
    return workspace().contents[file.sha256]


def table_of(file: Origin, slot: str = "reading") -> rc.Table:
    """The earlier reading stays until this one has worked."""
    work = workspace().reader(file)
    return cached(slot, (file.sha256, file.options), work, "Reading the file", on_trial=True)


def dataset() -> Dataset:
    file = origin()
    return remember("dataset", None, partial(Dataset.of, file, table_of(file)))


def columns() -> list[Column]:
    return remember("columns", None, partial(columns_of, dataset().table))


def _in_effect(own: rc.Spec | None) -> rc.Spec | None:
    opening = partial(opening_spec, dataset(), columns())
    return spec_on(columns(), own) or remember("opening", None, opening)


def spec() -> rc.Spec:
    if (found := _in_effect(project().spec)) is None:
        dataset().table.require_settled(dataset().table.frame.columns)
        raise UnsuitedFileError(
            "A fit needs two columns that vary, and this file has fewer. Check on Upload that it "
            "was split into columns as you meant."
        )
    return found


def fit_of(asked: rc.Spec, slot: str = "fit", on_trial: bool = False) -> rc.Fit:
    return remember(slot, asked, partial(fit_on, dataset().table, asked), "Fitting", on_trial)


def fit() -> rc.Fit:
    fitted = _as_set(fit_of(spec()))
    return as_chosen(fitted) if spec() == project().suggested else fitted


def _as_set(fitted: rc.Fit) -> rc.Fit:
    """At the project's significance level and threshold, which take no refitting."""
    if fitted.threshold:
        fitted = fitted.with_threshold(project().threshold(*predicted_class(fitted)))
    return fitted.at_level(project().alpha)


def set_aside() -> list[str]:
    """A sentence for each choice that the present fit does without."""
    return [*dataset().set_aside(project()), *passed_over(spec(), fit())]


def diagnosis() -> Diagnosis:
    return remember("diagnosis", spec(), partial(rc.diagnose, fit()), "Checking")


def test_rows() -> Split:
    """Until the user chooses, it follows the x."""
    own = project().split
    names = {None, *dataset().table.frame.columns}
    if own and own.column in names:
        return own if names.issuperset(own.among or ()) else replace(own, among=None)
    order, group = default_columns(fit())
    return Split("order" if order else "group" if group else "random", order or group, False)


def split() -> dict[str, Any]:
    return test_rows().arguments(project().seed)


def test_share() -> float:
    return project().test_percent / 100


def _validated(slot: str, asked: rc.Spec, fitted: rc.Fit) -> Validation:
    work = partial(rc.validate, fitted, test_share(), **split(), among=test_rows().among)
    return remember(slot, (asked, *_split_key()), work, "Refitting").of(fitted)


def _split_key() -> tuple[object, ...]:
    return test_share(), split(), test_rows().among


def validation() -> Validation:
    return _validated("validation", spec(), fit())


def judgement() -> Judgement:
    unrelated = project().unrelated
    key = spec(), *_split_key(), project().alpha, unrelated
    return remember("judgement", key, partial(judgement_of, validation(), unrelated), "Judging")


def validation_before() -> Validation:
    """The model before the last one-click change, on the present split."""
    before = _in_effect(workspace().changes[-1].before.spec)
    assert before is not None
    return _validated("validation before", before, _as_set(fit_of(before, "fit before")))


def saved_model(file: Origin) -> rc.Model:
    work = partial(rc.load_model, content(file))
    return cached("saved model", file.sha256, work, "Loading", on_trial=True)


def model() -> rc.Model:
    if file := project().saved_model:
        return saved_model(file)
    fitted = fit()
    remember("model", spec(), lambda: fitted.model, "Preparing the model")
    return fitted.model


def model_key() -> object:
    return project().saved_model or (spec(), project().alpha, fit().threshold)
