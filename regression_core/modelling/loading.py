"""A Model from its file, refused unless its parts agree with each other."""

from functools import cache
from os import PathLike
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from regression_core.errors import RegressionError
from regression_core.modelling.encoder import LARGEST, MAX_TERMS
from regression_core.modelling.means import Curve, Generalised
from regression_core.modelling.model import Model
from regression_core.modelling.noises import Dispersed
from regression_core.modelling.records import fields_of
from regression_core.modelling.terms import Argument, Intercept, Pair
from regression_core.modelling.variables import Category, Variable
from regression_core.saving.model_file import MODEL_FILE
from regression_core.saving.versions import MAX_BYTES

LATEST_DAY = 3e6


def load_model(source: str | PathLike[str] | bytes) -> Model:
    """The model in a file that `Model.save` wrote, in this release or any earlier one.

    Parameters
    ----------
    source : path or bytes

    Examples
    --------
    >>> rows = pd.DataFrame({"dose": [1, 2, 3, 4], "response": [2.1, 3.9, 6.2, 7.8]})
    >>> rc.load_model(rc.fit(rows, "response", ["dose"]).model.to_json())
    <Model of 'response' on ['dose']>
    """
    record = MODEL_FILE.read(source if isinstance(source, bytes) else _content(Path(source)))
    try:
        model = _builder().validate_python(fields_of(record))
        model.spec.check()
        model.recipe.check()
    except (KeyError, ValidationError, RegressionError):
        model = None
    if model is None or not _is_consistent(model):
        raise MODEL_FILE.refusal("it is damaged, as its parts do not agree")
    return model


@cache
def _builder() -> TypeAdapter[Model]:
    return TypeAdapter(Model)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RegressionError(f"“{path}” cannot be opened: {error.strerror}.") from None


def _is_consistent(model: Model) -> bool:
    spec, encoding, mean, profile = model.spec, model.encoding, model.mean, model.profile
    names, terms = tuple(variable.name for variable in encoding.x), encoding.terms
    is_curve = isinstance(mean, Curve)
    if not (
        (mean.y.name, names, encoding.intercept) == (spec.y, spec.x, spec.intercept or is_curve)
        and (spec.family, spec.size) == (mean.FAMILY, model.size and model.size.name)
        and (not model.size or (model.size.log and model.size.typical > 0))
        and isinstance(model.noise, Dispersed) == isinstance(mean, Generalised)
        and spec.curve == (mean.name if isinstance(mean, Curve) else None)
        and [isinstance(term, Argument) for term in terms[1:]].count(True) == is_curve
        and (not is_curve or len(terms) == 2)
        and len(names) == len(set(names)) <= MAX_TERMS
        and set(names) == set(profile.distributions)
        and all(_is_sound(variable) for variable in (*encoding.x, mean.y))
        and all(_is_sound(variable, may_be_constant=True) for variable in model.recipe.inputs)
        and all(_is_counted(variable, model) for variable in encoding.x)
        and all(part.is_sound for part in (mean, *terms))
        and model.noise.is_sound({variable.name: variable for variable in encoding.x})
        and len(terms) == len(encoding.spans) <= encoding.width <= MAX_TERMS * len(mean.sides)
        and Intercept() not in terms[1:]
        and all({t.first, t.second} <= encoding.spans.keys() for t in terms if isinstance(t, Pair))
    ):
        return False
    shape, covariance = (len(mean.sides), mean.width(encoding)), model.solution.covariance
    return (
        model.solution.coefficients.shape == shape
        and (
            spec.method in ("median_median", "flexible", "forecast")
            if covariance.root is None
            else len(covariance.root) == shape[0] * shape[1]
        )
        and (covariance.df or 0) < profile.rows
        and profile.whitener.shape[1] == encoding.for_distances.width
    )


def _is_sound(variable: Variable, may_be_constant: bool = False) -> bool:
    if isinstance(variable, Category):
        count = len(variable.levels)
        return len(set(map(str, variable.levels))) == count > variable.typical
    largest = LATEST_DAY if variable.kind == "date" else LARGEST
    return (
        -largest <= variable.low <= variable.typical <= variable.high <= largest
        and (may_be_constant or variable.low < variable.high)
        and (variable.low > 0 or not variable.log)
        and (not variable.spacing or variable.spacing.is_sound)
    )


def _is_counted(variable: Variable, model: Model) -> bool:
    seen = model.profile.distributions[variable.name]
    bins = len(variable.levels) if isinstance(variable, Category) else len(seen.cuts) + 1
    return (
        len(seen.counts) == bins
        and 0 < sum(seen.counts) <= model.profile.rows + model.profile.incomplete
        and (model.encoding.fills_gaps or sum(seen.counts) >= model.profile.rows)
        and list(seen.cuts) == sorted(set(seen.cuts))
    )
