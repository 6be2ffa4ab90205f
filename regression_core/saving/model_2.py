"""Version 2 of the model file, which is the one that is written. Its schema never changes."""

from typing import Annotated, Literal

from pydantic import Field

from regression_core.saving.schema import Count, Label, Matrix, Part, Positive, Share, Size

CurveName = Literal["exponential", "power", "saturation", "plateau", "growth", "dose_response"]


class Choices(Part):
    """What its spec has in common with that of project file 1."""

    y: str
    x: list[str]
    degree: dict[str, Annotated[int, Field(ge=1, le=10)]]
    log: list[str]
    interactions: list[tuple[str, str]]
    season: list[Literal["quarter", "month", "weekday", "hour"]]
    categories: list[str]
    reference: dict[str, Label]
    weights: str | None
    cluster: str | None
    exposure: str | None
    trials: str | None
    intercept: bool
    errors: Literal["auto", "classical", "hc3", "hac"]
    method: Literal["least_squares", "flexible", "forecast", "huber", "median_median"]
    curve: CurveName | None


class Spec(Choices):
    family: Literal["linear", "logistic", "poisson", "binomial"]
    leave_out: tuple[()]


class Spacing(Part):
    unit: Literal["day", "month", "year"]
    step: Annotated[float, Field(gt=0, lt=1e7)]
    last: float
    day: Annotated[int, Field(ge=1, le=31)]
    skips_weekends: bool
    slots: list[float]


class Number(Part):
    kind: Literal["number", "year", "date"]
    name: str
    low: float
    high: float
    typical: float
    log: bool
    spacing: Spacing | None


class Category(Part):
    kind: Literal["category"]
    name: str
    levels: list[Label]
    typical: Count


class Added(Part):
    name: str
    formula: str


class Stacked(Part):
    columns: Annotated[list[str], Field(min_length=1)]
    names: str
    values: str


class Recipe(Part):
    steps: Annotated[list[Added | Stacked], Field(max_length=100)]
    inputs: list[Annotated[Number | Category, Field(discriminator="kind")]]


class Conventions(Part):
    missing: list[str]
    answers: dict[str, str]
    recipe: Recipe


class Intercept(Part):
    kind: Literal["intercept"]


class Powers(Part):
    kind: Literal["powers"]
    column: str
    degree: Annotated[int, Field(ge=1, le=10)]
    centre: float
    scale: Positive


class Levels(Part):
    kind: Literal["levels"]
    column: str
    reference: Count
    complete: bool


class Pair(Part):
    kind: Literal["pair"]
    first: Powers | Levels
    second: Powers | Levels


class Axis(Part):
    column: str
    knots: list[float]


class Smooth(Part):
    kind: Literal["smooth"]
    axes: Annotated[list[Axis], Field(min_length=1, max_length=2)]
    table: Matrix


class Argument(Part):
    kind: Literal["argument"]
    column: str
    origin: float
    smallest: Positive


class Piecewise(Part):
    knots: list[float]
    values: list[float]


class Season(Part):
    kind: Literal["season"]
    column: str
    cycle: Literal["quarter", "month", "week", "weekday", "hour"]
    seen: list[Count]


class Trend(Part):
    kind: Literal["trend"]
    column: str
    level: Piecewise


class Smeared(Part):
    kind: Literal["smeared"]
    y: Number
    centre: float
    power: float
    inverse_link: Piecewise


class Line(Part):
    kind: Literal["line", "log_line"]
    y: Number
    centre: float


class Curve(Part):
    kind: Literal["curve"]
    y: Number
    centre: float
    name: CurveName
    from_zero: bool


class Generalised(Part):
    kind: Literal["count", "share"]
    y: Number
    centre: float
    size: Number | None


class Logit(Part):
    kind: Literal["logit"]
    y: Category
    reference: Count
    threshold: Share


class Multinomial(Part):
    kind: Literal["multinomial"]
    y: Category
    reference: Count


class Covariance(Part):
    kind: Literal["classical", "quasi", "hc3", "hc4", "hac", "serial", "cluster"]
    root: Matrix | None
    df: Positive | None


class Normal(Part):
    kind: Literal["normal"]
    sd: Annotated[float, Field(ge=0, lt=1e150)]
    df: Annotated[Count, Field(gt=0)]


class Empirical(Part):
    kind: Literal["empirical"]
    sd: Annotated[float, Field(gt=0, lt=1e150)]
    centre: Piecewise
    log_scale: Piecewise
    by_number: dict[str, Piecewise]
    by_level: dict[str, list[float]]
    quantiles: list[float]
    floor: float | None


class Drift(Part):
    time: str
    ends: tuple[float, float]
    offsets: tuple[float, float]
    step: Positive
    rate: Size


class Drifting(Drift):
    kind: Literal["drifting"]
    inside: Normal | Empirical


class Dispersed(Part):
    kind: Literal["gamma", "beta"]
    factor: Size
    excess: Size
    df: Positive | None
    drift: Drift | None


class Fanning(Part):
    kind: Literal["fanning"]
    time: str
    scale: Piecewise
    is_relative: bool
    df: Positive
    floor: float | None


class NoRange(Part):
    kind: Literal["unstated", "categorical"]


class Distribution(Part):
    counts: list[Count]
    cuts: list[float]


class Profile(Part):
    rows: Annotated[Count, Field(gt=1)]
    incomplete: Count
    promised_loss: Size
    loss_spread: Size
    typical_weight: Positive
    distributions: dict[str, Distribution]
    whitener: Matrix
    furthest: Size


BY_KIND = Field(discriminator="kind")


class Model(Part):
    spec: Spec
    alpha: Share
    notices: list[str]
    conventions: Conventions
    x: list[Annotated[Number | Category, BY_KIND]]
    terms: Annotated[
        list[
            Annotated[
                Intercept | Powers | Levels | Pair | Season | Smooth | Trend | Argument, BY_KIND
            ]
        ],
        Field(min_length=1),
    ]
    mean: Annotated[Line | Curve | Smeared | Generalised | Logit | Multinomial, BY_KIND]
    coefficients: Matrix
    covariance: Covariance
    separating: list[Count]
    noise: Annotated[Normal | Empirical | Drifting | Fanning | Dispersed | NoRange, BY_KIND]
    profile: Profile
