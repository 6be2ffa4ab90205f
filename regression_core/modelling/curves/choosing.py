"""The mean and the terms of a named curve, refusing columns that it cannot be drawn through."""

import numpy as np

from regression_core.errors import RegressionError
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.means import Curve
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import CurveName, Spec
from regression_core.modelling.terms import Argument, Intercept
from regression_core.modelling.variables import Number, Variable
from regression_core.phrases import counted

# So many times its own span from zero, x is counted from its lowest value, as years are.
FAR = 10


def curve_of(y: Variable, name: CurveName, spec: Spec) -> Curve:
    if not isinstance(y, Number):
        raise RegressionError(f"“{y.name}” holds classes, and this curve is for a number.")
    if not (curve := Curve(y, 0.0, name, from_zero=not spec.intercept)).template:
        raise RegressionError("This curve has no start to fix at zero. Put the intercept back.")
    return curve


def curve_encoding(x: Variable, curve: Curve, rows: Rows) -> Encoding:
    if not isinstance(x, Number) or x.kind == "date":
        raise RegressionError(
            f"This curve runs along a number, and “{x.name}” holds labels or dates. Choose a "
            "number as x, such as a dose or the days since the start."
        )
    values, wanted = rows.x[x.name], len(curve.parameters)
    if below := int(np.sum(values < curve.lowest_x)):
        raise RegressionError(
            f"This curve starts at zero, and “{x.name}” is negative in {counted(below)}. If it "
            "holds logarithms, use the values themselves. Or choose another curve."
        )
    if len(np.unique(values[:1000])) < wanted and (seen := len(np.unique(values))) < wanted:
        raise RegressionError(
            f"This curve has {wanted} parameters, and “{x.name}” has only {seen} different "
            "values. Measure at more of them, or choose a simpler curve."
        )
    is_far = max(x.low, -x.high) > FAR * (x.high - x.low) or x.is_time
    origin = x.low if is_far and curve.shape.starts_at_zero else 0.0
    smallest = float(np.abs(values[values != origin] - origin).min())
    return Encoding((x,), (Intercept(), Argument(x, origin, smallest)))
