"""Which covariance and which noise a solution gets."""

from dataclasses import replace

from regression_core.modelling.covariances import covariance_named
from regression_core.modelling.means import Line, Logit, LogLine, Multinomial
from regression_core.modelling.methods import method_named
from regression_core.modelling.noises import Categorical, Noise, Normal, Unstated
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import Spec


def with_covariance(spec: Spec, solution: Solution, sample: Sample, rows: Rows) -> Solution:
    """`rows` are the sample's, in the file's order."""
    covariance = covariance_named(spec.errors, solution, sample.factor, rows)
    return replace(solution, covariance=covariance)


def noise_of(spec: Spec, solution: Solution, sample: Sample) -> Noise:
    match solution.mean:
        case Logit() | Multinomial():
            return Categorical()
        case Line() | LogLine():
            resists = method_named(spec.method).resists_outliers
            return Unstated() if resists else Normal(sample.residual_sd)
