"""From data and a spec to a Fit."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from regression_core import progress
from regression_core.arrays import quietly
from regression_core.columns.kinds import Label
from regression_core.columns.source import Data, Source
from regression_core.defaults import ALPHA, THRESHOLD
from regression_core.errors import RegressionError, naming_unknown_options
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.curves.fit import CurveFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.forecasting.fit import ForecastFit
from regression_core.modelling.methods import method_named
from regression_core.modelling.prepare import prepare, too_few_rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.spec import CurveName, Errors, Family, MethodName, Spec, check_share
from regression_core.modelling.uncertainty import Uncertainty

Names = Hashable | Iterable[Hashable]
_CHOSEN: dict[MethodName, type[Fit]] = {"flexible": ChosenFit, "forecast": ForecastFit}


@naming_unknown_options
def fit(
    data: Data,
    y: Hashable,
    x: Names,
    *,
    family: Family = "auto",
    degree: Mapping[str, int] | None = None,
    log: Names = (),
    interactions: Iterable[Iterable[Hashable]] = (),
    season: Names = (),
    categories: Names = (),
    reference: Mapping[str, Label] | None = None,
    weights: str | None = None,
    cluster: str | None = None,
    exposure: str | None = None,
    trials: str | None = None,
    intercept: bool = True,
    errors: Errors = "auto",
    method: MethodName = "least_squares",
    curve: CurveName | None = None,
    leave_out: Names = (),
    alpha: float = ALPHA,
    threshold: float = THRESHOLD,
) -> Fit:
    """Fit y on x, using every row that is complete in the columns named.

    Parameters
    ----------
    data : Table or DataFrame
        Nothing changes it.
    y : str
        The column to predict.
    x : list of str
        The columns to predict from: numbers, dates or labels.
    family : {"auto", "linear", "logistic", "poisson", "binomial"}
        "auto" is logistic for text, booleans and 0/1, and otherwise linear. "poisson" is for
        counts; "binomial" is for so many out of `trials`, or for shares between 0 and 1.
    degree : dict
        A polynomial's degree by column, up to 10.
    log : list of str
        Columns, y included, that enter as natural logarithms.
    interactions : list of pairs of x
    season : list of {"quarter", "month", "weekday", "hour"}
        Parts of the first date among x, as categories.
    categories : list of str
        Number columns that are codes.
    reference : dict
        The reference level by column; for y, the class that the others are set against.
    weights : str
        A column of precision weights.
    cluster : str
        A column whose rows belong together. It is also the default `group` of the splits.
    exposure : str
        With "poisson", the column that the count is per. What is predicted is the count.
    trials : str
        With "binomial", the column that y is out of. What is predicted is the share.
    intercept : bool
    errors : {"auto", "classical", "hc3", "hac"}
        "auto" gives the textbook's p-values and intervals where the data is sound, and otherwise
        allows for what it finds. "classical" is R's `lm` or `glm` throughout. "hc3" and "hac"
        (Newey-West) fix the coefficients' covariance only.
    method : {"least_squares", "flexible", "forecast", "huber", "median_median"}
        "flexible" finds its own curves, pairs and scale of y, and uses rows with gaps too.
        "forecast" follows the level, trend and seasons of a date. The last two resist outliers.
    curve : {"exponential", "power", "saturation", "plateau", "growth", "dose_response"}
        A named curve of one x, by least squares in y's own units. It needs no starting values.
    leave_out : list
        Index labels of rows that leave the fit, but not its validation.
    alpha : float
        The significance level, which sets every interval and verdict.
    threshold : float
        With two classes, the probability past which the modelled one is predicted.

    Examples
    --------
    >>> rows = pd.DataFrame({"dose": [1, 2, 3, 4], "response": [2.1, 3.9, 6.2, 7.8]})
    >>> rc.fit(rows, "response", ["dose"]).terms["estimate"].round(2).to_dict()
    {'(Intercept)': 0.15, 'dose': 1.94}
    """
    given = locals()
    spec = Spec.of(**{name: given[name] for name in Spec.__dataclass_fields__})
    source = Source.of(data)
    check_share("alpha", alpha)
    for label in spec.leave_out:
        if isinstance(label, bool | np.bool_) or label not in source.frame.index:
            raise RegressionError(f"leave_out takes the rows' index labels, and {label} is none.")
    return fit_spec(source, spec).at_level(alpha).with_threshold(threshold)


@quietly
def fit_spec(data: Data | Source, spec: Spec) -> Fit:
    spec.check()
    source = Source.of(data)
    prepared = prepare(source, spec)
    spec, encoding, mean, rows = prepared.spec, prepared.encoding, prepared.mean, prepared.fitted
    sample = Sample(encoding, mean.target, encoding.blocks(rows))
    if sample.residual_df < 1:
        raise too_few_rows(len(rows), encoding.width, prepared.notices)
    with progress.part(0.7):
        solution = method_named(spec.method).solve(mean, sample, None)
    # The merged factor stays, and each block's own is let go.
    sample = replace(sample, blocks=encoding.blocks(rows))
    uncertainty = Uncertainty(spec, source, solution, sample, rows)
    parts = prepared.usable, rows, sample, uncertainty.solution, uncertainty
    kind = _CHOSEN.get(spec.method, CurveFit if spec.curve else Fit)
    return kind(spec, source, *parts, prepared.notices)
