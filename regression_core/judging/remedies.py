"""The changes to a model that may mend a failed check."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from regression_core.judging.diagnosis import SKEW, Check, diagnose
from regression_core.judging.residuals import most_influential
from regression_core.modelling.fit import Fit
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Number

HIGHEST_DEGREE = 4


@dataclass(frozen=True)
class Remedy:
    label: str
    spec: Spec


def remedies(fit: Fit, name: str) -> list[Remedy]:
    """What fits this check's failure and goes with the model's other options, likeliest first."""
    diagnosis = diagnose(fit)
    return list(_remedies(fit, name, diagnosis.checks[name])) if name in diagnosis.failed else []


def _remedies(fit: Fit, name: str, check: Check) -> Iterator[Remedy]:
    spec = fit.spec
    is_least_squares = spec.method == "least_squares"
    if name == "collinearity":
        rest = spec.on_columns(spec.y, [column for column in spec.x if column != check.column])
        yield Remedy(f"Drop {check.column}", rest)
    if name == "linearity":
        x = fit.encoding[str(check.column)]
        assert isinstance(x, Number)
        if x.degree < HIGHEST_DEGREE and spec.method != "median_median":
            label = f"Add a curve in {x.name}" if x.degree == 1 else f"Bend {x.name} once more"
            yield Remedy(label, replace(spec, degree={**spec.degree, x.name: x.degree + 1}))
        yield from _logarithm(spec, x)
    if name == "independence" and is_least_squares:
        yield Remedy("Use Newey-West errors", replace(spec, errors="hac"))
    if name == "equal_variance" and is_least_squares:
        yield Remedy("Use HC3 errors", replace(spec, errors="hc3"))
    if name in ("linearity", "equal_variance") or (name == "normality" and check.size > SKEW):
        yield from _logarithm(spec, fit.encoding.y_number)
    if name in ("normality", "influence") and is_least_squares and not spec.weights:
        resistant = replace(spec, errors="classical")
        yield Remedy("Use Huber's robust line", replace(resistant, method="huber"))
        if name == "influence" and fit.encoding.is_straight_line:
            yield Remedy("Use the median-median line", replace(resistant, method="median_median"))
    if name == "influence":
        top = fit.rows.positions[most_influential(fit, 1)]
        labels = fit.source.frame.index[top].tolist()
        without = replace(spec, leave_out=(*spec.leave_out, *labels))
        yield Remedy(f"Leave out line {fit.source.lines(top)[0]}", without)


def _logarithm(spec: Spec, number: Number) -> Iterator[Remedy]:
    if number.low > 0 and not number.log and not number.is_time:
        yield Remedy(f"Take the log of {number.name}", replace(spec, log=(*spec.log, number.name)))
