"""y is a named curve of one x. The coefficients are its parameters, in the user's own units."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from regression_core.arrays import Floats, quietly
from regression_core.errors import RegressionError
from regression_core.modelling.curves.search import Search
from regression_core.modelling.curves.shapes import SHAPES, Bounds, Parts, Shape
from regression_core.modelling.design import Design
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.estimate import Covariance, Estimate, Test
from regression_core.modelling.means.numeric import Numeric
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.spec import CurveName
from regression_core.modelling.terms import Argument

_AS_A_SPREADSHEET = str.maketrans({"×": "*", "−": "-", " ": None})


@dataclass(frozen=True)
class Curve(Numeric):
    """The design is the intercept, which only centres R², and the `Argument`."""

    name: CurveName
    # Whether `start` is fixed at zero.
    from_zero: bool
    kind: Literal["curve"] = "curve"

    IS_LINEAR = False

    @property
    def shape(self) -> Shape:
        return SHAPES[self.name]

    @property
    def parameters(self) -> list[str]:
        return [*self.shape.heights[self.from_zero :], *self.shape.bounds]

    @property
    def template(self) -> str:
        return self.shape.from_zero if self.from_zero else self.shape.expression

    @property
    def lowest_x(self) -> float:
        return self.shape.lowest_x

    @property
    def is_sound(self) -> bool:
        return bool(self.template) and not (self.y.log or self.centre)

    def width(self, encoding: Encoding) -> int:
        return len(self.parameters)

    def bounds(self, encoding: Encoding) -> list[Bounds]:
        return [of(argument_of(encoding)) for of in self.shape.bounds.values()]

    def parts(self, x: Floats, *shape: Any) -> Parts:
        basis, slopes = self.shape.parts(np.where(x < self.lowest_x, np.nan, x), *shape)
        return basis[self.from_zero :], slopes

    def _split(self, estimate: Estimate) -> list[Floats]:
        """The heights, and the shape's parameters."""
        return np.split(estimate.coefficients[0], [-len(self.shape.bounds)])

    def fitted(self, estimate: Estimate, design: Design) -> Floats:
        heights, shape = self._split(estimate)
        return np.asarray(heights @ self.parts(design.lines[-1], *shape)[0])

    def jacobian(self, estimate: Estimate, design: Design) -> Design:
        heights, shape = self._split(estimate)
        basis, slopes = self.parts(design.lines[-1], *shape)
        rise = heights[-1] - heights[:-1].sum()
        return Design(np.array([*basis, *(rise * own for own in slopes)]))

    def estimate(self, sample: Sample, start: Estimate | None) -> Estimate:
        if len(sample) <= (count := len(self.parameters)):
            raise RegressionError(
                f"Too few rows: this curve has {count} parameters, and {len(sample)} rows are "
                "left to fit it to. Use more rows, or a simpler curve."
            )
        search = Search(self.parts, self.bounds(sample.encoding), sample)
        found = Estimate(search.coefficients(self._split(start)[1] if start else None)[None])
        if not np.isfinite(found.coefficients).all():
            raise RegressionError("This curve cannot be drawn through these rows. Choose another.")
        tangent = self.tangent(sample, found)
        root = tangent.residual_sd * tangent.factor.inverse()
        return replace(found, covariance=Covariance(root, tangent.residual_df))

    @quietly
    def association(self, estimate: Estimate, encoding: Encoding, name: str) -> Test:
        """Each curve only rises or only falls, so it is flat if its two ends are level."""
        x, root = argument_of(encoding).column, estimate.covariance.root
        assert root is not None
        ends = encoding.design(Rows.without_y({name: np.array([x.low, x.high])}))
        covariance = replace(
            estimate.covariance, root=np.diff(self.jacobian(estimate, ends)).T @ root
        )
        return Estimate(np.diff(self.fitted(estimate, ends))[None], covariance).wald_test([0])

    def expression(self, coefficients: list[float], columns: list[str]) -> str:
        values = {p: f"({value!r})" for p, value in zip(self.parameters, coefficients, strict=True)}
        template = self.template.translate(_AS_A_SPREADSHEET).replace("exp", "EXP")
        curve = template.format(x=columns[-1], **values)
        return f"({curve})" if self.lowest_x else f"IF({columns[-1]}<0,NA(),{curve})"


def argument_of(encoding: Encoding) -> Argument:
    term = encoding.terms[-1]
    assert isinstance(term, Argument)
    return term
