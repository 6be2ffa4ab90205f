"""A saved model beside its data: the choices that made it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from regression_core.errors import RegressionError
from regression_core.modelling.fit import Fit
from regression_core.modelling.model import Model
from regression_core.project.applying import Dataset, fit_on
from regression_core.project.value import Project
from regression_core.reading import Table


def as_it_was_read(project: Project, model: Model) -> Project:
    """With the model's answers and made columns."""
    assert project.origin
    origin = project.origin.with_options(**model.conventions.under(project.origin.options))
    steps = tuple(dict.fromkeys([*origin.steps, *model.recipe.steps]))
    return replace(project, origin=replace(origin, steps=steps))


def with_choices_of(project: Project, model: Model) -> Project:
    new = replace(project.with_spec(model.spec), alpha=model.alpha)
    if model.threshold:
        new = new.with_threshold(*predicted_class(model), model.threshold)
    return new


def predicted_class(fitted: Fit | Model) -> tuple[str, str]:
    """A threshold belongs to one class of one y, however that class came to be the one."""
    mean = fitted.solution.classes
    return mean.y.name, str(mean.y.levels[mean.modelled[0]])


def restored(project: Project, read: Table, model: Model) -> tuple[Project, bool] | None:
    """If the model can be fitted here: its choices, and whether they give that very model."""
    assert project.origin
    table = Dataset.of(project.origin, read).table
    # A model names its family, which the user may never have chosen.
    for spec in (replace(model.spec, family="auto"), model.spec):
        with suppress(RegressionError):
            if model.spec.family == (fit := fit_on(table, spec)).mean.FAMILY:
                return replace(with_choices_of(project, model), spec=spec), _gives(fit, model)
    return None


def _gives(fit: Fit, model: Model) -> bool:
    ours, theirs = fit.solution.coefficients, model.solution.coefficients
    is_alike = (len(fit.rows), ours.shape) == (model.profile.rows, theirs.shape)
    return is_alike and np.allclose(ours, theirs, 1e-6, 0, equal_nan=True)
