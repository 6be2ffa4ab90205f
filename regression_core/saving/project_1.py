"""Version 1 of the project file, which is the one that is written. Its schema never changes."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from regression_core.saving import model_2
from regression_core.saving.schema import Count, Part, Positive, Share


class SheetOptions(TypedDict, total=False):
    answers: dict[str, str] | None
    header_row: Count | None
    first_row: Count | None
    last_row: Count | None
    names: dict[str, str] | None


class Options(SheetOptions, total=False):
    separator: str
    decimal: str
    encoding: str
    sheet: str | int
    missing: list[str]
    types: dict[str, str]


class Keep(Part):
    column: str
    low: int | float | str | None
    high: int | float | str | None
    without: list[bool | int | float | str]


class Added(Part):
    name: str
    formula: str


class Stacked(Part):
    columns: list[str]
    names: str
    values: str


class Origin(Part):
    name: str
    sha256: str
    options: Options
    keeps: list[Keep]
    is_users_file: bool
    other_sheets: dict[str, SheetOptions]
    steps: list[Added | Stacked]


class Spec(model_2.Choices):
    """As it was asked for, where a model's is as it was fitted. It may not be fit to use."""

    family: Literal["auto", "linear", "logistic", "poisson", "binomial"]
    leave_out: list[Count]


class Split(Part):
    way: Literal["random", "order", "group"]
    column: str | None
    is_chosen: bool
    among: list[str] | None


class GroupsQuestion(Part):
    y: str | None
    way: Literal["groups", "paired", "value"] | None
    first: str | None
    second: str | None
    pair_by: str | None
    paired: str | None
    values: dict[str, float | None]
    equal_variance: bool


def _as_written(text: str) -> str:
    datetime.fromisoformat(text)
    return text


class Inputs(TypedDict, total=False):
    """By kind of field, and then by column."""

    number: dict[str, float | None]
    weight: dict[str, Positive | None]
    size: dict[str, Positive | None]
    label: dict[str, str]
    date: dict[str, Annotated[str, Field(max_length=10), AfterValidator(_as_written)] | None]
    moment: dict[str, Annotated[str, AfterValidator(_as_written)] | None]


class Project(Part):
    origin: Origin | None
    spec: Spec | None
    alpha: Share
    suggested: Spec | None
    split: Split | None
    test_percent: Annotated[int, Field(ge=5, le=50)]
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    folds: Annotated[Count, Field(ge=2)] | None
    thresholds: dict[str, dict[str, Share]]
    unrelated: list[str]
    pins: list[Spec]
    groups: GroupsQuestion
    inputs: Inputs
    saved_model: Origin | None
    batches: dict[Literal["scoring", "monitoring", "readings"], Origin]
