"""Which named curve, if any, the data looks like."""

from contextlib import suppress
from dataclasses import replace

from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.modelling.curves.fit import CurveFit
from regression_core.modelling.curves.shapes import SHAPES
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.means.curve import argument_of
from regression_core.modelling.spec import Spec

MOST_ROWS = 400
# On fewer rows a parabola can win by chance, and it turns back where a named curve levels off.
FEWEST_TO_RULE_OUT = 30
# In a series of doses, half the rows lie under this share of the highest.
DILUTED = 0.25


def likeliest_curve(source: Source, spec: Spec) -> Spec | None:
    """Of the curves whose parameters the data pins down, the one of the lowest AICc,
    unless a parabola's is lower still."""
    few, scores = source.sample(MOST_ROWS), {}
    for name in SHAPES if len(spec.x) == 1 and spec.family in ("auto", "linear") else ():
        with suppress(RegressionError):
            fit = fit_spec(few, replace(spec.of_kind(curve=name), errors="classical"))
            assert isinstance(fit, CurveFit)
            x = argument_of(fit.encoding).column
            if name == "dose_response" and x.typical > DILUTED * x.high:
                continue
            if len(fit.rows) > len(fit.terms) + 2 and not fit.loose:
                scores[name] = _aicc(fit)
    if "dose_response" in scores:  # which holds that as a special case, and is what labs use
        scores.pop("saturation", None)
    if not scores:
        return None
    name = min(scores, key=scores.__getitem__)
    best = spec.of_kind(curve=name)
    if len(few.frame) >= FEWEST_TO_RULE_OUT:
        parabola = replace(best.of_kind(), degree={spec.x[0]: 2}, errors="classical")
        if _aicc(fit_spec(few, parabola)) < scores[name]:
            return None
    if SHAPES[name].levels_off:
        return best
    # A line of log y has the same shape, and suits scatter that grows with y.
    fit = fit_spec(few, replace(best, errors="auto"))
    is_by_percent = fit.uncertainty.departures.unequal_variance and fit.solution.numeric.y.low > 0
    return None if is_by_percent else best


def _aicc(fit: Fit) -> float:
    """The scatter counts as a parameter."""
    count = len(fit.terms) + 1
    return fit.metrics["aic"] + 2 * count * (count + 1) / max(len(fit.rows) - count - 1, 1)
