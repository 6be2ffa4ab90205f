"""Each choice in a project by name: to drop it with a click, or to say that it was lost."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from regression_core.modelling.methods import method_named
from regression_core.modelling.spec import Family, Spec
from regression_core.phrases import counted
from regression_core.project.value import Project
from regression_core.wording.equation import errors_label

FAMILIES: dict[Family, str] = {
    "auto": "As it looks",
    "linear": "A number",
    "logistic": "Classes",
    "poisson": "Counts",
    "binomial": "Shares",
}
_BY_COLUMN = {
    "degree": "the curve in “{}”",
    "log": "the logarithm of “{}”",
    "interactions": "the interaction of “{0[0]}” and “{0[1]}”",
    "season": "the season by {}",
    "categories": "“{}” as categories",
    "reference": "the reference level of “{}”",
}


def options_of(spec: Spec) -> dict[str, Spec]:
    """Each option in use, in words, with the spec that lacks it."""
    return {label: replace(spec, **without) for label, without in _options(spec)}


def _options(spec: Spec) -> Iterator[tuple[str, dict[str, Any]]]:
    whole = {
        "family": f"y as {FAMILIES[spec.family].lower()}",
        "exposure": f"the exposure “{spec.exposure}”",
        "trials": f"the trials “{spec.trials}”",
        "weights": f"the weights “{spec.weights}”",
        "cluster": f"the grouping by “{spec.cluster}”",
        "intercept": "the line through zero",
        "errors": f"the {errors_label(spec.errors)} errors",
        "method": f"the {method_named(spec.method).label} model",
        "curve": "the named curve",
        "leave_out": f"the choice of {counted(len(spec.leave_out))} to leave out",
    }
    plain = vars(Spec(spec.y, spec.x))
    for name, value in spec.options().items():
        if name not in _BY_COLUMN:
            gone = (name, "exposure", "trials") if name == "family" else (name,)
            yield whole.get(name, f"the {name}"), {option: plain[option] for option in gone}
            continue
        for part in value:
            rest = [other for other in value if other != part]
            kept = {key: value[key] for key in rest} if isinstance(value, dict) else tuple(rest)
            yield _BY_COLUMN[name].format(part), {name: kept}


def lost(before: Project, after: Project) -> tuple[str, ...]:
    """The work that `before` has and `after` has not."""
    kept = set(_work(after))
    gone = [label for label in _work(before) if label not in kept]
    names = [project.origin and project.origin.name for project in (before, after)]
    if before.spec and names[0] != names[1]:
        return (f"the model of “{before.spec.y}” on “{names[0]}”", *gone)
    return tuple(gone)


def _work(project: Project) -> Iterator[str]:
    if project.saved_model:
        yield f"the saved model “{project.saved_model.name}”"
    if project.spec:
        yield from options_of(project.spec)
    if project.pins:
        yield counted(len(project.pins), "pinned model")
    if any(pin.leave_out for pin in project.pins):
        yield "the rows left out of pinned models"
    if origin := project.origin:
        yield from (step.label for step in origin.steps)
        yield from (f"the filter on “{keep.column}”" for keep in origin.keeps)
        yield from (f"your choice of {name.replace('_row', ' line')}" for name in origin.options)
