"""The range for one new y in a row of a spreadsheet, worked out as the model's noise does it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import special

from regression_core.modelling.means import Line, LogLine
from regression_core.modelling.model import Model
from regression_core.modelling.noises import Drifting, Empirical, Normal
from regression_core.modelling.noises.drifting import SLOPE_DOUBT
from regression_core.modelling.piecewise import Piecewise
from regression_core.modelling.rows import Rows
from regression_core.modelling.sheet import SERIAL_OF_1970, Sheet

# The name of the cells that hold the root of the coefficients' covariance.
ROOT = "covariance_root"
# It gives an expression the next free cell of the row, and returns that cell's address.
Keep = Callable[[str], str]


def has_range(model: Model) -> bool:
    is_stated = isinstance(model.noise, Normal | Empirical | Drifting)
    has_errors = model.solution.covariance.root is not None
    return isinstance(model.mean, Line | LogLine) and is_stated and has_errors


def limits(model: Model, sheet: Sheet, keep: Keep) -> list[str]:
    """Expressions for the lower and the upper limit. A weighted row has the median weight."""
    mean = model.mean
    noise = model.noise.inside if isinstance(model.noise, Drifting) else model.noise
    design = [keep(own or "1") for term in model.encoding.terms for own in term.expressions(sheet)]
    fitted = keep(mean.expression(model.solution.coefficients[0].tolist(), design))
    variance = keep(f"SUMPRODUCT(MMULT({design[0]}:{design[-1]},{ROOT})^2)")
    if isinstance(noise, Empirical):
        error, below, above = _spread(noise, model, sheet, keep, fitted, variance)
        floor = "" if noise.floor is None else f",{noise.floor}"
    else:
        assert isinstance(noise, Normal)
        t = -float(special.stdtrit(noise.df, model.alpha / 2))
        below = above = keep(f"{t}*SQRT({variance}+{noise.sd**2 / model.profile.typical_weight})")
        error, floor = "0", ""
    if isinstance(model.noise, Drifting):
        time = keep(_as_held(model, sheet, model.noise.time))
        error, drift = _drift(model.noise, time, error, model.alpha)
        below, above = (f"SQRT(({own})^2+{drift})" for own in (below, above))
    centre = keep(f"MAX({fitted}+{error}{floor})")
    ends = f"MAX(MIN({centre}-{below},{fitted}){floor})", f"MAX({centre}+{above},{fitted})"
    return [own for end in ends for own in mean.formulas([f"({end})"]).values()]


def _spread(
    noise: Empirical, model: Model, sheet: Sheet, keep: Keep, fitted: str, variance: str
) -> tuple[str, str, str]:
    """The median error, and how far the range runs below and above it."""
    logs = [_piecewise(noise.log_scale, fitted)]
    for name, curve in noise.by_number.items():
        logs.append(_piecewise(curve, keep(_as_held(model, sheet, name))))
    for x in model.encoding.categories:
        effects = zip(noise.by_level.get(x.name, ()), sheet.indicators(x), strict=False)
        logs.append("".join(f"{effect:+}*{level}" for effect, level in effects) or "0")
    stretch = f"SQRT({variance}/{noise.sd**2}+{1 / model.profile.typical_weight})"
    scale = keep(f"{stretch}*EXP({'+'.join(map(keep, logs))})")
    # What the noise gives where its scale is 1 and its centre 0.
    flat, zero = Piecewise((0.0,), (0.0,)), np.zeros(1)
    unit = replace(noise, centre=flat, log_scale=flat, by_number={}, by_level={})
    sizes = unit.spread(Rows.without_y({"": zero}), zero, zero, model.alpha)
    middle, below, above = (f"{size.item()}*{scale}" for size in sizes)
    return keep(f"{_piecewise(noise.centre, fitted)}+{middle}"), below, above


def _drift(noise: Drifting, time: str, error: str, alpha: float) -> tuple[str, str]:
    """Beyond the fitted dates: the median error, and the square of the margin that is added."""
    (first, last), (before, after) = noise.ends, noise.offsets
    away, rate = f"MAX({first}-{time},{time}-{last},0)", special.ndtri(alpha / 2) ** 2 * noise.rate
    moved = f"MIN({away}/{noise.step},1)*(IF({time}>{last},{after},{before})-{error})"
    return f"{error}+{moved}", f"{rate}*{away}*(1+{SLOPE_DOUBT / (last - first)}*{away})"


def _as_held(model: Model, sheet: Sheet, name: str) -> str:
    is_date = any(x.name == name and x.kind == "date" for x in model.encoding.numbers)
    return sheet.cells[name] + f"-{SERIAL_OF_1970}" * is_date


def _piecewise(curve: Piecewise, cell: str) -> str:
    slopes = np.diff(curve.values) / np.diff(curve.knots)
    pieces = (
        f"{slope:+}*(MEDIAN({cell},{start},{end}){-start:+})"
        for slope, (start, end) in zip(slopes, pairwise(curve.knots), strict=True)
    )
    return f"{curve.values[0]}{''.join(pieces)}"
