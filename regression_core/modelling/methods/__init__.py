"""The ways of finding a mean's coefficients."""

from collections.abc import Callable
from dataclasses import dataclass

from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.means import Mean
from regression_core.modelling.methods import flexible, forecast, huber, median_median
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import MethodName

# The metrics that rest on the fit being the one of the highest likelihood.
_OF_LIKELIHOOD = ("adj_r_squared", "residual_sd", "log_likelihood", "aic", "bic", "null_bic")


def _of_least_squares(solution: Solution, sample: Sample, rows: Rows) -> Sandwich:
    inverse = sample.factor.inverse()
    return Sandwich(solution, rows, inverse, inverse, sample.residual_sd)


@dataclass(frozen=True)
class Method:
    label: str
    # From a sample, and perhaps a nearby solution to start the search at.
    solve: Callable[[Mean, Sample, Solution | None], Solution]
    resists_outliers: bool = False
    absent_metrics: tuple[str, ...] = ()
    sandwich: Callable[[Solution, Sample, Rows], Sandwich] = _of_least_squares


def _by_likelihood(mean: Mean, sample: Sample, start: Solution | None) -> Solution:
    return Solution.of(sample.encoding, mean, mean.estimate(sample, start))


def method_named(name: MethodName) -> Method:
    match name:
        case "least_squares":
            return Method("Least squares", _by_likelihood)
        case "flexible":
            return Method("Flexible", flexible.solve)
        case "forecast":
            return Method("Forecast", forecast.solve)
        case "huber":
            return Method("Huber", huber.solve, True, _OF_LIKELIHOOD, huber.sandwich)
        case "median_median":
            return Method("Median-median", median_median.solve, True, _OF_LIKELIHOOD)
