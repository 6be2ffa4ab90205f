"""Version 1 of the model file. It is released, so its schema never changes."""

from typing import Any, Literal

from regression_core.saving.schema import Label, Matrix, Part


class Spec(Part):
    y: str
    x: list[str]
    family: Literal["linear", "logistic"]
    degree: dict[str, int]
    log: list[str]
    interactions: list[list[str]]
    categories: list[str]
    reference: dict[str, Label]
    weights: str | None
    intercept: bool
    errors: Literal["classical", "hc3", "hac"]
    method: Literal["least_squares", "huber", "median_median"]
    alpha: float
    leave_out: list[Label]


class Number(Part):
    kind: Literal["number", "year", "date"]
    name: str
    low: float
    high: float
    typical: float
    centre: float
    scale: float
    log: bool
    degree: int


class Category(Part):
    kind: Literal["category"]
    name: str
    levels: list[Label]
    reference: int
    typical: int
    complete: bool


class Encoding(Part):
    y: Number | Category
    x: list[Number | Category]
    interactions: list[tuple[str, str]]
    intercept: bool


class Solution(Part):
    coefficients: Matrix
    root: Matrix | None
    df: int | None
    residual_sd: float | None
    separating: list[int]


class Distribution(Part):
    counts: list[int]
    cuts: list[float]


class Profile(Part):
    rows: int
    promised_loss: float
    loss_spread: float
    typical_weight: float
    distributions: dict[str, Distribution]
    whitener: Matrix
    reach: float


class Model(Part):
    spec: Spec
    notices: list[str]
    encoding: Encoding
    solution: Solution
    profile: Profile
    threshold: float

    def upgraded(self) -> dict[str, Any]:
        """As version 2, in which columns, terms, the mean and the noise are apart."""
        encoding, solution = self.encoding, self.solution
        terms = {x.name: _term(x) for x in encoding.x}
        pairs = [
            {"kind": "pair", "first": terms.get(first), "second": terms.get(second)}
            for first, second in encoding.interactions
        ]
        profile = self.profile.model_dump(exclude={"reach"})
        return {
            "spec": self.spec.model_dump(exclude={"alpha"})
            | dict.fromkeys(["cluster", "exposure", "trials", "curve"])
            | {"season": []},
            "alpha": self.spec.alpha,
            "notices": self.notices,
            "conventions": {"missing": [], "answers": {}, "recipe": {"steps": [], "inputs": []}},
            "x": list(map(_column, encoding.x)),
            "terms": [*[{"kind": "intercept"}] * encoding.intercept, *terms.values(), *pairs],
            "mean": self._mean(),
            "coefficients": solution.coefficients,
            "covariance": {"kind": self.spec.errors, "root": solution.root, "df": solution.df},
            "separating": solution.separating,
            "noise": self._noise(),
            "profile": profile | {"furthest": self.profile.reach, "incomplete": 0},
        }

    def _mean(self) -> dict[str, Any]:
        y = self.encoding.y
        if isinstance(y, Number):
            return {"kind": "log_line" if y.log else "line", "y": _column(y), "centre": y.centre}
        mean = {"kind": "multinomial", "y": _column(y), "reference": y.reference}
        return mean | {"kind": "logit", "threshold": self.threshold} if len(y.levels) == 2 else mean

    def _noise(self) -> dict[str, Any]:
        if isinstance(self.encoding.y, Category):
            return {"kind": "categorical"}
        sd = self.solution.residual_sd
        normal = {"kind": "normal", "sd": sd, "df": self.solution.df}
        return {"kind": "unstated"} if sd is None else normal


_OF_A_TERM = {"centre", "scale", "degree", "reference", "complete"}


def _column(variable: Number | Category) -> dict[str, Any]:
    column = variable.model_dump(exclude=_OF_A_TERM)
    return column | {"spacing": None} if isinstance(variable, Number) else column


def _term(variable: Number | Category) -> dict[str, Any]:
    kind = "powers" if isinstance(variable, Number) else "levels"
    return {"kind": kind, "column": variable.name} | variable.model_dump(include=_OF_A_TERM)
