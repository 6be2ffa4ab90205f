"""The model file: readable JSON with a format version, checked in full when it is loaded."""

import json
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from regression_core.columns.kinds import MAX_CLASSES
from regression_core.errors import RegressionError
from regression_core.modelling.encoder import LARGEST, MAX_TERMS
from regression_core.modelling.family import family_of
from regression_core.modelling.model import Model
from regression_core.modelling.spec import MAX_DEGREE
from regression_core.modelling.variables import Category, Variable

FORMAT = "regression-dashboard model"
VERSION = 1
MAX_BYTES = 64 * 2**20


@with_config(ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))
@dataclass(frozen=True)
class ModelFile:
    format: str
    version: int
    model: Model


@cache
def _schema() -> TypeAdapter[ModelFile]:
    return TypeAdapter(ModelFile)


def to_json(model: Model) -> bytes:
    return _schema().dump_json(ModelFile(FORMAT, VERSION, model), indent=1) + b"\n"


def load_model(source: str | PathLike[str] | bytes) -> Model:
    """The model in a file that `Model.save` wrote, given its path or its bytes."""
    content = source if isinstance(source, bytes) else _read(Path(source))
    if len(content) > MAX_BYTES:
        raise _refusal(f"it is larger than any model, at over {MAX_BYTES // 2**20} MB")
    try:
        head = json.loads(content)
    except (ValueError, RecursionError):
        raise _refusal("it is not complete JSON") from None
    if not isinstance(head, dict) or head.get("format") != FORMAT:
        raise _refusal("it was not saved by Regression Dashboard")
    if isinstance(version := head.get("version"), int) and version > VERSION:
        raise RegressionError(
            f"This model file has format version {version}, which is newer than this program "
            f"reads ({VERSION}). Upgrade Regression Dashboard to open it."
        )
    try:
        model = _schema().validate_json(json.dumps(head)).model
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise _refusal(f"it is damaged at “{place}”") from None
    if version != VERSION or not _is_consistent(model):
        raise _refusal("it is damaged, as its parts do not agree")
    return model


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RegressionError(f"“{path}” cannot be opened: {error.strerror}.") from None


def _refusal(reason: str) -> RegressionError:
    return RegressionError(
        f"This is not a usable model file: {reason}. Choose the .json file that was saved from "
        "a fit, or save the model again."
    )


def _is_consistent(model: Model) -> bool:
    spec, encoding, solution, profile = model.spec, model.encoding, model.solution, model.profile
    try:
        spec.check()
    except RegressionError:
        return False
    names = tuple(variable.name for variable in encoding.x)
    if not (
        (encoding.y.name, names, encoding.intercept) == (spec.y, spec.x, spec.intercept)
        and len(names) == len(set(names)) <= MAX_TERMS
        and set(names) == set(profile.distributions)
        and spec.family == family_of(encoding).NAME
        and set(map(frozenset, encoding.interactions)) == set(map(frozenset, spec.interactions))
        and all(_is_sound(variable, model) for variable in (*encoding.x, encoding.y))
        and encoding.width <= MAX_TERMS
    ):
        return False
    lines = len(encoding.y.parts)
    return (
        solution.coefficients.shape == (lines, encoding.width)
        and lines < MAX_CLASSES
        and (
            len(solution.root) == lines * encoding.width
            if solution.root is not None
            else spec.method == "median_median"
        )
        and profile.whitener.shape[1] == encoding.width
        and (solution.df is None or 0 < solution.df < profile.rows)
        and 0 <= (solution.residual_sd or 0) < 1e150
        and 0 < model.threshold < 1
        and 1 < profile.rows < 2**53
        and min(profile.promised_loss, profile.loss_spread, profile.reach) >= 0
        and profile.typical_weight > 0
    )


def _is_sound(variable: Variable, model: Model) -> bool:
    is_y = variable is model.encoding.y
    if isinstance(variable, Category):
        bins = len(variable.levels)
        sound = (
            len(set(map(str, variable.levels))) == bins > 1
            and {variable.reference, variable.typical} <= set(range(bins))
            and not (variable.complete and (is_y or model.spec.intercept))
        )
    else:
        bins = 0 if is_y else len(model.profile.distributions[variable.name].cuts) + 1
        sound = (
            -LARGEST <= variable.low <= variable.typical <= variable.high <= LARGEST
            and variable.low < variable.high
            and variable.scale > 0
            and (variable.degree, variable.log)
            == (model.spec.degree.get(variable.name, 1), variable.name in model.spec.log)
            and variable.degree <= MAX_DEGREE
            and (variable.low > 0 or not variable.log)
            and (variable.kind != "date" or (not is_y and max(-variable.low, variable.high) < 3e6))
        )
    if is_y or not sound:
        return sound
    seen = model.profile.distributions[variable.name]
    return (
        len(seen.counts) == bins
        and min(seen.counts) >= 0
        and sum(seen.counts) == model.profile.rows
        and list(seen.cuts) == sorted(set(seen.cuts))
    )
